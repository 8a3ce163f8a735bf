"""`heedful see`: the objects in a saved picture, and which of them a phrase names."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw
from scipy.ndimage import find_objects, grey_erosion

from hardware.drivers.recorded_camera import read_frame
from hardware.runtime.arrays import Array
from hardware.runtime.errors import Problem
from learning.grounding.action_scores import Scorer, margin
from learning.grounding.descriptions import Describer
from learning.grounding.parses import parse
from learning.language.tagger import Role
from learning.mind import Mind
from learning.world.situation import Situation
from perception.speech.utterance import LONGEST_TEXT, Utterance
from perception.vision.objects import Thing
from perception.vision.segmentation.tabletop import CannotSee
from perception.vision.uncalibrated_frames import read_cloud, things_in

_OUTLINE = 5  # pixels
_HEIGHT_QUANTILES = [0.02, 0.98]  # an object's bottom and top, without stray points


def _listed(thing: Thing, name: str) -> dict[str, Any]:
    heights = np.quantile(thing.cloud.points[:, 2], _HEIGHT_QUANTILES)
    size = np.round([*thing.height_map.rectangle[2], np.ptp(heights)], 3).tolist()
    centre = np.append(thing.centre[:2], heights.mean()).round(3).tolist()
    return {"label": thing.id, "name": name, "at": centre, "size": size, "pixels": len(thing.cloud)}


def _found(phrase: str, scorer: Scorer, mind: Mind) -> dict[str, Any]:
    """What the robot would take if it were told to pick that up, and how sure it would be."""
    tokens = mind.language.tag(phrase[: LONGEST_TEXT + 1])
    if not tokens or len(phrase) > LONGEST_TEXT:
        raise Problem(f'--find needs a phrase of at most {LONGEST_TEXT} characters, such as "the red mug"')
    article = "" if phrase.lower().split()[0] == "the" or tokens[0].role is Role.DETERMINER else "the "
    command = Utterance.typed(f"pick up {article}{phrase}", addressed=True)
    best, lead = margin(scorer.rank(parse(command, mind.language)))
    probability = mind.language.knowledge.confidence.of(lead)
    seen = best.action if best and probability > mind.dialogue.utilities.ask_above else None
    return {"phrase": phrase, "label": seen and seen.thing, "probability": round(probability, 4)}


def _drawn(colour: Array, labels: Array, objects: list[dict[str, Any]]) -> Image.Image:
    borders = labels != grey_erosion(labels, _OUTLINE)
    picture = Image.fromarray(np.where(borders[..., None], np.uint8(255), colour))
    windows = find_objects(labels)
    for each in objects:
        rows, columns = windows[each["label"] - 1]
        caption = f"{each['label']} {each['name']}"
        ImageDraw.Draw(picture).text((columns.start, rows.start), caption, "white", stroke_width=2, stroke_fill="black")
    return picture


def _save(image: Image.Image, folder: Path, source: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    image.save(folder / f"{source.resolve().name if source.is_dir() else source.stem}.png")


def see(path: Path, mind: Mind, phrases: Sequence[str], labels_to: Path | None, draw_to: Path | None) -> dict[str, Any]:
    """Finds and names the objects. With a calibrated pose it looks over the config's table; else it finds the table."""
    frame = read_frame(path) if path.is_dir() else read_cloud(path)
    try:
        things, labels = things_in(frame, mind.table)
    except CannotSee:
        raise Problem(f"{path}: I cannot see a table in it; check that the depth is there") from None
    situation = Situation(things, mind.table.centre, descriptions=mind.naming.descriptions.of_all(things))
    scorer = Scorer(mind.language, situation)
    describer = Describer.by(scorer)
    with ThreadPoolExecutor(1) as second_core:
        second_core.submit(scorer.looks.prepare)
        objects = [_listed(thing, describer.looks_like(thing.id)) for thing in things]
    found = [_found(phrase, scorer, mind) for phrase in phrases]
    if labels_to:
        _save(Image.fromarray(labels.astype(np.uint16)), labels_to, path)
    if draw_to:
        _save(_drawn(frame.colour, labels, objects), draw_to, path)
    return {"file": str(path), "objects": objects} | ({"found": found} if phrases else {})


def in_words(seen: dict[str, Any]) -> str:
    names = {each["label"]: each["name"] for each in seen["objects"]}
    lines = [f"{seen['file']}: {', '.join(names.values()) or 'the table is empty'}"]
    for each in seen.get("found", ()):
        label = each["label"]
        answer = f"{label} {names[label]} ({each['probability']:.0%})" if label else "I see none"
        lines.append(f"  {each['phrase']}: {answer}")
    return "\n".join(lines)
