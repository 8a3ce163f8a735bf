"""Answers as files: judging them, and training the network on them or on simulated ones."""

from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track

from app.config.documents import read_bytes
from app.config.load import Config
from hardware.devices.audio import Audio, read_audio
from hardware.devices.mobile_base import Scan, parse_scan
from hardware.runtime.errors import Problem
from learning.mind import Mind
from learning.user_goals.evidence import HINT, Evidence, Goal, observe
from learning.user_goals.network import GoalNetwork
from learning.user_goals.training import Labelled, accuracies, fit_probe, train
from perception.speech.pipeline import Hearing
from perception.speech.snr import snr_db

_FOLDERS = {
    "yes": (Goal.YES, True),
    "no": (Goal.NO, True),
    "other": (Goal.UNDEFINED, True),
    "nobody": (Goal.UNDEFINED, False),
}
_FEWEST, _SIMULATED = 9, 2400
_STDERR = Console(stderr=True)


def evidence_of(audio: Audio, scan: Scan | None, hearing: Hearing) -> Evidence:
    evidence = observe(hearing.whole(audio, HINT), scan)
    return (
        evidence if evidence.snr is not None else Evidence(evidence.recognised, snr=snr_db(audio), laser=evidence.laser)
    )


def evidence_in(file: Path, hearing: Hearing) -> Evidence:
    beside = file.with_suffix(".scan.json")
    return evidence_of(
        read_audio(file), parse_scan(read_bytes(beside), str(beside)) if beside.exists() else None, hearing
    )


def retrain(folder: Path, mind: Mind, hearing: Hearing) -> str:
    """Table 1 is from a third of the answers that a first fit left out. The network that is kept has seen them all."""
    answers, folders = [], {path.name.lower(): path for path in folder.iterdir()}
    for name, label in _FOLDERS.items():
        files = sorted(folders[name].iterdir()) if name in folders and folders[name].is_dir() else []
        sounds = [file for file in files if file.suffix.lower() in (".wav", ".flac", ".ogg", ".mp3")]
        if len(sounds) < _FEWEST:
            raise Problem(
                f"{folder / name}: needs at least {_FEWEST} recordings; the folders are {', '.join(_FOLDERS)}"
            )
        answers += [Labelled(evidence_in(file, hearing), *label) for file in track(sounds, name, console=_STDERR)]
    start = GoalNetwork.shipped()
    table = accuracies(train([answer for index, answer in enumerate(answers) if index % 3], start), answers[::3])
    mind.learn([train(answers, start)])
    return table


def learn_shipped(config: Config, hearing: Hearing, rng: np.random.Generator) -> GoalNetwork:
    """The probe and the network get different halves, so that the network learns how far the probe can be trusted."""
    from sim.people.crowds import Crowd

    crowd, rows = Crowd(config.table, rng), []
    for index in track(range(_SIMULATED), "Answers", console=_STDERR):
        answer = crowd.answer(index)
        rows.append(
            (
                Labelled(evidence_of(answer.audio, answer.scan, hearing), Goal[answer.goal.upper()], answer.present),
                answer.distant,
            )
        )
    voiced = [
        (row.evidence.voice, distant)
        for row, distant in rows[::2]
        if distant is not None and row.evidence.voice is not None
    ]
    probe = fit_probe(*(np.array(column, float) for column in zip(*voiced, strict=True)))
    start = GoalNetwork(
        name="answers", joint=np.ones(1), leaves={}, encoder=config.speech.whisper_model, probe=probe, trained_on=0
    )
    return train([row for row, _ in rows[1::2]], start)
