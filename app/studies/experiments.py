"""The three experiments of Sugiura's section 7, for one simulated person."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np

from app.config import Config
from app.minds import hearing_for
from app.studies.rates import Result
from app.studio import Studio, action_of
from hardware.arrays import Array
from learning.active import Criterion, choose, exercises, worded
from learning.commanding import command, objection
from learning.confidence import Confidence
from learning.describing import Describer
from learning.dialogue import Act, Outcome, Question, Refusal
from learning.knowledge import TERMS, Weights
from learning.language import Language
from learning.memory import Memory
from learning.mind import Mind
from learning.situation import Situation
from learning.understanding import Scorer, margin, parse
from perception.hearing import Utterance
from sim.person import Intent, Person
from sim.samples import pick, tableful
from sim.scene import Prop

CRITERIA: tuple[Criterion, ...] = get_args(Criterion)
EXERCISES, TRAINING, SPLITS, TRIALS = 30, 30, 10, 50
_TABLES, _POOL, _TERSE = 30, 240, 0.38


@dataclass(frozen=True, eq=False)
class Trial:
    props: list[Prop]
    situation: Situation
    intent: Intent
    text: str


@dataclass(frozen=True, eq=False)
class Findings:
    """For each criterion: the `practice` samples (EXERCISES, 2) of margin and outcome, and for each split the test
    set's `likelihood` after each passive episode (SPLITS, TRAINING + 1). `failed` marks the episodes with a wrong
    motion (SPLITS, TRAINING), and `best` is the likelihood of a fit to all the person's commands (SPLITS,)."""

    practice: dict[Criterion, Array]
    likelihood: dict[Criterion, Array]
    failed: Array
    best: Array
    results: list[Result]


def _typed(text: str) -> Utterance:
    return Utterance.typed(text, addressed=True)


def _likelihood(belief: Confidence, samples: Array) -> float:
    logits = belief.mean[0] + belief.mean[1] * samples[:, 0]
    return float(-np.logaddexp(0, np.where(samples[:, 1], -logits, logits)).mean())


class Session:
    def __init__(self, config: Config, studio: Studio, mind: Mind) -> None:
        self._config, self._mind, self._rng = config, mind, mind.rng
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
        language, found = self._mind.language, {criterion: np.empty((0, 2)) for criterion in CRITERIA}
        while len(found["random"]) < EXERCISES:
            props, situation = pick(self._rng, self._tables)
            scorer = Scorer(language, situation)
            options = exercises(scorer, self._rng)
            for criterion, so_far in found.items() if options else ():
                exercise = choose(options, criterion, Confidence.prior(), so_far[:, 0], so_far[:, 1], self._rng)
                did = self._person.understand(worded(exercise, Describer(language, situation, scorer.looks)), props)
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
        return (
            curves,
            np.array([1 - train[:, 1] for train, _ in splits]),
            np.array([_likelihood(everything, t) for _, t in splits]),
        )

    def _answer(self, question: Question, trial: Trial) -> str:
        meant = trial.intent.thing if question.role == "object" else trial.intent.landmark
        if question.kind == "which":
            return self._person.name(meant) if meant else "never mind"
        return "yes" if question.guess == action_of(trial.intent, trial.props) else "no"

    def _converse(self, trial: Trial, condition: str) -> Result:
        dialogue, meant = command(_typed(trial.text), self._mind, trial.situation), action_of(trial.intent, trial.props)
        decision, questions = next(dialogue), 0
        assert isinstance(decision, Act | Question | Refusal)
        guess, confidence = margin(decision.why.ranking)[0], decision.why.confidence
        while isinstance(decision, Question):
            decision = dialogue.send(Outcome(trial.situation, _typed(self._answer(decision, trial))))
            questions += 1
        outcome = "refused" if not isinstance(decision, Act) else "right" if decision.action == meant else "wrong"
        with closing(dialogue), suppress(StopIteration):
            dialogue.send(Outcome(trial.situation, ok=isinstance(decision, Act) or None))
        if outcome == "wrong":
            list(objection(self._mind))
        return Result(condition, outcome, questions, confidence, guess is not None and guess.action == meant)

    def execute(self) -> list[Result]:
        """Experiment (iii): passive learning on some commands, then the same new ones under each condition."""
        mind, trials, results = self._mind, list(self._trials(TRIALS)), []
        for trial in self._trials(TRIALS):
            self._converse(trial, "training")
        mind.learning, mind.latest = mind.learning.model_copy(update={"frozen": True}), ()
        learned, usual = mind.language, self._config.dialogue
        deaf = learned.knowledge.model_copy(update={"weights": Weights(**dict.fromkeys(TERMS[1:], 0))})
        thresholds = {"speech only": 0, "never ask": 0, "threshold 0.7": 0.7, "default": None, "threshold 0.999": 0.999}
        for condition, threshold in thresholds.items():
            mind.language = Language(deaf, learned.wordnet) if condition == "speech only" else learned
            utilities = usual.utilities if threshold is None else usual.utilities.acting_above(threshold)
            mind.dialogue = usual.model_copy(update={"utilities": utilities})
            results += [self._converse(trial, condition) for trial in trials]
        return results


def run_person(config: Config, studio: Studio, rng: np.random.Generator, memory: Path) -> Findings:
    with closing(Memory(memory)) as store:
        learning = config.learning.model_copy(update={"frozen": False})
        session = Session(
            config,
            studio,
            Mind(store, config.model_copy(update={"learning": learning}), rng, hearing_for(config).encoder),
        )
        practice = session.practise()
        return Findings(practice, *session.converge(practice), session.execute())
