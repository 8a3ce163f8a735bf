"""`heedful run` in real time, through real PyAudio."""

import signal
import subprocess
import time
from contextlib import closing

import pytest

from hardware.drivers.sound.microphone import Microphone
from tests.support.playing import Live, heedful
from tests.support.pulse import room, until

pytestmark = pytest.mark.realtime


@pytest.fixture
def live(tmp_path):
    with room(tmp_path) as air, Live(tmp_path / "home", "run", env=air.environment) as live:
        live.type("pick up the bottle")
        live.shows("I see no bottle")
        time.sleep(2)
        yield air, live.process, live.lines, live.shows


def test_a_spoken_dialogue_in_which_the_robot_hears_its_own_voice(live, voice):
    air, process, lines, shows = live
    air.play(voice.synthesise("Robot, put the cup on the box."))
    shows("Which box")
    time.sleep(6)  # its question names both colours, and must not count as the answer
    assert "Which box" in lines[-1]
    air.play(voice.synthesise("The blue one."))
    shows("OK.")
    time.sleep(2)
    air.play(voice.synthesise("Stop!"))
    shows("STOPPED")
    process.send_signal(signal.SIGTERM)
    assert process.wait(10) == 128 + signal.SIGTERM


def test_a_lost_microphone_is_reported_and_reopened(live, voice):
    air, _, _, shows = live
    air.close()
    shows("microphone has gone silent")
    air.open()
    time.sleep(5)
    air.play(voice.synthesise("Robot, pick up the teddy."))
    shows("I see no teddy")


def test_as_a_service_it_listens_and_prints_nobodys_words(tmp_path, voice):
    with room(tmp_path) as air, Live(tmp_path / "home", "run", env=air.environment, stdin=subprocess.DEVNULL) as live:
        live.shows("Console")
        air.play(voice.synthesise("Robot, pick up the teddy."))
        until((tmp_path / "home" / "journal.jsonl").exists)
    assert len(live.lines) == 1


def test_a_device_that_is_named_must_exist(tmp_path):
    done = heedful(tmp_path, "--set", "sound.speaker=no such card", "run", input="")
    assert done.returncode == 1
    assert "sound.speaker" in done.stderr
    assert "Devices:" in done.stderr
    assert "ALSA" not in done.stderr


def test_the_microphone_opens_at_its_own_rate_and_counts_what_an_unread_queue_loses(tmp_path, monkeypatch):
    monkeypatch.setattr("hardware.drivers.sound.microphone._BACKLOG", 10)
    with room(tmp_path) as air:
        for name in ("PULSE_SERVER", "ALSA_CONFIG_PATH"):
            monkeypatch.setenv(name, air.environment[name])
        with closing(Microphone("default", None)) as microphone:
            until(lambda: microphone.dropped)
            assert microphone._stream.rate != 16000
            assert [sound.audio.rate for sound in microphone.read()] == [16000] * 10
