"""Reads what heedful needs of a URDF: the joints, and each link's collision solids as convex hulls."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

import numpy as np
from scipy.spatial.transform import Rotation

from hardware.body.convex_hulls import CUBE, lathe
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Problem

_MOST_BYTES = 5_000_000
_WHITE = "0.93 0.93 0.93"
_BEVEL = 0.12  # of a cylinder's edges, as a share of its radius or length


@dataclass(frozen=True, eq=False)
class Joint:
    name: str
    kind: str
    parent: str
    child: str
    origin: Array
    axis: Array
    lower: float
    upper: float
    speed: float
    effort: float


@dataclass(frozen=True, eq=False)
class Solid:
    """The hull of `points`, which are in the link's frame."""

    link: str
    points: Array
    colour: Array


@dataclass(frozen=True, eq=False)
class Description:
    """`file` is None for a text that was not read from one."""

    text: str
    file: Path | None
    joints: tuple[Joint, ...]
    solids: tuple[Solid, ...]

    def path_to(self, link: str) -> list[Joint]:
        """The joints from the root to a link."""
        joint_of_child = {joint.child: joint for joint in self.joints}
        path = list[Joint]()
        while joint := joint_of_child.pop(link, None):
            path, link = [joint, *path], joint.parent
        return path


def _numbers(node: Element, path: str, attribute: str, default: str = "") -> Array:
    found = node.find(path)
    return np.array((default if found is None else found.get(attribute, default)).split(), float)


def _origin(node: Element) -> Array:
    pose = np.eye(4)
    pose[:3, :3] = Rotation.from_euler("xyz", _numbers(node, "origin", "rpy", "0 0 0")).as_matrix()
    pose[:3, 3] = _numbers(node, "origin", "xyz", "0 0 0")
    return pose


def _joint(node: Element) -> Joint:
    """Where a safety controller gives tighter limits, those count."""
    kind = node.attrib["type"]
    parent, child = (node.findall(end)[0].attrib["link"] for end in ("parent", "child"))
    lower, upper, speed, effort = (
        _numbers(node, "limit", key, "0")[0] for key in ("lower", "upper", "velocity", "effort")
    )
    lower, upper = (-2 * np.pi, 2 * np.pi) if kind == "continuous" else (lower, upper)
    lower = max([lower, *_numbers(node, "safety_controller", "soft_lower_limit")])
    upper = min([upper, *_numbers(node, "safety_controller", "soft_upper_limit")])
    axis = _numbers(node, "axis", "xyz", "1 0 0")
    return Joint(node.attrib["name"], kind, parent, child, _origin(node), axis, lower, upper, speed, effort)


def _mesh(name: str, file: Path | None) -> Array:
    """A `package://` name is looked for in the URDF's folder and in those above it."""
    from hardware.body.mesh_files import read_pieces  # here, since trimesh is slow to import

    relative = name.removeprefix("package://").removeprefix("file://")
    found = next((path for folder in (file.parents if file else ()) if (path := folder / relative).is_file()), None)
    if not found:
        raise Problem(f"{file}: cannot find the mesh {name}; put it beside the URDF, as STL, OBJ or PLY")
    return np.unique(np.concatenate([piece.vertices for piece in read_pieces(found, materials=False)]), axis=0)


def _points(node: Element, file: Path | None) -> Array:
    (shape,) = node.findall("geometry/*")
    if shape.tag == "box":
        return CUBE * _numbers(shape, ".", "size")
    if shape.tag == "mesh":
        return _mesh(shape.attrib["filename"], file) * _numbers(shape, ".", "scale", "1 1 1")
    (radius,) = _numbers(shape, ".", "radius")
    if shape.tag == "sphere":
        return lathe([(radius * np.cos(angle), radius * np.sin(angle)) for angle in np.linspace(-1.5, 1.5, 9)])
    (length,) = _numbers(shape, ".", "length")
    bevel = _BEVEL * min(radius, length)
    return lathe([(radius - bevel + inset, end * (length / 2 - inset)) for end in (-1, 1) for inset in (0, bevel)])


def _solids(link: Element, file: Path | None) -> Iterator[Solid]:
    visuals = link.findall("visual")
    for index, node in enumerate(link.findall("collision")):
        colour = _numbers(visuals[index] if index < len(visuals) else node, ".//color", "rgba", _WHITE)
        pose = _origin(node)
        yield Solid(link.attrib["name"], _points(node, file) @ pose[:3, :3].T + pose[:3, 3], colour[:3] * 255)


def parse(text: str, file: Path | None = None) -> Description:
    try:
        robot = fromstring(text)
        solids = tuple(solid for link in robot.findall("link") for solid in _solids(link, file))
        return Description(text, file, tuple(map(_joint, robot.findall("joint"))), solids)
    except (ParseError, KeyError, IndexError, ValueError) as error:
        raise Problem(f"{file}: not a plain URDF ({error}); expand a xacro file with `xacro` first") from None


def located(name: str) -> Path:
    """The file at a path, or at `package://NAME/PATH` in an installed Python package."""
    if name.startswith("package://"):
        package, _, rest = name.removeprefix("package://").partition("/")
        if package.isidentifier() and (found := find_spec(package)) and found.origin:
            return Path(found.origin).parent / rest
    return Path(os.path.expanduser(name))  # noqa: PTH111  (Path.expanduser raises for an unknown user)


def read(name: str) -> Description:
    file = located(name)
    if not file.is_file() or file.stat().st_size > _MOST_BYTES:
        raise Problem(f"{name}: no such URDF, or larger than 5 MB; check `arms` in the config")
    return parse(file.read_text("utf-8-sig", "replace"), file.resolve())
