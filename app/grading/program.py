"""Learner code, as it is handed to the grader."""

from dataclasses import dataclass

from app.content.models import Language


@dataclass(frozen=True, slots=True)
class Program:
    source: str
    language: Language = "python"
    # A lesson's earlier blocks: they run first, silently, and leave their names behind.
    prelude: tuple["Program", ...] = ()
    # Show a bare expression on the last line, as a notebook does.
    notebook: bool = False
