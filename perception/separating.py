"""Tells touching and stacked objects apart. A thing's own edges bulge out; where two meet, the surface creases in."""

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from hardware.arrays import Array
from hardware.camera import Frame

_ABOVE = 0.007
_SMOOTH, _SMALLEST = 1.0, 30  # pixels: of blur, and in a piece
_CREASE, _JUMP = 0.28, 0.015  # radians that the normal turns inward, and the share of its distance that a surface leaps
_APART, _TOPS, _FLAT, _RIM = 0.13, 0.015, 0.004, 0.03  # metres
_COLOUR, _CONVEX, _HOLLOW = 70, 0.1, 0.3


def _shifted(array: Array, rows: int, columns: int) -> Array:
    return np.roll(array, (rows, columns), (0, 1))


def _lengths(vectors: Array) -> Array:
    """Three times as fast as `np.linalg.norm` on a last axis this short."""
    return np.sqrt(np.einsum("...k,...k", vectors, vectors))


def _normals(points: Array, valid: Array, eye: Array) -> tuple[Array, Array]:
    """Of the smoothed surface, facing the camera."""
    weight = ndimage.gaussian_filter(valid.astype(np.float32), _SMOOTH, radius=2)[..., None]
    smooth = ndimage.gaussian_filter(points * valid[..., None], _SMOOTH, radius=2, axes=(0, 1)) / np.maximum(
        weight, 1e-6
    )
    normals = np.cross(
        _shifted(smooth, -1, 0) - _shifted(smooth, 1, 0), _shifted(smooth, 0, -1) - _shifted(smooth, 0, 1)
    )
    normals *= np.sign(np.einsum("ijk,ijk->ij", normals, eye - smooth))[..., None]
    return smooth, normals / (_lengths(normals)[..., None] + 1e-12)


def _edges(points: Array, valid: Array, eye: Array) -> tuple[Array, Array]:
    smooth, normals = _normals(points, valid, eye)
    distance, edges = _lengths(points - eye), ~valid
    for rows, columns in ((0, 1), (1, 0), (1, 1), (1, -1)):
        jump = (
            valid
            & _shifted(valid, rows, columns)
            & (np.abs(distance - _shifted(distance, rows, columns)) > _JUMP * distance * np.hypot(rows, columns))
        )
        chord = _shifted(smooth, rows, columns) - _shifted(smooth, -rows, -columns)
        turn = _shifted(normals, rows, columns) - _shifted(normals, -rows, -columns)
        bend = np.einsum("ijk,ijk->ij", turn, chord) / (_lengths(chord) + 1e-9)
        edges |= jump | _shifted(jump, -rows, -columns) | (bend < -_CREASE)
    return edges, normals


def _alike(pieces: list[Array]) -> Array:
    """The pairs (n, 2) of pieces that are as high as each other, and of one colour."""
    marks = np.array([(np.quantile(piece[:, 2], 0.97), *np.median(piece[:, 6:], 0)) for piece in pieces])
    return np.argwhere(np.tril((np.abs(marks[:, None] - marks) <= [_TOPS, *[_COLOUR] * 3]).all(-1), -1))


def _belong_together(one: Array, other: Array) -> bool:
    """Whether two like pieces (n, 9) of points, normals and colours are one thing that something in front has cut in
    two, or the inside and outside of one vessel."""
    gaps = _lengths(one[:, None, :3] - other[:, :3])
    if gaps.min() > _APART:
        return False
    # Of one convex thing, no point lies far outside the tangent plane at another.
    out = (
        np.einsum("abk,ak->ab", other[:, :3] - one[:, None, :3], one[:, 3:6]),
        np.einsum("bak,bk->ba", one[:, :3] - other[:, None, :3], other[:, 3:6]),
    )
    convex = max(np.mean(side > _FLAT + 0.12 * gap) for side, gap in zip(out, (gaps, gaps.T), strict=True)) < _CONVEX
    hollow = gaps.min() < _RIM and max(_hollowness(one), _hollowness(other)) > _HOLLOW
    return bool(convex or hollow)


def _hollowness(piece: Array) -> float:
    offsets = piece[:, :3] - piece[:, None, :3]
    return float(np.mean(np.einsum("abk,ak->ab", offsets, piece[:, 3:6]) > 0.2 * _lengths(offsets) + 0.002))


def separate(points: Array, colours: Array, valid: Array, above: Array, eye: Array) -> Array:
    """A label for each pixel, 0 for none. `points` (height, width, 3) have z up from the table; `above` marks objects."""
    edges, normals = _edges(points, valid, eye)
    labels, count = ndimage.label(above & ~edges)
    kept = np.flatnonzero(np.bincount(labels.ravel(), minlength=count + 1)[1:] >= _SMALLEST) + 1
    labels = np.where(np.isin(labels, kept), np.searchsorted(kept, labels) + 1, 0)
    if not len(kept):
        return labels
    core, loose = labels > 0, above & (labels == 0)
    described, of_core = np.column_stack([points[core], normals[core], colours[core]]), labels[core]
    pieces = [(piece := described[of_core == label])[:: 1 + len(piece) // 60] for label in range(1, len(kept) + 1)]
    links = [(a, b) for a, b in _alike(pieces) if _belong_together(pieces[a], pieces[b])]
    graph = coo_array((np.ones(len(links)), np.reshape(links, (-1, 2)).T.astype(int)), (len(pieces),) * 2)
    of_core = connected_components(graph, directed=False)[1][of_core - 1] + 1
    rim = ndimage.binary_dilation(~core)[core]
    distances, nearest = KDTree(points[core][rim]).query(points[loose])
    labels[core], labels[loose] = of_core, np.where(distances < 0.05, of_core[rim][nearest], 0)
    return labels


def label(frame: Frame, within: Array | bool = True) -> Array:
    """A value for each object's pixels, and 0 elsewhere. The frame must be level. The work is at half the resolution."""
    heights = frame.lens.rays[..., 2] * frame.depth + frame.lens.eye[2]
    above, labels = (frame.depth > 0) & (heights > _ABOVE) & within, np.zeros(frame.depth.shape, np.int32)
    if not above.any():
        return labels
    rows, columns = (np.flatnonzero(above.any(axis)) for axis in (1, 0))
    window = np.s_[max(rows[0] - 8, 0) : rows[-1] + 9, max(columns[0] - 8, 0) : columns[-1] + 9]
    rays, depth, colours, chosen = (
        array[window][::2, ::2] for array in (frame.lens.rays, frame.depth, frame.colour, above)
    )
    eye = frame.lens.eye.astype(np.float32)
    half = separate(rays * depth[..., None] + eye, colours, depth > 0, chosen, eye)
    labels[window] = half.repeat(2, 0).repeat(2, 1)[: labels[window].shape[0], : labels[window].shape[1]]
    return labels * above
