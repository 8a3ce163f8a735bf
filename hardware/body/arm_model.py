"""An arm with its hand: the chain of joints, and the spheres that cover it."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property, reduce

import numpy as np
from scipy.spatial.transform import Rotation

from hardware.body import barrett_hand as barrett
from hardware.body import pa10, urdf
from hardware.body.convex_hulls import cover
from hardware.body.hand_geometry import Fingers
from hardware.body.kinematics import KinematicChain
from hardware.body.settings import ArmModelSettings
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Problem

_LINKS_APART = 3  # links nearer than this in the chain are not checked: the joint limits keep them from touching
_FEWEST_JOINTS = 5
_FEWEST_SOLID_LINKS = 3
_TYPICAL_GAP = 0.06  # metres between the fingers, when no object is given
_REACH_HEIGHT = 0.1  # metres over the table at which the reach is measured
_LONGEST_REACH = 3.0  # metres
_REACH_TOLERANCE = 0.01  # metres


def _chain(path: list[urdf.Joint], model: ArmModelSettings, mount: Array, source: str) -> KinematicChain:
    """The arm's kinematic chain. Raises Problem if the settings do not fit its joints."""
    moving = [joint for joint in path if joint.kind != "fixed"]
    names = [joint.name for joint in moving]
    if len(moving) < _FEWEST_JOINTS or any(j.kind not in ("revolute", "continuous") or j.speed <= 0 for j in moving):
        raise Problem(f"{source}.flange: it must name a link behind 5 or more revolute joints, each with a speed limit")
    one_for_each_joint = {len(model.parked), len(model.accelerations)} == {len(names)}
    if not one_for_each_joint or not all(0 < n <= len(names) for n in model.locked):
        raise Problem(f"{source}: parked, accelerations and locked must go by its joints, which are {', '.join(names)}")
    tool = np.eye(4)
    tool[:3, :3] = Rotation.from_euler("z", model.turn).as_matrix()
    chain = KinematicChain(path, mount, tool, np.array(model.parked), model.locked)
    if not (chain.allows(chain.parked) and chain.works_from(chain.parked)):
        raise Problem(f"{source}.parked: it must be within the joint limits, with the flange's z axis pointing down")
    return chain


class ArmModel:
    """`height` is that of the arm's base over the table. `source` names the settings in messages."""

    def __init__(self, model: ArmModelSettings, source: str = "arms", height: float = 0.0) -> None:
        self.description = (
            urdf.read(model.urdf) if model.urdf else urdf.parse(pa10.describe(model.lengths, model.names))
        )
        self.fingers: Fingers = barrett if model.fingers == "barrett" else model.fingers
        self.flange = model.flange or model.names[-1]
        self.height = height
        self._mount = np.eye(4)
        self._mount[2, 3] = height
        self.chain = _chain(self.description.path_to(self.flange), model, self._mount, source)
        self.accelerations = np.array(model.accelerations)
        self.solids = [self._in_link_frame(solid) for solid in self.description.solids]
        self._links, self._cover = self._link_spheres()
        links = np.append(self._links, np.full(len(self.fingers.spheres(0)), len(self.chain.names)))
        one, other = np.nonzero(links - links[:, None] >= _LINKS_APART)
        apart = self._gaps(self.spheres(self.chain.parked[None], self.fingers.widest), one, other)[0] > 0
        self._pairs = one[apart], other[apart]

    def _in_link_frame(self, solid: urdf.Solid) -> tuple[int, urdf.Solid]:
        """The number of the moving link that carries the solid (0 is the base), and the solid in that link's frame."""
        path = self.description.path_to(solid.link)
        moving = [index for index, joint in enumerate(path) if joint.name in self.chain.names]
        pose = reduce(np.matmul, (joint.origin for joint in path[max(moving, default=-1) + 1 :]), np.eye(4))
        return len(moving), replace(solid, points=solid.points @ pose[:3, :3].T + pose[:3, 3])

    def _link_spheres(self) -> tuple[Array, Array]:
        """The link number of each sphere, and the spheres that cover every link but the hand."""
        points = defaultdict(list)
        for link, solid in self.solids:
            if all(joint.child != self.flange for joint in self.description.path_to(solid.link)):
                points[link].append(solid.points)
        if len(points) < _FEWEST_SOLID_LINKS:
            raise Problem(f"{self.description.file}: its links need collision geometry")
        covers = {link: cover(np.concatenate(solids)) for link, solids in sorted(points.items())}
        return np.repeat(list(covers), [len(each) for each in covers.values()]), np.concatenate(list(covers.values()))

    @cached_property
    def reach(self) -> float:
        """How far from its base the arm can put an object down, found by bisection to a centimetre."""
        height = self.fingers.depth_at(_TYPICAL_GAP) + _REACH_HEIGHT
        yaw = self.chain.pose(self.chain.parked)[3]
        near = float(np.hypot(*self.chain.pose(self.chain.parked)[:2]))
        far = _LONGEST_REACH
        while far - near > _REACH_TOLERANCE:
            middle = (near + far) / 2
            solved = self.chain.solve(np.array([[middle, 0, height, yaw]]), self.chain.parked)
            near, far = (near, middle) if solved is None else (middle, far)
        return near

    def links(self, joints: Array) -> Array:
        """The frames of the base and of each moving link, for each of the joint vectors."""
        return np.concatenate([np.broadcast_to(self._mount, (len(joints), 1, 4, 4)), self.chain.frames(joints)], 1)

    def spheres(self, joints: Array, gap: float) -> Array:
        """Spheres that cover the robot at each of the joint vectors (n, joints): (n, spheres, 4), the hand's last."""
        frames = self.links(joints)
        hand = self.fingers.spheres(gap)
        flange = self.chain.flange_after(frames)
        links = frames[:, self._links, :3]
        placed = np.empty((len(joints), len(self._cover) + len(hand), 4))
        placed[:, : len(self._cover), :3] = (
            np.einsum("nsij,sj->nsi", links[..., :3], self._cover[:, :3]) + links[..., 3]
        )
        placed[:, len(self._cover) :, :3] = hand[:, :3] @ flange[:, :3, :3].mT + flange[:, None, :3, 3]
        placed[..., 3] = np.append(self._cover[:, 3], hand[:, 3])
        return placed

    def moving(self, spheres: Array) -> Array:
        """The same spheres, without those of the base."""
        return spheres[:, np.count_nonzero(self._links == 0) :]

    @staticmethod
    def _gaps(spheres: Array, one: Array, other: Array) -> Array:
        """Positive where the two spheres of a pair are apart."""
        centres = spheres[..., :3]
        radii = spheres[0, :, 3]
        lengths = np.square(centres).sum(-1)
        products = (centres @ centres.mT)[:, one, other]
        return lengths[:, one] + lengths[:, other] - 2 * products - np.square(radii[one] + radii[other])

    def hits_itself(self, spheres: Array) -> bool:
        """Checks every third pose. That is enough: the spheres' margin exceeds a link's travel between checks."""
        return bool((self._gaps(spheres[::-3], *self._pairs) < 0).any())
