"""The base class of the config, and of every other file that users write."""

import unicodedata
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict


class Checked(BaseModel):
    """Unknown keys and non-finite numbers are errors."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def _normalised(value: Any) -> Any:
    return " ".join(unicodedata.normalize("NFKC", value).split()).rstrip(".,!") if isinstance(value, str) else value


# For a name or a keyword: one form of each letter, plain spaces, and no punctuation after it.
Typed = BeforeValidator(_normalised)
