"""Commands that try the robot's hearing on files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.common import Json, report, setup_of

if TYPE_CHECKING:
    from learning.mind import Mind
    from perception.speech.pipeline import Hearing

cli = typer.Typer()
_LIKELY = 0.3  # the probability above which the running robot would ask about a match
_TEXT_SUFFIXES = (".txt", ".md", ".text", "")


@cli.command()
def classify(context: typer.Context, files: list[Path], as_json: Json = False) -> None:
    """Name the concept of the conversation in each text or audio file. Nothing is kept."""
    from app.config.documents import read_text
    from app.wiring.models import hearing_for, open_mind, open_topics
    from hardware.devices.audio import Sound, read_audio
    from learning.concepts.attention import confidences

    setup = setup_of(context)
    with open_mind(setup) as mind:
        concepts = mind.concepts
    topics = open_topics(setup.config)
    hearing = hearing_for(setup.config)
    for file in files:
        text = topics.text(read_text(file) if file.suffix.lower() in _TEXT_SUFFIXES else "")
        for utterance in [] if file.suffix.lower() in _TEXT_SUFFIXES else hearing.listen([Sound(read_audio(file))], ""):
            text.add(confidences(utterance))
        concept, probability = topics.classify(text, concepts)
        value = {"file": str(file), "concept": concept and concept.name, "probability": round(probability, 4)}
        report(as_json, value, f"{file}: {concept.name if concept else 'off-concept'}")


def _judged(file: Path, mind: "Mind", hearing: "Hearing") -> tuple[dict[str, object], str]:
    from app.tools.answer_recordings import evidence_in
    from learning.dialogues.judge_answer import decided, judge

    evidence = evidence_in(file, hearing)
    judgement = judge(evidence, mind)
    chosen = decided(judgement, "motion", mind)
    goal = chosen.name.lower()
    probability = round(float(judgement.goals[chosen]), 4)
    recognised = evidence.recognised.name.lower() if evidence.recognised else "garbage"
    value = {"recognised": recognised, "goal": goal, "probability": probability, "snr_db": round(evidence.snr or 0, 1)}
    return {"file": str(file), **value}, f"{file}: {goal} ({probability:.0%}); the recogniser heard {recognised}"


@cli.command()
def retrain(
    context: typer.Context, folder: Annotated[Path, typer.Argument(help="Holds yes, no, other and nobody.")]
) -> None:
    """Train the judge of answers on recordings from your own room, and print how well it does."""
    from app.tools import answer_recordings as answers
    from app.wiring.models import hearing_for, open_mind

    setup = setup_of(context)
    hearing = hearing_for(setup.config)
    with open_mind(setup, hearing) as mind:
        print(answers.retrain(folder, mind, hearing))


@cli.command()
def hear(
    context: typer.Context,
    files: list[Path],
    answer: Annotated[bool, typer.Option("--answer", help="Judge an answer; x.wav uses x.scan.json.")] = False,
    as_json: Json = False,
) -> None:
    """Transcribe each audio file, and match it against taught phrases and sentences."""
    from app.wiring.models import hearing_for, open_mind
    from hardware.devices.audio import read_audio
    from learning.dialogues.order_matching import orders_in
    from learning.language.config_commands import OutOfRange
    from learning.language.wake_word import without_call

    setup = setup_of(context)
    hearing = hearing_for(setup.config)
    wake_word = setup.config.speech.wake_word
    with open_mind(setup, hearing) as mind:
        for file in files:
            if answer:
                report(as_json, *_judged(file, mind, hearing))
                continue
            heard = hearing.whole(read_audio(file), mind.hint(wake_word))
            matches = orders_in(without_call(heard, mind.language.tagger, wake_word), mind) if heard else []
            likely = ((order, p) for _, order, p in matches if p > _LIKELY and not isinstance(order, OutOfRange))
            order, probability = next(likely, (None, 0.0))
            text = heard.text if heard else ""
            command = order and {"name": order.name, "slots": dict(order.slots)}
            value = {"file": str(file), "text": text, "command": command, "probability": round(probability, 4)}
            report(as_json, value, f"{file}: {text}{f' -> {order}' if order else ''}")
