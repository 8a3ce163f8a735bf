"""The simulated arm and hand: motors that PyBullet drives, with limited torque."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

import numpy as np

from hardware.body import barrett_hand as barrett
from hardware.body.arm_model import ArmModel
from hardware.body.kinematics import KinematicChain
from hardware.devices.arm import Trajectory
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Problem
from hardware.runtime.jobs import Handle, resolve

STEP = 1 / 250  # seconds
_POSITION_CONTROL = 2  # pybullet.POSITION_CONTROL
_SETTLING = 0.1  # seconds for which the end of a trajectory is held
_FINGER_SPEED = 0.6  # rad/s
_STALL_LAG = 0.06  # radians that a finger's drive gets ahead of the finger before it stalls
_LOOSENING = 0.06  # radians that the paired fingers part as they open, to free anything wedged between them
_SLIDE_SPEED = 0.08  # m/s, of a gripper
_SLIDE_LAG = 0.004  # metres that a gripper's drive gets ahead before it stalls
_FINGER_TORQUES = np.array([0.5, 0.5, 1.0])  # at a stall; the third finger opposes both others
_LATERAL_FRICTION = 1.4
_BARRETT_SPINNING_FRICTION = 0.005
_GRIPPER_SPINNING_FRICTION = 0.02
_CLOSED = 0.001  # metres of gap
_IDLE_EFFORT = 0.1  # share of the full torque or force that a drive gives with no lag
_PASSIVE_TORQUE = 5.0  # N m, of the outer and spread joints
_STALL_EFFORT = 0.5  # share of its full force that a gripper adds at a stall


class _Motors:
    """Some joints of a body, and the one motion that they are making. Any thread may cancel it."""

    def __init__(self, call: Callable[..., Any], robot: int, names: Sequence[str]) -> None:
        self._call = call
        self._robot = robot
        known = [call("getJointInfo", robot, i)[1].decode() for i in range(call("getNumJoints", robot))]
        self._joints = [known.index(name) for name in names]
        self._motion: Future[None] | None = None

    @property
    def busy(self) -> bool:
        return self._motion is not None

    def _measure(self) -> Array:
        return np.array([state[0] for state in self._call("getJointStates", self._robot, self._joints)])

    def _set_targets(
        self, angles: Sequence[float] | Array, torques: Sequence[float] | Array, **options: object
    ) -> None:
        control = (self._robot, self._joints, _POSITION_CONTROL)
        self._call("setJointMotorControlArray", *control, targetPositions=angles, forces=torques, **options)

    def _reset(self, angles: Sequence[float] | Array) -> None:
        if self._motion:
            self._motion.cancel()
        self._motion = None
        for joint, angle in zip(self._joints, angles, strict=True):
            self._call("resetJointState", self._robot, joint, angle)

    def _set_friction(self, spinning: float) -> None:
        for joint in self._joints:
            self._call(
                "changeDynamics", self._robot, joint, lateralFriction=_LATERAL_FRICTION, spinningFriction=spinning
            )

    def _begin(self) -> Handle[None]:
        self._motion = Future()
        return self._motion

    def _end(self) -> None:
        motion, self._motion = self._motion, None
        if motion:
            resolve(motion)


class SimArm(_Motors):
    def __init__(self, call: Callable[..., Any], robot: int, chain: KinematicChain) -> None:
        super().__init__(call, robot, chain.names)
        self._targets = chain.parked[None]
        self._step = 0
        self._torques = chain.efforts

    def place(self, joints: Array) -> None:
        self._reset(joints)
        self._set_targets(joints, self._torques)

    def joints(self) -> Array:
        return self._measure()

    def follow(self, trajectory: Trajectory) -> Handle[None]:
        self._targets = trajectory.at(np.arange(0, trajectory.duration + _SETTLING, STEP))
        self._step = 0
        return self._begin()

    def drive(self) -> None:
        if not self._motion:
            return
        if self._motion.cancelled():
            self._set_targets(self._measure(), self._torques)
            self._end()
        elif self._step + 1 < len(self._targets):
            now, then = self._targets[self._step : self._step + 2]
            self._set_targets(now, self._torques, targetVelocities=(then - now) / STEP)
            self._step += 1
        else:
            self._end()


class SimBarrett(_Motors):
    """Each finger is a worm drive behind a spring: it presses in proportion to its lag, and cannot be pushed open."""

    def __init__(self, call: Callable[..., Any], robot: int) -> None:
        super().__init__(call, robot, [f"{part}{n}" for part in ("inner", "outer", "spread") for n in (1, 2, 3)])
        self._drives = np.zeros(3)
        self._goal = 0.0

    def place(self, gap: float) -> None:
        self._set_friction(_BARRETT_SPINNING_FRICTION)
        self._drives = np.full(3, barrett.angle_for(gap))
        self._reset([*self._drives, *self._drives * barrett.OUTER_RATIO, 0, 0, 0])
        self.drive()

    def gap(self) -> float:
        return barrett.gap_between(self._measure()[:3])

    def wake(self) -> Handle[None]:
        return self.move(barrett.gap_at(0))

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
        spread = _LOOSENING * (self._goal < barrett.angle_for(_CLOSED))
        torques = _FINGER_TORQUES * (_IDLE_EFFORT + np.abs(self._drives - angles) / _STALL_LAG)
        self._set_targets(
            [*self._drives, *angles * barrett.OUTER_RATIO, spread, spread, 0], [*torques, *[_PASSIVE_TORQUE] * 6]
        )


class SimGripper(_Motors):
    """Two sliding fingers on one drive, which is a spring. Once stalled, it keeps its force if the load gives."""

    def __init__(self, call: Callable[..., Any], robot: int, arm_model: ArmModel) -> None:
        fingers = [j for j in arm_model.description.joints if j.parent == arm_model.flange and j.kind == "prismatic"]
        if len(fingers) != 2:
            raise Problem(f"{arm_model.description.file}: to be simulated, its flange needs two prismatic fingers")
        super().__init__(call, robot, [finger.name for finger in fingers])
        self._widest = arm_model.fingers.widest
        self._force = fingers[0].effort
        self._drive = 0.0
        self._goal = 0.0

    def place(self, gap: float) -> None:
        self._set_friction(_GRIPPER_SPINNING_FRICTION)
        self._pressing = False
        self._drive = min(gap, self._widest)
        self._reset([self._drive / 2] * 2)
        self.drive()

    def gap(self) -> float:
        return float(self._measure().sum())

    def wake(self) -> Handle[None]:
        return self.move(self._widest)

    def move(self, gap: float) -> Handle[None]:
        self._goal = min(gap, self._widest)
        return self._begin()

    def drive(self) -> None:
        lags = self._drive / 2 - self._measure()
        if self._motion:
            step = float(np.clip(self._goal - self._drive, -_SLIDE_SPEED * STEP, _SLIDE_SPEED * STEP))
            if self._motion.cancelled() or abs(step) < 1e-9 or (lags * np.sign(step)).min() > _SLIDE_LAG:
                self._pressing = lags.max() < -_SLIDE_LAG
                self._end()
            else:
                self._drive += step
        elif self._pressing and lags.mean() > -_SLIDE_LAG:
            self._drive = max(self._goal, self._drive - _SLIDE_SPEED * STEP)
        self._set_targets(
            [self._drive / 2] * 2, self._force * (_IDLE_EFFORT + _STALL_EFFORT * np.abs(lags) / _SLIDE_LAG)
        )
