"""A private PulseAudio server with a null sink as the room: what is played into it, the microphone hears."""

import os
import subprocess
import time
from contextlib import contextmanager

import soundfile


def until(condition, seconds=60, note="", ended=lambda: None):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline and (ended() is None or condition()), f"waited in vain {note}"
        time.sleep(0.02)


class Room:
    def __init__(self, folder):
        self.folder, socket = folder, folder / "pulse"
        (folder / "alsa.conf").write_text("pcm.!default { type pulse }\nctl.!default { type pulse }\n")
        names = {"PULSE_SERVER": f"unix:{socket}", "ALSA_CONFIG_PATH": str(folder / "alsa.conf")}
        self.environment = {**os.environ, **names, "PULSE_RUNTIME_PATH": str(folder), "PULSE_STATE_PATH": str(folder)}
        self._modules = ["module-null-sink rate=48000", f"module-native-protocol-unix auth-anonymous=1 socket={socket}"]

    def open(self):
        options = ["-n", "--exit-idle-time=-1", "--use-pid-file=no", *(f"--load={module}" for module in self._modules)]
        self._server = subprocess.Popen(["pulseaudio", *options], env=self.environment, stderr=subprocess.DEVNULL)
        until(lambda: subprocess.run(["pactl", "info"], env=self.environment, capture_output=True).returncode == 0)

    def close(self):
        self._server.terminate()
        self._server.wait()

    def play(self, audio):
        soundfile.write(self.folder / "speech.wav", audio.samples * 0.6, audio.rate)
        subprocess.run(["paplay", self.folder / "speech.wav"], env=self.environment, check=True)


@contextmanager
def room(folder):
    opened = Room(folder)
    opened.open()
    try:
        yield opened
    finally:
        opened.close()
