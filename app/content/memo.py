"""Remembers what was loaded from which files, so that only what was edited is loaded again."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from app.content.problems import CourseProblem

T = TypeVar("T")

# File times move in ticks, so a second edit this soon after the first could leave them the same.
_TICK_NS = 20_000_000


def stamp_of(path: Path) -> object:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    if 0 <= time.time_ns() - status.st_ctime_ns < _TICK_NS:
        return object()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(slots=True)
class _Entry:
    value: Any = None
    stamps: dict[Path, object] = field(default_factory=dict)
    problems: list[CourseProblem] = field(default_factory=list)
    parts: set[Hashable] = field(default_factory=set)  # the keys of what it was made from

    def is_stale(self) -> bool:
        return any(stamp_of(path) != stamp for path, stamp in self.stamps.items())


class Memo:
    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._loading = [_Entry()]

    @property
    def problems(self) -> list[CourseProblem]:
        """Those of whatever is being loaded now."""
        return self._loading[-1].problems

    def depend_on(self, path: Path) -> None:
        """Call it before reading a file or listing a folder."""
        self._loading[-1].stamps.setdefault(path, stamp_of(path))

    def paths_of(self, key: Hashable) -> list[Path]:
        return list(self._entries[key].stamps)

    def still_holds(self, key: Hashable, value: object) -> bool:
        return self._entries[key].value is value and not self._entries[key].is_stale()

    def remember(self, key: Hashable, load: Callable[[], T]) -> T:
        entry = self._entries.get(key)
        if entry is None or entry.is_stale():
            entry = _Entry(parts={key})
            self._loading.append(entry)
            try:
                entry.value = load()
            finally:
                self._loading.pop()
            self._entries[key] = entry
        if len(self._loading) == 1:
            self._entries = {part: self._entries[part] for part in entry.parts}
        else:
            outer = self._loading[-1]
            for path, stamp in entry.stamps.items():
                outer.stamps.setdefault(path, stamp)
            outer.problems += entry.problems
            outer.parts |= entry.parts
        return cast(T, entry.value)
