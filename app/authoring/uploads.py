"""A data file on its way into the draft. It is kept until its schema has been confirmed."""

import tempfile
import threading
from pathlib import Path

from pydantic import BaseModel, ConfigDict
from sqlalchemy import delete

from app.authoring import course_files
from app.authoring.inference import Inferred, infer, reading_options
from app.authoring.refusal import NotPossible
from app.courses import contents
from app.db.course_tables import Upload
from app.db.database import Database, upsert
from app.db.tables import User

MOST_UPLOAD_MB = 100


class DataChoice(BaseModel):
    """An uploaded file, and what its author has said about reading it."""

    model_config = ConfigDict(extra="forbid", str_max_length=2000)

    file: str
    table: str = ""
    options: dict[str, str | list[str]] = {}
    types: dict[str, str] = {}


class Uploads:
    """Holds only each author's latest, so that abandoned ones do not fill the database."""

    def __init__(self, database: Database, scratch: Path) -> None:
        self._database = database
        self._scratch = scratch
        self._lock = threading.Lock()
        self._read: tuple[str, Inferred] | None = None

    def keep(self, user: User, name: str, file: Path) -> None:
        if "/" in name or not course_files.is_plain(name):
            raise NotPossible("Give the file a shorter, plainer name.")
        [digest] = contents.store(self._database, [file.read_bytes()])
        with self._database.begin() as session:
            upsert(session, Upload, {"user_id": user.id}, name=name, digest=digest)

    def clear(self, user: User) -> None:
        contents.forget_unused(self._database)
        with self._database.begin() as session:
            session.execute(delete(Upload).filter_by(user_id=user.id))
        with self._lock:
            self._read = None

    def read(self, user: User, choice: DataChoice) -> Inferred:
        """Confirming what was just shown does not convert the file again."""
        with self._database() as session:
            upload = session.get(Upload, user.id)
        if upload is None or upload.name != choice.file:
            raise NotPossible("That upload is gone. Choose the file again.")
        key = upload.digest + choice.model_dump_json(exclude={"table"})
        with self._lock:
            if self._read is None or self._read[0] != key:
                self._read = key, self._infer(upload, choice)
            return self._read[1]

    def _infer(self, upload: Upload, choice: DataChoice) -> Inferred:
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            path = Path(folder, upload.name)
            path.write_bytes(contents.read(self._database, upload.digest))
            return infer(path, reading_options(**choice.options), choice.types)
