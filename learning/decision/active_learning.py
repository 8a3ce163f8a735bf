"""Active learning: chooses the command that the robot gives, so as to learn most from the person's move (section 5)."""

from dataclasses import dataclass
from heapq import nlargest
from itertools import permutations, product
from typing import Literal

import numpy as np
from scipy.special import entr, expit

from hardware.runtime.arrays import Array
from learning.grounding.action_scores import Scorer
from learning.grounding.appearance_words import Kind
from learning.grounding.confidence import Confidence
from learning.grounding.descriptions import Describer
from learning.grounding.word_evidence import ABSENT
from learning.motion.trajectory_hmm import Ending
from learning.world.situation import Action

Criterion = Literal["variance", "log-loss", "random"]
_PLAUSIBLE = 0.01  # the least fit of a word to the thing that it names
_USUAL = -3.0  # the least log probability of a word order that counts as usual
_MOST_THINGS = 6  # named in one round
_MOST_WORDS = 3  # tried of each kind
_TIE_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Exercise:
    action: Action
    thing: tuple[str, ...]
    landmark: tuple[str, ...]
    margin: float
    usual: bool  # whether both phrases are of a form that the user's own commands have


def _phrases(scorer: Scorer, index: int) -> list[tuple[tuple[str, ...], float, bool]]:
    """Each phrase that points to the thing no less than to any rival, with its margin and whether it is usual."""
    looks = scorer.looks
    everything = np.ones(scorer.looks.count)
    slots = []
    for kind in Kind:
        known = [word for word, its in looks.kinds.items() if its is kind]
        if kind is not Kind.SIZE:
            fits = {word: looks.of(word, everything)[index] for word in known}
            known = [word for word in nlargest(_MOST_WORDS, known, key=fits.__getitem__) if fits[word] > _PLAUSIBLE]
        slots.append([(), *((word,) for word in known)])
    found = []
    for words in (sum(choice, ()) for choice in product(*slots)):
        fit = looks.of_words(words) + 1e-12
        lead = scorer.language.knowledge.weights.vision * np.log(fit[index] / np.delete(fit, index).max(initial=ABSENT))
        if words and lead > -_TIE_TOLERANCE:  # a tie counts too: it is an ambiguous command
            usual = scorer.language.usualness([looks.kinds[word] for word in words]) > _USUAL
            found.append((words, round(float(lead), 2), usual))
    return found


def exercises(scorer: Scorer, rng: np.random.Generator) -> list[Exercise]:
    """Every wording of every pair of things, each with a verb that suits the pair and whose motion can be seen.

    On a crowded table only a random few things are named, though all still count as rivals. Little is lost, since the
    choice depends only on the margin, and many pairs have the same one.
    """
    ids = scorer.situation.ids
    found = []
    named = range(len(ids)) if len(ids) <= _MOST_THINGS else rng.permutation(len(ids))[:_MOST_THINGS].tolist()
    phrases = {index: _phrases(scorer, index) for index in named}
    verbs = [v for v in scorer.language.verbs.values() if v.relation and v.motion.ending is not Ending.HELD]
    for thing, landmark in permutations(named, 2):
        if suited := [verb.name for verb in verbs if scorer.physical(verb.name)[1][thing, landmark] == 0]:
            action = Action(suited[rng.integers(len(suited))], ids[thing], ids[landmark])
            found += [
                Exercise(action, a, b, min(x, y), u and v)
                for (a, x, u), (b, y, v) in product(phrases[thing], phrases[landmark])
            ]
    return found


def expected_log_loss(prior: Confidence, margins: Array, right: Array, options: Array) -> Array:
    """Equation 11 for each margin in `options`, with the minus sign that equation 10 lacks. The refits are a batch."""
    now = prior.updated(margins, right)
    seen = np.column_stack([np.tile(margins, (2 * len(options), 1)), np.tile(options, 2)])
    outcomes = np.column_stack([np.tile(right, (2 * len(options), 1)), np.repeat([1, 0], len(options))])
    weights, _ = prior.fit_many(seen, outcomes, now.mean)
    predicted = expit(weights[:, :1] + weights[:, 1:] * seen)
    if_right, if_wrong = (entr(predicted) + entr(1 - predicted)).sum(1).reshape(2, -1)
    chance = expit(now.mean[0] + now.mean[1] * options)
    return chance * if_right + (1 - chance) * if_wrong


def expected_gain(belief: Confidence, options: Array) -> Array:
    """How much a sample at each margin should shrink the variance of the confidence, summed over all the margins."""
    inputs = np.column_stack([np.ones(len(options)), options])
    covariance = inputs @ np.linalg.solve(belief.precision, inputs.T)
    chance = expit(inputs @ belief.mean / np.sqrt(1 + np.pi / 8 * np.diag(covariance)))  # MacKay's moderated output
    variance = chance * (1 - chance)
    return variance * (covariance**2 @ variance) / (1 + variance * np.diag(covariance))


def choose(
    options: list[Exercise],
    criterion: Criterion,
    prior: Confidence,
    margins: Array,
    right: Array,
    rng: np.random.Generator,
) -> Exercise:
    """`margins` and `right` are the samples so far. A criterion sees only the margin, so each is scored once."""
    if criterion == "variance":
        # Prefer the user's own forms of phrase, since those are what the confidence will be used on.
        options = [option for option in options if option.usual] or options
    if criterion != "random":
        distinct = np.array(sorted({option.margin for option in options}))
        if criterion == "log-loss":
            best = distinct[expected_log_loss(prior, margins, right, distinct).argmin()]
        else:
            best = distinct[expected_gain(prior.updated(margins, right), distinct).argmax()]
        options = [option for option in options if option.margin == best]
    return options[rng.integers(len(options))]


def worded(exercise: Exercise, describer: Describer) -> str:
    return describer.sentence(exercise.action, describer.phrase(exercise.thing), describer.phrase(exercise.landmark))
