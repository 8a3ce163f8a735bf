"""Splits a surface at concave creases and jumps in depth, which is where touching or stacked objects meet."""

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from hardware.devices.camera import Frame
from hardware.runtime.arrays import Array

_SEEN_BETWEEN = 0.1  # the share of the way between two pieces on which the table may show
_LOOSE = 0.02  # metres from its piece that a point on an edge may be
_SPACING = 0.003  # metres between the pixels that are worked on, where the camera is that sharp
_REFERENCE_FOCAL = 262  # pixels: half a Kinect's focal length, for which the thresholds below hold
_BLUR = 1.0  # pixels
_SMALLEST = 30  # pixels in a piece
_CREASE = 0.28  # radians that the normal turns inward
_JUMP = 0.015  # a jump in depth, as a share of the distance
_WIDEST_GAP = 0.13  # metres between two pieces of one thing
_SAME_HEIGHT = 0.015  # metres
_FLAT = 0.004  # metres that a point may lie outside a tangent plane
_RIM = 0.03  # metres between the inside and the outside of a vessel
_SAME_CHANNEL = 70  # the greatest difference in each 8-bit channel
_CONVEX = 0.1  # the share of point pairs that may be concave in a convex thing
_HOLLOW = 0.3  # the share of point pairs that are concave in a hollow piece
_PIECE_SAMPLES = 60  # points
_TOP_QUANTILE = 0.97


def _shifted(array: Array, rows: int, columns: int) -> Array:
    return np.roll(array, (rows, columns), (0, 1))


def _lengths(vectors: Array) -> Array:
    """Three times as fast as `np.linalg.norm` on a last axis this short."""
    return np.sqrt(np.einsum("...k,...k", vectors, vectors))


def normals_of(points: Array, valid: Array, eye: Array) -> tuple[Array, Array]:
    """The smoothed points, and their normals, which face the camera."""
    weight = ndimage.gaussian_filter(valid.astype(np.float32), _BLUR, radius=2)[..., None]
    smooth = ndimage.gaussian_filter(points * valid[..., None], _BLUR, radius=2, axes=(0, 1)) / np.maximum(weight, 1e-6)
    normals = np.cross(
        _shifted(smooth, -1, 0) - _shifted(smooth, 1, 0), _shifted(smooth, 0, -1) - _shifted(smooth, 0, 1)
    )
    normals *= np.sign(np.einsum("ijk,ijk->ij", normals, eye - smooth))[..., None]
    return smooth, normals / (_lengths(normals)[..., None] + 1e-12)


def _edges(points: Array, valid: Array, eye: Array) -> tuple[Array, Array]:
    smooth, normals = normals_of(points, valid, eye)
    distance = _lengths(points - eye)
    edges = ~valid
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
    marks = np.array([(np.quantile(piece[:, 2], _TOP_QUANTILE), *np.median(piece[:, 6:9], 0)) for piece in pieces])
    return np.argwhere(np.tril((np.abs(marks[:, None] - marks) <= [_SAME_HEIGHT, *[_SAME_CHANNEL] * 3]).all(-1), -1))


def _belong_together(one: Array, other: Array, bare: Array) -> bool:
    """Whether two like pieces are one thing that something in front has cut in two, or the inside and outside of one
    vessel. Each row of a piece is a point, its normal, its colour and its pixel. `bare` is where the table shows."""
    gaps = _lengths(one[:, None, :3] - other[:, :3])
    if gaps.min() > _WIDEST_GAP:
        return False
    start, end = np.unravel_index(gaps.argmin(), gaps.shape)
    between = np.linspace(one[start, 9:], other[end, 9:], 20).round().astype(int)
    if bare[tuple(between.T)].mean() > _SEEN_BETWEEN:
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
    core = labels > 0
    loose = above & (labels == 0)
    described = np.column_stack([points[core], normals[core], colours[core], np.argwhere(core)])
    of_core = labels[core]
    pieces = [
        (piece := described[of_core == label])[:: 1 + len(piece) // _PIECE_SAMPLES] for label in range(1, len(kept) + 1)
    ]
    links = [(a, b) for a, b in _alike(pieces) if _belong_together(pieces[a], pieces[b], valid & ~above)]
    graph = coo_array((np.ones(len(links)), np.reshape(links, (-1, 2)).T.astype(int)), (len(pieces),) * 2)
    of_core = connected_components(graph, directed=False)[1][of_core - 1] + 1
    rim = ndimage.binary_dilation(~core)[core]
    distances, nearest = KDTree(points[core][rim]).query(points[loose])
    labels[core] = of_core
    labels[loose] = np.where(distances < _LOOSE, of_core[rim][nearest], 0)
    return labels


def label(frame: Frame, pixels: Array) -> Array:
    """The piece that each of the `pixels` is on, or 0. The frame must be level. The work is on a thinned picture."""
    focal = frame.lens.focal
    depths = frame.depth.take(pixels)
    step = max(1, round(focal / _REFERENCE_FOCAL), round(_SPACING * focal / float(np.median(depths))))
    rows, columns = np.divmod(pixels, frame.lens.width)
    top = max(rows.min() - 4 * step, 0)
    left = max(columns.min() - 4 * step, 0)
    window = np.s_[top : rows.max() + 4 * step + 1 : step, left : columns.max() + 4 * step + 1 : step]
    above = np.zeros(frame.depth.shape, bool)
    above.flat[pixels] = True
    depth = frame.depth[window]
    eye = frame.lens.eye.astype(np.float32)
    points = frame.lens.rays[window] * depth[..., None] + eye
    thinned = separate(points, frame.colour[window], depth > 0, above[window], eye)
    # Of the four thinned pixels around it, each pixel follows the one that is most nearly as far away.
    row = ((rows - top) // step + np.array([[0], [0], [1], [1]])).clip(max=len(depth) - 1)
    column = ((columns - left) // step + np.array([[0], [1], [0], [1]])).clip(max=depth.shape[1] - 1)
    around = thinned[row, column]
    gaps = np.where(around > 0, np.abs(depth[row, column] - depths), np.inf)
    return np.where(gaps.min(0) < _RIM, around[gaps.argmin(0), np.arange(len(pixels))], 0)
