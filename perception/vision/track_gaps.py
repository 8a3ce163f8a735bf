"""Takes out of a track the rows that a tracker wrote while it had lost the marker."""

import numpy as np

from hardware.runtime.arrays import Array

_FASTEST = 6.0  # metres a second; no hand shows a motion faster
_SLACK = 0.1  # metres, for noise and uneven time stamps


def _possible(one: Array, other: Array) -> Array:
    distance = np.linalg.norm(one[..., 1:] - other[..., 1:], axis=-1)
    return distance <= _SLACK + _FASTEST * np.abs(one[..., 0] - other[..., 0])


def _without_zeros(track: Array) -> Array:
    """Many trackers write 0,0,0. That is a real place only for a thing that also comes near it."""
    seen = track[track[:, 1:].any(axis=1)]
    return seen if len(seen) and np.linalg.norm(seen[:, 1:], axis=1).min() > _SLACK else track


def without_jumps(track: Array) -> Array:
    """The rows are time, x, y and z, in order of time. The longest stretch with no impossible jump is trusted, and so
    is each stretch that can be reached from a trusted one."""
    track = _without_zeros(track)
    stretches = np.split(track, np.flatnonzero(~_possible(track[:-1], track[1:])) + 1)
    longest = int(np.argmax([len(stretch) for stretch in stretches]))
    kept = [stretches[longest]]
    for stretch in stretches[longest + 1 :]:
        if _possible(kept[-1][-1], stretch[0]):
            kept.append(stretch)
    for stretch in reversed(stretches[:longest]):
        if _possible(stretch[-1], kept[0][0]):
            kept.insert(0, stretch)
    return np.concatenate(kept)
