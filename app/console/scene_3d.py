"""What the 3-D view shows: the simulator's world, or a real robot's own idea of itself and its table."""

import base64
import io
from contextlib import suppress
from typing import Any

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from app.wiring.robot import Robot
from hardware.body.convex_hulls import hull
from hardware.runtime.errors import Fault
from sim.physics.rendering import furniture
from sim.physics.surfaces import Drawn, Placed, Surface
from sim.scene.scans import Scan

Solid = dict[str, Any]
_WHITE = [255, 255, 255]  # the page multiplies a scan's own colours by it
_WIDEST_TEXTURE = 1024


def _own_colours(scan: Scan) -> Solid:
    if scan.texture is None:
        return {"colours": scan.paint.round().astype(int).ravel().tolist()}
    picture, file = Image.fromarray(scan.texture), io.BytesIO()
    picture.thumbnail((_WIDEST_TEXTURE, _WIDEST_TEXTURE))
    picture.save(file, "JPEG", quality=85)
    address = "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()
    return {"texture": address, "uv": scan.paint.round(4).ravel().tolist()}


def _solid(surface: Drawn, pose: int | None) -> Solid:
    vertices, triangles = surface.mesh
    solid = {"vertices": np.round(vertices, 4).ravel().tolist(), "triangles": triangles.ravel().tolist(), "pose": pose}
    if isinstance(surface, Placed) and surface.colour is None:
        return {**solid, "colour": _WHITE, **_own_colours(surface.scan)}
    return {**solid, "colour": np.array(surface.colour).round().tolist()}


class SimulatedStage:
    def __init__(self, robot: Robot) -> None:
        self._world = world = robot.sim.world
        self.fixtures = [
            *(_solid(s, None) for s in world.furniture),
            *(_solid(s, pose) for pose, s in world.robot_parts),
        ]

    def moment(self) -> tuple[Any, list[list[float]]]:
        """The things, as something that is replaced when they change, and the poses."""
        bodies, poses = self._world.poses()
        return (bodies, len(poses) - len(bodies)), poses.round(4).tolist()

    def solids(self, things: Any) -> list[Solid]:
        bodies, first = things
        return [{"id": body.prop.id, **_solid(body.look, first + index)} for index, body in enumerate(bodies)]


class RealStage:
    """The fingers are drawn as the URDF has them, and each thing as the hull of what the camera saw."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._arm_model = robot, robot.devices.arm_model
        self._joints = self._arm_model.chain.parked
        self.fixtures = [_solid(surface, None) for surface in furniture(robot.parts.table)]
        self.fixtures += [_solid(Surface(hull(s.points), tuple(s.colour)), link) for link, s in self._arm_model.solids]

    def moment(self) -> tuple[Any, list[list[float]]]:
        if limb := self._robot.devices.limb:
            with suppress(Fault):
                self._joints = limb[0].joints()
        frames = self._arm_model.links(self._joints[None])[0]
        poses = np.column_stack([frames[:, :3, 3], Rotation.from_matrix(frames[:, :3, :3]).as_quat()])
        return self._robot.board.scene.situation.things, poses.round(4).tolist()

    def solids(self, things: Any) -> list[Solid]:
        return [
            _solid(Surface(hull(t.height_map.outline), np.median(t.cloud.colours, axis=0).tolist()), None)
            for t in things
        ]
