"""Commands that teach the robot, and that try what it has learned."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import Json, SceneFile, report, setup_of

cli = typer.Typer()
_INVITATION = (
    'Teach me something. Put a thing down and say "this is a stapler". Or say "watch me, this is stir". '
    'Or say "let\'s practise", and I will give the commands. Or say "learn my words".'
)


@cli.command()
def teach(
    context: typer.Context,
    lesson: Annotated[Path | None, typer.Argument(help="A lesson file. With none, teach by dialogue.")] = None,
    scene: SceneFile = None,
    play: Annotated[bool, typer.Option("--play", help="The simulated person teaches their own phrases.")] = False,
    as_json: Json = False,
) -> None:
    """Learn a lesson file, all of it or none."""
    setup = setup_of(context)
    if play:
        from app.tools.sim_phrase_lesson import play_lesson

        play_lesson(setup_of(context, simulated=True))
        return
    if not lesson:
        from app.files.scenes import read_scene
        from app.session.live import run_live
        from app.session.options import RunOptions
        from app.wiring.preload import Preloaded

        with setup.home.claimed():
            run_live(setup, RunOptions(read_scene(scene, setup.config)), Preloaded(setup.config), _INVITATION)
        return
    from app.files import lessons
    from app.wiring.models import open_mind

    with open_mind(setup) as mind:
        for learned in lessons.teach(lesson, mind):
            name = learned.summary().get("meaning", learned.name)
            value = {"event": "learned", "what": learned.kind, "name": name}
            report(as_json, value, f"Learned the {learned.kind} {name!r}")


@cli.command()
def capture(
    context: typer.Context,
    out: Annotated[Path, typer.Argument(help="A new folder for one frame, or a .csv file for the tracks of a motion.")],
    scene: SceneFile = None,
    motion: Annotated[str | None, typer.Option(help="What the simulated person does, such as stir.")] = None,
) -> None:
    """Save a frame or tracks, for a lesson file."""
    from app.files.scenes import read_scene
    from app.tools import capture as capturing

    setup = setup_of(context)
    capturing.capture(setup, read_scene(scene, setup.config), out, motion)
    print(f"Wrote {out}", file=sys.stderr)


@cli.command()
def see(
    context: typer.Context,
    frames: Annotated[list[Path], typer.Argument(help="Frame folders, or PCD or PLY files.")],
    find: Annotated[
        list[str] | None, typer.Option(metavar="PHRASE", help="Find what it names; give it once for each phrase.")
    ] = None,
    labels: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a value for each object's pixels.")] = None,
    draw: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the picture with the objects outlined.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find and name the objects in each picture."""
    from app.tools import see as seeing
    from app.wiring.models import open_mind

    with open_mind(setup_of(context)) as mind:
        for frame in frames:
            seen = seeing.see(frame, mind, find or (), labels, draw)
            report(as_json, seen, seeing.in_words(seen))


@cli.command()
def watch(context: typer.Context, tracks: list[Path], as_json: Json = False) -> None:
    """Recognise the motion in each CSV file of tracks."""
    from app.files.lessons import read_demonstration
    from app.wiring.models import open_mind
    from learning.motion.taught_verbs import MotionRecogniser

    motions = [read_demonstration(file) for file in tracks]
    with open_mind(setup_of(context)) as mind:
        recogniser = MotionRecogniser(mind.language.verbs.values(), mind.table.centre)
    for file, (mover, shown) in zip(tracks, motions, strict=True):
        seen = recogniser.recognise(shown)
        value = {"file": str(file), "verb": seen.verb, "object": mover, "landmark": seen.landmark}
        report(as_json, value, f"{file}: {seen.verb} {mover}{f', landmark {seen.landmark}' if seen.landmark else ''}")
