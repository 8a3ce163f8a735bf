"""`heedful rerun`: kept episodes under another condition, or with what the baseline home and the config know now."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from app.config.documents import read_bytes
from app.config.home import Home
from app.config.options import Setup
from app.studies.episode_rows import converse, truthful
from app.studies.participants import Participant
from app.studies.records import Result, Run, read_records
from app.studies.rerun_inputs import Material, Materials, Speech, materials_of
from app.wiring.models import hearing_for, open_mind
from hardware.runtime.errors import explain
from learning.decision.deeds import Question
from learning.dialogues.judge_answer import YES_OR_NO, rule
from learning.grounding.descriptions import Describer
from learning.mind import Mind
from learning.store.database import Memory
from learning.user_goals.evidence import HINT
from perception.speech.pipeline import Hearing
from perception.speech.utterance import Utterance

_MOST_BYTES = 200_000_000


class _Replay:
    def __init__(self, setup: Setup, hearing: Hearing, mind: Mind, folder: Path) -> None:
        self._mind = mind
        self._wake_word = setup.config.speech.wake_word
        self._heard = partial(Speech.heard, folder=folder, hearing=hearing, mind=mind, wake_word=self._wake_word)

    def _answer(self, material: Material, left: list[Speech], question: Question) -> Utterance | None:
        """The person's recorded answer if the same question was asked, and otherwise a truthful one."""
        mind = self._mind
        while speech := next((s for s in left if (s.kind, s.guess) == (question.kind, question.guess)), None):
            del left[: next(index for index, each in enumerate(left) if each is speech) + 1]
            heard = self._heard(speech, hint=HINT if question.kind in YES_OR_NO else mind.hint(self._wake_word))
            if not (heard.spoken and question.kind in YES_OR_NO):
                return heard
            if (ruling := rule(question, heard, speech.laser(), mind)).answer or ruling.deserted:
                return ruling.answer
        return truthful(question, material.meant, Describer.of(mind.language, material.situation()).name)

    def run(self, material: Material) -> dict[str, object]:
        heard = self._heard(material.command, hint=self._mind.hint(self._wake_word))
        answer = partial(self._answer, material, list(material.answers))
        episode = converse(heard, self._mind, material.situation(), material.meant, answer)
        return {**episode.columns(material.meant), "words": heard.text}


def _materials(trial: Path) -> tuple[Material, ...]:
    try:
        return Materials.model_validate_json(read_bytes(materials_of(trial), _MOST_BYTES)).episodes
    except ValidationError as error:
        raise explain(error, str(materials_of(trial))) from None


def rerun(setup: Setup, condition: str) -> Iterator[tuple[Result, Run]]:
    """Reruns each session in a new copy of the baseline home, which learns as it goes.

    An episode whose intent is unknown cannot be answered or judged, and is left out.
    """
    hearing = hearing_for(setup.config)
    run = Run.of(setup.config, setup.seed)
    for participant in Participant.everyone(setup.home):
        for folder in participant.homes():
            with tempfile.TemporaryDirectory(prefix=".", dir=participant.folder) as scratch:
                with closing(Memory(setup.home.memory)) as baseline:
                    home = Home(Path(scratch))
                    baseline.copy_lessons(home.memory)
                with open_mind(replace(setup, home=home), hearing) as mind:
                    replay = _Replay(setup, hearing, mind, folder / "trials")
                    for file, record in read_records(folder):
                        for material in _materials(file) if record.mark != "void" else ():
                            old = record.episodes[material.episode]
                            names = {"participant": old.participant, "condition": f"{old.condition} as {condition}"}
                            if material.meant:
                                columns = {**names, **replay.run(material), "trial": old.trial, "was": old.outcome}
                                yield Result.model_validate(columns), run
