"""Opens a sound card, through PyAudio."""

from typing import Any, Literal

from hardware.runtime import native_libraries as native
from hardware.runtime.errors import Problem

_BLOCK = 0.032  # seconds


def _portaudio() -> Any:
    try:
        import pyaudio
    except ImportError:
        remedy = "sudo apt-get install portaudio19-dev, then install heedful with its `microphone` extra"
        raise Problem(f"PyAudio is missing: {remedy}") from None
    return pyaudio


class Stream:
    """A mono stream at the device's own rate. Devices are found by name, since their numbers change."""

    def __init__(self, name: str, way: Literal["input", "output"], callback: Any = None) -> None:
        pyaudio = _portaudio()
        setting = "sound.microphone" if way == "input" else "sound.speaker"
        with native.quiet():
            self._host = pyaudio.PyAudio()
            devices = map(self._host.get_device_info_by_index, range(self._host.get_device_count()))
            usable = [device for device in devices if device[f"max{way.title()}Channels"]]
            try:
                device = self._choose(name, way, usable)
                self.rate = int(device["defaultSampleRate"])
                where = {
                    way: True,
                    f"{way}_device_index": device["index"],
                    "frames_per_buffer": int(self.rate * _BLOCK),
                }
                self.pipe = self._host.open(
                    self.rate, 1, pyaudio.paInt16, stream_callback=callback, start=False, **where
                )
            except (OSError, IndexError):
                self._host.terminate()
                names = ", ".join(repr(device["name"]) for device in usable) or "none"
                raise Problem(
                    f"{setting}: cannot open {name!r}. Name another device, or null. Devices: {names}"
                ) from None

    def _choose(self, name: str, way: str, usable: list[dict[str, Any]]) -> dict[str, Any]:
        if name == "default":
            return getattr(self._host, f"get_default_{way}_device_info")()
        return sorted((d for d in usable if name.lower() in d["name"].lower()), key=lambda d: len(d["name"]))[0]

    def close(self) -> None:
        with native.quiet():
            self.pipe.close()
            self._host.terminate()
