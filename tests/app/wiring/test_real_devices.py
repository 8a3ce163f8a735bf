"""`robot: real`, with PyBullet behind the wire."""

import json
import os
import signal
import subprocess
import time
from contextlib import ExitStack

import numpy as np
import pytest

from app.tools.doctor_devices import device_checks
from behaviours.state.events import Asked, Error, Refused, Said
from hardware.drivers.recorded_camera import write_frame
from hardware.runtime.errors import Problem
from learning.decision.deeds import Drive
from learning.dialogues.meaning import Meaning
from sim.people.operator import jog
from tests.support.playing import HEEDFUL, Live, heedful, of, prop, response
from tests.support.pulse import room, until
from tests.support.rig.cell import ARM
from tests.support.rig.faults import KINDS, Trials, order
from tests.support.rig.lab import MOBILE, Lab

QUIET = ("sound.microphone=null", "sound.speaker=null")


@pytest.fixture
def lab(tmp_path):
    with Lab(tmp_path, settings=(*MOBILE, *QUIET, "ros.commands=/commands", "ros.events=/events"), shrink=2) as lab:
        lab.lay("red can")
        yield lab


def test_nothing_moves_until_the_operator_enables_it_anew_at_each_start(lab):
    with lab.robot() as person:
        assert "calibrate" in of(Error, person.send(enable=True))[0].message
        assert "calibrate" in response(person.tell("lift the can")).reason
    lab.calibrate()
    for _ in range(2):
        with lab.robot() as person:
            lab.cell.goals.clear()
            lab.hand.commands.clear()
            person.tell("enable")  # as speech, which must not count
            assert "motors are off" in response(order(person, "lift the can")).reason
            assert not (lab.cell.goals or lab.hand.commands)
            person.send(enable=True)
            assert lab.hand.commands[0] == "HI"


def test_a_calibration_of_another_arm_does_not_count(lab, tmp_path):
    lab.calibrate()
    with Lab(tmp_path, settings=["arms.pa10.lengths=[0.315, 0.45, 0.5, 0.08]"]) as other, other.robot() as person:
        assert of(Error, person.send(enable=True))


def test_tolerances_are_always_sent_and_topics_carry_commands_events_and_touches(lab):
    lab.calibrate()
    with lab.robot() as person:
        person.send(enable=True)
        assert response(order(person, "lift the can")).ok
        person.tell("switch on the light")
        lab.cell.touched = True
        assert [said.text[:5] for said in of(Said, person.send(wait=1))] == ["Sorry"]
    for goal in (goal.message for goal in lab.cell.goals if goal.action == ARM):
        assert [len(goal[kind]) for kind in ("path_tolerance", "goal_tolerance")] == [7, 7]
        assert all(each["position"] > 0 for each in goal["path_tolerance"] + goal["goal_tolerance"])
    sent = {
        name: [json.loads(body["data"]) for topic, body in lab.cell.written if topic == name]
        for name in ("/commands", "/events")
    }
    assert [(each["name"], each["slots"]) for each in sent["/commands"]] == [("SWITCH_ON", {"device": "LIGHT"})]
    assert {"heard", "asked", "acted"} <= {each["event"] for each in sent["/events"]}


def test_the_base_drives_over_ros_and_comes_back_to_work(lab):
    lab.calibrate()
    with lab.robot() as person:
        person.send(enable=True)
        person.robot.board.dialogue.commands.append(
            Meaning("reaction", 1.0, lambda *_: (yield Drive("there", ((-0.4, 0),))))
        )
        person.script.run()
        assert lab.cell.sim.room.pose()[:2] == pytest.approx((-0.4, 0), abs=0.03)
        assert response(order(person, "lift the can")).ok
        assert lab.cell.sim.room.pose()[:2] == pytest.approx((0, 0), abs=0.03)


def test_confidence_from_simulation_does_not_count_until_real_answers_bear_it_out(lab, start):
    simulated = start("red can", settings=["dialogue.confirm=always"])
    for _ in range(30):
        order(simulated, "rotate the can")
    lab.calibrate()
    with lab.robot() as person:
        assert isinstance(response(person.tell("lift the can")), Asked)
        mind, asked = person.robot.parts.mind, 0
        while isinstance(answer := response(person.tell("lift the can")), Asked):
            person.tell("yes")  # the motors are off, so this only answers
            asked += 1
            assert asked < 40
        assert asked == 26 and isinstance(answer, Refused)
        mind.dialogue = mind.dialogue.model_copy(update={"confirm": "never"})
        mind.memory.forget("episode")
        mind.reload()
        assert isinstance(response(person.tell("lift the can")), Asked)


def test_each_fault_cancels_tells_and_leaves_the_next_command_working(tmp_path):
    with Lab(tmp_path, shrink=2) as lab, Trials(lab) as trials:
        for seed, kind in enumerate(KINDS):
            trials.run(kind, seed)


