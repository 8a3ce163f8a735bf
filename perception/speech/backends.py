"""Opens the recogniser that the config names."""

from perception.speech.recogniser import Recogniser
from perception.speech.settings import SpeechSettings


def open_recogniser(settings: SpeechSettings) -> Recogniser:
    if settings.recogniser == "vosk":
        from perception.speech.vosk import Vosk

        return Vosk(settings.vosk_model)
    from perception.speech.whisper import Whisper

    return Whisper(settings.whisper_model, settings.wake_word)
