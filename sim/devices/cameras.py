"""The simulated RGB-D camera, and the dry run's camera, which sees each object by itself."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from hardware.devices.camera import Frame, Lens
from hardware.runtime.arrays import Array
from sim.physics.rendering import render, render_over
from sim.physics.surfaces import Drawn
from sim.physics.world import World
from sim.scene.settings import SimSettings

# A Kinect's picture, in pixels.
_WIDTH = 640
_HEIGHT = 480
_FOCAL = 525.0
_BORDER = 10  # pixels around an object in its own picture
_EDGE = 0.02  # metres of depth between neighbouring pixels


class SimCamera:
    def __init__(self, world: World, settings: SimSettings, rng: np.random.Generator) -> None:
        self._world = world
        self._settings = settings
        self._rng = rng
        self.lens = Lens.aimed(settings.camera_at, tuple(world.table.centre), _WIDTH, _HEIGHT, _FOCAL)

    @cached_property
    def _background(self) -> Frame:
        return render(self._world.furniture, self.lens)

    def capture(self) -> Sequence[Frame]:
        return [self._with_noise(render_over(self._background, self._world.surfaces()))]

    @cached_property
    def _coarse(self) -> Frame:
        return render(self._world.furniture, self.lens.coarse())

    def glimpse(self) -> Array:
        return self._with_noise(render_over(self._coarse, self._world.surfaces())).depth

    def _with_noise(self, frame: Frame) -> Frame:
        """The frame as a real sensor gives it: with changing light, depth noise, and holes at edges."""
        light = 1 + self._settings.light_change * self._rng.uniform(-1, 1)
        exposure = (np.arange(256) * light).clip(0, 255).astype(np.uint8)
        noise = self._rng.standard_normal(frame.depth.shape, np.float32) * self._settings.depth_noise
        step_across = np.abs(frame.depth - np.roll(frame.depth, 1, 1))
        step_down = np.abs(frame.depth - np.roll(frame.depth, 1, 0))
        edge = step_across + step_down > _EDGE
        depth = np.round(frame.depth + noise * frame.depth**2, 3)
        depth[edge] *= self._rng.random(edge.sum()) >= self._settings.holes
        return Frame(exposure.take(frame.colour), depth, frame.lens)


class SoloCamera(SimCamera):
    """One small picture of each object, alone on the table."""

    def capture(self) -> Sequence[Frame]:
        frames = [self.portrait(self._world.surface(body)) for body in self._world.bodies]
        return frames or [self._with_noise(self._background)]

    def portrait(self, surface: Drawn) -> Frame:
        pixels, _ = self.lens.project(surface.mesh[0])
        (left, top) = (pixels.min(0) - _BORDER).tolist()
        (right, bottom) = (pixels.max(0) + _BORDER).tolist()
        return self._with_noise(
            render([self._world.furniture[0], surface], self.lens.cropped(left, top, right, bottom))
        )
