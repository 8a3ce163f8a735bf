"""Settings of the simulator. Their defaults and meanings are in config.yaml."""

from typing import Annotated

from pydantic import Field

from hardware.runtime.arrays import Point
from hardware.runtime.config_model import Checked


class SimSettings(Checked):
    camera_at: Point
    depth_noise: Annotated[float, Field(ge=0, le=0.02)]
    holes: Annotated[float, Field(ge=0, le=1)]
    light_change: Annotated[float, Field(ge=0, le=0.9)]
