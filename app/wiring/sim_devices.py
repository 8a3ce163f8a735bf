"""The simulated side of a robot: its devices, and the world and people that they meet."""

import numpy as np

from app.config.load import Config
from app.wiring.devices import Devices
from behaviours.state.events import Event, Watching
from learning.language.config_commands import Order
from sim.devices.cameras import SimCamera, SoloCamera
from sim.devices.living_room import LivingRoom
from sim.people.demonstrator import Partner
from sim.physics.floor_plan import Room
from sim.physics.world import World


def world_of(config: Config, physics: bool = True) -> World:
    return World(config.table, config.arm_model(), config.head.at, physics)


class Simulation:
    def __init__(self, config: Config, seed: int, dry_run: bool = False) -> None:
        self.world, self.living_room = world_of(config, physics=not dry_run), LivingRoom()
        self.room = Room(config.table, np.random.default_rng([seed, 3]), config.person.at)
        self.partner = Partner(self.world, np.random.default_rng([seed, 1]))
        self.camera = (SoloCamera if dry_run else SimCamera)(self.world, config.sim, np.random.default_rng(seed))
        self.devices = Devices(
            arm_model=self.world.arm_model,
            camera=self.camera,
            limb=(self.world.arm, self.world.hand),
            head=self.world.head,
            base=self.room,
            laser=self.room,
            obey=self._obey,
            listeners=[self._cue_partner],
        )

    def _obey(self, order: Order) -> str:
        news = self.living_room.obey(order.name, {slot: str(value).upper() for slot, value in order.slots})
        return news or "I understood, but nothing in the simulation carries that out."

    def _cue_partner(self, event: Event) -> None:
        if isinstance(event, Watching):
            self.partner.perform(event.text, event.verb)

    def advance(self, seconds: float) -> None:
        self.room.advance(seconds)
        self.world.advance(seconds)

    def close(self) -> None:
        self.world.close()
