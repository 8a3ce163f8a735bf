"""Commands for studies with simulated people, and for reporting on those with real ones."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import Condition, setup_of

cli = typer.Typer()
Out = Annotated[Path, typer.Option(metavar="DIR", help="For the tables and figures.")]


@cli.command()
def study(
    context: typer.Context,
    out: Out = Path("heedful-study"),
    people: Annotated[
        int, typer.Option(min=2, max=1000, help="How many simulated people, each with their own seed.")
    ] = 30,
) -> None:
    """Rerun the three experiments of Sugiura et al. with simulated people."""
    from app.studies.simulated_study import run_study

    print(run_study(setup_of(context, simulated=True), out, people))


@cli.command()
def report(context: typer.Context, out: Out = Path("heedful-report")) -> None:
    """Write every participant's episodes as CSV, and a page with the rates."""
    from app.config.home import Home
    from app.studies.report import kept_rows, write_report

    home = Home(context.obj.home)
    print(write_report(kept_rows(home), out, home))
    print(f"Wrote {out / 'episodes.csv'} and {out / 'report.html'}", file=sys.stderr)


@cli.command()
def rerun(context: typer.Context, condition: Condition = "confidence", out: Out = Path("heedful-rerun")) -> None:
    """Run the kept episodes again, under another condition or with newer models, and report what would have changed."""
    from app.studies import rerun
    from app.studies.participants import condition_file
    from app.studies.report import write_report

    file = condition_file(condition)
    setup = setup_of(context, simulated=True, condition=file)
    print(write_report(list(rerun.rerun(setup, file.stem)), out, setup.home))
    print(f"Wrote {out / 'episodes.csv'} and {out / 'report.html'}", file=sys.stderr)
