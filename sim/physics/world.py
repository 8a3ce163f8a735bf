"""The physics: a table, the objects on it, and the robot. Only this module knows their true state."""

import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from hardware.body.arm_model import ArmModel
from hardware.body.convex_hulls import hull
from hardware.body.settings import Table
from hardware.runtime import native_libraries as native
from hardware.runtime.arrays import Array, Point
from hardware.runtime.errors import Problem
from sim.physics.bodies import Body, create
from sim.physics.head import FACE, SimHead, post
from sim.physics.motors import STEP, SimArm, SimBarrett, SimGripper
from sim.physics.rendering import furniture, slabs
from sim.physics.surfaces import Drawn, Surface
from sim.scene.description import MOST_OBJECTS, Prop, Scene

with native.quiet():
    import pybullet as bullet

_REACHING = 0.5  # seconds before the person's hand starts to move an object
_PARKED_GAP = 0.09  # metres between the fingers
_STILL_STEPS = 120  # physics rests once nothing has moved for this long
_GRAVITY = 9.81  # m/s²
_SOLVER_ITERATIONS = 80
_TABLE_FRICTION = 0.8
_STILL_SPEED = 0.005  # m/s
_TOUCHING = 0.001  # metres
_LINK_NAME = 12  # its index in PyBullet's joint info


@dataclass(frozen=True)
class Truth:
    """An object's true state. `peak` is the greatest height of its centre since the last report."""

    id: str
    at: Point
    yaw: float
    held: bool
    peak: float


def _placed(look: Drawn, position: Array, orientation: Array) -> Drawn:
    return look.moved(np.reshape(bullet.getMatrixFromQuaternion(orientation), (3, 3)), position)


