"""The figures of a study. Bands and bars are 95% intervals."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import sem, t

from app.studies.records import Result
from app.studies.statistics import calibration, flags, interval
from hardware.runtime.arrays import Array

_UPPER_QUANTILE = 0.975  # of a two-sided 95% interval
_DPI = 130
_BAR_WIDTH = 0.27


def mean_and_error(values: Array) -> tuple[Array, Array]:
    """The mean over people (the first axis), and half the width of its 95% interval."""
    return values.mean(0), t.ppf(_UPPER_QUANTILE, len(values) - 1) * sem(values)


def _axes(x_label: str, y_label: str) -> Axes:
    axes = Figure((6, 4), layout="constrained").add_subplot(xlabel=x_label, ylabel=y_label)
    axes.grid(alpha=0.3)
    return axes


def _png(axes: Axes) -> bytes:
    assert isinstance(axes.figure, Figure)
    axes.figure.savefig(png := io.BytesIO(), dpi=_DPI)
    return png.getvalue()


def bands(path: Path, x: Array, curves: Mapping[Any, Array], x_label: str, y_label: str) -> None:
    axes = _axes(x_label, y_label)
    for name, values in curves.items():
        mean, error = mean_and_error(values)
        axes.plot(x, mean, label=name)
        axes.fill_between(x, mean - error, mean + error, alpha=0.2)
    axes.legend()
    path.write_bytes(_png(axes))


def bars(path: Path, groups: Mapping[Any, Array], x_label: str, y_label: str) -> None:
    axes = _axes(x_label, y_label)
    means, errors = np.array([mean_and_error(values) for values in groups.values()]).T
    axes.bar(list(groups), means, yerr=errors, capsize=5)
    path.write_bytes(_png(axes))


def _errors(hits: Array, counts: Array) -> Array:
    limits = [interval(int(hit), int(count)) if count else (0, 0) for hit, count in zip(hits, counts, strict=True)]
    return np.abs(np.reshape(limits, (-1, 2)).T - hits / np.maximum(counts, 1))


def rates(groups: Mapping[tuple[str, ...], Sequence[Result]]) -> bytes:
    axes = _axes("", "% of episodes")
    places = np.arange(len(groups))
    each = [flags(group) for group in groups.values()]
    for shift, name in enumerate(flags([]), -1):
        hits, counts = np.array([(sum(group[name]), len(group[name])) for group in each]).T
        heights = 100 * hits / np.maximum(counts, 1)
        axes.bar(
            places + _BAR_WIDTH * shift, heights, _BAR_WIDTH, yerr=100 * _errors(hits, counts), capsize=3, label=name
        )
    axes.set_xticks(places, [name for (name,) in groups], rotation=15)
    axes.legend()
    return _png(axes)


def calibration_plot(results: Sequence[Result]) -> bytes:
    axes = _axes("confidence", "share of first guesses that were right")
    (confidence, hits, counts) = calibration(results).T
    axes.plot([0, 1], [0, 1], color="grey", linestyle="--")
    axes.errorbar(confidence, hits / counts, _errors(hits, counts), fmt="o", capsize=4)
    return _png(axes)
