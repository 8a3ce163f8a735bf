import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from perception.vision.demonstrations import read_tracks, write_tracks

TIMES = np.linspace(0, 3, 91)
ARC = np.column_stack([TIMES, np.full(91, 0.6), 0.1 * TIMES - 0.2, 0.03 + 0.1 * np.sin(TIMES)]).round(3)


@given(st.sets(st.integers(0, 90), max_size=5), st.sampled_from([(0, 0, 0), (-1, -1, -1), (3, 2, 1)]))
def test_rows_of_a_lost_marker_become_gaps(tmp_path_factory, lost, written):
    track, file = ARC.copy(), tmp_path_factory.mktemp("tracks") / "arc.csv"
    track[sorted(lost), 1:] = written
    write_tracks(file, {"cup": track})
    assert np.array_equal(read_tracks(file)["cup"], np.delete(ARC, sorted(lost), axis=0))


def test_a_thing_may_pass_through_the_origin(tmp_path):
    track = ARC - [0, *ARC[40, 1:]]
    write_tracks(tmp_path / "arc.csv", {"cup": track})
    assert len(read_tracks(tmp_path / "arc.csv")["cup"]) == len(track)
