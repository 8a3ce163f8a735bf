import csv
import json
import math
import shutil
import subprocess
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from app.config.home import Home
from app.config.load import load_config
from app.config.options import Setup
from app.session.options import RunOptions, prepare, seated
from app.studies.participants import condition_file
from app.studies.report import kept_rows
from app.studies.rerun import rerun
from app.studies.statistics import rate
from app.studies.trials import counterbalanced, read_trials
from app.wiring.open_robot import open_robot
from behaviours.state.events import Acted, Asked, Refused, TrialStarted
from hardware.runtime.clock import SteppedClock
from hardware.runtime.errors import Problem
from sim.people.speaker import Person
from sim.scene.random_scenes import scene_of, tableful
from tests.support.playing import HEEDFUL, Player, heedful, of, prop, response, scene

TWO_BOXES = scene("red cup", "green box", "blue box")
ON_BLUE = {"verb": "place-on", "object": "red cup", "landmark": "blue box"}


def trial_list(folder, *trials):
    for index, (table, _) in enumerate(trials):
        (folder / f"{index}.yaml").write_text(json.dumps(table))
    listed = [
        {"name": f"t{index}", "scene": f"{index}.yaml", "intent": intent} for index, (_, intent) in enumerate(trials)
    ]
    (folder / "trials.yaml").write_text(yaml.safe_dump({"conditions": ["never", "confidence"], "trials": listed}))
    return folder / "trials.yaml"


@pytest.fixture
def sit(tmp_path, hearing):
    @contextmanager
    def sit(name, condition="confidence", trials=None, consent=None, record=None):
        setup = Setup(load_config(None, (), condition_file(condition)), Home(tmp_path / "home"), 0)
        (setup, seat), clock = seated(setup, name, condition, trials, consent), SteppedClock()
        with ExitStack() as stack:
            person = Player(stack.enter_context(open_robot(setup, clock, True, hearing)), clock)
            person.script.session = prepare(person.robot, setup, RunOptions(None, True, record, None, seat), stack)
            yield person

    return sit


