"""Commands that get a robot PC ready."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import Json, report, setup_of

cli = typer.Typer()


@cli.command()
def calibrate(context: typer.Context, as_json: Json = False) -> None:
    """Find the camera's pose and the table, from a ball in the hand. You jog the arm; heedful moves nothing."""
    from app.tools.calibrate import run_calibration

    setup = setup_of(context)
    found = run_calibration(setup)
    place = ", ".join(f"{row[3]:.4f}" for row in found.world_from_camera[:3])
    lines = [
        f"The camera is at {place}, with a residual of {1000 * found.residual:.1f} mm.",
        f"The table covers x {list(found.table.x)} and y {list(found.table.y)}.",
        f"The arm's base is {1000 * found.height:.1f} mm above it.",
        f"Wrote {setup.home.calibration}" if setup.config.real else "This is a simulation, so nothing was written.",
    ]
    report(as_json, found.model_dump(), "\n".join(lines))


@cli.command()
def doctor(context: typer.Context, as_json: Json = False) -> None:
    """Check the libraries, the models and the devices, and say how to mend what fails. It moves nothing."""
    from app.tools.doctor import examine

    failed = False
    for name, ok, text in examine(lambda: setup_of(context)):
        report(as_json, {"check": name, "ok": ok, "text": text}, f"{'ok  ' if ok else 'FAIL'} {name:12} {text}")
        failed |= not ok
    raise typer.Exit(int(failed))


@cli.command()
def models(
    context: typer.Context,
    pack: Annotated[Path | None, typer.Option(metavar="DIR", help="Also copy them to a folder, to carry.")] = None,
    unpack: Annotated[Path | None, typer.Option(metavar="DIR", help="Install a folder from --pack first.")] = None,
) -> None:
    """Fetch and build every model that the config needs, so that the robot can run with no network."""
    from app.tools.fetch_models import stock
    from hardware.runtime import model_cache as models

    if unpack:
        models.unpack(unpack)
    stock(setup_of(context).config)
    if pack:
        models.pack(pack)
    print(f"All models are ready{f', and copied to {pack}' if pack else ''}")
