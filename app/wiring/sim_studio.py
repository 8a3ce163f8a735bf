"""Shows simulated things to the robot, one at a time and with no tree: for the starter vocabulary and for studies."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.config.load import Config
from app.wiring.sim_devices import world_of
from learning.world.situation import Action, Situation
from perception.vision.objects import Thing, measured
from perception.vision.segmentation.clusters import above_table
from perception.vision.segmentation.tabletop import Tabletop
from sim.devices.cameras import SoloCamera
from sim.people.speaker import Intent
from sim.physics.surfaces import standing
from sim.scene import random_scenes as samples
from sim.scene.description import Prop


class Studio:
    def __init__(self, config: Config, rng: np.random.Generator) -> None:
        self.table, self.rng = config.table, rng
        self._camera = SoloCamera(world_of(config), config.sim, rng)

    def see(self, sample: samples.Sample, identity: int = 0) -> Thing:
        frame = self._camera.portrait(standing(sample.prop))
        return replace(measured(above_table(Tabletop.of(frame, self.table), np.empty((0, 4)))), id=identity)

    def situation(self, things: list[samples.Sample]) -> Situation:
        return Situation(tuple(self.see(thing, index) for index, thing in enumerate(things, 1)), self.table.centre)


def action_of(intent: Intent, props: Sequence[Prop]) -> Action:
    """With the ids that a studio's situation gives."""
    return Action(
        intent.verb, props.index(intent.thing) + 1, props.index(intent.landmark) + 1 if intent.landmark else None
    )
