"""The base classes of everything that is stored: plain JSON, with finite numbers only."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator

from hardware.runtime.arrays import Array
from learning.store.database import Item


def _finite(value: Any) -> Array:
    array = np.asarray(value, float)
    if not np.isfinite(array).all():
        raise ValueError("holds a number that is not finite")
    return array


def _listed(array: Array) -> Any:
    return np.reshape([float(f"{number:.6g}") for number in array.ravel().tolist()], array.shape).tolist()


Numbers = Annotated[Array, PlainValidator(_finite), PlainSerializer(_listed)]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Lesson(Stored):
    """Something learned, as one item of the memory."""

    kind: ClassVar[str]
    name: Annotated[str, Field(min_length=1, max_length=100)]

    @abstractmethod
    def summary(self) -> dict[str, Any]: ...

    def shareable(self) -> "Lesson | None":
        """As much of it as may be exported."""
        return self

    def item(self) -> Item:
        return Item(self.kind, self.name, self.summary(), self.model_dump_json())
