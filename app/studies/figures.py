"""The figures of a study. Bands and bars are 95% intervals."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import sem, t

from app.studies.rates import Result, calibration, interval
from hardware.arrays import Array


def mean_and_error(values: Array) -> tuple[Array, Array]:
    """Over the first axis, which is people."""
    return values.mean(0), t.ppf(0.975, len(values) - 1) * sem(values)


def _axes(x_label: str, y_label: str) -> Axes:
    axes = Figure((6, 4), layout="constrained").add_subplot(xlabel=x_label, ylabel=y_label)
    axes.grid(alpha=0.3)
    return axes


def _save(axes: Axes, path: Path) -> None:
    assert isinstance(axes.figure, Figure)
    axes.figure.savefig(path, dpi=130)


def bands(path: Path, x: Array, curves: Mapping[Any, Array], x_label: str, y_label: str) -> None:
    axes = _axes(x_label, y_label)
    for name, values in curves.items():
        mean, error = mean_and_error(values)
        axes.plot(x, mean, label=name)
        axes.fill_between(x, mean - error, mean + error, alpha=0.2)
    axes.legend()
    _save(axes, path)


def bars(path: Path, groups: Mapping[Any, Array], x_label: str, y_label: str) -> None:
    axes = _axes(x_label, y_label)
    means, errors = np.array([mean_and_error(values) for values in groups.values()]).T
    axes.bar(list(groups), means, yerr=errors, capsize=5)
    _save(axes, path)


def calibration_plot(path: Path, results: Sequence[Result]) -> None:
    axes, (confidence, hits, counts) = (
        _axes("confidence", "share of first guesses that were right"),
        calibration(results).T,
    )
    limits = np.array([interval(int(hit), int(count)) for hit, count in zip(hits, counts, strict=True)])
    axes.plot([0, 1], [0, 1], color="grey", linestyle="--")
    axes.errorbar(confidence, hits / counts, np.abs(limits.T - hits / counts), fmt="o", capsize=4)
    _save(axes, path)
