"""Learns the starter vocabulary from simulated examples, through the robot's own camera and learners."""

from collections import defaultdict

import numpy as np
from rich.console import Console
from rich.progress import track

from app.config.load import Config
from app.wiring.models import language_of
from app.wiring.sim_studio import Studio, action_of
from hardware.runtime.arrays import Array
from learning.decision.episodes import bigrams
from learning.grounding.action_scores import Scorer, margin
from learning.grounding.appearance_words import Kind, Lexicon
from learning.grounding.confidence import Confidence
from learning.grounding.knowledge import Knowledge, Weights, relation_features
from learning.grounding.parses import parse
from learning.grounding.vocabulary import Language
from learning.motion.fit import Demonstration, learn_motion
from learning.motion.verb import Verb
from learning.world.gaussian import Gaussian
from perception.speech.recogniser import ranked
from perception.speech.utterance import Utterance
from sim.people import gestures
from sim.people.speaker import Person
from sim.scene import random_scenes as samples

_VIEWS = 2400  # of objects, for the words
_DEMONSTRATIONS = 40  # of each verb
_TABLES = 150  # for the confidence
_COMMANDS = 10  # at each table
_WORTH = 200  # all the simulated commands together count as this many of a real user
_STDERR = Console(stderr=True)
_EDGE_MARGIN = 0.1  # metres
_SIZE_WORD_CHANCE = 0.5
_BIGRAM_DISCOUNT = 4  # the counts of simulated word orders are also divided by this


def _lexicon(studio: Studio) -> Lexicon:
    rng = studio.rng
    seen = defaultdict[tuple[str, Kind], list[Array]](list)
    low, high = np.transpose([studio.table.x, studio.table.y]) + np.array([[_EDGE_MARGIN], [-_EDGE_MARGIN]])
    for index in track(range(_VIEWS), "Words", console=_STDERR):
        size = samples.pick(rng, list(samples.SIZES)) if rng.random() < _SIZE_WORD_CHANCE else None
        x, y = rng.uniform(low, high).tolist()
        sample = samples.sample(rng, "shown", (x, y), samples.SHAPES[index % len(samples.SHAPES)], size=size)
        features = studio.see(sample).features
        seen[sample.noun, Kind.NOUN].append(features)
        seen[sample.colour, Kind.COLOUR].append(features)
        if size and not (sample.noun == "ball" and len(set(samples.SIZES[size])) > 1):
            seen[size, Kind.SIZE].append(features)
    order = [*samples.SHAPES, *samples.COLOURS, *samples.SIZES]
    return Lexicon.learn({key: np.array(seen[key]) for key in sorted(seen, key=lambda key: order.index(key[0]))})


def _verb(name: str, studio: Studio) -> Verb:
    demonstrations = list[Demonstration]()
    tables = []
    while len(demonstrations) < _DEMONSTRATIONS:
        mover, landmark, bystander = samples.tableful(studio.rng, 3, studio.table, twins=0)
        if name != "place-on" or landmark.noun in gestures.SUPPORTS:
            reference = landmark.prop if name in gestures.WITH_LANDMARK else None
            path = gestures.gesture(name, mover.prop, reference, studio.rng)
            others = {thing.prop.id: thing for thing in (landmark, bystander)}
            demonstrations.append(
                Demonstration(path=path, others={key: gestures.centre(thing.prop) for key, thing in others.items()})
            )
            tables.append((mover, others))
    motion, landmarks = learn_motion(demonstrations, studio.table.centre)
    pairs = [
        relation_features(studio.see(mover).features, studio.see(others[landmark]).features)
        for (mover, others), landmark in zip(tables, landmarks, strict=True)
        if landmark
    ]
    relation = Gaussian.fit(np.array(pairs), np.array([0.05, 0.15])) if pairs else None
    return Verb(name=name, motion=motion, relation=relation)


def _practise(language: Language, studio: Studio) -> dict[str, object]:
    """Learns the confidence and the bigrams from often ambiguous commands, each with a misheard second hypothesis."""
    rng = studio.rng
    margins = []
    right = []
    orders = list[tuple[str, ...]]()
    for _ in track(range(_TABLES), "Confidence", console=_STDERR):
        things = samples.tableful(rng, int(rng.integers(3, 6)), studio.table)
        person = Person(rng, careless=0)
        scorer = Scorer(language, studio.situation(things))
        props = [thing.prop for thing in things]
        for _ in range(_COMMANDS):
            intent = person.intend(props)
            text = person.command(intent)
            # A calibrated log-likelihood ratio has a variance of twice its mean.
            heard = ranked([(text, 0.0), (person.command(person.slip(intent, props)), -rng.normal(3, np.sqrt(6)))])
            best, lead = margin(scorer.rank(parse(Utterance(tuple(heard), spoken=False), language)))
            margins.append(lead)
            right.append(best is not None and best.action == action_of(intent, props))
            orders += language.orders(language.read(text)[0])
    # Simulated commands count for less than a user's own, who should be able to outweigh them.
    belief = Confidence.prior().updated(np.array(margins), np.array(right))
    share = _WORTH / len(margins)
    counts = {pair: round(count * share / _BIGRAM_DISCOUNT, 2) for pair, count in bigrams(orders).items()}
    return {"confidence": Confidence(mean=belief.mean, precision=belief.precision * share), "bigrams": counts}


def learn_starter(config: Config, rng: np.random.Generator) -> Knowledge:
    studio = Studio(config, rng)
    lexicon = _lexicon(studio)
    verbs = tuple(_verb(name, studio) for name in track(gestures.VERBS, "Verbs", console=_STDERR))
    knowledge = Knowledge(lexicon=lexicon, verbs=verbs, weights=Weights(), confidence=Confidence.prior())
    return knowledge.model_copy(update=_practise(language_of(config, knowledge), studio))