class World:
    def __init__(self, table: Table, arm_model: ArmModel, neck: Point, physics: bool = True) -> None:
        self.table = table
        self.arm_model = arm_model
        self._physics = physics
        self.furniture = [*furniture(table), post(neck)]
        self.head = SimHead(neck)
        self._carried: tuple[Body, Array, float] | None = None  # by the person: a path, and its points a second
        self._carried_for = 0.0
        self.bodies: list[Body] = []
        self.pinned: Body | None = None  # what a dry run pretends to hold
        self._lock = threading.RLock()
        self._id = bullet.connect(bullet.DIRECT)
        self._unstepped_time = 0.0
        self._still_steps = 0
        self._build()
        gripper = SimGripper(self.call, self._robot, arm_model) if arm_model.description.file else None
        self.arm = SimArm(self.call, self._robot, arm_model.chain)
        self.hand = gripper or SimBarrett(self.call, self._robot)
        self._links = [arm_model.description.path_to(arm_model.flange)[0].parent]
        self._links += [
            self.call("getJointInfo", self._robot, n)[_LINK_NAME].decode()
            for n in range(self.call("getNumJoints", self._robot))
        ]
        # Each part has the index of its pose.
        self.robot_parts = [
            (self._links.index(s.link), Surface(hull(s.points), tuple(s.colour))) for s in arm_model.description.solids
        ]
        self.robot_parts += [(len(self._links), part) for part in FACE]
        self.mirror(arm_model.chain.parked, _PARKED_GAP)

    def call(self, function: str, *arguments: object, **options: object) -> Any:
        with self._lock:
            return getattr(bullet, function)(*arguments, **options, physicsClientId=self._id)

    def close(self) -> None:
        self.call("disconnect")

    def lay(self, scene: Scene) -> None:
        """Resets the world to a scene, with the arm parked. A bad scene raises before anything is changed."""
        scene.check_on(self.table)
        with self._lock:
            self._build()
            self.mirror(self.arm_model.chain.parked, _PARKED_GAP)
            self.bodies = [self._add(prop) for prop in scene.objects]
            self._still_steps = 0
            self.pinned = None
            self._carried = None

    def mirror(self, joints: Array, gap: float) -> None:
        """Puts the robot into a pose at once, with no motion. It is for setting up a scene."""
        with self._lock:
            self.arm.place(joints)
            self.hand.place(gap)

    def attach(self, surface: Surface) -> None:
        """Fix something weightless to the flange."""
        self.robot_parts = [*self.robot_parts, (self._links.index(self.arm_model.flange), surface)]

    def _build(self) -> None:
        """Rebuilds the simulation, which is the only way to make PyBullet free old shapes. The robot keeps its id."""
        self.call("resetSimulation")
        self.call("setGravity", 0, 0, -_GRAVITY)
        self.call(
            "setPhysicsEngineParameter", fixedTimeStep=STEP, numSolverIterations=_SOLVER_ITERATIONS, enableFileCaching=0
        )
        for centre, size, _ in slabs(self.table):
            slab = self.call("createCollisionShape", bullet.GEOM_BOX, halfExtents=size / 2)
            self.call(
                "changeDynamics", self.call("createMultiBody", 0, slab, -1, centre), -1, lateralFriction=_TABLE_FRICTION
            )
        arm_model = self.arm_model
        description = self.arm_model.description
        flags = bullet.URDF_USE_INERTIA_FROM_FILE | bullet.URDF_USE_IMPLICIT_CYLINDER | bullet.URDF_IGNORE_VISUAL_SHAPES
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".urdf") as written:
            print(description.text, file=written, flush=True)
            file = str(description.file or written.name)
            self._robot: int = self.call("loadURDF", file, (0, 0, arm_model.height), useFixedBase=True, flags=flags)

    def _add(self, prop: Prop) -> Body:
        with tempfile.TemporaryDirectory() as folder:
            body = create(self.call, prop, self._physics, Path(folder))
        self.put(body, np.array([*prop.at, prop.above + prop.extent[2] / 2]), prop.yaw)
        return body

    def body(self, name: str) -> Body:
        if not (found := [body for body in self.bodies if body.prop.id == name]):
            raise Problem(
                f"there is no object {name!r}; the table has {', '.join(b.prop.id for b in self.bodies) or 'none'}"
            )
        return found[0]

    def scene(self) -> Scene:
        """The table as it is now."""
        bodies, poses = self.poses()
        places = (
            {
                "at": tuple(pose[:2].round(3).tolist()),
                "mesh": body.prop.mesh and body.prop.mesh.absolute(),
                "yaw": round(bullet.getEulerFromQuaternion(pose[3:])[2], 3),
                "above": max(0.0, round(float(pose[2]) - body.size[2] / 2, 2)),
            }
            for body, pose in zip(bodies, poses[len(poses) - len(bodies) :], strict=True)
        )
        return Scene(
            objects=tuple(body.prop.model_copy(update=place) for body, place in zip(bodies, places, strict=True))
        )

    def add(self, prop: Prop) -> None:
        Scene(objects=(prop,)).check_on(self.table)
        if len(self.bodies) >= MOST_OBJECTS or any(body.prop.id == prop.id for body in self.bodies):
            raise Problem(f"cannot add {prop.id!r}: its id is taken, or the table is full")
        with self._lock:
            self.bodies, self._still_steps = [*self.bodies, self._add(prop)], 0

    def remove(self, body: Body) -> None:
        with self._lock:
            self.bodies, self._still_steps = [other for other in self.bodies if other is not body], 0
            self.call("removeBody", body.handle)

    def set_down(self, body: Body, at: Array) -> None:
        """The person puts a body at a place, on top of whatever is there."""
        if not self.table.holds(at):
            raise Problem("That is off the table.")
        with self._lock:
            others = [(self.pose(other)[0], other.size) for other in self.bodies if other is not body]
            tops = [
                c[2] + size[2] / 2 for c, size in others if np.linalg.norm(c[:2] - at) < (size[0] + body.size[0]) / 2
            ]
            self.put(body, np.append(at, max(tops, default=0) + body.size[2] / 2), body.prop.yaw)
            self._still_steps = 0

    def put(self, body: Body, centre: Array, yaw: float) -> None:
        """Sets a body upright at a place. Only scene setup, the person and a dry run do this."""
        turn = Rotation.from_euler("z", yaw)
        self.call("resetBasePositionAndOrientation", body.handle, centre + turn.apply(body.balance), turn.as_quat())
        body.peak = max(body.peak, float(centre[2]))

    def pose(self, body: Body) -> tuple[Array, Array]:
        """The centre of the bounding box, and the orientation as a quaternion."""
        position, orientation = self.call("getBasePositionAndOrientation", body.handle)
        turn = np.reshape(bullet.getMatrixFromQuaternion(orientation), (3, 3))
        return position - turn @ body.balance, np.array(orientation)

    def carry(self, body: Body, path: Array, rate: float) -> None:
        """The person takes the body along the path, after a moment."""
        self._carried = (body, path, rate)
        self._carried_for = -_REACHING

    def _move_carried(self, seconds: float) -> None:
        if self._carried:
            body, path, rate = self._carried
            self._carried_for += seconds
            point = np.array([np.interp(self._carried_for * rate, np.arange(len(path)), values) for values in path.T])
            if self._carried_for > 0:
                self.put(body, point, bullet.getEulerFromQuaternion(self.pose(body)[1])[2])
            if self._carried_for * rate > len(path):
                self._carried = None

    def advance(self, seconds: float) -> None:
        with self._lock:
            self.head.advance(seconds)
            if not self._physics:
                self._move_carried(seconds)
                return
            steps, self._unstepped_time = divmod(self._unstepped_time + seconds, STEP)
            if self.arm.busy or self.hand.busy or self._carried:
                self._still_steps = 0
            if self._still_steps >= _STILL_STEPS:
                return
            for _ in range(int(steps)):
                self._move_carried(STEP)
                self.arm.drive()
                self.hand.drive()
                self.call("stepSimulation")
            self._still_steps += int(steps)
            for body in self.bodies:
                body.peak = max(body.peak, float(self.pose(body)[0][2]))
                if max(map(abs, self.call("getBaseVelocity", body.handle)[0])) > _STILL_SPEED:
                    self._still_steps = 0

    def truth(self) -> list[Truth]:
        """The true state of each object. Each call resets the peaks."""
        report = []
        with self._lock:
            for body in self.bodies:
                (x, y, z), orientation = self.pose(body)
                held = body is self.pinned or bool(self.call("getClosestPoints", self._robot, body.handle, _TOUCHING))
                yaw = bullet.getEulerFromQuaternion(orientation)[2]
                report.append(Truth(body.prop.id, (float(x), float(y), float(z)), yaw, held, max(body.peak, float(z))))
                body.peak = float(z)
        return report

    def surface(self, body: Body) -> Drawn:
        return _placed(body.look, *self.pose(body))

    def poses(self) -> tuple[list[Body], Array]:
        """The bodies, and a position and quaternion (n, 7) for the base, each link, the head, and then each body."""
        with self._lock:
            states = self.call("getLinkStates", self._robot, range(self.call("getNumJoints", self._robot)), 0, 1)
            frames = [
                ((0, 0, self.arm_model.height), (0, 0, 0, 1)),
                *(s[4:6] for s in states),
                self.head.pose(),
                *map(self.pose, self.bodies),
            ]
            return self.bodies, np.array([(*position, *orientation) for position, orientation in frames])

    def surfaces(self) -> list[Drawn]:
        """All that can move, as it is at this moment."""
        bodies, poses = self.poses()
        things = enumerate((body.look for body in bodies), len(poses) - len(bodies))
        return [_placed(s, poses[i, :3], poses[i, 3:]) for i, s in [*self.robot_parts, *things]]
