"""The simulated operator, who puts a ball into the hand and jogs the arm for a calibration."""

from collections.abc import Iterator

import numpy as np

from hardware.body.convex_hulls import hull, lathe
from hardware.body.settings import CameraSettings
from hardware.body.time_scaling import timed
from sim.physics.surfaces import Surface
from sim.physics.world import World

_POSES = 14
_TYPICAL_GAP = 0.06  # metres between the fingers
_HAND_SPEED = 0.25  # m/s
_PATH_POINTS = 30
_SETTLING = 0.3  # seconds


def jog(world: World, settings: CameraSettings, rng: np.random.Generator) -> Iterator[None]:
    """Moves the arm to random poses with the ball in its hand, and yields at each."""
    arm_model = world.arm_model
    chain = world.arm_model.chain
    radius = settings.ball_radius
    ball = lathe([(np.cos(angle), np.sin(angle)) for angle in np.linspace(-np.pi / 2, np.pi / 2, 25)]) * radius
    centre = np.array([0, 0, arm_model.fingers.depth_at(2 * radius) + radius])
    world.attach(Surface(hull(ball + centre), settings.ball_colour))
    depth = arm_model.fingers.depth_at(_TYPICAL_GAP)
    done = 0
    while done < _POSES:
        pose = np.append(world.table.centre, 0) + rng.uniform(
            [-0.2, -0.3, depth + 0.12, -1], [0.1, 0.3, depth + 0.28, 1]
        )
        if (solved := chain.solve(pose[None], chain.parked)) is not None:
            solved[0, -3:-1] += rng.uniform([-0.7, -0.6], [0.7, 0.3])  # the wrist
            path = timed(
                arm_model,
                np.linspace(world.arm.joints(), solved[0].clip(chain.lower, chain.upper), _PATH_POINTS),
                _HAND_SPEED,
            )
            world.arm.follow(path)
            world.advance(path.duration + _SETTLING)
            done += 1
            yield
