"""Failures that a user can remedy."""

from pydantic import ValidationError


class Problem(Exception):
    """Its message names the bad value and the remedy, and is shown without a traceback."""


def explain(error: ValidationError, source: str) -> Problem:
    """Name the first few faults by their keys. Values are left out, since one may be private speech."""
    faults = []
    for fault in error.errors()[:3]:
        key = ".".join(str(part)[:40] for part in fault["loc"])
        reason = "unknown key; check its spelling" if fault["type"] == "extra_forbidden" else fault["msg"]
        faults.append(f"{key}: {reason}" if key else reason)
    return Problem(f"{source}: {'; '.join(faults)}".replace("Value error, ", ""))
