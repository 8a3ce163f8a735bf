"""The three experiments of Sugiura's section 7, for one simulated person."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, get_args

import numpy as np

from app.config.load import Config
from app.config.options import Setup
from app.studies.episode_rows import converse, truthful
from app.studies.records import Result, Run
from app.wiring.models import hearing_for
from app.wiring.sim_studio import Studio, action_of
from hardware.runtime.arrays import Array
from learning.decision.active_learning import Criterion, choose, exercises, worded
from learning.grounding.action_scores import Scorer, margin
from learning.grounding.confidence import Confidence
from learning.grounding.descriptions import Describer
from learning.grounding.parses import parse
from learning.mind import Mind
from learning.store.database import Memory
from learning.world.situation import Situation
from perception.speech.utterance import Utterance
from sim.people.speaker import Intent, Person
from sim.scene.description import Prop
from sim.scene.random_scenes import pick, tableful

CRITERIA: tuple[Criterion, ...] = get_args(Criterion)
EXERCISES = 30  # active episodes in experiment (i)
TRAINING = 30  # passive episodes in experiment (ii)
SPLITS = 10  # into training and test sets, in experiment (ii)
TRIALS = 50  # commands under each condition, in experiment (iii)
_TABLES = 30  # for each person
_POOL = 240  # commands that the splits are drawn from
_TERSE = 0.38  # the chance that the person leaves a colour out


@dataclass(frozen=True, eq=False)
class Trial:
    props: list[Prop]
    situation: Situation
    intent: Intent
    text: str


@dataclass(frozen=True, eq=False)
class Findings:
    """One person's results.

    `practice` has each criterion's samples of margin and outcome (EXERCISES, 2). `likelihood` has each criterion's
    test-set likelihood after each passive episode (SPLITS, TRAINING + 1). `failed` marks the episodes with a wrong
    motion (SPLITS, TRAINING). `best` is the likelihood of a fit to all the person's commands (SPLITS,).
    """

    practice: dict[Criterion, Array]
    likelihood: dict[Criterion, Array]
    failed: Array
    best: Array
    rows: list[tuple[Result, Run]]


def _typed(text: str) -> Utterance:
    return Utterance.typed(text, addressed=True)


def _likelihood(belief: Confidence, samples: Array) -> float:
    logits = belief.mean[0] + belief.mean[1] * samples[:, 0]
    return float(-np.logaddexp(0, np.where(samples[:, 1], -logits, logits)).mean())


class Session:
    def __init__(self, config: Config, studio: Studio, mind: Mind) -> None:
        self._config = config
        self._mind = mind
        self._rng = mind.rng
        self._person = Person(self._rng, _TERSE)
        tables = (tableful(self._rng, int(self._rng.integers(3, 6)), config.table) for _ in range(_TABLES))
        self._tables = [([thing.prop for thing in table], studio.situation(table)) for table in tables]

    def _trials(self, count: int) -> Iterator[Trial]:
        for _ in range(count):
            props, seen = pick(self._rng, self._tables)
            recent = int(self._rng.integers(len(props)))
            intent = self._person.intend(props, props[recent])
            yield Trial(
                props, Situation(seen.things, seen.table, recent=recent + 1), intent, self._person.command(intent)
            )

    def practise(self) -> dict[Criterion, Array]:
        """Experiment (i), from the paper's flat prior. Each criterion meets the same tables."""
        language = self._mind.language
        found = {criterion: np.empty((0, 2)) for criterion in CRITERIA}
        while len(found["random"]) < EXERCISES:
            props, situation = pick(self._rng, self._tables)
            scorer = Scorer(language, situation)
            options = exercises(scorer, self._rng)
            for criterion, so_far in found.items() if options else ():
                exercise = choose(options, criterion, Confidence.prior(), so_far[:, 0], so_far[:, 1], self._rng)
                did = self._person.understand(worded(exercise, Describer.by(scorer)), props)
                right = did is not None and action_of(did, props) == exercise.action
                found[criterion] = np.vstack([so_far, [exercise.margin, right]])
        return found

    def _sample(self, trial: Trial) -> tuple[float, bool]:
        language = self._mind.language
        best, lead = margin(Scorer(language, trial.situation).rank(parse(_typed(trial.text), language)))
        return lead, best is not None and best.action == action_of(trial.intent, trial.props)

    def converge(self, practice: dict[Criterion, Array]) -> tuple[dict[Criterion, Array], Array, Array]:
        """Experiment (ii): the robot carries out its best guess each time, and learns whether it was right."""
        pool = np.array([self._sample(trial) for trial in self._trials(_POOL)])
        pool = pool[pool[:, 0] >= 0]  # the rest name nothing in view; the paper's margins were never negative
        splits = [np.split(self._rng.permutation(pool), [TRAINING]) for _ in range(SPLITS)]
        curves = {}
        for criterion, samples in practice.items():
            prior = Confidence.prior().updated(*samples.T)
            curves[criterion] = np.array(
                [
                    [_likelihood(prior.updated(*train[:n].T), test) for n in range(TRAINING + 1)]
                    for train, test in splits
                ]
            )
        everything = Confidence.prior().updated(*pool.T)
        failed = np.array([1 - train[:, 1] for train, _ in splits])
        best = np.array([_likelihood(everything, t) for _, t in splits])
        return curves, failed, best

    def _converse(self, trial: Trial) -> dict[str, Any]:
        meant = action_of(trial.intent, trial.props)
        answer = partial(truthful, meant=meant, name=lambda identity: self._person.name(trial.props[identity - 1]))
        return {
            **converse(_typed(trial.text), self._mind, trial.situation, meant, answer).columns(meant),
            "words": trial.text,
        }

    def execute(self, participant: str, seed: int) -> list[tuple[Result, Run]]:
        """Experiment (iii): passive learning on some commands, then the same new ones under each condition."""
        mind = self._mind
        trials = list(self._trials(TRIALS))
        rows = []
        usual = self._config.dialogue
        for trial in self._trials(TRIALS):
            self._converse(trial)
        mind.learning, mind.discourse.latest = mind.learning.model_copy(update={"frozen": True}), ()
        conditions: dict[str, dict[str, object]] = {
            "speech only": {"confirm": "never", "terms": "speech"},
            "never ask": {"confirm": "never"},
            "threshold 0.7": {"utilities": usual.utilities.acting_above(0.7)},
            "default": {},
            "threshold 0.999": {"utilities": usual.utilities.acting_above(0.999)},
        }
        for condition, changes in conditions.items():
            mind.dialogue = usual.model_copy(update=changes)
            mind.reload()
            run = Run.of(self._config.model_copy(update={"dialogue": mind.dialogue}), seed)
            rows += [(Result(participant=participant, condition=condition, **self._converse(t)), run) for t in trials]
        return rows


def run_person(setup: Setup, studio: Studio, index: int, memory: Path) -> Findings:
    config = setup.config.model_copy(update={"learning": setup.config.learning.model_copy(update={"frozen": False})})
    with closing(Memory(memory)) as store:
        mind = Mind(store, config, np.random.default_rng([setup.seed, index]), hearing_for(config).encoder)
        session = Session(config, studio, mind)
        practice = session.practise()
        return Findings(practice, *session.converge(practice), session.execute(f"S{index + 1:02}", setup.seed))
