"""Learns the starter vocabulary from simulated examples, through the robot's own camera and learners."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from rich.console import Console
from rich.progress import track

from app.config import Config
from hardware.arrays import Array
from learning.confidence import Confidence
from learning.gaussian import Gaussian
from learning.imitation import Demonstration, learn_motion
from learning.knowledge import Knowledge, Verb, Weights, relation_features
from learning.language import Language
from learning.lexicon import Kind, Lexicon
from learning.situation import Action, Situation
from learning.understanding import Scorer, margin, parse
from learning.wordnet import WordNet
from perception.hearing import Utterance
from perception.recogniser import ranked
from perception.segmentation import above_table
from perception.tracking import Thing, measured
from sim import gestures, samples
from sim.cameras import SoloCamera
from sim.person import Person
from sim.rendering import standing
from sim.world import World

_VIEWS, _DEMONSTRATIONS, _TABLES, _COMMANDS = 2400, 40, 150, 10
_STDERR = Console(stderr=True)


class Studio:
    """Shows simulated things to the robot, one at a time."""

    def __init__(self, config: Config, rng: np.random.Generator) -> None:
        self.table, self.rng = config.table, rng
        self._camera = SoloCamera(World(config.table), config.sim, rng)

    def see(self, sample: samples.Sample, identity: int = 0) -> Thing:
        frame = self._camera.portrait(standing(sample.prop))
        return replace(measured(above_table(frame, self.table, np.empty((0, 4)))), id=identity)

    def situation(self, things: list[samples.Sample]) -> Situation:
        return Situation(tuple(self.see(thing, index) for index, thing in enumerate(things)), self.table.centre)


def _lexicon(studio: Studio) -> Lexicon:
    rng, seen = studio.rng, defaultdict[tuple[str, Kind], list[Array]](list)
    low, high = np.transpose([studio.table.x, studio.table.y]) + np.array([[0.1], [-0.1]])
    for index in track(range(_VIEWS), "Words", console=_STDERR):
        size = samples.pick(rng, list(samples.SIZES)) if rng.random() < 0.5 else None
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
    demonstrations, tables = list[Demonstration](), []
    while len(demonstrations) < _DEMONSTRATIONS:
        mover, landmark, bystander = samples.tableful(studio.rng, 3, studio.table, twins=0)
        if name != "place-on" or landmark.noun in gestures.SUPPORTS:
            path = gestures.gesture(
                name, mover.prop, landmark.prop if name in gestures.WITH_LANDMARK else None, studio.rng
            )
            others = {thing.prop.id: thing for thing in (landmark, bystander)}
            demonstrations.append(
                Demonstration(path, {key: gestures.centre(thing.prop) for key, thing in others.items()})
            )
            tables.append((mover, others))
    motion, landmarks = learn_motion(demonstrations, studio.table.centre)
    pairs = [
        relation_features(studio.see(mover).features, studio.see(others[landmark]).features)
        for (mover, others), landmark in zip(tables, landmarks, strict=True)
        if landmark
    ]
    return Verb(
        name=name, motion=motion, relation=Gaussian.fit(np.array(pairs), np.array([0.05, 0.15])) if pairs else None
    )


def _confidence(language: Language, studio: Studio) -> Confidence:
    """From commands that are often ambiguous, and that reach the robot beside a misheard rival."""
    rng, margins, right = studio.rng, [], []
    person = Person(rng)
    for _ in track(range(_TABLES), "Confidence", console=_STDERR):
        things = samples.tableful(rng, int(rng.integers(3, 6)), studio.table)
        scorer = Scorer(language, studio.situation(things))
        for _ in range(_COMMANDS):
            intent = person.intend(things)
            text = person.command(intent)
            # A log-likelihood ratio that is honest about itself has a variance of twice its mean.
            heard = ranked([(text, 0.0), (person.command(person.slip(intent, things)), -rng.normal(3, np.sqrt(6)))])
            best, lead = margin(scorer.rank(parse(Utterance(tuple(heard), spoken=False), language)))
            landmark = things.index(intent.landmark) if intent.landmark else None
            margins.append(lead)
            right.append(best is not None and best.action == Action(intent.verb, things.index(intent.thing), landmark))
    return Confidence.prior().updated(np.array(margins), np.array(right))


def learn_starter(config: Config, rng: np.random.Generator) -> Knowledge:
    studio = Studio(config, rng)
    lexicon = _lexicon(studio)
    verbs = tuple(_verb(name, studio) for name in track(gestures.VERBS, "Verbs", console=_STDERR))
    knowledge = Knowledge(lexicon=lexicon, verbs=verbs, weights=Weights(), confidence=Confidence.prior())
    confidence = _confidence(Language(knowledge, WordNet(config.dialogue.wordnet)), studio)
    return knowledge.model_copy(update={"confidence": confidence})
