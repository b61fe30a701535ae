"""The JSON that the API accepts."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from app.accounts.refusals import Refused
from app.content.models import Kind, Language
from app.grading.program import Program

Labels = dict[Annotated[str, StringConstraints(max_length=200)], Kind]


class Body(BaseModel):
    # A length rule also makes pydantic refuse lone surrogates, which cannot be stored.
    model_config = ConfigDict(extra="forbid", str_min_length=0)


class Code(Body):
    source: str
    language: Language = "python"

    def program(self) -> Program:
        return Program(self.source, self.language)


class RunBody(Code):
    prelude: list[Code] = Field(default=[], max_length=200)
    notebook: bool = False

    def program(self) -> Program:
        prelude = tuple(code.program() for code in self.prelude)
        return Program(self.source, self.language, prelude, self.notebook)


class LabelledCode(Code):
    labels: Labels = Field(default={}, max_length=5_000)


class SubmissionBody(Code):
    labels: Labels | list[Kind] = Field(default={}, max_length=5_000)  # by step key, or in order
    request_id: str | None = Field(default=None, min_length=1, max_length=100)


class SnippetBody(Code):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]


class CheckBody(Body):
    chosen: set[int]

    def require_options(self, count: int) -> None:
        if not self.chosen <= set(range(count)):
            raise Refused("That is not one of the options.")
