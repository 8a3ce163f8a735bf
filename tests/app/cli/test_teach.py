import json

import pytest

from app.config.home import Home
from app.config.options import Setup
from app.studies.simulated_study import run_study
from tests.support.novel_shapes import novel
from tests.support.playing import heedful, prop, response, scene


def test_capture_teach_watch_export_import_and_forget(tmp_path, start):
    home = tmp_path / "first"
    for name, things in {"a": [novel("cone", tmp_path)], "b": [prop("red can", (0.6, 0.2)), "blue box"]}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(scene(*things)))
    heedful(home, "capture", tmp_path / "cone-1", "--scene", tmp_path / "a.json", check=True)
    for seed in (1, 2):
        heedful(
            home,
            "--seed",
            seed,
            "capture",
            tmp_path / f"{seed}.csv",
            "--scene",
            tmp_path / "b.json",
            "--motion",
            "stir",
            check=True,
        )
    (tmp_path / "lesson.yaml").write_text(
        "words: {name: Cone, frames: cone-1}\nverbs: [{name: stir, demonstrations: [1.csv]}]"
    )
    heedful(home, "teach", tmp_path / "lesson.yaml", check=True)
    assert json.loads(heedful(home, "watch", tmp_path / "2.csv", "--json").stdout)["verb"] == "stir"

    heedful(home, "export", tmp_path / "all.json", check=True)
    person = start("red cup", novel("cone", tmp_path))
    heedful(tmp_path / "home", "import", tmp_path / "all.json", check=True)
    assert response(person.tell("stir the cone")).text == "stir the cone"
    assert heedful(tmp_path / "home", "forget", "--word", "cone", input="n\n").returncode == 1
    heedful(tmp_path / "home", "forget", "--word", "cone", "--yes", check=True)
    known = json.loads(heedful(tmp_path / "home", "memory", "--json").stdout)
    assert (known["words"], known["verbs"][0]["name"]) == ([], "stir")
    assert "cone" not in getattr(response(person.tell("stir the cone")), "text", "").replace("'cone'", "")


@pytest.mark.parametrize(
    ("lesson", "cause"),
    [
        (
            "verbs: [{name: a1, demonstrations: good.csv}, {name: b1, demonstrations: still.csv}]",
            "still.csv: Nothing moved",
        ),
        ("verbz: []", "verbz"),
        ("", "nothing to learn"),
    ],
)
def test_a_bad_lesson_teaches_nothing(tmp_path, lesson, cause):
    (tmp_path / "good.csv").write_text("t,object,x,y,z\n" + "".join(f"{t},a,0.5,{t / 50},0\n" for t in range(20)))
    (tmp_path / "still.csv").write_text("t,object,x,y,z\n0,a,0.5,0,0\n1,a,0.5,0,0\n")
    (tmp_path / "lesson.yaml").write_text(lesson)
    done = heedful(tmp_path, "teach", tmp_path / "lesson.yaml")
    assert (done.returncode, cause in done.stderr) == (1, True)
    assert not any(json.loads(heedful(tmp_path, "memory", "--json").stdout).values())


def test_a_study_writes_the_table_and_figures(tmp_path, config):
    rows = {
        cells[1].strip(): cells
        for line in run_study(Setup(config, Home(tmp_path), 0), tmp_path, 2).splitlines()
        if (cells := line.split("|"))[1:]
    }
    wrong = {name: float(rows[name][3].split("%")[0]) for name in ("speech only", "never ask", "default")}
    assert wrong["speech only"] > 50 > wrong["never ask"] > wrong["default"]
    assert len(list(tmp_path.glob("*.png"))) == 5
