"""`heedful run` in real time, through real PyAudio."""

import signal
import subprocess
import threading
import time

import pytest

from tests.playing import HEEDFUL, heedful
from tests.pulse import room, until


@pytest.fixture
def live(tmp_path):
    with room(tmp_path) as air:
        command = [*HEEDFUL, "--home", tmp_path / "home", "run"]
        process = subprocess.Popen(
            command, env=air.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        lines = []
        threading.Thread(target=lambda: lines.extend(process.stdout), daemon=True).start()

        def shows(text):
            until(lambda: any(text in line for line in lines))

        process.stdin.write("pick up the bottle\n")
        process.stdin.flush()
        try:
            shows("I see no bottle")
            time.sleep(3)
            yield air, process, lines, shows
        finally:
            process.kill()
            process.wait()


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


def test_a_device_that_is_named_must_exist(tmp_path):
    done = heedful(tmp_path, "--set", "sound.speaker=no such card", "run", input="")
    assert done.returncode == 1
    assert "sound.speaker" in done.stderr
    assert "Devices:" in done.stderr
    assert "ALSA" not in done.stderr
