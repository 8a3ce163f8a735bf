"""`heedful study`: the paper's experiments over many simulated people, as its table and figures."""

import tempfile
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track

from app.config.options import Setup
from app.studies import figures
from app.studies.report import write_report
from app.studies.simulated_experiments import CRITERIA, EXERCISES, TRAINING, Findings, run_person
from app.studies.statistics import markdown
from app.wiring.sim_studio import Studio
from hardware.runtime.arrays import Array
from learning.decision.active_learning import Criterion

_CONVERGED = 0.05  # nats an episode: a likelihood this near to that of the best fit has converged
_SHORTFALLS = np.linspace(0.02, 0.4, 20)


def _failures(people: list[Findings], criterion: Criterion, shortfall: float) -> Array:
    """For each person, the mean number of wrong motions before the test set's likelihood comes near the best."""
    unconverged = [np.cumprod(p.likelihood[criterion][:, :-1] < p.best[:, None] - shortfall, axis=1) for p in people]
    return np.array(
        [(before * person.failed).sum(1).mean() for before, person in zip(unconverged, people, strict=True)]
    )


def _draw(people: list[Findings], out: Path) -> None:
    margins = {name: np.array([person.practice[name][:, 0] for person in people]) for name in CRITERIA}
    figures.bands(
        out / "figure-7.png", np.arange(1, EXERCISES + 1), margins, "active episode", "margin of the chosen command"
    )
    curves = {name: np.array([person.likelihood[name].mean(0) for person in people]) for name in CRITERIA}
    figures.bands(out / "figure-8a.png", np.arange(TRAINING + 1), curves, "passive episode", "test-set log-likelihood")
    failures = {name: _failures(people, name, _CONVERGED) for name in CRITERIA}
    figures.bars(out / "figure-8b.png", failures, "criterion of the active phase", "wrong motions until convergence")
    sweeps = {name: np.column_stack([_failures(people, name, short) for short in _SHORTFALLS]) for name in CRITERIA}
    gains = {name: sweep - sweeps["random"] for name, sweep in sweeps.items() if name != "random"}
    x_label = "convergence threshold: log-likelihood short of the best fit"
    figures.bands(out / "figure-9.png", _SHORTFALLS, gains, x_label, "wrong motions, less those after random choice")


def run_study(setup: Setup, out: Path, count: int) -> str:
    """Writes the figures and the tables, and returns the tables. The robot's own memory is not changed."""
    out.mkdir(parents=True, exist_ok=True)
    studio = Studio(setup.config, np.random.default_rng(setup.seed))
    with tempfile.TemporaryDirectory() as folder:
        people = [
            run_person(setup, studio, index, Path(folder) / f"{index}.sqlite")
            for index in track(range(count), "Simulated people", console=Console(stderr=True))
        ]
    rows = [row for person in people for row in person.rows]
    _draw(people, out)
    (out / "calibration.png").write_bytes(figures.calibration_plot([r for r, _ in rows if r.condition == "default"]))
    passive = [["criterion", "wrong motions until convergence"]]
    for name in CRITERIA:
        mean, error = figures.mean_and_error(_failures(people, name, _CONVERGED))
        passive.append([name, f"{mean:.2f} ({mean - error:.2f} to {mean + error:.2f})"])
    title = f"{count} simulated people, seed {setup.seed}, with 95% intervals.\n"
    text = "\n".join([title, write_report(rows, out), markdown(passive)])
    (out / "tables.md").write_text(text, "utf-8")
    return text
