"""An animation of the simulated robot, with the dialogue under it."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from hardware.devices.camera import Lens
from sim.physics.rendering import render
from sim.physics.world import World

_LENS = Lens.aimed((1.62, -1.12, 0.92), (0.42, 0.02, 0.25), 960, 660, 920.0)
_SIZE = (640, 440)  # pixels: the picture is rendered larger and scaled down, which smooths the edges
_CAPTION = 84  # pixels of height
_FONT_SIZE = 19
_CAPTION_LINES = 3
_LINE_HEIGHT = 24  # pixels
_LEFT_MARGIN = 14  # pixels
_TOP_MARGIN = 6  # pixels
_PALETTE_COLOURS = 255


class Film:
    def __init__(self, world: World) -> None:
        self._world = world
        self._frames: list[Image.Image] = []
        self._milliseconds: list[int] = []
        self._font = ImageFont.load_default(_FONT_SIZE)

    def shoot(self, captions: list[str], seconds: float) -> None:
        frame = Image.new("RGB", (_SIZE[0], _SIZE[1] + _CAPTION), (28, 32, 40))
        picture = render([*self._world.furniture, *self._world.surfaces()], _LENS, shadows=True).colour
        frame.paste(Image.fromarray(picture).resize(_SIZE, Image.Resampling.LANCZOS))
        for row, text in enumerate(captions[-_CAPTION_LINES:]):
            colour = (130, 215, 255) if text.startswith("Robot") else (255, 255, 255)
            ImageDraw.Draw(frame).text(
                (_LEFT_MARGIN, _SIZE[1] + _TOP_MARGIN + _LINE_HEIGHT * row), text, colour, self._font
            )
        self._frames.append(frame)
        self._milliseconds.append(round(1000 * seconds))

    def save(self, path: Path) -> None:
        palette = self._frames[-1].quantize(_PALETTE_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self._frames)
        first.save(path, save_all=True, append_images=rest, duration=self._milliseconds, loop=0)
