"""One view of a thing that the user showed.

Its points and photo are stored, so that a later model can learn from them.
"""

import base64
import io
from functools import cached_property
from typing import Self

import numpy as np
from PIL import Image
from pydantic import Base64Bytes, model_validator
from scipy.special import expit

from hardware.runtime.arrays import Array
from learning.grounding.picture_names import PictureNames
from learning.store.schema import Numbers, Stored
from perception.vision.colours import COLOUR_NAMES
from perception.vision.description import Description
from perception.vision.features import dimensions
from perception.vision.objects import Thing, measured
from perception.vision.picture import Picture
from perception.vision.segmentation.clusters import Cloud

_LARGEST_PICTURE = 224  # pixels a side, which is all that the picture model reads
# The logit of how well a view fits a thing, set on scans of household things in simulation.
_EVEN_COSINE = 0.83  # between the embeddings, at even odds for a thing of the same size and colour
_PER_COSINE = 30.0
_OTHER_SIDE = -4.0  # a packet looks quite different from behind, so its size and colours alone earn a question
_PER_SIZE = -8.0  # of the distance between the log dimensions
_PER_COLOUR = -5.0  # of the share of the surface that differs in colour


class Photo(Stored):
    """A view's picture, as a PNG whose alpha is the mask, with what the named model made of it."""

    png: Base64Bytes
    gains: Numbers
    colours: Numbers
    plain: bool
    model: str = ""
    embedding: Numbers | None = None

    @classmethod
    def of(cls, picture: Picture, naming: PictureNames) -> "Photo":
        description = naming.descriptions.of(picture)
        image = Image.fromarray(picture.colour)
        mask = Image.fromarray(picture.mask.astype(np.uint8) * 255)
        for layer in (image, mask):
            layer.thumbnail((_LARGEST_PICTURE, _LARGEST_PICTURE))
        image.putalpha(mask)
        image.save(file := io.BytesIO(), "PNG")
        embedded = {} if description.plain else {"model": naming.model.name, "embedding": description.embedding}
        measured = {"gains": picture.gains, "colours": description.colours, "plain": description.plain}
        return cls.model_validate({"png": base64.b64encode(file.getvalue()), **measured, **embedded})

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if self.gains.shape != (3,) or self.colours.shape != (len(COLOUR_NAMES),):
            raise ValueError("the colours of a picture are damaged")
        return self

    @cached_property
    def picture(self) -> Picture:
        pixels = np.asarray(Image.open(io.BytesIO(self.png), formats=["PNG"]))
        return Picture(pixels[..., :3], pixels[..., 3] > 127, self.gains)

    def embedded(self, naming: PictureNames) -> Array:
        """The picture's embedding. It is computed again if the stored one is from another model."""
        if self.embedding is not None and self.model == naming.model.name:
            return self.embedding
        return naming.descriptions.of(self.picture).embedding


class View(Stored):
    """Views that were stored in memory format 1 have no photo."""

    points: Numbers
    colour: Numbers
    base: float
    photo: Photo | None = None

    @classmethod
    def of(cls, thing: Thing, naming: PictureNames) -> "View":
        return cls(
            points=thing.height_map.columns.round(4),
            colour=np.median(thing.cloud.colours, 0),
            base=thing.height_map.base,
            photo=Photo.of(thing.picture, naming) if thing.picture else None,
        )

    def likeness(self, features: Array, description: Description, naming: PictureNames) -> float:
        """From 0 to 1, how well this view's photo fits a thing."""
        assert self.photo
        cosine = self.photo.embedded(naming) @ description.embedding
        size = np.linalg.norm(dimensions(features) - dimensions(self.features))
        colour = np.abs(self.photo.colours - description.colours).sum() / 2
        looks = max(_PER_COSINE * (cosine - _EVEN_COSINE), _OTHER_SIDE)
        return float(expit(looks + _PER_SIZE * size + _PER_COLOUR * colour))

    @cached_property
    def features(self) -> Array:
        return measured(Cloud(self.points, self.colour[None]), self.base).features
