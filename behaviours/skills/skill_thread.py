"""Runs a user's blocking code in a thread of its own, so that the tree can wait for it, and can give it up."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any


class Interrupted(BaseException):
    """Raised in a skill's next call to the robot, once its task has been stopped or dropped.

    It is no Exception, so that a skill's own `except Exception` cannot carry on regardless.
    """


@dataclass(frozen=True)
class Call:
    """The code has called the robot, and waits for the answer."""

    request: Any


@dataclass(frozen=True)
class Ended:
    """It has returned `result`, or has failed in the way that `failure` says."""

    result: object = None
    failure: str | None = None


_GIVEN_UP = Ended()


class SkillThread:
    def __init__(self, name: str) -> None:
        self._name = name
        self._from_code: SimpleQueue[Call | Ended] = SimpleQueue()
        self._to_code: SimpleQueue[object] = SimpleQueue()
        self._closed = False

    def start(self, code: Callable[[], object]) -> None:
        def run() -> None:
            try:
                self._from_code.put(Ended(code()))
            except Interrupted:
                pass
            except BaseException as error:  # it is the user's code, which may even call sys.exit
                self._from_code.put(Ended(failure=f"failed with {type(error).__name__}: {error}"))

        threading.Thread(target=run, name=f"skill {self._name}", daemon=True).start()

    def call(self, request: object) -> Any:
        """For the code's own thread. It blocks until `answer` or `close`."""
        if not self._closed:
            self._from_code.put(Call(request))
            if (reply := self._to_code.get()) is not _GIVEN_UP:
                return reply
        raise Interrupted

    def wait(self, seconds: float) -> Call | Ended:
        """Slow. What the code does next."""
        try:
            return self._from_code.get(timeout=seconds)
        except Empty:
            return Ended(failure=f"has done nothing for {seconds:g} seconds")

    def answer(self, reply: object) -> None:
        self._to_code.put(reply)

    def close(self) -> None:
        """From any thread. Code that hangs cannot be killed, but it can never reach the robot again."""
        self._closed = True
        self._to_code.put(_GIVEN_UP)
        self._from_code.put(_GIVEN_UP)
