"""An animation of the simulated robot, with the dialogue under it."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from hardware.devices.camera import Lens
from sim.physics.rendering import render
from sim.physics.world import World

_LENS = Lens.aimed((1.62, -1.12, 0.92), (0.42, 0.02, 0.25), 960, 660, 920.0)
_SIZE, _CAPTION = (640, 440), 84  # rendered larger and scaled down, which smooths the edges


class Film:
    def __init__(self, world: World) -> None:
        self._world = world
        self._frames: list[Image.Image] = []
        self._milliseconds: list[int] = []
        self._font = ImageFont.load_default(19)

    def shoot(self, captions: list[str], seconds: float) -> None:
        frame = Image.new("RGB", (_SIZE[0], _SIZE[1] + _CAPTION), (28, 32, 40))
        picture = render([*self._world.furniture, *self._world.surfaces()], _LENS, shadows=True).colour
        frame.paste(Image.fromarray(picture).resize(_SIZE, Image.Resampling.LANCZOS))
        for row, text in enumerate(captions[-3:]):
            colour = (130, 215, 255) if text.startswith("Robot") else (255, 255, 255)
            ImageDraw.Draw(frame).text((14, _SIZE[1] + 6 + 24 * row), text, colour, self._font)
        self._frames.append(frame)
        self._milliseconds.append(round(1000 * seconds))

    def save(self, path: Path) -> None:
        palette = self._frames[-1].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self._frames)
        first.save(path, save_all=True, append_images=rest, duration=self._milliseconds, loop=0)
