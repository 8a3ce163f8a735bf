import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hardware.runtime.errors import Problem
from learning.store.database import Item, Memory
from tests.support.playing import response

FORMAT_1 = Path(__file__).with_name("memory-format-1.sqlite")


def test_a_memory_of_the_first_release_opens_whole(start, tmp_path):
    (tmp_path / "home").mkdir()
    shutil.copy(FORMAT_1, tmp_path / "home" / "memory.sqlite")
    person = start("red teddy", "blue duck")
    known = person.robot.parts.mind.memory.summaries()
    assert [len(known[kind]) for kind in ("words", "synonyms", "verbs", "episodes")] == [1, 1, 1, 1]
    assert response(person.tell("stir elmo")).text == "stir the elmo"
    assert person.robot.parts.mind.language.names["vessel"] == "cup"


def test_what_is_erased_leaves_no_bytes(tmp_path):
    with closing(Memory(tmp_path / "memory")) as memory:
        memory.change([Item("word", "zorvex", {}, "zorvex " * 5000), Item("synonym", "alias", {"means": "zorvex"}, "")])
        assert memory.forget("word", "Zorvex") == 2
    assert not any(b"zorvex" in path.read_bytes() for path in tmp_path.iterdir())


def test_a_change_that_fails_midway_changes_nothing(tmp_path):
    with closing(Memory(tmp_path / "memory")) as memory:
        memory.change([Item("word", "old", {}, "")])
        with pytest.raises(Problem):
            memory.change([Item("word", "new", {}, ""), Item("word", "bad", {}, None)], erase=[("word", "old")])
        assert [item.name for item in memory.items("word")] == ["old"]


def test_a_damaged_or_later_file_is_named_and_left_alone(tmp_path):
    (tmp_path / "damaged").write_bytes(b"rubbish" * 1000)
    with closing(sqlite3.connect(tmp_path / "later")) as later:
        later.execute("PRAGMA user_version = 99")
    for name, cause in (("damaged", "restore"), ("later", "upgrade")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(Problem, match=f"{name}.*{cause}"):
            Memory(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
