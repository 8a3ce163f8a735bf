"""Pause, single tick and breakpoints. The tree ticks on, and so hears "stop", until the arm has come to rest."""

from py_trees.behaviour import Behaviour

from app.viewer.hooks import Breakpoints
from hardware.safety.stop_latch import StopLatch


class Debugger:
    def __init__(self, nodes: list[Behaviour], latch: StopLatch) -> None:
        self._latch = latch
        self._nodes = nodes
        self._breakpoints = Breakpoints(lambda _node: self.pause())
        self._pausing = False
        self._stepping = False

    @property
    def breakpoints(self) -> list[int]:
        return self._breakpoints.indices(self._nodes)

    def toggle(self, index: int) -> None:
        """A breakpoint takes effect as its node begins, before anything that the node would move."""
        self._breakpoints.toggle(self._nodes, index)

    def pause(self) -> None:
        self._pausing = self._latch.holding = True

    def resume(self) -> None:
        self._pausing = self._latch.holding = False

    def step(self) -> None:
        """One tick. If that starts a stretch of motion, the stretch is finished too."""
        self._pausing = self._stepping = True

    def admits_tick(self) -> bool:
        stepping = self._stepping
        self._stepping = False
        self._latch.holding = self._pausing and not stepping
        return not self._pausing or stepping or self._latch.busy

    @property
    def mode(self) -> str:
        if not self._pausing:
            return "running"
        return "pausing" if self._latch.busy else "paused"
