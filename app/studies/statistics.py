"""The rates of the paper's Table 2, and calibration, with 95% intervals."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.stats import binomtest

from app.studies.records import Result
from hardware.runtime.arrays import Array

Table = list[list[str]]


def counted(result: Result) -> bool:
    return result.outcome != "void" and not result.override


def interval(hits: int, count: int) -> tuple[float, float]:
    """Wilson's 95% interval for a proportion."""
    low, high = binomtest(hits, count).proportion_ci(method="wilson")
    return float(low), float(high)


def rate(flags: Sequence[bool]) -> str:
    if not flags:
        return "-"
    low, high = interval(sum(flags), len(flags))
    return f"{100 * np.mean(flags):.1f}% ({100 * low:.1f} to {100 * high:.1f})"


def calibration(results: Sequence[Result]) -> Array:
    """For each tenth of the confidence scale that was used: the mean confidence, the right guesses, and all guesses."""
    confidence, guessed = np.reshape([(r.confidence, r.guessed) for r in results if r.guessed is not None], (-1, 2)).T
    tenth = (confidence * 10).astype(int).clip(0, 9)
    bins = [(confidence[tenth == k].mean(), guessed[tenth == k].sum(), (tenth == k).sum()) for k in np.unique(tenth)]
    return np.reshape(bins, (-1, 3))


def grouped(results: Sequence[Result], *keys: str) -> dict[tuple[str, ...], list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[tuple(getattr(result, key) for key in keys)].append(result)
    return groups


def flags(results: Sequence[Result]) -> dict[str, list[bool]]:
    """For each rate, one flag for each episode in its denominator. The rate is the share of flags that are true."""
    return {
        "wrong motions": [result.outcome == "wrong" for result in results if result.outcome in ("right", "wrong")],
        "refusals": [result.outcome == "refused" for result in results],
        "asked": [result.questions > 0 for result in results],
    }


def rates_table(results: Sequence[Result], *keys: str) -> Table:
    rows = [[*keys, "episodes", *flags([]), "questions when asking", "calibration error"]]
    for names, group in grouped(results, *keys).items():
        asked = [result.questions for result in group if result.questions]
        (confidence, hits, counts) = calibration(group).T
        error = f"{np.abs(confidence * counts - hits).sum() / counts.sum():.3f}" if len(counts) else "-"
        rates = map(rate, flags(group).values())
        questions = f"{np.mean(asked):.2f}" if asked else "-"
        rows.append([*names, str(len(group)), *rates, questions, error])
    return rows


def markdown(table: Table) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [table[0], ["---"] * len(table[0]), *table[1:]]) + "\n"
