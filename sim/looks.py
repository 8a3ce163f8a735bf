"""The visible solids of a URDF."""

from xml.etree.ElementTree import Element, fromstring

import numpy as np
from scipy.spatial.transform import Rotation

from hardware.arrays import Array
from sim.rendering import Surface
from sim.shapes import CUBE, hull, lathe


def _numbers(visual: Element, path: str, attribute: str) -> Array:
    return np.array(visual.findall(path)[0].attrib[attribute].split(), float)


def _surface(visual: Element) -> Surface:
    if visual.find("geometry/box") is not None:
        points = CUBE * _numbers(visual, "geometry/box", "size")
    else:
        radius, length = (_numbers(visual, "geometry/cylinder", key)[0] for key in ("radius", "length"))
        bevel = 0.12 * min(radius, length)
        points = lathe(
            [(radius - bevel + inset, end * (length / 2 - inset)) for end in (-1, 1) for inset in (0, bevel)]
        )
    points = Rotation.from_euler("xyz", _numbers(visual, "origin", "rpy")).apply(points)
    return Surface(
        hull(points + _numbers(visual, "origin", "xyz")), tuple(_numbers(visual, ".//color", "rgba")[:3] * 255)
    )


def urdf_looks(text: str) -> list[tuple[str, Surface]]:
    """Each box and cylinder, with the name of the link in whose frame it stands."""
    links = fromstring(text).findall("link")
    return [(link.attrib["name"], _surface(visual)) for link in links for visual in link.findall("visual")]
