"""Commands that try the robot's hearing on files."""

from pathlib import Path

import typer

from app.commands.common import Json, report, setup_of

cli = typer.Typer()
_TEXT = (".txt", ".md", ".text", "")


@cli.command()
def classify(context: typer.Context, files: list[Path], as_json: Json = False) -> None:
    """Name the concept of the conversation in each text or audio file. Nothing is kept."""
    from app.documents import read_text
    from app.minds import hearing_for, open_mind, open_topics
    from hardware.audio import Sound, read_audio
    from learning.concepts.attention import confidences

    setup = setup_of(context)
    with open_mind(setup) as mind:
        concepts = mind.concepts
    topics, hearing = open_topics(setup.config), hearing_for(setup.config)
    for file in files:
        text = topics.text(read_text(file) if file.suffix.lower() in _TEXT else "")
        for utterance in [] if file.suffix.lower() in _TEXT else hearing.listen([Sound(read_audio(file))], ""):
            text.add(confidences(utterance))
        concept, probability = topics.classify(text, concepts)
        value = {"file": str(file), "concept": concept and concept.name, "probability": round(probability, 4)}
        report(as_json, value, f"{file}: {concept.name if concept else 'off-concept'}")
