"""What is needed to run an episode again: the things as they were seen, and what was said. No picture is kept."""

from pathlib import Path

import numpy as np

from app.config.documents import write_whole
from behaviours.state.exchange import Turn
from hardware.body.height_map import HeightMap
from hardware.devices.audio import Audio, as_flac, read_audio
from hardware.devices.mobile_base import Scan
from learning.language.wake_word import without_call
from learning.mind import Mind
from learning.store.schema import Numbers, Stored
from learning.world.situation import Action, Situation
from perception.speech.pipeline import Hearing
from perception.speech.recogniser import Hypothesis
from perception.speech.utterance import Utterance
from perception.vision.description import Description
from perception.vision.objects import Thing
from perception.vision.segmentation.clusters import Cloud

_NO_ECHO = -1.0  # stands for an infinite laser range, which JSON cannot hold


class Described(Stored):
    """The numbers that were taken from a thing's picture. A plain thing may have needed no embedding."""

    colours: Numbers
    plain: bool
    embedding: Numbers | None

    @classmethod
    def of(cls, description: Description) -> "Described":
        return cls(colours=description.colours, plain=description.plain, embedding=description.embedding_so_far)


class Seen(Stored):
    id: int
    base: float
    columns: Numbers
    features: Numbers
    described: Described | None = None


def _seen(thing: Thing, description: Description | None) -> Seen:
    described = Described.of(description) if description else None
    height_map = thing.height_map
    return Seen(
        id=thing.id, base=height_map.base, columns=height_map.columns, features=thing.features, described=described
    )


class Speech(Stored):
    """`sound` names a file beside this one. An answer has the `kind` and `guess` of its question, and the scan."""

    hypotheses: tuple[Hypothesis, ...]
    spoken: bool
    called: bool
    sound: str | None
    doubtful: bool = False
    kind: str = ""
    guess: Action | None = None
    scan: Numbers | None = None

    def heard(self, folder: Path, hearing: Hearing, hint: str, mind: Mind, wake_word: str) -> Utterance:
        """The utterance, recognised again if its sound was kept."""
        file = folder / Path(self.sound or "none").name
        if file.exists() and (heard := hearing.whole(read_audio(file), hint)):
            return without_call(heard, mind.language.tagger, wake_word)
        return Utterance(self.hypotheses, self.spoken, called=self.called, doubtful=self.doubtful)

    def laser(self) -> Scan | None:
        return (
            None if self.scan is None else Scan(self.scan[0], np.where(self.scan[1] == _NO_ECHO, np.inf, self.scan[1]))
        )


class Material(Stored):
    """The inputs of one episode. `episode` is its index in the trial, and `meant` is what the person wanted."""

    episode: int
    things: tuple[Seen, ...]
    table: Numbers
    held: int | None
    recent: int | None
    meant: Action | None
    command: Speech
    answers: tuple[Speech, ...]

    def situation(self) -> Situation:
        things = (
            Thing(s.id, HeightMap(s.columns, s.base), s.features, Cloud(s.columns, 0 * s.columns)) for s in self.things
        )
        descriptions = {
            thing.id: Description(kept.colours, kept.plain, kept.embedding.copy)
            for thing in self.things
            if (kept := thing.described) and kept.embedding is not None
        }
        return Situation(tuple(things), self.table, self.held, self.recent, descriptions=descriptions)


class Materials(Stored):
    episodes: tuple[Material, ...]


def materials_of(trial: Path) -> Path:
    return trial.with_suffix(".material.json")


class Collector:
    """Gathers one trial's material in memory. Sound is taken only with `consent`."""

    def __init__(self, trial: Path, consent: bool) -> None:
        self._trial = trial
        self._consent = consent
        self._episodes: list[Material] = []
        self._sounds: dict[str, Audio] = {}

    def _speech(self, utterance: Utterance) -> Speech:
        name = None
        if self._consent and utterance.audio and utterance.complete:  # the privacy filter has read all of it
            self._sounds[name := f"{self._trial.stem}-{len(self._sounds) + 1}.flac"] = utterance.audio
        return Speech(
            hypotheses=utterance.hypotheses,
            spoken=utterance.spoken,
            called=utterance.called,
            doubtful=utterance.doubtful,
            sound=name,
        )

    def _answer(self, turn: Turn) -> Speech:
        scan = turn.scan and np.array([turn.scan.angles, np.nan_to_num(turn.scan.ranges, posinf=_NO_ECHO)])
        return self._speech(turn.answer).model_copy(
            update={"kind": turn.question.kind, "guess": turn.question.guess, "scan": scan}
        )

    def add(self, episode: int, seen: Situation, meant: Action | None, command: Utterance, turns: list[Turn]) -> None:
        self._episodes.append(
            Material(
                episode=episode,
                things=tuple(_seen(thing, seen.descriptions.get(thing.id)) for thing in seen.things),
                table=seen.table,
                held=seen.held,
                recent=seen.recent,
                meant=meant,
                command=self._speech(command),
                answers=tuple(map(self._answer, turns)),
            )
        )

    def write(self) -> None:
        """It replaces any earlier material of the trial."""
        for earlier in self._trial.parent.glob(f"{self._trial.stem}-*.flac"):
            earlier.unlink()
        for name, audio in self._sounds.items():
            write_whole(self._trial.with_name(name), as_flac(audio))
        write_whole(materials_of(self._trial), Materials(episodes=tuple(self._episodes)).model_dump_json())
