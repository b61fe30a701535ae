"""Log lines, as text or JSON. Only words that we wrote ourselves get into them.

An exception's message may quote SQL parameters, a learner's code or hidden rows, and a library
may log a URL or a job's arguments. So an exception is given as its type and its frames, and a
library's record as the place that it came from.
"""

import logging
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

from structlog.dev import ConsoleRenderer
from structlog.processors import JSONRenderer

from app.limits import PlatformFault
from app.settings import Settings

_log = logging.getLogger(__name__)
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


def start_logging(settings: Settings) -> None:
    """For the whole process, uncaught exceptions and warnings included."""
    terminal = sys.stderr.isatty()
    as_json = settings.log_format == "json" or (settings.log_format == "auto" and not terminal)
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(as_json=as_json, colours=terminal))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("app").setLevel(settings.log_level.upper())
    logging.captureWarnings(True)
    # Its own report of a record that cannot be formatted prints the record's arguments.
    logging.raiseExceptions = False
    sys.excepthook = lambda _type, error, _frames: _uncaught(error)
    sys.unraisablehook = lambda found: _uncaught(found.exc_value)
    threading.excepthook = lambda found: _uncaught(found.exc_value)


def _uncaught(error: BaseException | None) -> None:
    if not isinstance(error, KeyboardInterrupt | SystemExit):
        _log.error("An exception was not caught.", exc_info=error)


class Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool, colours: bool = False) -> None:
        self._as_json = as_json
        self._render = (
            JSONRenderer() if as_json else ConsoleRenderer(colors=colours, pad_level=False)
        )

    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC)
        line: dict[str, Any] = {"level": record.levelname.lower(), **_said_by(record)}
        if record.exc_info and record.exc_info[1]:
            line["exception"] = "\n".join(_trace(record.exc_info[1], set()))
        if self._as_json:
            source = {"logger": record.name, "pid": record.process}
            line = {"timestamp": moment.isoformat(timespec="milliseconds"), **line, **source}
        else:
            line["timestamp"] = f"{moment.astimezone():%H:%M:%S}"
        return str(self._render(None, "", line))


def _said_by(record: logging.LogRecord) -> dict[str, Any]:
    if record.name.startswith("app."):
        values = tuple(map(_without_quotes, record.args or ()))
        fields = {k: v for k, v in vars(record).items() if k not in _STANDARD_FIELDS}
        return {"event": str(record.msg) % values if values else str(record.msg), **fields}
    if record.name == "uvicorn.error":
        # Its sentences are fixed, and whatever came with a request is in the arguments.
        return {"event": str(record.msg).strip()}
    place = _place(record.pathname, record.lineno)
    return {"event": f"{record.name} reported a problem.", "at": place}


def _without_quotes(value: object) -> object:
    return _name(value) if isinstance(value, BaseException) else value


def _name(error: BaseException) -> str:
    """Its type, and as much of the reason as cannot hold anybody's data."""
    reason: object
    if isinstance(error, PlatformFault):
        reason = str(error)
    elif isinstance(error, OSError):
        reason = error.errno and os.strerror(error.errno)
    else:
        reason = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None)
    return f"{type(error).__name__}: {reason}" if reason else type(error).__name__


def _trace(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    yield _name(error)
    for frame, number in traceback.walk_tb(error.__traceback__):
        yield f"  {_place(frame.f_code.co_filename, number)} in {frame.f_code.co_name}"
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    for earlier in (*(error.exceptions if isinstance(error, BaseExceptionGroup) else ()), cause):
        if earlier is not None and id(earlier) not in seen:
            yield "Caused by"
            yield from _trace(earlier, seen)


def _place(file: str, line: int) -> str:
    return f"{PurePath(*PurePath(file).parts[-3:])}:{line}"
