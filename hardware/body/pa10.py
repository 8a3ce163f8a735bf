"""The Mitsubishi PA-10-7C with its BarrettHand, as a URDF. At all zeros it points straight up."""

from collections.abc import Iterable, Sequence
from math import pi, radians
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from hardware.body import barrett_hand as barrett

_LIMITS = (177, 90, 174, 137, 255, 165, 180)  # degrees either way: the tightest that any published description gives
_SPEEDS = (1, 1, 2, 2, 2, 2, 2)  # rad/s
_TORQUES = (230, 230, 100, 100, 40, 40, 15)  # N m
_FINGER_SPEED = 2  # rad/s
_FINGER_TORQUE = 5  # N m

IVORY = "0.93 0.92 0.88"
RED = "0.78 0.1 0.13"
STEEL = "0.7 0.72 0.75"
DARK = "0.14 0.15 0.17"
BLUE = "0.16 0.33 0.62"

# Roll, pitch and yaw that lay a cylinder along each axis.
Y = (pi / 2, 0.0, 0.0)
Z = (0.0, 0.0, 0.0)

# A shape's tag, its size attributes, its position, its orientation and its colour.
Solid = tuple[str, dict[str, str], Sequence[float], Sequence[float], str]


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value:.9g}" for value in values)


def _cylinder(radius: float, length: float, at: Sequence[float], axis: Sequence[float], colour: str) -> Solid:
    return "cylinder", {"radius": str(radius), "length": str(length)}, at, axis, colour


def _tube(radius: float, start: float, end: float, colour: str) -> Solid:
    return _cylinder(radius, end - start, (0, 0, (start + end) / 2), Z, colour)


def _box(size: Sequence[float], at: Sequence[float], colour: str) -> Solid:
    return "box", {"size": _numbers(size)}, at, Z, colour


def _fork(radius: float, height: float) -> list[Solid]:
    """Two cheeks that carry a pitch joint at `height`, each with a red cap."""
    solids = []
    for side in (-1, 1):
        y = side * radius * 0.8
        solids += [
            _cylinder(radius, radius * 0.5, (0, y, height), Y, IVORY),
            _box((radius * 1.3, radius * 0.42, radius * 1.6), (0, y * 0.95, height - radius * 0.8), IVORY),
            _cylinder(radius * 0.62, radius * 0.62, (0, y, height), Y, RED),
        ]
    return solids


def _housing(radius: float, length: float) -> list[Solid]:
    """The barrel of a pitch joint, and the tube that leaves it."""
    barrel = _cylinder(radius * 1.12, radius * 1.3, (0, 0, 0), Y, STEEL)
    return [
        barrel,
        _tube(radius, radius * 0.7, length - 0.012, IVORY),
        _tube(radius * 0.93, length - 0.012, length, DARK),
    ]


class _Builder:
    def __init__(self) -> None:
        self.robot = Element("robot", name="pa10_barrett")

    def link(self, name: str, mass: float, solids: list[Solid], radius: float = 0.06) -> None:
        link = SubElement(self.robot, "link", name=name)
        inertial = SubElement(link, "inertial")
        moment = str(mass * radius**2)
        SubElement(inertial, "mass", value=str(mass))
        SubElement(inertial, "inertia", ixx=moment, iyy=moment, izz=moment, ixy="0", ixz="0", iyz="0")
        for shape, size, at, turn, colour in solids:
            for role in ("collision", "visual"):
                part = SubElement(link, role)
                SubElement(part, "origin", xyz=_numbers(at), rpy=_numbers(turn))
                SubElement(SubElement(part, "geometry"), shape, size)
            SubElement(SubElement(part, "material", name=colour), "color", rgba=f"{colour} 1")

    def joint(
        self,
        name: str,
        parent: str,
        at: Sequence[float],
        axis: Sequence[float],
        limits: Sequence[float],
        turn: Sequence[float] = Z,
    ) -> None:
        """A revolute joint that carries the link of the same name. `limits` are lowest, highest, speed and torque."""
        joint = SubElement(self.robot, "joint", name=name, type="revolute")
        SubElement(joint, "parent", link=parent)
        SubElement(joint, "child", link=name)
        SubElement(joint, "origin", xyz=_numbers(at), rpy=_numbers(turn))
        SubElement(joint, "axis", xyz=_numbers(axis))
        SubElement(joint, "limit", dict(zip(("lower", "upper", "velocity", "effort"), map(str, limits), strict=True)))


