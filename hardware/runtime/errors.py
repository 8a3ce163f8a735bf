"""Failures that a user can remedy, and failures that the robot explains aloud."""

from pydantic import ValidationError

_MOST_FAULTS = 3
_LONGEST_KEY = 40  # characters shown of each part of a key


class Problem(Exception):
    """Its message names the bad value and the remedy, and is shown without a traceback."""


def explain(error: ValidationError, source: str) -> Problem:
    """Name the first few faults by their keys. Values are left out, since one may be private speech."""
    faults = []
    for fault in error.errors()[:_MOST_FAULTS]:
        key = ".".join(str(part)[:_LONGEST_KEY] for part in fault["loc"])
        reason = "unknown key; check its spelling" if fault["type"] == "extra_forbidden" else fault["msg"]
        faults.append(f"{key}: {reason}" if key else reason)
    return Problem(f"{source}: {'; '.join(faults)}".replace("Value error, ", ""))


class Failure(Exception):
    """Why an object cannot be moved, or was not. The message is said aloud, with `{it}` for the object."""


class Fault(Failure):
    """A device has failed. `reason` is a clause, such as "the camera shows nothing"."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"I cannot do that, because {reason}.")
        self.reason = reason


class Slipped(Failure):
    """The fingers closed on nothing, and the arm has gone back. Another try may work."""
