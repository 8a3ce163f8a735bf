"""Recorded answers: reading their evidence, and training the goal network on them or on simulated ones."""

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

# Each folder's label: the speaker's goal, and whether somebody stands in front of the robot.
_FOLDERS = {
    "yes": (Goal.YES, True),
    "no": (Goal.NO, True),
    "other": (Goal.UNDEFINED, True),
    "nobody": (Goal.UNDEFINED, False),
}
_FEWEST = 9  # recordings in each folder
_SIMULATED = 2400  # answers that the shipped network is made from
_STDERR = Console(stderr=True)
_HELD_OUT_EVERY = 3  # one answer in this many is left out of the first fit, to test it


def evidence_of(audio: Audio, scan: Scan | None, hearing: Hearing) -> Evidence:
    evidence = observe(hearing.whole(audio, HINT), scan)
    return (
        evidence if evidence.snr is not None else Evidence(evidence.recognised, snr=snr_db(audio), laser=evidence.laser)
    )


def evidence_in(file: Path, hearing: Hearing) -> Evidence:
    scan_file = file.with_suffix(".scan.json")
    audio = read_audio(file)
    scan = parse_scan(read_bytes(scan_file), str(scan_file)) if scan_file.exists() else None
    return evidence_of(audio, scan, hearing)


def retrain(folder: Path, mind: Mind, hearing: Hearing) -> str:
    """Trains and keeps a network on all the recordings, and returns a table of accuracies like the paper's Table 1.

    The table comes from a first fit that left a third of the answers out, and is measured on that third.
    """
    answers = []
    folders = {path.name.lower(): path for path in folder.iterdir()}
    for name, label in _FOLDERS.items():
        files = sorted(folders[name].iterdir()) if name in folders and folders[name].is_dir() else []
        sounds = [file for file in files if file.suffix.lower() in (".wav", ".flac", ".ogg", ".mp3")]
        if len(sounds) < _FEWEST:
            raise Problem(
                f"{folder / name}: needs at least {_FEWEST} recordings; the folders are {', '.join(_FOLDERS)}"
            )
        answers += [Labelled(evidence_in(file, hearing), *label) for file in track(sounds, name, console=_STDERR)]
    start = GoalNetwork.shipped()
    table = accuracies(
        train([answer for index, answer in enumerate(answers) if index % _HELD_OUT_EVERY], start),
        answers[::_HELD_OUT_EVERY],
    )
    mind.learn([train(answers, start)])
    return table


def learn_shipped(config: Config, hearing: Hearing, rng: np.random.Generator) -> GoalNetwork:
    """Trains the shipped network on simulated answers.

    Half of them fit the probe for distant voices, and the other half the network, so that it learns how far the probe
    can be trusted on new sound.
    """
    from sim.people.crowds import Crowd

    crowd = Crowd(config.table, rng)
    rows = []
    for index in track(range(_SIMULATED), "Answers", console=_STDERR):
        answer = crowd.answer(index)
        labelled = Labelled(evidence_of(answer.audio, answer.scan, hearing), Goal[answer.goal.upper()], answer.present)
        rows.append((labelled, answer.distant))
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
