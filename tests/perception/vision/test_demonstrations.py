import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.runtime.errors import Problem
from perception.vision.demonstrations import read_tracks, write_tracks


@given(
    st.dictionaries(
        st.text('ab,;"é', min_size=1, max_size=4), st.lists(st.floats(-2, 2), min_size=3, max_size=3), min_size=1
    )
)
def test_tracks_are_read_as_they_were_written(tmp_path_factory, places):
    path, tracks = (
        tmp_path_factory.mktemp("tracks") / "a.csv",
        {name: np.array([[0.5, *at]]) for name, at in places.items()},
    )
    write_tracks(path, tracks)
    assert {name: pytest.approx(track, abs=1e-4) for name, track in tracks.items()} == read_tracks(path)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffMy demonstration\r\n\r\nT;Object;X;Y;Z\r\n1;a;0,5;0;0\r\n;;;;\r\n0;a;0,25;0;0\r\n",
        "object\tTime (s)\tx (m)\ty\tz\tnote\na\t0\t0.25\t0\t0\t\na\t1\t0.5\t0\t0\thi\n",
    ],
)
def test_a_spreadsheets_file_reads_like_a_clean_one(tmp_path, text):
    (tmp_path / "a.csv").write_text(text, "utf-8")
    assert read_tracks(tmp_path / "a.csv")["a"].tolist() == [[0, 0.25, 0, 0], [1, 0.5, 0, 0]]


@pytest.mark.parametrize(
    ("rows", "cause"), [("", "no rows"), ("0,a,1,2", "line 2"), ("0,a,600,0,0", "in metres"), ("0,a,nan,0,0", "line 2")]
)
def test_a_bad_row_is_named(tmp_path, rows, cause):
    (tmp_path / "a.csv").write_text(f"t,object,x,y,z\n{rows}")
    with pytest.raises(Problem, match=f"a.csv.*{cause}"):
        read_tracks(tmp_path / "a.csv")
