"""A user's own recogniser, voice, camera and arm, named by the config."""

import sys
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

import heedful
from app.config.calibration import rig_of
from app.config.load import load_config
from app.wiring.sim_devices import Simulation
from hardware.drivers.sound.piper import open_voice
from perception.vision.calibration import Calibration
from sim.scene.description import Scene
from tests.support.playing import response, scene

OWN = """
import numpy, heedful

class Ears:
    def recognise(self, speech, hint, quickly=False):
        return [heedful.Hypothesis("Robot, lift the cup")], None

class Beep:
    def synthesise(self, text):
        return heedful.Audio(numpy.zeros(len(text), numpy.float32), 16000)
"""


def test_an_own_recogniser_and_voice(tmp_path, voice):
    (own := tmp_path / "own.py").write_text(OWN)
    audio = voice.synthesise("Anything at all.")
    soundfile.write(tmp_path / "a.wav", audio.samples, audio.rate)
    with heedful.Robot(scene=scene("red cup"), config={"speech": {"recogniser": f"{own}:Ears"}}, dry_run=True) as robot:
        assert response(robot.play(tmp_path / "a.wav")).text == "pick up the cup"
    assert len(open_voice(f"{own}:Beep").synthesise("four").samples) == 4
    with pytest.raises(heedful.Problem, match="sound.voice: .* lacks synthesise"):
        open_voice(f"{own}:Ears")


@pytest.mark.realtime
def test_an_own_camera_and_arm_are_guarded_as_any_real_ones(tmp_path, monkeypatch, config):
    changes = {"robot": "real", "camera": {"driver": "bench:camera"}, "arm": {"driver": "bench:limb"}}
    with closing(Simulation(config, 0)) as bench:
        bench.world.lay(Scene(**scene("red cup")))
        limb = SimpleNamespace(arm=bench.world.arm, hand=bench.world.hand)
        monkeypatch.setitem(sys.modules, "bench", SimpleNamespace(camera=lambda pose: bench.camera, limb=lambda: limb))
        measured = dict.fromkeys(Calibration.model_fields, 0.0) | {
            "table": config.table,
            "rig": rig_of(load_config(changes)),
        }
        measured["world_from_camera"] = np.round(bench.camera.lens.world_from_camera, 6).tolist()
        given = {name: value for name, value in measured.items() if Calibration.model_fields[name].is_required()}
        (tmp_path / "calibration.json").write_text(Calibration.model_validate(given).model_dump_json())

        def run(robot):
            events = robot.tick()
            while not robot.waiting:
                bench.advance(0.03)
                events += robot.tick()
            return events

        with heedful.Robot(tmp_path, config=changes) as robot:
            robot.say("lift the cup")
            assert "motors are off" in response(robot.say("yes")).reason
            robot._robot.enable()
            run(robot)
            assert response(robot.say("lift the cup")).text == "Shall I pick up the cup?"
            robot.say("yes", wait=False)
            assert response(run(robot)).ok
        assert bench.world.truth()[0].held