def _arm(build: _Builder, lengths: Sequence[float], names: Sequence[str]) -> None:
    shoulder, upper_arm, forearm, wrist = lengths
    # Where the roll joints sit along their links. The kinematics do not depend on it.
    foot = 0.15
    upper = 0.26
    lower = 0.24
    rises = (foot, shoulder - foot, upper, upper_arm - upper, lower, forearm - lower, wrist)
    palm = [
        _tube(0.036, -0.012, 0, DARK),
        _tube(0.045, 0, 0.045, BLUE),
        _box((0.086, 0.078, 0.034), (0, 0, 0.06), STEEL),
    ]
    links = (  # the mass in kg and the solids of each
        (7.33, [_tube(0.098, 0, 0.07, IVORY), *_fork(0.09, rises[1])]),
        (10.76, _housing(0.07, upper)),
        (2.97, [_tube(0.07, 0, 0.11, IVORY), *_fork(0.068, rises[3])]),
        (4.86, _housing(0.053, lower)),
        (3.08, [_tube(0.053, 0, 0.18, IVORY), *_fork(0.05, rises[5])]),
        (3.00, _housing(0.039, wrist - 0.012)),
        (1.00, [*palm, _box((0.05, 0.07, 0.004), (0, 0, barrett.PALM - 0.002), DARK)]),
    )
    build.link(
        "base", 6.88, [_tube(0.125, 0, 0.02, DARK), _tube(0.1, 0.02, 0.138, IVORY), _tube(0.094, 0.138, foot, DARK)]
    )
    for i, (name, (mass, solids)) in enumerate(zip(names, links, strict=True)):
        build.link(name, mass, solids)
        limits = (-radians(_LIMITS[i]), radians(_LIMITS[i]), _SPEEDS[i], _TORQUES[i])
        build.joint(name, ("base", *names)[i], (0, 0, rises[i]), (0, 1, 0) if i % 2 else (0, 0, 1), limits)


def _finger(build: _Builder, palm: str, number: int, side: int, y: float) -> None:
    def bone(length: float, thickness: float, colour: str) -> list[Solid]:
        shaft = _box((length, barrett.FINGER_WIDTH, thickness), (length / 2, 0, 0), colour)
        return [shaft, _cylinder(thickness * 0.6, barrett.FINGER_WIDTH + 0.002, (0, 0, 0), Y, DARK)]

    spread, inner, outer = (f"{part}{number}" for part in ("spread", "inner", "outer"))
    tip = _cylinder(barrett.TIP_RADIUS, barrett.FINGER_WIDTH, (barrett.OUTER_LINK, 0, 0), Y, DARK)
    build.link(spread, 0.04, [_box((0.045, 0.024, 0.03), (0.035, 0, -0.014), STEEL)], 0.03)
    build.link(inner, 0.04, bone(barrett.INNER_LINK, 0.02, STEEL), 0.05)
    build.link(outer, 0.03, [*bone(barrett.OUTER_LINK, 0.014, BLUE), tip], 0.05)
    # Fingers 1 and 2 spread in mirror image; finger 3 does not spread.
    travel = (0, pi if y else 0, _FINGER_SPEED, _FINGER_TORQUE)
    facing = (0, 0, 0 if side > 0 else pi)
    build.joint(spread, palm, (0, y, barrett.KNUCKLE_HEIGHT), (0, 0, -1 if y < 0 else 1), travel, facing)
    build.joint(
        inner,
        spread,
        (barrett.KNUCKLE_REACH, 0, 0),
        (0, -1, 0),
        (0, barrett.INNER_LIMIT, _FINGER_SPEED, _FINGER_TORQUE),
    )
    travel = (0, barrett.INNER_LIMIT * barrett.OUTER_RATIO, _FINGER_SPEED, _FINGER_TORQUE)
    build.joint(outer, inner, (barrett.INNER_LINK, 0, 0), (0, -1, 0), travel, (0, -barrett.OUTER_REST, 0))


def describe(lengths: Sequence[float], names: Sequence[str]) -> str:
    build = _Builder()
    _arm(build, lengths, names)
    for number, (side, y) in enumerate(barrett.FINGERS, 1):
        _finger(build, names[-1], number, side, y)
    indent(build.robot)  # PyBullet cannot read long lines
    return tostring(build.robot, encoding="unicode")
