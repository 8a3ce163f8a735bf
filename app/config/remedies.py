"""Turns an exception into a message with its remedy."""

import re

_SYSTEM_PACKAGES = "libgl1 libegl1 libusb-1.0-0 libgomp1 libx11-6 libportaudio2 wordnet-base"


def explained(error: Exception) -> str | None:
    """The message for a failure that a user can remedy."""
    from hardware.runtime.errors import Failure, Problem

    if isinstance(error, Problem | Failure):
        return str(error)
    if library := re.search(r"(lib[\w.+-]+\.so[\d.]*): cannot open shared object", str(error)):
        return f"the system library {library[1]} is missing. Run: sudo apt-get install {_SYSTEM_PACKAGES}"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'writing failed'}: {error.strerror}"
    return None
