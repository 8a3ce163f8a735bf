"""The BarrettHand BH8-262, in the supervisory mode of its RS-232 protocol."""

import re
import termios
import time
from collections.abc import Callable
from concurrent.futures import Future

import numpy as np
import serial

from hardware.body import barrett_hand as barrett
from hardware.body.settings import HandSettings
from hardware.runtime.errors import Fault
from hardware.runtime.jobs import Handle, Worker, resolve

COUNTS_A_RADIAN = 17800 / barrett.INNER_LIMIT
_PROMPT = b"=> "
_ABORT = b"\x03"
_NOT_REACHED = 16  # status bit, which a finger also sets when it presses on something
_ABORTED = 16384  # status bit
_STATUS = {
    1: "lacks a motor board",
    2: "lacks a motor",
    4: "has lost power, and must be enabled again",
    8192: "is too hot",
}
_SILENT = "the hand does not answer"
_ANSWER_TIME = 1.0  # seconds
_MOTION_TIME = 20.0  # seconds
_STILL = 20  # encoder counts between two readings, within which the fingers are at rest
_READ_TIMEOUT = 0.02  # seconds
_LONGEST_REPLY = 2000  # bytes
_MOTORS = 4  # three fingers and the spread


def read_reply(reply: bytes) -> tuple[int, list[int]]:
    """The status and the values. The first line is the echo of the command."""
    text = reply.decode("ascii", "replace").partition("\n")[2]
    if error := re.search(r"ERR\s+(\d{1,9})", text):
        return int(error[1]), []
    return 0, [int(number) for number in re.findall(r"-?\d{1,9}", text)]


class SerialHand:
    """The port is opened when it is needed, so a cable that was pulled can be put back."""

    def __init__(self, settings: HandSettings) -> None:
        self._port = serial.Serial(
            baudrate=settings.baud, timeout=_READ_TIMEOUT, write_timeout=_ANSWER_TIME, exclusive=True
        )
        self._port.port = settings.port
        self._worker = Worker("hand")
        self._gap = barrett.widest

    def gap(self) -> float:
        return self._gap

    def wake(self) -> Handle[None]:
        return self._start("HI")

    def move(self, gap: float) -> Handle[None]:
        return self._start(f"GM {round(barrett.angle_for(gap) * COUNTS_A_RADIAN)}")

    def ask(
        self, command: str, seconds: float = _ANSWER_TIME, cancelled: Callable[[], bool] = bool
    ) -> tuple[int, list[int]]:
        """Sends a command, and returns the reply's status and values. Slow. Raises Fault."""
        reply = b""
        deadline = time.monotonic() + seconds
        aborted = False
        try:
            if not self._port.is_open:
                self._port.open()
            self._port.reset_input_buffer()
            self._port.write(f"{command}\r".encode())
            while not reply.endswith(_PROMPT):
                if cancelled() and not aborted:
                    self._port.write(_ABORT)
                    aborted = True
                    deadline = time.monotonic() + _ANSWER_TIME
                if time.monotonic() > deadline or len(reply) > _LONGEST_REPLY:
                    raise Fault(_SILENT)
                reply += self._port.read(max(1, self._port.in_waiting))
        except (OSError, termios.error):
            self._port.close()
            raise Fault(_SILENT) from None
        return read_reply(reply)

    def _start(self, command: str) -> Handle[None]:
        motion: Future[None] = Future()
        self._worker.start(lambda: self._run(command, motion))
        return motion

    def _counts(self) -> list[int]:
        if len(counts := self.ask("FGET P")[1]) != _MOTORS:
            raise Fault("the hand's answer makes no sense")
        self._gap = barrett.gap_between(np.array(counts[:3]) / COUNTS_A_RADIAN)
        return counts

    def _run(self, command: str, motion: Future[None]) -> None:
        """Runs a motion, then polls until the fingers are at rest: the hand's prompt may come before they stop."""
        if motion.cancelled():
            return
        try:
            status, _ = self.ask(command, _MOTION_TIME, motion.cancelled)
            if status & ~_NOT_REACHED and not (status & _ABORTED and motion.cancelled()):
                known = next((text for bit, text in _STATUS.items() if status & bit), f"reports error {status}")
                raise Fault(f"the hand {known}")
            counts = self._counts()
            while np.abs(np.subtract(counts, counts := self._counts())).max() > _STILL and not motion.cancelled():
                pass
        except Fault as fault:
            resolve(motion, fault)
        resolve(motion)

    def close(self) -> None:
        self._worker.close()
        self._port.close()
