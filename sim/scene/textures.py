"""Brings the pieces of a mesh file, each with its own material, into one mesh with one texture."""

from pathlib import Path

import numpy as np
from PIL import Image
from trimesh import Trimesh
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from hardware.body.convex_hulls import joined
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Problem

_GREY = (170, 170, 170)  # for a piece that has no colours
_WIDEST = 2048  # pixels of a texture


def _picture(piece: Trimesh) -> Image.Image | None:
    if not isinstance(piece.visual, TextureVisuals) or piece.visual.uv is None:
        return None
    material = piece.visual.material
    return material.baseColorTexture if isinstance(material, PBRMaterial) else material.image


def _vertex_colours(piece: Trimesh) -> Array:
    visual = piece.visual
    if isinstance(visual, TextureVisuals):
        colours = visual.material.main_color[:3]
    else:
        colours = visual.vertex_colors[:, :3] if visual and visual.defined else _GREY
    return np.broadcast_to(np.array(colours, float), piece.vertices.shape)


def _tile(piece: Trimesh) -> tuple[Image.Image, Array]:
    """A piece's picture, and each vertex's (u, v) in it. One with no picture gets a dot of its mean colour."""
    if isinstance(piece.visual, TextureVisuals) and (picture := _picture(piece)):
        return picture.convert("RGB"), np.array(piece.visual.uv)
    dot = _vertex_colours(piece).mean(0).astype(np.uint8).reshape(1, 1, 3)
    return Image.fromarray(dot), np.full((len(piece.vertices), 2), 0.5)


def _atlas(tiles: list[tuple[Image.Image, Array]]) -> tuple[Array, Array]:
    """The pictures in a square grid, and each vertex's (u, v) in it. A picture repeats only if it is the only one."""
    across = int(np.ceil(np.sqrt(len(tiles))))
    side = max(1, min(_WIDEST // across, max(max(picture.size) for picture, _ in tiles)))
    atlas = Image.new("RGB", (side * across, side * across))
    places = []
    for index, (picture, uv) in enumerate(tiles):
        row, column = divmod(index, across)
        atlas.paste(picture.resize((side, side)), (column * side, (across - 1 - row) * side))
        inside = (uv - np.floor(uv.mean(0))).clip(0.5 / side, 1 - 0.5 / side)
        places.append(uv if across == 1 else (inside + np.array([column, row])) / across)
    return np.nan_to_num(np.concatenate(places)), np.array(atlas)


def painted(path: Path, pieces: list[Trimesh]) -> tuple[Array, Array, Array, Array | None]:
    """Vertices, triangles, and either each vertex's (u, v) and the texture, or each vertex's colour and None."""
    vertices, triangles = joined([(np.array(piece.vertices), np.array(piece.faces)) for piece in pieces])
    if not any(map(_picture, pieces)):
        return vertices, triangles, np.concatenate([_vertex_colours(piece) for piece in pieces]), None
    try:
        return vertices, triangles, *_atlas([_tile(piece) for piece in pieces])
    except OSError:
        raise Problem(f"mesh {path}: its texture is damaged; export it again, or give a `colour`") from None
