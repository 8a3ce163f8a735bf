"""Pause, single tick and breakpoints. The tree ticks on, and so hears "stop", until the arm has come to rest."""

from collections.abc import Callable

from py_trees.behaviour import Behaviour

from hardware.safety.stop_latch import StopLatch


class Debugger:
    def __init__(self, nodes: list[Behaviour], latch: StopLatch) -> None:
        self._latch = latch
        self.breakpoints: set[int] = set()
        self._pausing = self._stepping = False
        self._nodes = nodes

    def toggle(self, index: int) -> None:
        """A breakpoint takes effect as its node begins, before anything that the node would move."""
        if index >= len(self._nodes):
            return
        self.breakpoints = self.breakpoints ^ {index}  # a new set, since other threads read it
        node = self._nodes[index]
        vars(node).pop("initialise", None)
        if index in self.breakpoints:
            vars(node)["initialise"] = self._breaking(node.initialise)

    def _breaking(self, initialise: Callable[[], None]) -> Callable[[], None]:
        def begin() -> None:
            self.pause()
            initialise()

        return begin

    def pause(self) -> None:
        self._pausing = self._latch.holding = True

    def resume(self) -> None:
        self._pausing = self._latch.holding = False

    def step(self) -> None:
        """One tick. If that starts a stretch of motion, the stretch is finished too."""
        self._pausing = self._stepping = True

    def admits_tick(self) -> bool:
        stepping, self._stepping = self._stepping, False
        self._latch.holding = self._pausing and not stepping
        return not self._pausing or stepping or self._latch.busy

    @property
    def mode(self) -> str:
        return "running" if not self._pausing else "pausing" if self._latch.busy else "paused"
