import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from app.config.home import Home
from app.config.load import load_config
from app.config.options import Setup
from app.wiring.open_robot import open_robot
from hardware.runtime.clock import SteppedClock
from tests.support.playing import Player


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def compare(ours: list[float], theirs: list[float], rival: str) -> None:
    ratio = median(theirs) / median(ours)
    print(
        f"  heedful {1000 * median(ours):.1f} ms, {rival} {1000 * median(theirs):.1f} ms: {ratio:.1f}x (medians of {len(ours)})"
    )


@contextmanager
def fresh_robot(dry_run: bool = False, settings: tuple[str, ...] = ()) -> Iterator[Player]:
    clock = SteppedClock()
    with tempfile.TemporaryDirectory() as folder:
        setup = Setup(load_config(None, settings), Home(Path(folder)), 0)
        with open_robot(setup, clock, dry_run) as robot:
            yield Player(robot, clock)
