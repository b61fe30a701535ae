"""How a job ended, on its way from the worker to the request that waits."""

from typing import Self

from pydantic import BaseModel

from app.classes.disclosure import ShownReport
from app.classes.evidence import Evidence
from app.db.database import StorageError
from app.grading.report import Report
from app.jobs.queue import Result
from app.limits import PlatformFault
from app.xray.models import Xray


class Outcome(BaseModel):
    shown: ShownReport | None = None
    report: Report | None = None
    xray: Xray | None = None
    evidence: Evidence | None = None
    storage_error: str | None = None
    failed: bool = False

    @classmethod
    def of(cls, result: Result) -> Self:
        match result:
            case ShownReport():
                return cls(shown=result)
            case Xray():
                return cls(xray=result)
            case Evidence():
                return cls(evidence=result)
            case _:
                return cls(report=result)

    @property
    def result(self) -> Result:
        return self.shown or self.report or self.xray or self.evidence

    @property
    def failure(self) -> Exception | None:
        if self.storage_error:
            return StorageError(self.storage_error)
        if self.failed:
            return PlatformFault("Something went wrong on our side. This cost you nothing.")
        return None
