"""Lesson files. A lesson is learned whole or not at all."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, ConfigDict, Field

from app.config.documents import read_as, read_document
from hardware.devices.audio import read_audio
from hardware.drivers.recorded_camera import read_frame
from hardware.runtime.config_model import Checked, Typed
from hardware.runtime.errors import Problem
from learning.concepts.concept import REACTIONS, Concept
from learning.dialogues.concepts import NO_BASE
from learning.dialogues.teach_by_showing import unteachable, word_lesson
from learning.language.resources import words_of
from learning.mind import Mind
from learning.motion.fit import Demonstration
from learning.motion.taught_verbs import TaughtVerb, Unusable, demonstration_in
from learning.phrasebook.examples import LONGEST_PHRASE, meaning_in
from learning.phrasebook.training import Silent
from learning.store.schema import Lesson
from learning.templates.matcher import Sentences
from perception.vision.demonstrations import read_tracks
from perception.vision.objects import Thing
from perception.vision.segmentation.tabletop import CannotSee
from perception.vision.tracker import Tracker

_NEAR = 0.06  # metres between an entry's `at` and the object that it means
_LONGEST_NAME = 100  # characters


def _listed(value: Any) -> Any:
    """An empty section is no entries, and one entry needs no brackets."""
    return [] if value is None else value if isinstance(value, list) else [value]


def _split(value: Any) -> Any:
    return [word for word in re.split(r"\s*[,;]\s*", value) if word] if isinstance(value, str) else value


Several = BeforeValidator(_listed)
Name = Annotated[str, Field(min_length=1, max_length=100), Typed]
Files = Annotated[list[Path], Several, Field(min_length=1, max_length=100)]


class Entry(Checked):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


class WordEntry(Entry):
    name: Name
    part: Literal["noun", "adjective"] = "noun"
    frames: Files
    at: tuple[float, float] | None = None


class VerbEntry(Entry):
    name: Name
    demonstrations: Files


class ConceptEntry(Entry):
    name: Name
    keywords: Annotated[list[Name], BeforeValidator(_split), Field(min_length=1, max_length=200)]
    private: bool = True
    reaction: Annotated[str, BeforeValidator(lambda value: value or "none"), Typed] = "none"


class PhraseEntry(Entry):
    meaning: Annotated[
        Name, BeforeValidator(lambda value: {True: "YES", False: "NO"}[value] if isinstance(value, bool) else value)
    ]
    audio: Files


class LessonFile(Checked):
    phrases: Annotated[list[PhraseEntry], Several] = []
    sentences: Annotated[list[Path], Several] = []
    concepts: Annotated[list[ConceptEntry], Several] = []
    words: Annotated[list[WordEntry], Several] = []
    verbs: Annotated[list[VerbEntry], Several] = []


def read_demonstration(path: Path) -> tuple[str, Demonstration]:
    try:
        return demonstration_in(read_tracks(path))
    except Unusable as fault:
        raise Problem(f"{path}: {fault}") from None


def _thing_in(folder: Path, at: tuple[float, float] | None, mind: Mind) -> Thing:
    try:
        things = Tracker(mind.table).update([read_frame(folder)], np.empty((0, 4)))
    except CannotSee:
        raise Problem(f"{folder}: shows no table; use a frame from `heedful capture`") from None
    near = [thing for thing in things if at is None or np.linalg.norm(thing.centre[:2] - at) < _NEAR]
    if len(near) != 1:
        places = ", ".join(str(thing.centre[:2].round(2).tolist()) for thing in things) or "none"
        raise Problem(f"{folder}: cannot tell which object is meant; give its place as `at: [x, y]`. Places: {places}")
    return near[0]


def _words(entries: list[WordEntry], path: Path, mind: Mind) -> Iterator[Lesson]:
    shown: dict[tuple[str, bool], list[Thing]] = defaultdict(list)
    for entry in entries:
        word = " ".join(words_of(entry.name))
        if reason := unteachable(word, mind.language):
            raise Problem(f"{path}: {reason}")
        things = [_thing_in(path.parent / frame, entry.at, mind) for frame in entry.frames]
        shown[mind.language.names.get(word, word), entry.part == "noun"] += things
    return (word_lesson(word, noun, things, mind) for (word, noun), things in shown.items())


def _verbs(entries: list[VerbEntry], path: Path, mind: Mind) -> Iterator[Lesson]:
    shown = {name: list(verb.demonstrations) for name, verb in mind.known(TaughtVerb).items()}
    for entry in entries:
        if reason := mind.language.unusable_verb(entry.name.lower()):
            raise Problem(f"{path}: {reason}")
        files = (path.parent / file for file in entry.demonstrations)
        shown.setdefault(entry.name.lower(), []).extend(read_demonstration(file)[1] for file in files)
    for name in dict.fromkeys(entry.name.lower() for entry in entries):
        yield TaughtVerb.learn(name, shown[name], mind.table.centre)


def _concepts(entries: list[ConceptEntry], path: Path, mind: Mind) -> Iterator[Lesson]:
    """An entry replaces a known concept's settings and keywords, and keeps its examples."""
    known = {concept.name.casefold(): concept for concept in mind.concepts}
    seen = set()
    for entry in entries:
        if (key := entry.name.casefold()) in seen:
            raise Problem(f"{path}: the concept {entry.name!r} stands twice; join the two")
        seen.add(key)
        if (reaction := entry.reaction.lower()) not in REACTIONS:
            try:
                reaction = str(mind.commands.parse(reaction))
            except Problem as problem:
                raise Problem(f"{path}: a reaction is {', '.join(REACTIONS)} or a command, but {problem}") from None
        elif reaction != "none" and not mind.mobile:
            raise Problem(f"{path}: {entry.name!r}: {NO_BASE} Choose another reaction, or set base.present")
        changes = {"keywords": tuple(entry.keywords), "private": entry.private, "reaction": reaction}
        yield known.get(key, Concept(name=entry.name)).model_copy(update=changes)


def _phrases(entries: list[PhraseEntry], path: Path, mind: Mind) -> Iterator[Lesson]:
    try:
        meanings = [
            (meaning_in(entry.meaning, mind.commands), path.parent / file) for entry in entries for file in entry.audio
        ]
    except Problem as problem:
        raise Problem(f"{path}: {problem}") from None
    for meaning, file in sorted(meanings, key=lambda pair: not isinstance(pair[0], str)):  # names first
        if (audio := read_audio(file)).duration > LONGEST_PHRASE:
            raise Problem(f"{file}: longer than {LONGEST_PHRASE:g} s; keep one phrase in each file")
        try:
            yield mind.phrasebook.example(mind.new_name(), meaning, audio)
        except Silent:
            raise Problem(f"{file}: no speech can be heard in it; record it again") from None


def _sentences(file: Path) -> Lesson:
    lesson = Sentences(name=file.stem[:_LONGEST_NAME], document=read_document(file))
    try:
        lesson.check()
    except Problem as problem:
        raise Problem(f"{file}: {problem}") from None
    return lesson


def teach(path: Path, mind: Mind) -> list[Lesson]:
    file = read_as(LessonFile, path)
    lessons = [*_concepts(file.concepts, path, mind), *_words(file.words, path, mind), *_verbs(file.verbs, path, mind)]
    lessons += [*(_sentences(path.parent / name) for name in file.sentences), *_phrases(file.phrases, path, mind)]
    if not lessons:
        raise Problem(f"{path}: holds nothing to learn; its sections can be {', '.join(LessonFile.model_fields)}")
    mind.learn(lessons)
    return lessons
