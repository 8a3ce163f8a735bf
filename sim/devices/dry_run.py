"""The performer of a dry run, which puts an object where its path ends."""

import numpy as np
from scipy.spatial.transform import Rotation

from hardware.body.height_map import HeightMap
from hardware.body.task import Task
from hardware.control.performer import Armless
from hardware.runtime.arrays import Array
from hardware.runtime.jobs import Handle, finished
from sim.physics.world import World


class DryPerformer(Armless):
    def __init__(self, world: World) -> None:
        self._world = world
        self._held: HeightMap | None = None

    def plan(self, task: Task) -> Task:
        return task

    def start(self, plan: Task) -> Handle[Array]:
        world = self._world
        end = plan.paths[0][-1]
        body = min(world.bodies, key=lambda body: float(np.linalg.norm(world.pose(body)[0] - plan.load.centre)))
        centre, orientation = world.pose(body)
        yaw = Rotation.from_quat(orientation).as_euler("zyx")[0]
        world.put(body, centre + end[:3] - plan.load.centre, yaw + end[3])
        body.peak = max(body.peak, float(plan.paths[0][:, 2].max()))
        self._held = plan.load.moved(end) if plan.ends_held else None
        world.pinned = body if plan.ends_held else None
        return finished(end)

    def held(self) -> HeightMap | None:
        return self._held

    def let_go(self) -> None:
        self._held = None
