"""The simulated operator, who puts a ball into the hand and jogs the arm for a calibration."""

from collections.abc import Iterator

import numpy as np

from hardware.body.convex_hulls import hull, lathe
from hardware.body.settings import CameraSettings
from hardware.body.time_scaling import timed
from sim.physics.surfaces import Surface
from sim.physics.world import World

_POSES = 14


def jog(world: World, settings: CameraSettings, rng: np.random.Generator) -> Iterator[None]:
    """Pauses at each pose."""
    arm_model, chain, radius = world.arm_model, world.arm_model.chain, settings.ball_radius
    ball = lathe([(np.cos(angle), np.sin(angle)) for angle in np.linspace(-np.pi / 2, np.pi / 2, 25)]) * radius
    world.attach(
        Surface(hull(ball + np.array([0, 0, arm_model.fingers.depth_at(2 * radius) + radius])), settings.ball_colour)
    )
    depth, done = arm_model.fingers.depth_at(0.06), 0
    while done < _POSES:
        pose = np.append(world.table.centre, 0) + rng.uniform(
            [-0.2, -0.3, depth + 0.12, -1], [0.1, 0.3, depth + 0.28, 1]
        )
        if (solved := chain.solve(pose[None], chain.parked)) is not None:
            solved[0, -3:-1] += rng.uniform([-0.7, -0.6], [0.7, 0.3])  # the wrist
            path = timed(arm_model, np.linspace(world.arm.joints(), solved[0].clip(chain.lower, chain.upper), 30), 0.25)
            world.arm.follow(path)
            world.advance(path.duration + 0.3)
            done += 1
            yield
