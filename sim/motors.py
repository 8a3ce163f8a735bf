"""The simulated arm and hand: motors that PyBullet drives, with limited torque."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

import numpy as np

from hardware import barrett, pa10
from hardware.arm import Trajectory
from hardware.arrays import Array
from hardware.handles import Handle, resolve

STEP = 1 / 250
_POSITION_CONTROL = 2  # pybullet.POSITION_CONTROL
_ARM_TORQUES = [230, 230, 100, 100, 40, 40, 15]
_SETTLING = 0.1
_FINGER_SPEED, _STALL_LAG = 0.6, 0.06  # rad/s, and how far a finger's drive gets ahead of it before it stalls
_LOOSENING = 0.06  # the paired fingers part this much as they open, which frees anything wedged between them
_FINGER_TORQUES = np.array([0.5, 0.5, 1.0])  # at a stall; the third finger opposes both others


class _Motors:
    """Some joints of a body, and the one motion that they are making. Any thread may cancel it."""

    def __init__(self, call: Callable[..., Any], robot: int, names: Sequence[str]) -> None:
        self._call, self._robot = call, robot
        known = [call("getJointInfo", robot, i)[1].decode() for i in range(call("getNumJoints", robot))]
        self._joints = [known.index(name) for name in names]
        self._motion: Future[None] | None = None

    @property
    def busy(self) -> bool:
        return self._motion is not None

    def _measure(self) -> Array:
        return np.array([state[0] for state in self._call("getJointStates", self._robot, self._joints)])

    def _aim(self, angles: Sequence[float] | Array, torques: Sequence[float], **options: object) -> None:
        control = (self._robot, self._joints, _POSITION_CONTROL)
        self._call("setJointMotorControlArray", *control, targetPositions=angles, forces=torques, **options)

    def _reset(self, angles: Sequence[float] | Array) -> None:
        if self._motion:
            self._motion.cancel()
        self._motion = None
        for joint, angle in zip(self._joints, angles, strict=True):
            self._call("resetJointState", self._robot, joint, angle)

    def _begin(self) -> Handle[None]:
        self._motion = Future()
        return self._motion

    def _end(self) -> None:
        motion, self._motion = self._motion, None
        if motion:
            resolve(motion)


class SimArm(_Motors):
    def __init__(self, call: Callable[..., Any], robot: int) -> None:
        super().__init__(call, robot, pa10.JOINTS)
        self._targets, self._step = pa10.PARKED[None], 0

    def park(self) -> None:
        self._reset(pa10.PARKED)
        self._aim(pa10.PARKED, _ARM_TORQUES)

    def joints(self) -> Array:
        return self._measure()

    def follow(self, trajectory: Trajectory) -> Handle[None]:
        self._targets, self._step = trajectory.at(np.arange(0, trajectory.duration + _SETTLING, STEP)), 0
        return self._begin()

    def drive(self) -> None:
        if not self._motion:
            return
        if self._motion.cancelled():
            self._aim(self._measure(), _ARM_TORQUES)
            self._end()
        elif self._step + 1 < len(self._targets):
            now, then = self._targets[self._step : self._step + 2]
            self._aim(now, _ARM_TORQUES, targetVelocities=(then - now) / STEP)
            self._step += 1
        else:
            self._end()


class SimHand(_Motors):
    """Each finger is a worm drive behind a spring: it presses in proportion to its lag, and cannot be pushed open."""

    def __init__(self, call: Callable[..., Any], robot: int) -> None:
        super().__init__(call, robot, [f"{part}{n}" for part in ("inner", "outer", "spread") for n in (1, 2, 3)])
        self._drives, self._goal = np.zeros(3), 0.0
        for joint in self._joints:
            call("changeDynamics", robot, joint, lateralFriction=1.4, spinningFriction=0.005)

    def park(self) -> None:
        self._drives = np.full(3, barrett.angle_for(0.09))
        self._reset([*self._drives, *self._drives * barrett.OUTER_RATIO, 0, 0, 0])
        self.drive()

    def gap(self) -> float:
        first, second, third = (barrett.gap_at(angle) for angle in self._measure()[:3])
        return (max(first, second) + third) / 2

    def move(self, gap: float) -> Handle[None]:
        self._goal = barrett.angle_for(gap)
        return self._begin()

    def drive(self) -> None:
        angles = self._measure()[:3]
        if self._motion:
            step = (self._goal - self._drives).clip(-_FINGER_SPEED * STEP, _FINGER_SPEED * STEP)
            step[(self._drives - angles) * np.sign(step) > _STALL_LAG] = 0
            if self._motion.cancelled() or np.abs(step).max() < 1e-9:
                self._end()
            else:
                self._drives += step
        spread = _LOOSENING * (self._goal < barrett.angle_for(0.001))
        torques = _FINGER_TORQUES * (0.1 + np.abs(self._drives - angles) / _STALL_LAG)
        self._aim([*self._drives, *angles * barrett.OUTER_RATIO, spread, spread, 0], [*torques, *[5.0] * 6])
