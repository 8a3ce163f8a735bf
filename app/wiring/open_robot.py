"""Puts a robot together from its devices, its mind and its tree."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from py_trees.common import Status

from app.config.calibration import calibration_of
from app.config.load import Config
from app.config.options import Setup
from app.wiring.devices import Devices
from app.wiring.journal import Journal
from app.wiring.models import hearing_for, open_mind, open_topics
from app.wiring.robot import Robot
from app.wiring.sim_devices import Simulation
from app.wiring.skills import skills_of
from behaviours.state.parts import Microphone, Parts
from hardware.body.collision import Workspace
from hardware.control.manipulator import Manipulator
from hardware.control.navigation import Navigator
from hardware.control.performer import Armless, Performer
from hardware.devices.audio import SilentSpeaker, Speaker
from hardware.runtime.clock import Clock, SteppedClock
from hardware.runtime.jobs import Worker
from hardware.safety.stop_latch import StopLatch
from learning.concepts.attention import Attention
from learning.concepts.sensitivity import Sensitivity
from learning.dialogues.router import Router
from perception.speech.pipeline import Hearing
from perception.vision.tracker import Tracker
from sim.devices.dry_run import DryPerformer


def _connected(setup: Setup, clock: Clock, latch: StopLatch, stack: ExitStack) -> tuple[Config, Devices]:
    """A real robot works only on the part of the table that its calibration has seen."""
    from app.wiring.real_devices import Wiring

    calibration, config = calibration_of(setup), setup.config
    latch.enabled = False
    if calibration:
        config = config.model_copy(update={"table": config.table.within(calibration.table)})
    return config, Wiring(config, clock, latch, stack).devices(calibration)


@contextmanager
def open_robot(
    setup: Setup,
    clock: Clock,
    dry_run: bool = False,
    hearing: Hearing | None = None,
    speaker: Speaker | None = None,
    microphone: Microphone | None = None,
    own_skills: Sequence[object] = (),
) -> Iterator[Robot]:
    """However the block ends, the motors are stopped first and the tree second."""
    config, latch, simulation, news = setup.config, StopLatch(), None, threading.Event()
    with ExitStack() as stack:
        if config.real:
            config, devices = _connected(setup, clock, latch, stack)
        else:
            simulation = stack.enter_context(closing(Simulation(config, setup.seed, dry_run)))
            devices = simulation.devices
        performer: Performer[Any] = Armless()
        if simulation and dry_run:
            performer = DryPerformer(simulation.world)
        elif devices.limb:
            workspace = Workspace(devices.arm_model, config.arm, config.person, config.keep_out)
            performer = Manipulator(*devices.limb, latch, clock, workspace)
        hearing = hearing or hearing_for(config)
        mind = stack.enter_context(open_mind(replace(setup, config=config), hearing))
        listener, thinker, attender, looker, describer = (
            stack.enter_context(closing(Worker(name, news.set)))
            for name in ("listener", "thinker", "attender", "looker", "describer")
        )
        base, laser = devices.base if config.base.present else None, devices.laser if config.base.laser else None
        # In simulated time nobody waits for a look, and each look at recorded frames uses one up.
        on_demand = isinstance(clock, SteppedClock) or (config.real and config.camera.driver == "frames")
        skills = skills_of(config, devices, own_skills)
        parts = Parts(
            clock=clock,
            latch=latch,
            camera=devices.camera,
            performer=performer,
            head=devices.head,
            speaker=speaker or SilentSpeaker(),
            microphone=microphone,
            hearing=hearing,
            tracker=Tracker(config.table),
            mind=mind,
            listener=listener,
            thinker=thinker,
            attender=attender,
            looker=looker,
            describer=describer,
            attention=Attention(lambda: open_topics(config)),
            concepts=config.concepts,
            sensitivity=Sensitivity(config.concepts, mind.language.wordnet),
            navigator=Navigator(base, laser, latch, clock, thinker, config.table, config.base)
            if base and laser
            else None,
            laser=laser,
            router=Router(mind, skills),
            table=config.table,
            face=np.array([*config.person.at, config.head.at[2]]),
            wake_word=config.speech.wake_word,
            look_every=None if on_demand else config.vision.look_every,
        )
        robot = Robot(parts, skills, devices, simulation, news)
        robot.board.keepers.append(Journal(setup.home.journal))
        stack.callback(robot.root.stop, Status.INVALID)
        stack.callback(latch.trip, "the program is ending")
        yield robot
