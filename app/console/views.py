"""What the console shows of the robot's thinking, as plain JSON values. None holds overheard words."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from behaviours.state.blackboard import Board
from hardware.devices.mobile_base import Scan
from learning.decision.deeds import DecisionTrace
from learning.grounding.descriptions import Describer
from learning.grounding.knowledge import FIVE_TERMS
from learning.grounding.vocabulary import Language
from learning.world.situation import Situation

_SHOWN = 5


def blackboard(board: Board) -> dict[str, object]:
    """Queues are counted and not quoted."""
    exchange = board.dialogue.exchange
    return {
        "commands waiting": len(board.dialogue.commands),
        "answers waiting": len(board.dialogue.answers),
        "things to say": len(board.speech.queue),
        "overhearing": board.overhearing.on,
        "asking": board.dialogue.asking,
        "moving": board.motion.moving,
        "decision": type(exchange.decision).__name__.lower() if exchange and exchange.decision else None,
        "things in view": len(board.scene.situation.things),
        "held": board.scene.situation.held,
        "moved last": board.scene.recent,
        "motors on": board.parts.latch.enabled,
        "stop latch": board.parts.latch.reason,
    }


def picture(situation: Situation, language: Language) -> dict[str, Any] | None:
    """The camera's picture with a named box around each thing. A dry run's small pictures are pasted together."""
    if not (frames := situation.frames):
        return None
    shifts = np.array([frame.lens.principal for frame in frames])
    corners = np.rint(shifts.max(0) - shifts).astype(int)
    size = (corners + np.array([(frame.lens.width, frame.lens.height) for frame in frames])).max(0)
    canvas, jpeg = Image.new("RGB", tuple(size.tolist()), (214, 190, 156)), io.BytesIO()
    for frame, corner in zip(frames, corners, strict=True):
        canvas.paste(Image.fromarray(frame.colour), tuple(corner.tolist()))
    canvas.save(jpeg, "JPEG", quality=85)
    describer, boxes = Describer.of(language, situation), []
    for thing in situation.things:
        pixels = frames[0].lens.project(thing.height_map.outline)[0] + corners[0]
        box = [*pixels.min(0).tolist(), *np.ptp(pixels, axis=0).tolist()]
        boxes.append({"name": describer.name(thing.id).removeprefix("the "), "box": box})
    return {"jpeg": base64.b64encode(jpeg.getvalue()).decode(), "size": size.tolist(), "things": boxes}


def reasons(why: DecisionTrace, situation: Situation, language: Language, threshold: float) -> dict[str, Any]:
    """Each term is shown with its weight applied, so that a row adds up to its score."""
    describer, weights, rows = Describer.of(language, situation), language.knowledge.weights, []
    for candidate in why.ranking[:_SHOWN]:
        terms = weights.applied(candidate.terms)
        text = describer.sentence(candidate.action) if candidate.action else "none of these"
        rows.append({"text": text, "terms": np.round(terms, 2).tolist(), "score": round(candidate.score, 2)})
    margin = round(why.margin, 2) if np.isfinite(why.margin) else None
    return {"terms": FIVE_TERMS, "rows": rows, "margin": margin, "confidence": why.confidence, "threshold": threshold}


def echoes(scan: Scan | None) -> list[list[float]] | None:
    return scan.points()[::2].round(2).tolist() if scan else None
