"""Reads a course's files, never from outside its folder, and keeps the problems found in them."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from app.content.memo import Memo
from app.content.problems import CourseProblem, suggestion
from app.content.schemas import Spec
from app.content.toml_lines import KeyPath, line_of

SpecT = TypeVar("SpecT", bound=Spec)


class CourseFolder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.memo = Memo()

    @property
    def problems(self) -> list[CourseProblem]:
        return self.memo.problems

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def report(self, path: Path, line: int, message: str) -> None:
        self.problems.append(CourseProblem(self.name_of(path), line, message))

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.root)

    def find(self, path: Path) -> Path:
        """The real place of a path that an author wrote. LookupError says why there is none."""
        self.memo.depend_on(path)
        try:
            if not self.holds(path):
                raise LookupError("is outside the course folder.")
            return path.resolve(strict=True)
        except (OSError, ValueError) as error:
            raise LookupError("does not exist.") from error

    def read_bytes(self, path: Path) -> bytes | None:
        self.memo.depend_on(path)
        if not self.holds(path):
            self.report(path, 1, "This is a link to a place outside the course folder.")
            return None
        try:
            return path.read_bytes()
        except FileNotFoundError:
            self.report(path, 1, "This file is missing.")
        except OSError as error:
            self.report(path, 1, f"This file cannot be read: {error.strerror}.")
        return None

    def read_text(self, path: Path, encoding: str = "utf-8-sig") -> str | None:
        data = self.read_bytes(path)
        if data is None:
            return None
        try:
            return re.sub(r"\r\n?", "\n", data.decode(encoding))
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            self.report(path, line, f"This is not {error.encoding} text. Save the file as UTF-8.")
        except LookupError:
            self.report(path, 1, f"There is no encoding called `{encoding}`.")
        return None

    def read_toml(self, path: Path, schema: type[SpecT]) -> "TomlFile[SpecT] | None":
        text = self.read_text(path)
        if text is None:
            return None
        try:
            return TomlFile(self, path, text, schema.model_validate(tomllib.loads(text)))
        except tomllib.TOMLDecodeError as error:
            place = re.search(r"at line (\d+)", str(error))
            line = int(place[1]) if place else len(text.splitlines())
            self.report(path, line, f"This is not valid TOML: {error}.")
        except ValidationError as error:
            for details in error.errors():
                self.report(path, line_of(text, details["loc"]), _explain(details, schema))
        except (RecursionError, ValueError) as error:
            self.report(path, 1, f"This TOML cannot be read: {error}.")
        return None


@dataclass(frozen=True, slots=True)
class TomlFile(Generic[SpecT]):
    folder: CourseFolder
    path: Path
    text: str
    spec: SpecT

    def report(self, key: KeyPath, message: str) -> None:
        self.folder.report(self.path, line_of(self.text, key), message)

    def locate(self, key: KeyPath, relative: str) -> Path | None:
        """The file or folder that a key names, relative to this file."""
        try:
            return self.folder.find(self.path.parent / relative)
        except LookupError as error:
            self.report(key, f"`{relative}` {error}")
            return None


def _explain(details: ErrorDetails, schema: type[Spec]) -> str:
    key = ".".join(part for part in details["loc"] if isinstance(part, str))
    match details["type"]:
        case "extra_forbidden":
            document = schema.model_json_schema()
            models = [document, *document.get("$defs", {}).values()]
            known = {name for model in models for name in model["properties"]}
            word = str(details["loc"][-1])
            return f"Unknown key `{key}`.{suggestion(word, sorted(known - {word}))}"
        case "missing":
            return f"`{key}` is missing."
        case "model_type":
            return f"`{key}` should be a table, such as {{ key = value }}."
        case _:
            return f"`{key}`: {details['msg'].removeprefix('Value error, ').rstrip('.')}."
