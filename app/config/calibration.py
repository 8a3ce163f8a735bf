"""The calibration that a home holds, if it is for the rig that the config describes."""

import hashlib

import numpy as np

from app.config.documents import read_as
from app.config.load import Config
from app.config.options import Setup
from perception.vision.calibration import Calibration


def rig_of(config: Config) -> str:
    """Changes with whatever would make a calibration wrong, as far as the config can tell."""
    chain, camera = config.arm_model().chain, config.camera
    shape = (chain.frames(np.ones(len(chain.names))).round(4) + 0.0).tolist()
    return hashlib.sha256(repr((config.real, shape, camera.driver, camera.serial)).encode()).hexdigest()[:16]


def calibration_of(setup: Setup) -> Calibration | None:
    found = read_as(Calibration, setup.home.calibration) if setup.home.calibration.exists() else None
    return found if found and found.rig == rig_of(setup.config) else None
