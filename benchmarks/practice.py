"""Choosing the next training command, against refitting for each candidate; and learning from one example."""

import time

import numpy as np

from app.config.load import load_config
from app.wiring.sim_studio import Studio
from benchmarks.measuring import compare, fresh_robot, seconds
from learning.decision.active_learning import choose, exercises
from learning.grounding.action_scores import Scorer
from learning.grounding.confidence import Confidence
from learning.motion.fit import Demonstration
from learning.motion.taught_verbs import TaughtVerb
from sim.people import gestures
from sim.scene.random_scenes import tableful
from tests.support.refitting import losses_by_refitting


def main() -> None:
    config, rng, ours, theirs, same, counts = load_config(), np.random.default_rng(5), [], [], 0, []
    studio, prior = Studio(config, rng), Confidence.prior()
    with fresh_robot() as person:
        language = person.robot.parts.mind.language
    for _ in range(10):
        options = exercises(Scorer(language, studio.situation(tableful(rng, 4, config.table))), rng)
        margins = rng.uniform(0, 6, 15)
        right = (rng.random(15) < 1 / (1 + np.exp(-margins))).astype(float)
        moments = [time.perf_counter()]
        fast = choose(options, "log-loss", prior, margins, right, rng)
        moments.append(time.perf_counter())
        slow = losses_by_refitting(options, prior, margins, right)
        ours.append(moments[1] - moments[0])
        theirs.append(time.perf_counter() - moments[1])
        same += slow[fast.margin] <= min(slow.values()) + 1e-6
        counts.append(len(options))
    compare(ours, theirs, "refitting")
    print(f"  {np.mean(counts):.0f} candidates on average; the choice had the least loss, to 1e-6, in {same} of 10")
    shown = []
    for _ in range(6):
        mover, *others = (thing.prop for thing in tableful(rng, 5, config.table))
        path = gestures.gesture("jump-over", mover, others[0], rng)
        shown.append(Demonstration(path=path, others={other.id: gestures.centre(other) for other in others}))
    first, sixth = (seconds(TaughtVerb.learn, "hop", shown[:count], config.table.centre) for count in (1, 6))
    print(
        f"  learning from a 2 s demonstration: the first {first:.2f} s (with hmmlearn's import), the sixth {sixth:.2f} s"
    )
