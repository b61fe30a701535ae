"""A data file on its way into the draft. It is kept until its schema has been confirmed."""

import shutil
import threading
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from app.authoring.inference import Inferred, infer, reading_options
from app.authoring.refusal import NotPossible

MOST_UPLOAD_MB = 100


class DataChoice(BaseModel):
    """An uploaded file, and what its author has said about reading it."""

    model_config = ConfigDict(extra="forbid", str_max_length=2000)

    file: str
    table: str = ""
    options: dict[str, str | list[str]] = {}
    types: dict[str, str] = {}


class Uploads:
    """Holds only the latest, so that abandoned ones do not fill the disk."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._read: tuple[str, Inferred] | None = None

    def make_room(self, name: str) -> Path:
        path = self._path(name)
        self.clear()
        self._folder.mkdir(parents=True)
        return path

    def clear(self) -> None:
        with self._lock:
            self._read = None
            shutil.rmtree(self._folder, ignore_errors=True)

    def read(self, choice: DataChoice) -> Inferred:
        """Confirming what was just shown does not convert the file again."""
        key, path = choice.model_dump_json(exclude={"table"}), self._path(choice.file)
        with self._lock:
            if not path.is_file():
                raise NotPossible("That upload is gone. Choose the file again.")
            if self._read is None or self._read[0] != key:
                self._read = key, infer(path, reading_options(**choice.options), choice.types)
            return self._read[1]

    def _path(self, name: str) -> Path:
        plain = name.isprintable() and not name.startswith(".") and "/" not in name
        if not plain or not 0 < len(name.encode()) <= 200:
            raise NotPossible("Give the file a shorter, plainer name.")
        return self._folder / name
