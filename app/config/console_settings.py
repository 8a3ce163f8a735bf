"""Settings of the console. Their defaults and meanings are in config.yaml."""

from typing import Annotated

from pydantic import Field

from hardware.runtime.config_model import Checked


class ConsoleSettings(Checked):
    enabled: bool
    port: Annotated[int, Field(ge=0, le=65535)]
    open_browser: bool
