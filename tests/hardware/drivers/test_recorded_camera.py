import json

import numpy as np
import pytest

from hardware.devices.camera import Frame, Lens
from hardware.drivers.recorded_camera import read_frame, write_frame
from hardware.runtime.errors import Problem


def saved(folder, **changes):
    lens = Lens(8, 6, 500.0, (3.0, 2.0), np.eye(4))
    write_frame(folder, Frame(np.zeros((6, 8, 3), np.uint8), np.ones((6, 8), np.float32), lens))
    file = folder / "camera.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))
    return folder


@pytest.mark.parametrize("matrix", [[500, 0, 0, 0, 500, 0, 3, 2, 1], [500, 0, 3, 0, 500, 2, 0, 0, 1]])
def test_the_intrinsic_matrix_is_read_by_columns_or_by_rows(tmp_path, matrix):
    lens = read_frame(saved(tmp_path, intrinsic_matrix=matrix)).lens
    assert (lens.focal, lens.principal) == (500, (3, 2))


def test_pictures_of_another_size_than_the_cameras_are_refused(tmp_path):
    with pytest.raises(Problem, match=r"camera\.json: is for pictures of 16 by 12, but these are 8 by 6"):
        read_frame(saved(tmp_path, width=16, height=12))
