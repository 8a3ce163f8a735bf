"""`heedful see`: the objects in a saved picture."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw
from scipy.ndimage import find_objects, grey_erosion

from hardware.frame_files import read_frame
from hardware.problems import Problem
from hardware.settings import Table
from learning.describing import Describer
from learning.language import Language
from learning.situation import Situation
from perception.seeing import read_cloud, things_in
from perception.tabletop import CannotSee


def see(
    path: Path, language: Language, table: Table, labels_to: Path | None, draw_to: Path | None
) -> list[dict[str, Any]]:
    """With a calibrated pose it looks only over `table`. Without, places are about the middle of the plane."""
    frame = read_frame(path) if path.is_dir() else read_cloud(path)
    try:
        things, labels = things_in(frame, table)
    except CannotSee:
        raise Problem(f"{path}: I cannot see a table in it; check that the depth is there") from None
    picture = Image.fromarray(np.where((labels != grey_erosion(labels, 5))[..., None], np.uint8(255), frame.colour))
    windows, found = find_objects(labels), []
    for thing in things:
        name = Describer.of(language, Situation((thing,), np.zeros(3))).looks_like(thing.id)
        heights = np.quantile(thing.cloud.points[:, 2], [0.02, 0.98])
        size = np.round([*thing.relief.rectangle[2], np.ptp(heights)], 3).tolist()
        centre = np.append(thing.centre[:2], heights.mean()).round(3).tolist()
        found.append({"label": thing.id, "name": name, "at": centre, "size": size, "pixels": len(thing.cloud)})
        rows, columns = windows[thing.id - 1]
        ImageDraw.Draw(picture).text(
            (columns.start, rows.start), f"{thing.id} {name}", "white", stroke_width=2, stroke_fill="black"
        )
    for folder, image in ((labels_to, Image.fromarray(labels.astype(np.uint16))), (draw_to, picture)):
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            image.save(folder / f"{path.resolve().name if path.is_dir() else path.stem}.png")
    return found
