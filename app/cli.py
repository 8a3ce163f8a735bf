"""The command line. Each command imports what it needs, so that the others start quickly."""

import logging
import os
import re
import signal
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import platformdirs
import typer

if TYPE_CHECKING:
    from app.options import Setup

cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
Json = Annotated[bool, typer.Option("--json", help="Print only JSON, one value a line.")]
_SYSTEM_PACKAGES = "libgl1 libegl1 libusb-1.0-0 libgomp1 libx11-6 libportaudio2 wordnet-base"


@dataclass(frozen=True)
class Options:
    home: Path
    config: Path | None
    assignments: list[str]
    seed: int


def setup_of(context: typer.Context) -> "Setup":
    from app.config import load_config
    from app.home import Home
    from app.options import Setup

    options: Options = context.obj
    return Setup(load_config(options.config, options.assignments), Home(options.home), options.seed)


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
    logging.basicConfig(format="heedful: %(message)s")
    logging.getLogger("hardware").setLevel(logging.DEBUG if debug else logging.WARNING)
    context.obj = Options(home or platformdirs.user_data_path("heedful"), config, assignments or [], seed)


@cli.command()
def demo(
    context: typer.Context,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the transcript and animation.")] = Path("heedful-demo"),
    as_json: Json = False,
) -> None:
    """Play a short spoken dialogue with the simulated robot."""
    from app.demo import play_demo

    play_demo(setup_of(context), out, as_json)


@cli.command()
def run(
    context: typer.Context,
    scene: Annotated[Path | None, typer.Option(metavar="FILE", help="What stands on the simulated table.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Try language quickly, with no planning or physics.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Read JSON lines and print events, in simulated time.")
    ] = False,
) -> None:
    """Run the robot: talk or type to it."""
    setup = setup_of(context)
    from app.scenes import read_scene

    table = read_scene(scene, setup.config.table)
    if as_json:
        from app.scripted import run_scripted

        run_scripted(setup, table, dry_run)
    else:
        from app.live import run_live

        run_live(setup, table, dry_run)


@cli.command()
def tree(
    context: typer.Context,
    svg: Annotated[Path, typer.Option(metavar="FILE", help="Where to draw it.")] = Path("tree.svg"),
) -> None:
    """Print the behaviour tree, and draw it as SVG."""
    from app.drawing import as_svg, as_text
    from app.robot import open_robot
    from hardware.clock import SteppedClock

    with open_robot(setup_of(context), SteppedClock()) as robot:
        print(as_text(robot.root), end="")
        svg.write_text(as_svg(robot.root), "utf-8")
    print(f"Wrote {svg}", file=sys.stderr)


@cli.command()
def starter(context: typer.Context, out: Annotated[Path, typer.Argument(help="The JSON file to write.")]) -> None:
    """Learn the starter vocabulary again from simulated examples."""
    import numpy as np

    from app.starter import learn_starter

    setup = setup_of(context)
    out.write_text(learn_starter(setup.config, np.random.default_rng(setup.seed)).model_dump_json() + "\n")


def explained(error: Exception) -> str | None:
    """The message for a failure that a user can remedy."""
    from hardware.problems import Problem

    if isinstance(error, Problem):
        return str(error)
    if library := re.search(r"(lib[\w.+-]+\.so[\d.]*): cannot open shared object", str(error)):
        return f"the system library {library[1]} is missing. Run: sudo apt-get install {_SYSTEM_PACKAGES}"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'writing failed'}: {error.strerror}"
    return None


def main() -> None:
    # The matrices here are small, and idle BLAS threads would spin against the recogniser's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))  # unwinds, which stops the arm
    try:
        cli()
    except Exception as error:
        if message := explained(error):
            sys.exit(f"heedful: {message}")
        raise
