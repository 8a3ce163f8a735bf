"""Fits the network by maximum likelihood, with just enough smoothing that no evidence is impossible."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from hardware.runtime.arrays import Array
from learning.user_goals.evidence import Evidence, Goal
from learning.user_goals.network import DISCRETE, PARENTS, SIZES, GoalNetwork
from learning.world.gaussian import Gaussian

EDGES = [("UG", "U"), ("UG", "DR"), ("UG", "ORR"), ("DR", "ORR"), ("U", "ORR")]
# The least standard deviation of each feature.
_FLOORS = {"Lik": [0.3], "SNR": [1.5, 0.15], "LS": [0.4, 0.4, 0.1, 0.025]}
_FEWEST = 25  # a state of the parents with fewer samples borrows from states like it
_BORROWS_BY = {"Lik": ("DR", "ORR"), "SNR": ("UG",), "LS": ("U",)}  # the parents that such states must agree in
_RIDGE = 0.3
_PSEUDO_COUNT = 0.5


@dataclass(frozen=True, eq=False)
class Labelled:
    """Unlike the paper, an undefined goal may come with somebody there."""

    evidence: Evidence
    goal: Goal
    present: bool

    @property
    def states(self) -> dict[str, int]:
        recognised = self.evidence.recognised
        return {
            "UG": int(self.goal),
            "U": int(self.present),
            "DR": int(recognised == self.goal),
            "ORR": int(recognised),
        }


def discrete_network(answers: Sequence[Labelled]) -> Any:
    import pandas
    from pgmpy.models import DiscreteBayesianNetwork
    from pgmpy.parameter_estimator import DiscreteBayesianEstimator

    states = {name: list(range(size)) for name, size in zip(DISCRETE, SIZES, strict=True)}
    estimator = DiscreteBayesianEstimator(states, "dirichlet", pseudo_counts=_PSEUDO_COUNT)
    return DiscreteBayesianNetwork(EDGES).fit(pandas.DataFrame([answer.states for answer in answers]), estimator)


def fit_probe(voices: Array, distant: Array) -> Array:
    """Ridge regression towards 1 for a distant voice and 0 for a near one. The last weight is the offset."""
    mean = voices.mean(0)
    spread = voices.std(0)
    inputs = (voices - mean) / spread
    gram = inputs.T @ inputs / len(inputs) + _RIDGE * np.eye(len(mean))
    weights = np.linalg.solve(gram, inputs.T @ distant / len(inputs)) / spread
    return np.append(weights, distant.mean() - mean @ weights)


def _leaf(name: str, answers: Sequence[Labelled], start: GoalNetwork) -> tuple[Gaussian, ...]:
    rows = [
        (a.states, value) for a in answers if np.isfinite(value := start.observed(a.evidence).get(name, np.nan)).all()
    ]
    models = []
    for index, values in enumerate(product(*(range(SIZES[DISCRETE.index(parent)]) for parent in PARENTS[name]))):
        wanted = dict(zip(PARENTS[name], values, strict=True))
        choices = (
            [value for states, value in rows if all(states[k] == wanted[k] for k in keys)]
            for keys in (wanted, _BORROWS_BY[name], ())
        )
        samples = next((found for found in choices if len(found) >= _FEWEST), None)
        models.append(
            Gaussian.fit(np.array(samples), np.array(_FLOORS[name])) if samples else start.leaves[name][index]
        )
    return tuple(models)


def train(answers: Sequence[Labelled], start: GoalNetwork) -> GoalNetwork:
    """`start` gives the probe, and any leaf that the answers say too little about, such as the laser's."""
    from pgmpy.inference import VariableElimination

    joint = VariableElimination(discrete_network(answers)).query(list(DISCRETE), show_progress=False)
    table = joint.values.transpose([joint.variables.index(name) for name in DISCRETE])
    leaves = {name: _leaf(name, answers, start) for name in PARENTS}
    return start.model_copy(update={"joint": table, "leaves": leaves, "trained_on": len(answers)})


def accuracies(network: GoalNetwork, answers: Sequence[Labelled]) -> str:
    """The paper's Table 1."""
    truth = np.array([answer.goal for answer in answers])
    guesses = np.array([(a.evidence.recognised, network.judge(a.evidence).goals.argmax()) for a in answers]).T
    rows = np.array(
        [[*((guess == truth)[truth == goal].mean() for goal in Goal), (guess == truth).mean()] for guess in guesses]
    )
    lines = [f"{'':12}{'undefined':>10}{'yes':>10}{'no':>10}{'overall':>10}"]
    for name, row in zip(("recogniser", "network", "gain"), [*rows, rows[1] - rows[0]], strict=True):
        lines.append(f"{name:12}" + "".join(f"{value:10.1%}" for value in row))
    return "\n".join(lines)
