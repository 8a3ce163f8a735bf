"""Settings of overhearing. Their defaults and meanings are in config.yaml."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, FilePath

from hardware.runtime.config_model import Checked


class ConceptSettings(Checked):
    overhear: bool | Literal["auto"]
    pause: Annotated[float, Field(ge=2, le=3600)]
    keep_days: Annotated[float, Field(gt=0, le=36500)]
    keep_sound: bool
    classifier: FilePath | None
    categories: Path | None
    embeddings: str | None