def rows(folder):
    with (folder / "episodes.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def play(person, speaker, intent):
    """Gives the outcome and the number of questions, by what the simulator shows to have moved."""
    before, questions = person.truth(), 0

    def true_action(action):
        ids = [
            at and min(before, key=lambda name: math.dist(before[name].at, at))
            for at in (action.object, action.landmark)
        ]
        return action.verb, *ids

    meant, text = (intent.verb, intent.thing.id, intent.landmark and intent.landmark.id), speaker.command(intent)
    while isinstance(event := response(person.tell(text)), Asked):
        questions, thing = questions + 1, intent.thing if event.role == "object" else intent.landmark
        text = (
            (speaker.name(thing) if thing else "never mind")
            if event.kind == "which"
            else "yes"
            if true_action(event.action) == meant
            else "no"
        )
    moved = [
        name
        for name, thing in person.truth().items()
        if math.dist(thing.at, before[name].at) + abs(thing.yaw - before[name].yaw) > 0.01
    ]
    return "refused" if not moved else "right" if moved == [meant[1]] and true_action(
        event.action
    ) == meant else "wrong", questions


def test_six_participants_in_two_conditions_get_the_rates_that_the_simulators_truth_gives(sit, tmp_path, config):
    rng, cases, truth, firsts = np.random.default_rng(3), [], {"never": [], "confidence": []}, []
    for _ in range(6):
        things = tableful(rng, 4, config.table, twins=0.7)
        cases.append((things, Person(rng).intend([thing.prop for thing in things])))
    listed = [
        (
            scene_of(things).model_dump(mode="json"),
            {"verb": i.verb, "object": i.thing.id, "landmark": i.landmark and i.landmark.id},
        )
        for things, i in cases
    ]
    trials = trial_list(tmp_path, *listed)
    for name in (f"P{number:02}" for number in range(1, 7)):
        speaker = Person(rng, terse=0.7, careless=0.15)
        for condition in read_trials(trials, name)[1]:
            with sit(name, condition, trials) as person:
                while started := of(TrialStarted, person.send(trial="next")):
                    truth[condition].append(play(person, speaker, cases[int(started[0].name[1:])][1]))
        firsts.append(of(TrialStarted, person.events)[0].name)
    assert len(set(firsts)) == 6
    done = heedful(tmp_path / "home", "report", "--out", tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text()
    for condition, episodes in truth.items():
        outcomes = [outcome for outcome, _ in episodes]
        rates = [
            [o == "wrong" for o in outcomes if o != "refused"],
            [o == "refused" for o in outcomes],
            [q > 0 for _, q in episodes],
        ]
        assert f"| {condition} | 36 | {' | '.join(map(rate, rates))} |" in done.stdout
        assert f"<td>{condition}</td><td>36</td><td>{'</td><td>'.join(map(rate, rates))}" in page
    assert ("wrong", 0) in truth["never"] and any(questions for _, questions in truth["confidence"])
    row = rows(tmp_path / "out")[-1]
    assert json.loads(row["config"])["dialogue"] == {"confirm": "never"} and "heedful" in row["versions"]
    assert all(
        row[key] for key in ("speech", "vision", "motion", "relation", "context", "margin", "to_reply_s", "seed")
    )
    again = list(rerun(Setup(load_config(None, (), condition_file("never")), Home(tmp_path / "home"), 0), "never"))
    assert all(result.outcome == result.was for result, _ in again if result.condition == "never as never")
    assert any((result.was, result.outcome) == ("right", "wrong") for result, _ in again) and len(again) == 72


@given(st.integers(1, 9))
def test_each_trial_comes_in_each_place_and_after_each_other_equally_often(count):
    orders = [counterbalanced(range(count), number) for number in range(count * (1 + count % 2))]
    places, pairs = (
        Counter(pair for order in orders for pair in enumerate(order)),
        Counter(pair for order in orders for pair in pairwise(order)),
    )
    assert len(places) == count**2 and len(pairs) == count * (count - 1)
    assert len(set(places.values())) == 1 >= len(set(pairs.values()))


def test_no_participant_teaches_the_baseline_or_the_next_one(sit, start, tmp_path):
    teacher = start("red cup")
    teacher.tell("this is called elmo")
    with sit("P01") as person:
        person.lay("blue ball")
        person.tell("this is called zorb")
        assert {"elmo", "zorb"} <= set(person.robot.parts.mind.language.kinds)
    with sit("P02") as person:
        assert "zorb" not in person.robot.parts.mind.language.kinds
    assert b"zorb" not in (tmp_path / "home" / "memory.sqlite").read_bytes()


def test_overrides_and_marks_are_obeyed_and_logged_and_a_void_trial_comes_again(sit, tmp_path):
    with sit("P01", trials=trial_list(tmp_path, (TWO_BOXES, ON_BLUE), (TWO_BOXES, None))) as person:
        person.send(trial="next")
        assert response(person.tell("put the cup on the box")).kind == "which"
        assert response(person.send(override="act")).text == "put the cup on the blue box"
        person.send(trial="next")
        with pytest.raises(Problem, match="intended action first"):
            person.send(override="act")
        person.send(override="refuse")
        assert isinstance(response(person.tell("lift the cup")), Refused)
        person.send(mark="void")
        assert of(TrialStarted, person.send(trial="next"))[0].name == "t1"
        assert isinstance(response(person.tell("lift the cup")), Acted)
        person.send(mark="wrong")
    kept = [(r.trial, r.outcome, r.override) for r, _ in kept_rows(Home(tmp_path / "home"))]
    assert kept == [("t0", "right", "act"), ("t1", "void", "refuse"), ("t1", "wrong", "")]
    assert json.loads(next((tmp_path / "home").rglob("000001.json")).read_text())["overrides"][0][1] == "act"


def test_sound_is_kept_only_with_consent_and_goes_when_that_is_withdrawn(sit, tmp_path, voice):
    for consent, count in ((None, 0), (True, 2), (None, 4), (False, 0)):
        with sit("P01", "always", consent=consent) as person:
            person.lay("red cup")
            person.send(say="my doctor said zorvex")
            person.hear(voice.synthesise("Robot, turn the cup around."))
            assert response(person.hear(voice.synthesise("Yes."))).ok
            person.tell("learn my words")
            assert bool(of(Refused, person.hear(voice.synthesise("Ball.")))) is not bool(count)
        assert len(list(tmp_path.rglob("*.flac"))) == count
        if count == 2:
            setup = Setup(load_config(None, (), condition_file("no-laser")), Home(tmp_path / "home"), 0)
            assert [result.outcome for result, _ in rerun(setup, "no-laser")] == ["right", "right"]
    assert not any(b"zorvex" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_forgetting_a_participant_leaves_no_byte_of_theirs_and_spoken_words_stay_text(sit, tmp_path):
    for name, word in (("P01", "zorvex"), ("P02", "quibble")):
        with sit(name, record=tmp_path / f"{name}.jsonl") as person:
            person.lay("red cup")
            person.tell(f"=HYPERLINK(1) lift the {word} cup")
            person.tell("never mind")
            person.tell(f"this is called {word}")
    heedful(tmp_path / "home", "report", "--out", tmp_path / "out")
    assert rows(tmp_path / "out")[0]["words"] == "“=HYPERLINK(1) lift the zorvex cup”"

    def holding(word):
        return {file.name for file in tmp_path.rglob("*") if file.is_file() and word in file.read_bytes()}

    assert {"memory.sqlite", "journal.jsonl", "000001.json", "P01.jsonl", "episodes.csv"} <= holding(b"zorvex")
    assert heedful(tmp_path / "home", "forget", "--participant", "p01", "--yes").returncode == 0
    assert not holding(b"zorvex") and "000001.json" in holding(b"quibble")


def test_the_same_seed_gives_the_same_events_and_a_kill_loses_one_trial_at_most(tmp_path):
    trials = trial_list(
        tmp_path, (scene(prop("red cup")), {"verb": "raise", "object": "red cup"}), (TWO_BOXES, ON_BLUE)
    )
    lines = [
        {"trial": "next"},
        {"say": "Robot, lift the cup"},
        {"trial": "next"},
        {"say": "Robot, put the cup on the box"},
    ]
    options, outputs = ["run", "--json", "--participant", "P01", "--trials", trials], []
    for home in ("a", "b"):
        command = [*HEEDFUL, "--home", tmp_path / home, *options]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            print(*map(json.dumps, lines), sep="\n", file=process.stdin, flush=True)
            outputs.append([])
            while sum('"waiting"' in line for line in outputs[-1]) <= len(lines):
                outputs[-1].append(next(process.stdout))
            if home == "b":
                assert "already running" in heedful(tmp_path / home, "run", "--json", input="").stderr
            process.kill()
    assert outputs[0] == outputs[1] and '"ok": true' in "".join(outputs[0])
    assert [(result.trial, result.outcome) for result, _ in kept_rows(Home(tmp_path / "a"))] == [("t0", "right")]
    assert '"name": "t1"' in heedful(tmp_path / "a", *options, input=json.dumps(lines[0])).stdout


def test_a_study_of_format_1_reports_and_reruns(tmp_path, config):
    home = Home(shutil.copytree(Path(__file__).with_name("study-format-1"), tmp_path / "home"))
    assert [(result.outcome, result.questions) for result, _ in kept_rows(home)] == [("right", 1)]
    assert [(result.outcome, result.questions) for result, _ in rerun(Setup(config, home, 0), "now")] == [("right", 1)]


def test_forget_that_takes_the_words_out_of_a_kept_trial_and_leaves_its_outcome(sit, tmp_path, voice):
    def on_disk():
        return b"".join(path.read_bytes() for path in (tmp_path / "home").rglob("*.json*")).lower()

    with sit("P01", consent=True) as person:
        person.lay("yellow duck")
        person.hear(voice.synthesise("Robot, raise the yellow duck."))
        assert b"yellow duck" in on_disk()
        assert list(tmp_path.rglob("*.flac"))
        person.tell("forget that")
        assert b"yellow duck" not in on_disk()
        assert not list(tmp_path.rglob("*.flac"))
    assert [row.action for row, _ in kept_rows(Home(tmp_path / "home"))] == ["pick up the duck"]
