"""The report of any study, with real people or simulated ones: a CSV row for each episode, and a page."""

import base64
import csv
import io
from collections import Counter
from collections.abc import Sequence
from html import escape
from pathlib import Path

from app.config.documents import write_whole
from app.config.home import Home
from app.studies import figures
from app.studies.participants import Participant
from app.studies.records import Result, Run, read_records
from app.studies.statistics import Table, counted, grouped, markdown, rates_table
from hardware.runtime.errors import Problem

Rows = Sequence[tuple[Result, Run]]
_WORDS = ("words", "intent", "guess", "action")
_HEADER = "\N{ZERO WIDTH NO-BREAK SPACE}" + ",".join([*Result.model_fields, *Run.model_fields])  # so Excel reads UTF-8
_START = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>heedful study</title>
<style>body { font: 15px system-ui, sans-serif; max-width: 70em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse } td, th { padding: .3em .8em; border-bottom: 1px solid #ccc; text-align: left }
img { max-width: 100%; height: 22em; object-fit: contain }</style>
"""
_METHOD = (
    "Brackets and bars are Wilson's 95% intervals, which take the episodes as independent; the table by participant shows "
    "how far people differ. Wrong motions are a share of the motions whose outcome is known. Void and overridden "
    "episodes are in episodes.csv, but in no rate."
)


def kept_rows(home: Home) -> Rows:
    homes = (folder for participant in Participant.everyone(home) for folder in participant.homes())
    return [
        (result, record.run) for folder in homes for _, record in read_records(folder) for result in record.episodes
    ]


def _csv(rows: Rows) -> str:
    """Text columns get curly quotation marks, so that no spreadsheet reads them as a formula, a number or a date."""
    text = io.StringIO()
    text.write(_HEADER + "\r\n")
    csv.writer(text).writerows(
        [
            f"\N{LEFT DOUBLE QUOTATION MARK}{value}\N{RIGHT DOUBLE QUOTATION MARK}"
            if key in _WORDS and value
            else value
            for key, value in (*result, *run)
        ]
        for result, run in rows
    )
    return text.getvalue()


def _html(table: Table) -> str:
    cells = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for tag, row in zip(["th", *["td"] * len(table)], table, strict=False)
    )
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def _image(png: bytes, name: str) -> str:
    return f'<img alt="{name}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def _page(rows: Rows, results: list[Result], rates: Table) -> str:
    people = len({result.participant for result, _ in rows})
    parts = [f"<h1>Episodes: {len(rows)}. Participants: {people}</h1>", _html(rates), f"<p>{_METHOD}</p>"]
    parts.append(_image(figures.rates(grouped(results, "condition")), "The rates under each condition"))
    parts.append(_image(figures.calibration_plot(results), "Right first guesses against confidence"))
    if changes := Counter((r.condition, r.was, r.outcome) for r in results if r.was):
        table = [[*key, str(count)] for key, count in sorted(changes.items())]
        parts += ["<h2>What would have changed</h2>", _html([["condition", "was", "would be", "episodes"], *table])]
    parts += ["<h2>By participant</h2>", _html(rates_table(results, "participant", "condition"))]
    runs = dict.fromkeys((result.condition, str(run.seed), run.config, run.versions) for result, run in rows)
    parts += ["<h2>Runs</h2>", _html([["condition", "seed", "settings changed", "versions"], *map(list, runs)])]
    return _START + "\n".join(parts) + "\n</html>\n"


def write_report(rows: Rows, out: Path, home: Home | None = None) -> str:
    """Writes both files, and returns the table of rates.

    The files are noted for each participant of the `home`, so that forgetting a participant erases them too.
    """
    if not (results := [result for result, _ in rows if counted(result)]):
        raise Problem(
            "there are no episodes to report; run `heedful run --participant P01 --condition NAME` in this home"
        )
    out.mkdir(parents=True, exist_ok=True)
    rates = rates_table(results, "condition")
    files = {out / "episodes.csv": _csv(rows), out / "report.html": _page(rows, results, rates)}
    for file, text in files.items():
        for participant in Participant.everyone(home) if home else ():
            participant.note_copy(file, text[:100])
        write_whole(file, text)
    return markdown(rates)
