"""What the command line's first options say."""

from dataclasses import dataclass

from app.config.home import Home
from app.config.load import Config


@dataclass(frozen=True)
class Setup:
    config: Config
    home: Home
    seed: int
