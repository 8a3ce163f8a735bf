"""Opens the recogniser that the config names."""

from hardware.runtime.plugins import create, is_plugin
from perception.speech.recogniser import Recogniser
from perception.speech.settings import SpeechSettings


def open_recogniser(settings: SpeechSettings) -> Recogniser:
    if is_plugin(settings.recogniser):
        return create(settings.recogniser, "speech.recogniser", ("recognise",))
    if settings.recogniser == "vosk":
        from perception.speech.vosk import Vosk

        return Vosk(settings.vosk_model)
    from perception.speech.whisper import Whisper

    return Whisper(settings.whisper_model, settings.wake_word)
