"""Commands that show, erase and move what is learned."""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.common import Json, report, setup_of

if TYPE_CHECKING:
    from learning.store.database import Memory

_MOST_LISTED = 20  # names in an error message

cli = typer.Typer()


def _name_option(help_text: str) -> Any:
    return typer.Option(metavar="NAME", help=help_text)


def _open(context: typer.Context) -> "closing[Memory]":
    from app.config.home import Home
    from learning.store.database import Memory

    return closing(Memory(Home(context.obj.home).memory))


def _listing(kind: str, items: list[dict[str, Any]]) -> str:
    if kind == "episodes":
        active = sum(item["phase"] == "active" for item in items)
        return f"episodes: {active} from practice, {len(items) - active} from commands"
    if kind == "phrases":
        items = [
            {"name": meaning, "examples": count}
            for meaning, count in Counter(item["meaning"] for item in items).items()
        ]
    details = (
        "; ".join(f"{key.replace('_', ' ')}: {value}" for key, value in item.items() if key != "name") for item in items
    )
    heading = f"{kind}:{'' if items else ' none'}"
    return "\n".join([heading, *(f"  {i['name']} ({d})" for i, d in zip(items, details, strict=True))])


@cli.command()
def memory(context: typer.Context, as_json: Json = False) -> None:
    """Show all that is learned and kept."""
    with _open(context) as store:
        known = store.summaries()
    report(as_json, known, "\n".join(_listing(kind, items) for kind, items in known.items()))


@cli.command()
def forget(
    context: typer.Context,
    word: Annotated[str | None, _name_option("A taught word or synonym.")] = None,
    verb: Annotated[str | None, _name_option("A taught verb.")] = None,
    concept: Annotated[str | None, _name_option("A concept.")] = None,
    phrase: Annotated[str | None, _name_option("All examples of one meaning, such as BALL.")] = None,
    sentences: Annotated[str | None, _name_option("A file of templates, by its name.")] = None,
    conversation: Annotated[str | None, _name_option("One kept conversation.")] = None,
    conversations: Annotated[bool, typer.Option("--conversations", help="All kept conversations.")] = False,
    episodes: Annotated[
        bool, typer.Option("--episodes", help="The learned weights, confidence and word order.")
    ] = False,
    network: Annotated[bool, typer.Option("--network", help="The retrained judge of answers.")] = False,
    journal: Annotated[bool, typer.Option("--journal", help="The record of what was said to the robot.")] = False,
    participant: Annotated[str | None, _name_option("A participant's homes, logs, recordings and reports.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase something for good."""
    from app.config.home import Home
    from app.studies.participants import Participant
    from hardware.runtime.errors import Problem

    named = {"word": word, "verb": verb, "concept": concept, "conversation": conversation}
    named |= {"phrase": phrase, "sentence": sentences}
    targets: list[tuple[str, str | None]] = [(kind, name.strip()) for kind, name in named.items() if name is not None]
    whole_kinds = {"episode": episodes, "conversation": conversations, "network": network}
    targets += [(kind, None) for kind, chosen in whole_kinds.items() if chosen]
    if not (targets or journal or participant):
        raise Problem("say what to forget, such as --word stapler; `heedful forget --help` lists the choices")
    with _open(context) as store:
        for kind, name in targets:
            if name is not None and not store.named(kind, name):
                names = list(dict.fromkeys(item.get("meaning", item["name"]) for item in store.summaries()[f"{kind}s"]))
                raise Problem(f"no {kind} is called {name!r}; there are: {', '.join(names[:_MOST_LISTED]) or 'none'}")
        if not yes:
            typer.confirm("This cannot be undone. Go on?", abort=True, err=True)
        erased = sum(store.forget(kind, name) for kind, name in targets)
    home = Home(context.obj.home)
    if journal:
        home.erase_journal()
    if participant:
        with home.claimed():
            elsewhere = Participant(home, participant).erase()
        print(f"Erased {participant}", *(f"and {file}" for file in elsewhere), sep="\n")
    if targets or journal:
        print(f"Erased {erased} items{' and the journal' if journal else ''}")


@cli.command()
def play(
    context: typer.Context,
    conversation: Annotated[str, typer.Argument(help="Its name, as `heedful memory` lists it.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a WAV file instead.")] = None,
) -> None:
    """Play a kept conversation."""
    import soundfile

    from hardware.drivers.sound.loudspeaker import play_through
    from hardware.runtime.errors import Problem
    from learning.concepts.kept_conversations import sound_of

    with _open(context) as store:
        item = next((item for item in store.items("conversation") if item.name == conversation), None)
    if not (item and (audio := sound_of(item))):
        raise Problem(f"no conversation called {conversation!r} was kept with its sound; see `heedful memory`")
    if out:
        with out.open("wb") as file:
            soundfile.write(file, audio.samples, audio.rate, format="WAV")
    else:
        play_through(setup_of(context).config.sound.speaker or "default", audio)


@cli.command()
def export(context: typer.Context, file: Path) -> None:
    """Write what is learned to a file, for another robot."""
    from app.files import export_import as transfer
    from app.wiring.models import open_mind

    with open_mind(setup_of(context)) as mind:
        print(f"Wrote {transfer.export(mind, file)} items to {file}")


@cli.command("import")
def take_in(
    context: typer.Context,
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite items of the same name.")] = False,
) -> None:
    """Add what another robot exported, all of it or none."""
    from app.files import export_import as transfer
    from app.wiring.models import open_mind

    with open_mind(setup_of(context)) as mind:
        print(f"Learned {transfer.take_in(mind, file, replace)} items")
