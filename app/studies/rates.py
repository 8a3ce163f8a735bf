"""The rates of the paper's Table 2, and calibration, with 95% intervals."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest

from hardware.arrays import Array

Table = list[list[str]]


@dataclass(frozen=True)
class Result:
    """One episode. `outcome` is right, wrong or refused. The last two fields are about the robot's first guess."""

    condition: str
    outcome: str
    questions: int
    confidence: float
    guessed: bool


def interval(hits: int, count: int) -> tuple[float, float]:
    """Wilson's."""
    low, high = binomtest(hits, count).proportion_ci(method="wilson")
    return float(low), float(high)


def rate(flags: Sequence[bool]) -> str:
    if not flags:
        return "-"
    low, high = interval(sum(flags), len(flags))
    return f"{100 * np.mean(flags):.1f}% ({100 * low:.1f} to {100 * high:.1f})"


def calibration(results: Sequence[Result]) -> Array:
    """For each tenth of the confidence scale that was used: the mean confidence, the right guesses, and all guesses."""
    confidence, guessed = np.array([(result.confidence, result.guessed) for result in results]).T
    tenth = (confidence * 10).astype(int).clip(0, 9)
    return np.array(
        [(confidence[tenth == k].mean(), guessed[tenth == k].sum(), (tenth == k).sum()) for k in np.unique(tenth)]
    )


def calibration_error(results: Sequence[Result]) -> float:
    confidence, hits, counts = calibration(results).T
    return float(np.abs(confidence * counts - hits).sum() / counts.sum())


def by_condition(results: Sequence[Result]) -> dict[str, list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[result.condition].append(result)
    return groups


def rates_table(results: Sequence[Result]) -> Table:
    rows = [
        ["condition", "episodes", "wrong motions", "refusals", "asked", "questions when asking", "calibration error"]
    ]
    for condition, group in by_condition(results).items():
        asked = [result.questions for result in group if result.questions]
        wrong = [result.outcome == "wrong" for result in group if result.outcome != "refused"]
        rates = map(rate, (wrong, [result.outcome == "refused" for result in group], [r.questions > 0 for r in group]))
        rows.append(
            [
                condition,
                str(len(group)),
                *rates,
                f"{np.mean(asked):.2f}" if asked else "-",
                f"{calibration_error(group):.3f}",
            ]
        )
    return rows


def markdown(table: Table) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [table[0], ["---"] * len(table[0]), *table[1:]]) + "\n"
