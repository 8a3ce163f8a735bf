"""The tree as text and as SVG. Neither needs Graphviz."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from py_trees.behaviour import Behaviour

from app.viewer.description import kind_of

_FILLS = {
    "parallel": "#fde9b8",
    "selector": "#c9ecf5",
    "sequence": "#ffd9b3",
    "composite": "#ffffff",
    "decorator": "#ffffff",
    "leaf": "#e3e6ea",
}
_COLUMN = 158
_ROW = 32
_WIDTH = 138
_HEIGHT = 24


def _lines(node: Behaviour, lead: str, indent: str) -> Iterator[str]:
    yield f"{lead}{node.name}{f' ({kind_of(node)})' if node.children else ''}\n"
    for child in node.children:
        last = child is node.children[-1]
        yield from _lines(child, indent + ("└─ " if last else "├─ "), indent + ("   " if last else "│  "))


def as_text(root: Behaviour) -> str:
    return "".join(_lines(root, "", ""))


def as_svg(root: Behaviour) -> str:
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", style="font: 13px sans-serif; background: white")
    rows = columns = 0

    def draw(node: Behaviour, depth: int) -> float:
        nonlocal rows, columns
        below = [draw(child, depth + 1) for child in node.children]
        x = 10 + depth * _COLUMN
        y = (below[0] + below[-1]) / 2 if below else 22 + rows * _ROW
        if not below:
            rows += 1
        columns = max(columns, depth + 1)
        for child_y in below:
            SubElement(svg, "path", d=f"M{x + _WIDTH} {y}h10V{child_y}h10", fill="none", stroke="#777")
        box = {"x": x, "y": y - _HEIGHT / 2, "width": _WIDTH, "height": _HEIGHT, "rx": 5, "fill": _FILLS[kind_of(node)]}
        rectangle = SubElement(svg, "rect", {key: str(value) for key, value in box.items()}, stroke="#777")
        SubElement(rectangle, "title").text = kind_of(node)
        SubElement(svg, "text", {"text-anchor": "middle"}, x=str(x + _WIDTH / 2), y=str(y + 4.5)).text = node.name
        return y

    draw(root, 0)
    svg.attrib |= {"width": str(columns * _COLUMN), "height": str(rows * _ROW + 12)}
    return tostring(svg, encoding="unicode")
