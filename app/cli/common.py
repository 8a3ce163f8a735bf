"""What the commands share."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from app.config.options import Setup

Json = Annotated[bool, typer.Option("--json", help="Print only JSON, one value a line.")]
Condition = Annotated[
    str, typer.Option(metavar="FILE", help="Settings over the config's, or a shipped condition's name.")
]
SceneFile = Annotated[Path | None, typer.Option("--scene", metavar="FILE", help="What stands on the simulated table.")]


@dataclass(frozen=True)
class Options:
    home: Path
    config: Path | None
    assignments: list[str]
    seed: int


def setup_of(context: typer.Context, simulated: bool = False, condition: Path | None = None) -> "Setup":
    """Loads the config and the home for a command. With `simulated`, a real robot is replaced by its simulation."""
    from app.config.home import Home
    from app.config.load import load_config
    from app.config.options import Setup

    options: Options = context.obj
    config = load_config(options.config, options.assignments, condition)
    if simulated and config.real:
        config = load_config(options.config, [*options.assignments, "robot=sim"], condition)
    return Setup(config, Home(options.home), options.seed)


def report(as_json: bool, value: Any, text: str) -> None:
    """Prints the value as JSON, or else the text with its control characters replaced by spaces."""
    printed = json.dumps(value) if as_json else "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    print(printed, flush=True)
