"""A noun shown three times, then picked out among five things in new poses and light."""

import tempfile
from pathlib import Path

import numpy as np

from behaviours.state.events import Acted, Asked
from benchmarks.measuring import fresh_robot, seconds
from sim.scene.random_scenes import SHAPES, places, sample
from tests.support.novel_shapes import NOVEL, novel
from tests.support.playing import response


def main() -> None:
    rng, picked, unasked, lessons = np.random.default_rng(11), [], [], []
    with tempfile.TemporaryDirectory() as name, fresh_robot(settings=("sim.light_change=0.25",)) as person:
        folder, table = Path(name), person.robot.parts.table
        person.robot.parts.performer.plan = lambda task: task  # only the choice is judged
        person.robot.parts.performer.route = lambda task: task.paths[0][:, :3]
        person.robot.parts.performer.start = lambda task: person.robot.parts.thinker.start(lambda: task.paths[0][-1])
        for word in NOVEL:
            colour = sample(rng, word, (0, 0)).prop.colour
            for _ in range(3):
                person.lay(novel(word, folder, colour, places(rng, 1, table)[0], rng.uniform(-3, 3)))
                lessons.append(seconds(person.tell, f"this is a {word}"))
            for _ in range(25):
                # Two other new shapes and two starter ones, half of them in its very colour.
                spots, others = places(rng, 5, table), rng.permutation([other for other in NOVEL if other != word])
                things = [
                    novel(w, folder, colour, spots[i], rng.uniform(-3, 3)) for i, w in enumerate([word, *others[:2]])
                ]
                things += [sample(rng, f"o{i}", spots[i], rng.choice(SHAPES)).prop.model_dump() for i in (3, 4)]
                things[2]["colour"], things[3]["colour"] = things[3]["colour"], colour
                person.lay(*things)
                event = response(person.tell(f"rotate the {word}"))
                guess = isinstance(event, Acted | Asked) and event.action
                picked.append(bool(guess) and np.hypot(*np.subtract(guess.object[:2], spots[0])) < 0.05)
                unasked.append(picked[-1] and isinstance(event, Acted))
    print(
        f"  picked out in {np.mean(picked):.1%} of {len(picked)} trials, and with no question in {np.mean(unasked):.1%}"
    )
    print(f"  learning one view, with the look at the table: median {1000 * np.median(lessons):.0f} ms")
