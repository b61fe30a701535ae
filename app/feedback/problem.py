"""An error or a warning, as the learner sees it."""

from pydantic import BaseModel, ConfigDict


class Problem(BaseModel):
    model_config = ConfigDict(frozen=True)

    line: int | None = None
    message: str
    hint: str | None = None
    detail: str | None = None  # Spark's own words, when `message` is shorter
