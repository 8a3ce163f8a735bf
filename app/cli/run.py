"""Commands that run the robot."""

import sys
import threading
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import Condition, Json, SceneFile, setup_of

cli = typer.Typer()


@cli.command()
def demo(
    context: typer.Context,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the transcript and animation.")] = Path("heedful-demo"),
    as_json: Json = False,
) -> None:
    """Play a short spoken dialogue with the simulated robot."""
    from app.tools.demo import play_demo

    play_demo(setup_of(context, simulated=True), out, as_json)


@cli.command()
def run(
    context: typer.Context,
    scene: SceneFile = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Try language quickly, with no planning or physics.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Read JSON lines and print events, in simulated time.")
    ] = False,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the run to a file, for replay.")] = None,
    tour: Annotated[Path | None, typer.Option(metavar="FILE", help="Offer this tour to each visitor.")] = None,
    participant: Annotated[str | None, typer.Option(metavar="NAME", help="Run a study, in a copy of the home.")] = None,
    condition: Condition = "confidence",
    trials: Annotated[Path | None, typer.Option(metavar="FILE", help="The study's list of trials.")] = None,
    consent: Annotated[
        bool | None,
        typer.Option(help="Record that the participant lets their speech be kept as sound, or no longer does."),
    ] = None,
) -> None:
    """Run the robot: talk or type to it."""
    from app.studies.participants import condition_file
    from hardware.runtime.errors import Problem

    if not participant and (trials or consent is not None):
        raise Problem("--trials and --consent belong to a study; name its --participant too")
    file = condition_file(condition) if participant or condition != "confidence" else None
    setup = setup_of(context, simulated=dry_run, condition=file)
    from app.wiring.preload import Preloaded

    preloaded = None if as_json else Preloaded(setup.config)
    from app.config.documents import read_as
    from app.files.scenes import read_scene
    from app.session.options import RunOptions, seated
    from learning.dialogues.tour import Tour

    table = read_scene(scene, setup.config)
    exhibits = read_as(Tour, tour) if tour else None
    enrolment = None
    with setup.home.claimed():
        if participant and file:
            setup, enrolment = seated(setup, participant, file.stem, trials, consent)
        if not preloaded:
            from app.session.scripted import run_scripted

            run_scripted(setup, RunOptions(table, dry_run, record, exhibits, enrolment))
        else:
            from app.session.live import run_live

            run_live(setup, RunOptions(table, dry_run, record, exhibits, enrolment), preloaded)


@cli.command()
def replay(context: typer.Context, file: Path) -> None:
    """Scrub through a recorded run in the console, until Ctrl-C."""
    from app.console.recording import replay_server
    from app.session.live import announce

    settings = setup_of(context).config.console
    with closing(replay_server(file, settings.port)) as server:
        print(announce(server.address, settings), flush=True)
        threading.Event().wait()


@cli.command()
def tree(
    context: typer.Context,
    svg: Annotated[Path, typer.Option(metavar="FILE", help="Where to draw it.")] = Path("tree.svg"),
) -> None:
    """Print the behaviour tree, and draw it as SVG."""
    from app.display.tree_diagram import as_svg, as_text
    from app.wiring.open_robot import open_robot
    from hardware.runtime.clock import SteppedClock

    with open_robot(setup_of(context, simulated=True), SteppedClock()) as robot:
        print(as_text(robot.root), end="")
        svg.write_text(as_svg(robot.root), "utf-8")
    print(f"Wrote {svg}", file=sys.stderr)


@cli.command()
def starter(
    context: typer.Context,
    out: Annotated[Path, typer.Argument(help="The JSON file to write.")],
    network: Annotated[bool, typer.Option("--network", help="The judge of answers, and not the vocabulary.")] = False,
    privacy: Annotated[bool, typer.Option("--privacy", help="The classifier of what is private.")] = False,
) -> None:
    """Learn the shipped knowledge again from simulated examples."""
    import numpy as np

    from app.tools.answer_recordings import learn_shipped
    from app.tools.build_starter import learn_starter
    from app.wiring.models import hearing_for

    setup = setup_of(context, simulated=True)
    config = setup.config
    rng = np.random.default_rng(setup.seed)
    if privacy:
        from learning.concepts.sensitivity_training import train
        from learning.language.wordnet import WordNet

        trained = train(WordNet(config.dialogue.wordnet), rng)
        out.write_text(trained.head.model_dump_json() + "\n")
        print(
            f"Cross-validated: {trained.recall:.1%} of private sentences caught, {trained.false_alarms:.1%} of harmless ones"
        )
        return
    learned = learn_shipped(config, hearing_for(config), rng) if network else learn_starter(config, rng)
    out.write_text(learned.model_dump_json() + "\n")
