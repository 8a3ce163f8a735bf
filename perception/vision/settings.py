"""Settings of seeing. Their defaults and meanings are in config.yaml."""

from typing import Annotated

from pydantic import Field

from hardware.runtime.config_model import Checked


class VisionSettings(Checked):
    model: str
    look_every: Annotated[float, Field(ge=0.5)] | None
