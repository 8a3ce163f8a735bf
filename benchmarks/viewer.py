"""A tick of a 1,000-node tree at 50 Hz: alone, in the viewer with a client that reads, and recorded as well."""

import io
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import redirect_stdout
from pathlib import Path
from statistics import mean, median, quantiles

from py_trees.behaviour import Behaviour
from py_trees.common import Access, ParallelPolicy, Status
from py_trees.composites import Parallel

import heedful

PERIOD = 0.02
BRANCHES = 37
LEAVES_A_BRANCH = 26
ROUNDS = 40
TICKS_A_ROUND = 10

# A browser's end of the socket, in a process of its own.
_CLIENT = """
import json, sys
from websockets.sync.client import connect
with connect(sys.argv[1], proxy=None, max_size=None) as connection:
    connection.recv()
    print(flush=True)
    for message in connection:
        json.loads(message)
"""


class Counter(Behaviour):
    """Its feedback changes on every tick and its status often. The first of each branch writes to the blackboard."""

    def __init__(self, name: str, writes: bool) -> None:
        super().__init__(name)
        self.count = 0
        self.board = self.attach_blackboard_client(namespace=name) if writes else None
        if self.board:
            self.board.register_key("count", Access.WRITE)

    def update(self) -> Status:
        self.count += 1
        self.feedback_message = f"count {self.count}"
        if self.board:
            self.board.count = self.count
        return Status.RUNNING if self.count % 5 else Status.SUCCESS


def _tree() -> Behaviour:
    """Every node is ticked on every tick."""
    policy = ParallelPolicy.SuccessOnAll(synchronise=False)
    root = Parallel("root", policy)
    for branch in range(BRANCHES):
        leaves = [Counter(f"leaf {branch} {leaf}", writes=leaf == 0) for leaf in range(LEAVES_A_BRANCH)]
        root.add_child(Parallel(f"branch {branch}", policy, leaves))
    return root


def _ticks(root: Behaviour) -> list[float]:
    times = []
    for _ in range(TICKS_A_ROUND):
        start = time.perf_counter()
        root.tick_once()
        times.append(time.perf_counter() - start)
        time.sleep(max(0, PERIOD - times[-1]))
    return times


def _viewed_ticks(root: Behaviour, record: Path | None) -> list[float]:
    with redirect_stdout(io.StringIO()), heedful.view(root, record=record, open_browser=False) as viewer:
        address = viewer.address.replace("http", "ws", 1).replace("/?", "/socket?")
        with subprocess.Popen([sys.executable, "-c", _CLIENT, address], stdout=subprocess.PIPE) as client:
            client.stdout.readline()
            times = _ticks(root)
            client.kill()
    return times


def main() -> None:
    never_viewed = _tree()
    root = _tree()
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(ROUNDS):
            times["alone"].append(mean(_ticks(never_viewed)))
            times["viewed"].append(mean(_viewed_ticks(root, None)))
            times["viewed and recorded"].append(mean(_viewed_ticks(root, Path(folder, str(number)))))
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
    print(f"  {len(list(root.iterate()))} nodes; {size / ROUNDS / TICKS_A_ROUND / 1000:.0f} kB recorded a tick")
    for kind, rounds in times.items():
        # The machine's speed drifts, so each round is compared with the round alone that came just before it.
        low, middle, high = quantiles(ours / alone for ours, alone in zip(rounds, times["alone"], strict=True))
        print(f"  {kind}: {1000 * median(rounds):.2f} ms; {middle:.2f}x (quartiles {low:.2f} and {high:.2f})")
