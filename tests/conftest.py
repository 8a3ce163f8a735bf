from contextlib import ExitStack

import numpy as np
import pytest
from hypothesis import settings

import app  # noqa: F401  (it sets how many threads the libraries start)
from app.config.home import Home
from app.config.load import load_config
from app.config.options import Setup
from app.wiring.models import hearing_for, language_of
from app.wiring.open_robot import open_robot
from app.wiring.sim_studio import Studio
from hardware.drivers.sound.piper import Voice
from hardware.runtime.clock import SteppedClock
from learning.grounding.knowledge import Knowledge
from perception.speech.pipeline import Hearing
from tests.support.playing import Player

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def config():
    return load_config()


@pytest.fixture(scope="session")
def language(config):
    return language_of(config, Knowledge.starter())


@pytest.fixture(scope="session")
def pa10(config):
    return config.arm_model()


@pytest.fixture
def studio(config):
    return Studio(config, np.random.default_rng(7))


@pytest.fixture(scope="session")
def hearing(config):
    return hearing_for(config)


@pytest.fixture(scope="session")
def voice():
    return Voice("en_US-john-medium")


@pytest.fixture
def start(tmp_path, hearing):
    """Starts a robot on a table of things. Robots of one test share a home."""
    with ExitStack() as stack:

        def start(*things, dry_run=True, settings=(), home="home", **devices):
            setup, clock = Setup(load_config(None, settings), Home(tmp_path / home), 0), SteppedClock()
            ears = Hearing(setup.config.speech, lambda: hearing.recogniser)
            player = Player(stack.enter_context(open_robot(setup, clock, dry_run, ears, **devices)), clock)
            player.lay(*things)
            return player

        yield start
