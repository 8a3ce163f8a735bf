"""The base of all that is learned: plain JSON, with finite numbers only."""

from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator

from hardware.arrays import Array


def _finite(value: Any) -> Array:
    array = np.asarray(value, float)
    if not np.isfinite(array).all():
        raise ValueError("holds a number that is not finite")
    return array


def _listed(array: Array) -> Any:
    return np.vectorize(lambda number: float(f"{number:.6g}"), otypes=[float])(array).tolist()


Numbers = Annotated[Array, PlainValidator(_finite), PlainSerializer(_listed)]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
