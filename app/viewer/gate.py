"""Pause and step for a tree that someone else ticks. A pause makes the ticking thread wait."""

import threading
import time

from py_trees.behaviour import Behaviour


class Gate:
    def __init__(self, paused: bool) -> None:
        self.paused = paused
        self.waiting = False
        self.seconds_waited = 0.0
        self.breakpoint: Behaviour | None = None
        self._steps = 0
        self._closed = False
        self._changed = threading.Condition()

    def pause(self) -> None:
        with self._changed:
            self.paused = not self._closed

    def resume(self) -> None:
        with self._changed:
            self.paused = False
            self._steps = 0
            self._changed.notify_all()

    def step(self) -> None:
        """Lets the tree run to the end of one tick, or to the next breakpoint."""
        with self._changed:
            self.pause()
            self._steps += 1
            self._changed.notify_all()

    def close(self) -> None:
        """Lets the tree run for good."""
        with self._changed:
            self._closed = True
            self.resume()

    def wait_while_paused(self) -> None:
        with self._changed:
            self.waiting = True
            start = time.perf_counter()
            try:
                self._changed.wait_for(lambda: not self.paused or self._steps)
            finally:
                self.waiting = False
                self.seconds_waited += time.perf_counter() - start
            self._steps = max(0, self._steps - 1)

    def break_at(self, node: Behaviour) -> None:
        with self._changed:
            self.pause()
            self._steps = 0
            self.breakpoint = node
            try:
                self.wait_while_paused()
            finally:
                self.breakpoint = None
