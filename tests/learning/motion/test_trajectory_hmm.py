import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.grounding.word_evidence import WordEvidence
from learning.motion.fit import Demonstration, learn_motion
from learning.motion.reference_frames import Reference
from sim.people import gestures
from sim.scene import random_scenes as samples

points = st.tuples(st.floats(0.3, 0.9), st.floats(-0.5, 0.5), st.floats(0, 0.2)).map(np.array)


@given(st.sampled_from(Reference), points, points, points)
def test_a_frame_converts_both_ways(reference, start, anchor, point):
    axes, pose = reference.axes(start, anchor), np.append(point, 0.7)
    assert axes.outward(axes.inward(pose)) == pytest.approx(pose)


@given(points, st.integers(0, 1000))
def test_the_generated_path_is_likelier_than_any_near_it(language, start, seed):
    motion = language.verbs["jump-over"].motion
    path = motion.path(np.append(start, 0), motion.goal.mean)
    nudged = path + np.pad(np.random.default_rng(seed).normal(0, 0.001, (len(path) - 2, 4)), ((1, 1), (0, 0)))
    curvature, pull, constant = motion._system

    def likelihood(path):
        return -(np.einsum("sd,dsu,ud", path, curvature, path) - 2 * (pull * path.T).sum() + constant.sum()) / 2

    assert likelihood(path) > likelihood(nudged)
    assert motion.ease(path[0]) == pytest.approx(likelihood(path) / len(path), rel=1e-5)


@pytest.mark.parametrize("verb", ["jump-over", "move-away", "raise"])
def test_the_learner_finds_each_landmark_itself(config, verb):
    rng, shown, meant = np.random.default_rng(1), [], []
    for _ in range(15):
        mover, *others = (thing.prop for thing in samples.tableful(rng, 3, config.table))
        landmark = samples.pick(rng, others) if verb in gestures.WITH_LANDMARK else None
        shown.append(
            Demonstration(
                path=gestures.gesture(verb, mover, landmark, rng), others={p.id: gestures.centre(p) for p in others}
            )
        )
        meant.append(landmark and landmark.id)
    assert sum(a == b for a, b in zip(learn_motion(shown, config.table.centre)[1], meant, strict=True)) >= 12


def test_the_starter_words_name_things_that_it_has_not_seen(language, studio):
    things = [thing for _ in range(30) for thing in samples.tableful(studio.rng, 4, studio.table)]
    looks = WordEvidence(language, studio.situation(things))
    fits = [looks.of_words([thing.colour, thing.noun])[index] for index, thing in enumerate(things)]
    assert np.mean(np.array(fits) > 0.5) > 0.95


def test_identical_straight_demonstrations_give_a_finite_model():
    path = np.linspace([0.5, 0, 0.03, 0], [0.6, 0, 0.03, 0], 12)
    motion, _ = learn_motion([Demonstration(path=path, others={})] * 3, np.array([0.6, 0, 0]))
    axes = motion.reference.axes(path[0, :3], np.array([0.6, 0, 0]))
    assert axes.outward(motion.path(axes.inward(path[0]), motion.goal.mean))[-1] == pytest.approx(path[-1], abs=0.005)