def test_recorded_frames_need_no_bridge_and_move_nothing(start, tmp_path):
    write_frame(tmp_path / "frame", start("red can", dry_run=False).robot.parts.camera.capture()[0])
    settings = ["--set", "robot=real", "--set", f"camera={{driver: frames, frames: [{tmp_path / 'frame'}]}}"]
    lines = [json.dumps({"say": f"Robot, {text}"}) for text in ("what do you see?", "lift the can", "yes")]
    output = heedful(tmp_path, *settings, "run", "--json", input="\n".join(lines)).stdout
    assert "red can" in output and "No arm is connected" in output and '"objects": []' in output


@pytest.mark.realtime
def test_a_lab_goes_from_the_doctor_through_calibration_to_a_clean_bill(tmp_path):
    with Lab(tmp_path, settings=(*MOBILE, *QUIET, "ros.stale=1")) as lab:
        (tmp_path / "sim.py").touch()
        command, environment = (
            [*HEEDFUL, "--home", lab.home.folder, *lab.options],
            {**os.environ, "PYTHONPATH": str(tmp_path)},
        )

        def failures(*more, **options):
            with lab.real_time():
                done = subprocess.run([*command, *more, "doctor", "--json"], capture_output=True, **options)
            return {row["check"]: row["text"] for row in map(json.loads, done.stdout.splitlines()) if not row["ok"]}

        found = failures(
            "--set", "arms.pa10.names=[a, b, c, d, e, f, g]", "--set", "hand.port=/dev/null", env=environment
        )
        assert set(found) == {"PYTHONPATH", "joints", "hand", "calibration"}
        assert "W2" in found["joints"] and "sim.py" in found["PYTHONPATH"]
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([*command, "calibrate"], **pipes) as process:
            for _ in jog(lab.cell.world, lab.setup.config.camera, np.random.default_rng(0)):
                with lab.real_time():
                    print(file=process.stdin, flush=True)
                    next(line for line in process.stderr if "taken" in line)
            process.stdin.close()
        assert process.returncode == 0 and not lab.cell.goals and "HI" not in lab.hand.commands
        lab.lay()
        assert not failures()


def test_the_doctor_notices_a_camera_that_was_knocked(lab):
    lab.calibrate()
    lab.cell.sim.camera.lens.world_from_camera[2, 3] += 0.01
    with ExitStack() as stack, lab.real_time():
        checks = device_checks(lab.setup, stack)
        next(checks)[1]()
        with pytest.raises(Problem, match="has moved"):
            dict(checks)["camera"]()


def test_an_arm_that_will_not_stop_gets_a_call_for_the_emergency_button(lab):
    lab.calibrate()
    with lab.robot() as person:
        person.send(enable=True)
        person.tell("lift the can")
        person.robot.type_in("yes")
        until(lambda: person.script.tick() or lab.cell.running(), 60)
        lab.cell.ignores, lab.cell.rejects, person.script.step = 1000, True, 0.01
        person.robot.parts.latch.trip("the stop button")
        until(
            lambda: person.script.tick() or any("emergency button" in said.text for said in of(Said, person.events)), 10
        )


@pytest.mark.realtime
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP], ids=str)
def test_ctrl_c_and_a_closed_terminal_cancel_the_goal_first(lab, ending):
    lab.calibrate()
    with lab.real_time(), Live(lab.home.folder, *lab.options, "--set", "ros.stale=1", "run") as live:
        live.type("enable\nlift the can\nyes")
        until(lab.cell.running)
        (goal,) = lab.cell.running()
        live.process.send_signal(ending)
        assert live.process.wait(10) == 128 + ending
        assert goal.motion.cancelled()


@pytest.mark.realtime
def test_the_whole_spoken_job_runs_over_ros_1_and_sigterm_cancels_the_goal_first(tmp_path, voice):
    with room(tmp_path) as air, Lab(tmp_path, 1, ["ros.stale=1"]) as lab, lab.real_time():
        lab.lay(prop("red cup", (0.5, -0.15)), prop("green box", (0.55, 0.08), 1.3))
        lab.calibrate()
        with Live(lab.home.folder, *lab.options, "run", env=air.environment) as live:
            live.shows('type "enable"')
            live.type("enable")
            live.shows("My motors are on")
            time.sleep(2)
            air.play(voice.synthesise("Robot, put the cup on the box."))
            live.shows("Shall I put the cup on the box?")
            time.sleep(3)
            air.play(voice.synthesise("Yes, please."))
            live.shows("Done and checked")
            assert lab.cell.world.truth()[0].at == pytest.approx((0.55, 0.08, 0.122), abs=0.01)
            live.type("lift the cup\nyes")
            until(lab.cell.running)
            (goal,) = lab.cell.running()
            live.process.send_signal(signal.SIGTERM)
            assert live.process.wait(10) == 128 + signal.SIGTERM
            assert goal.motion.cancelled()
