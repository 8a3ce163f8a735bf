"""Keeps the output of C libraries off the user's terminal, and returns the memory that they have freed."""

import ctypes
import logging
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)
_ONE_AT_A_TIME = threading.RLock()


@contextmanager
def quiet() -> Iterator[None]:
    """Send what is written to the standard error descriptor to the debug log. Threads take turns."""
    with _ONE_AT_A_TIME, tempfile.TemporaryFile("w+", errors="replace") as noise:
        saved = os.dup(2)
        os.dup2(noise.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
            noise.seek(0)
            if text := noise.read():
                log.debug("%s", text)


def give_back_memory() -> None:
    """Returns freed memory to the system. glibc would keep it, and the process would grow for days."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
