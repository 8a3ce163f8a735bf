"""A BH8-262's firmware on a pseudo-terminal, moving the cell's hand."""

import os
import tty
from contextlib import suppress

from hardware.body import barrett_hand as barrett

FULL = 17800  # counts at 140 degrees


class Firmware:
    """`status` is an error that each motion ends with."""

    def __init__(self, cell):
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        os.set_blocking(self._master, False)
        self.port, self.cell, self.commands, self.status = os.ttyname(self._slave), cell, [], 0
        self.ready, self.motion, self._line, self._goal = False, None, b"", 0.0

    def _reply(self, *lines):
        os.write(self._master, "".join(f"{line}\n\r" for line in lines).encode() + b"=> ")

    def _obey(self, command):
        self.commands.append(command)
        os.write(self._master, f"{command}\n\r".encode())
        hand = self.cell.world.hand
        match command.split():
            case ["FGET", "P"]:
                self._reply(
                    " ".join([str(round(barrett.angle_for(hand.gap()) / barrett.INNER_LIMIT * FULL))] * 3 + ["0"])
                )
            case ["HI" | "GM", *_] if self.status:
                self._reply(f"ERR {self.status}")
            case ["HI"]:
                self.ready, self._goal, self.motion = True, barrett.gap_at(0), hand.wake()
            case ["GM", count] if self.ready:
                self._goal = barrett.gap_at(int(count) / FULL * barrett.INNER_LIMIT)
                self.motion = hand.move(self._goal)
            case _:
                self._reply("ERR 32" if self.ready else "ERR 4")

    def pump(self):
        with suppress(BlockingIOError):
            self._line += os.read(self._master, 100)
        if b"\x03" in self._line:
            self._line = self._line.replace(b"\x03", b"")
            if self.motion:
                self.motion.cancel()
        if self.motion and self.motion.done():
            short = abs(self.cell.world.hand.gap() - self._goal) > 0.005
            self._reply(*(["ERR 16384"] if self.motion.cancelled() else ["ERR 16"] if short else []))
            self.motion = None
        if not self.motion and b"\r" in self._line:
            command, _, self._line = self._line.partition(b"\r")
            self._obey(command.decode())

    def close(self):
        os.close(self._master)
        os.close(self._slave)
