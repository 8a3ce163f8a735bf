"""What the command line's first options say."""

from dataclasses import dataclass

from app.config import Config
from app.home import Home


@dataclass(frozen=True)
class Setup:
    config: Config
    home: Home
    seed: int
