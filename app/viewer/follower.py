"""Follows the ticks of a user's tree, through a hook on its root. Every way of ticking a tree calls `root.tick`."""

import time
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue

from py_trees.behaviour import Behaviour
from py_trees.trees import BehaviourTree

from app.viewer.gate import Gate
from app.viewer.hooks import Hook
from app.viewer.recording import TreeRecorder
from app.viewer.state import Snapshot, TreeReader

_LONGEST_WAIT_FOR_A_TICK = 0.1


class Follower:
    def __init__(self, tree: Behaviour | BehaviourTree, gate: Gate, recorder: TreeRecorder | None) -> None:
        self.tree = tree
        self.reader = TreeReader(tree.root if isinstance(tree, BehaviourTree) else tree)
        self.ticks = 0
        self.tick_seconds = 0.0
        self._gate = gate
        self._recorder = recorder
        self._ticking = False
        self._requests: list[SimpleQueue[Snapshot]] = []
        if recorder:
            recorder.add(self.ticks, self.reader.snapshot())
        self._hook = Hook(self.reader.root, "tick", self._tick)
        if isinstance(tree, BehaviourTree):
            tree.add_pre_tick_handler(self._follow_root)

    def close(self) -> None:
        if isinstance(self.tree, BehaviourTree):
            # A new list, since a tick may be going through the old one.
            self.tree.pre_tick_handlers = [each for each in self.tree.pre_tick_handlers if each != self._follow_root]
        self._hook.remove()

    def snapshot(self) -> Snapshot:
        """For other threads. A tick under way is left to end, so that no half-updated tree shows, unless it is long."""
        if not self._ticking or self._gate.waiting:
            return self.reader.snapshot()
        answer: SimpleQueue[Snapshot] = SimpleQueue()
        self._requests.append(answer)
        try:
            return answer.get(timeout=_LONGEST_WAIT_FOR_A_TICK)
        except Empty:
            return self.reader.snapshot()

    def _follow_root(self, tree: BehaviourTree) -> None:
        if tree.root is not self.reader.root:
            self._hook.remove()
            self.reader.root = tree.root
            self._hook = Hook(tree.root, "tick", self._tick)

    def _tick(self, tick: Callable[[], Iterator[Behaviour]]) -> Iterator[Behaviour]:
        if self._gate.paused:
            self._gate.wait_while_paused()
        self._ticking = True
        if self._recorder:
            self._recorder.ticking = True
        start = time.perf_counter()
        waited = self._gate.seconds_waited
        try:
            yield from tick()
        finally:  # also when a node raises, or a parent of the viewed subtree stops iterating
            self.tick_seconds = time.perf_counter() - start - (self._gate.seconds_waited - waited)
            self.ticks += 1
            self._ticking = False
            if self._recorder or self._requests:
                self._share(self.reader.snapshot())

    def _share(self, snapshot: Snapshot) -> None:
        if self._recorder:
            self._recorder.add(self.ticks, snapshot)
        while self._requests:
            self._requests.pop().put(snapshot)
