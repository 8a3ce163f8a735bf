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
from perception.seeing import levelled, read_cloud
from perception.segmentation import HANGING, TALLEST, CannotSee, Cloud
from perception.separating import label
from perception.things import measured


def see(
    path: Path, language: Language, table: Table, labels_to: Path | None, draw_to: Path | None
) -> list[dict[str, Any]]:
    """With a calibrated pose it looks only over `table`. Without, places are about the middle of the plane."""
    try:
        frame = levelled(given := read_frame(path) if path.is_dir() else read_cloud(path))
    except CannotSee:
        raise Problem(f"{path}: I cannot see a table in it; check that the depth is there") from None
    cloud = frame.points
    low, high = np.transpose([table.x, table.y, (0, TALLEST)])
    labels, found = label(frame, frame is not given or ((cloud > low) & (cloud < high)).all(-1)), []
    picture = Image.fromarray(np.where((labels != grey_erosion(labels, 5))[..., None], np.uint8(255), frame.colour))
    for value, window in enumerate(find_objects(labels), 1):
        if window and (inside := labels == value).sum() >= 4:
            points = cloud[inside]
            if points[:, 2].min() > HANGING:
                labels[inside] = 0
                continue
            thing = measured(Cloud(points, frame.colour[inside]))
            alone = Situation((thing,), np.zeros(3))
            name = Describer.of(language, alone).looks_like(thing.id)
            heights = np.quantile(points[:, 2], [0.02, 0.98])
            size = np.round([*thing.relief.rectangle[2], np.ptp(heights)], 3).tolist()
            centre = np.append(thing.centre[:2], heights.mean()).round(3).tolist()
            found.append({"label": value, "name": name, "at": centre, "size": size, "pixels": len(points)})
            ImageDraw.Draw(picture).text(
                (window[1].start, window[0].start), f"{value} {name}", "white", stroke_width=2, stroke_fill="black"
            )
    for folder, image in ((labels_to, Image.fromarray(labels.astype(np.uint16))), (draw_to, picture)):
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            image.save(folder / f"{path.resolve().name if path.is_dir() else path.stem}.png")
    return found
