"""The base of all that users write."""

from pydantic import BaseModel, ConfigDict


class Checked(BaseModel):
    """Unknown keys and non-finite numbers are errors."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
