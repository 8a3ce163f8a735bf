"""Physical episodes among 8 things, some 3 cm apart and three in a stack; segmentation's speed; and a large vocabulary."""

import os

import numpy as np

from app.config.load import load_config
from app.wiring.models import language_of
from app.wiring.sim_studio import Studio
from behaviours.state.events import Acted, Asked
from benchmarks.measuring import compare, fresh_robot, seconds
from learning.decision.active_learning import choose, exercises
from learning.decision.policy import Negotiation, decide
from learning.grounding.action_scores import Scorer
from learning.grounding.knowledge import Knowledge
from learning.grounding.parses import parse
from learning.grounding.taught_words import TaughtWord
from learning.grounding.views import View
from learning.grounding.vocabulary import Language
from learning.world.situation import Situation
from perception.speech.utterance import Utterance
from perception.vision.segmentation.clusters import above_table, as_open3d, clusters
from perception.vision.segmentation.objects_in_clusters import divided
from perception.vision.segmentation.tabletop import Tabletop
from sim.scene.description import Scene
from sim.scene.random_scenes import COLOURS, pick, places, sample
from tests.support.playing import Player, of

_EPISODES = int(os.environ.get("EPISODES", 200))
_LOOSE = ("box", "ball", "can", "cup", "bottle", "duck", "teddy")


def _table(rng: np.random.Generator, person: Player) -> Scene:
    """A stack of two boxes and a can, two pairs that stand 3 cm apart, and one thing alone. Each has its own colour."""
    spots, colours = places(rng, 4, person.robot.parts.table, apart=0.24), rng.permutation(list(COLOURS)).tolist()
    props, height = [], 0.0
    for shape, size in (("box", (0.11, 0.11, 0.05)), ("box", (0.075, 0.075, 0.05)), ("can", (0.048, 0.048, 0.07))):
        props.append(
            sample(rng, f"{colours[0]} {shape}", spots[0], shape, colours.pop(0)).prop.model_copy(
                update={"size": size, "above": height}
            )
        )
        height += size[2]
    for spot in (spots[1], spots[1], spots[2], spots[2], spots[3]):
        shape = pick(rng, _LOOSE)
        prop = sample(rng, f"{colours[0]} {shape}", spot, shape, colours.pop(0)).prop
        if props[-1].at == spot:
            apart = (
                0.03 + sum(max(each.size[:2]) * (1.3 if each.shape == "box" else 1) for each in (prop, props[-1])) / 2
            )
            angle = rng.uniform(0, 2 * np.pi)
            prop = prop.model_copy(update={"at": (spot[0] + apart * np.cos(angle), spot[1] + apart * np.sin(angle))})
        props.append(prop)
    return Scene(objects=tuple(props))


def _episode(person: Player, rng: np.random.Generator) -> bool:
    """Lift any one thing, clearing what is on it, and put it down again. Nothing else may be knocked."""
    person.send(scene=(scene := _table(rng, person)))
    person.send(reset=True)
    index, before = int(rng.integers(8)), person.truth()
    name, events = scene.objects[index].id, []
    for text in (f"pick up the {name}", "put it down"):
        events += person.tell(text)
        for _ in range(3):
            if isinstance(events[-1], Asked):
                events += person.tell("yes" if events[-1].kind == "confirm" else f"the {name}")
        if text != "put it down" and not (
            person.truth()[name].held and person.truth()[name].at[2] > before[name].at[2] + 0.05
        ):
            return _failed(name, events)
    after, cleared = person.truth(), {prop.id for prop in scene.objects[index:3]} | {name}
    still = all(
        np.linalg.norm(np.subtract(after[other].at, before[other].at)) < 0.015 for other in before.keys() - cleared
    )
    return (still and not after[name].held and all(event.ok for event in of(Acted, events))) or _failed(name, events)


def _failed(name: str, events: list[object]) -> bool:
    print(f"    {name}: {' | '.join(getattr(event, 'text', getattr(event, 'reason', '')) for event in events[-3:])}")
    return False


def _segmentation(person: Player, rng: np.random.Generator) -> None:
    def textbook(frame: object) -> None:
        cloud = as_open3d(
            (frame.lens.rays * frame.depth[..., None])[(frame.depth > 0) & (frame.depth < 1.4)]
        ).voxel_down_sample(0.005)
        cloud.select_by_index(cloud.segment_plane(0.006, 3, 200)[1], invert=True).cluster_dbscan(0.012, 8)

    def segment(frame: object) -> None:
        top = Tabletop.of(frame, person.robot.parts.table)
        divided(list(clusters(above_table(top, person.robot.parts.performer.body()))), top)

    ours, theirs = [], []
    for _ in range(15):
        person.send(scene=_table(rng, person))
        (frame,) = person.robot.parts.camera.capture()
        ours.append(seconds(segment, frame))
        theirs.append(seconds(textbook, frame))
    compare(ours, theirs, "Open3D's plane and DBSCAN")


def _vocabulary(rng: np.random.Generator) -> None:
    config, starter = load_config(), Knowledge.starter()
    studio, naming = Studio(config, rng), language_of(config, Knowledge.starter()).naming
    shown = [studio.see(sample(rng, "shown", (0.6, 0), size=pick(rng, ["tall", "wide", "narrow"]))) for _ in range(242)]
    taught = tuple(
        TaughtWord(name=f"noun{i}", noun=True, views=(View.of(thing, naming),)) for i, thing in enumerate(shown)
    )
    verbs = (
        *starter.verbs,
        *(starter.verbs[i % 7].model_copy(update={"name": f"verb{i}", "relation": None}) for i in range(93)),
    )
    large = starter.model_copy(
        update={"lexicon": starter.lexicon.model_copy(update={"taught": taught}), "verbs": verbs}
    )
    times = []
    for knowledge, count in ((starter, 5), (large, 30)):
        spots, language = places(rng, count, config.table, apart=0.06), language_of(config, knowledge)
        kinds = [("cup", "red"), ("box", "green"), ("box", "blue"), *[(pick(rng, _LOOSE[4:]), None)] * (count - 3)]
        seen = studio.situation([sample(rng, "thing", at, *kind) for at, kind in zip(spots, kinds, strict=True)])

        def understand(language: Language, situation: Situation) -> None:
            parses = parse(Utterance.typed("put the cup on the box", True), language)
            decide(Negotiation(parses), Scorer(language, situation), config.dialogue, "confidence")

        def practise(language: Language, situation: Situation) -> None:
            choose(
                exercises(Scorer(language, situation), rng),
                "variance",
                starter.confidence,
                np.zeros(0),
                np.zeros(0),
                rng,
            )

        times.append([np.median([seconds(work, language, seen) for _ in range(7)]) for work in (understand, practise)])
    for title, small, big in zip(("understanding and the question", "a training command"), *times, strict=True):
        print(
            f"  {title}: {1000 * small:.1f} ms; 250 nouns, 100 verbs, 30 things: {1000 * big:.1f} ms; {big / small:.1f}x"
        )


def main() -> None:
    rng = np.random.default_rng(8)
    _vocabulary(rng)
    with fresh_robot(settings=("learning.frozen=true",)) as person:
        _segmentation(person, rng)
        done = sum(_episode(person, rng) for _ in range(_EPISODES))
    print(f"  {done} of {_EPISODES} episodes succeeded")
