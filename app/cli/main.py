"""The command line's entry point: the options that come before a command, signals, and how errors are shown."""

import io
import logging
import signal
import sys
import warnings
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from app.cli import hear as listening
from app.cli import memory as remembering
from app.cli import run as running
from app.cli import setup as setting_up
from app.cli import study as studying
from app.cli import teach as teaching
from app.cli.common import Options
from app.config.remedies import explained

_REPEAT_AFTER = 60  # seconds
_SIGNAL_EXIT_BASE = 128  # a shell's status for a process that a signal ended is this plus the signal's number

cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for group in (running, teaching, listening, remembering, studying, setting_up):
    cli.add_typer(group.cli)


class Unrepeated(logging.Filter):
    """Lets each line of code log at most once a minute, so that a lasting fault cannot fill the log."""

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        place = record.pathname, record.lineno
        if record.levelno > logging.DEBUG and record.created < self._last.get(place, 0) + _REPEAT_AFTER:
            return False
        self._last[place] = record.created
        return True


@cli.callback()
def common(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(metavar="DIR", help="Holds all that one robot keeps.")] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Your changes to config.yaml.")] = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the simulator's noise.")] = 0,
    debug: Annotated[bool, typer.Option("--debug", help="Also log what native libraries print.")] = False,
) -> None:
    """An offline robot that people talk to, and that asks only when it is unsure."""
    warnings.filterwarnings("ignore", category=FutureWarning, module="pgmpy")  # about its own imports
    logging.basicConfig(format="heedful: %(message)s")
    logging.getLogger().handlers[0].addFilter(Unrepeated())
    logging.getLogger("hardware").setLevel(logging.DEBUG if debug else logging.WARNING)
    context.obj = Options(home or platformdirs.user_data_path("heedful"), config, assignments or [], seed)


def unwind(number: int, _frame: object) -> None:
    """A signal handler that exits by raising SystemExit, so that the cleanup code stops the arm."""
    sys.exit(_SIGNAL_EXIT_BASE + number)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a service may run in an ASCII locale
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):  # the last is a closed terminal or a lost SSH session
        signal.signal(ending, unwind)
    try:
        cli()
    except Exception as error:
        if message := explained(error):
            sys.exit(f"heedful: {message}")
        raise
