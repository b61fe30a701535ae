"""Improve a plain error with its cause, a hint, and the line that holds the mistake."""

import ast
import logging
from collections.abc import Sequence

from app.connect.messages import Failure
from app.content.models import Language
from app.feedback.incident import Incident, SparkIncident
from app.feedback.parsing import parse
from app.feedback.problem import Problem
from app.feedback.python_errors import explain_python
from app.feedback.spark_errors import explain_spark
from app.feedback.syntax import Script, TooInvolved
from app.feedback.unknown_names import not_a_frame
from app.sandbox.protocol import LONGEST_TEXT, Finished

_log = logging.getLogger(__name__)
_SYNTAX_HINTS = {
    "unexpected indent": "To continue a chain on the next line, put it all in parentheses.",
    "never closed": "Count the brackets from this line on: one is opened and not closed.",
    "unterminated string": "A quote is missing. Use one kind outside, and the other inside.",
    "cannot contain assignment": "One `=` assigns. Compare with `==`.",
    "instead of '='": "One `=` assigns. Compare with `==`.",
    "line continuation": "Nothing may follow a backslash, not even a space. Parentheses are safer.",
    "forgot a comma": "Put a comma between the arguments.",
    "invalid character": "This often comes from copying a slide or a PDF. Type the sign again: "
    "quotes must be the straight ones.",
    "non-printable character": "This often comes from copying a slide. Type the line again.",
    "invalid syntax": "Join conditions with a single `&` or `|`, negate with `~`, and name a "
    "column with `alias`.",
}
_HINTS_BY_FIRST_SIGN = {
    ".": "To continue a chain on the next line, put it all in parentheses.",
    "%": 'Notebook commands are not Python. For SQL, write `spark.sql("...")`.',
    "!": "Shell commands are not Python, and nothing needs installing here. Leave this line out.",
}


def diagnose(
    plain: Problem,
    source: str,
    language: Language,
    finished: Finished,
    failure: Failure | None,
    columns: Sequence[str],
) -> Problem:
    """Gives `plain` back when it has nothing to add. `columns` are those of the input tables."""
    try:
        better = _diagnose(plain, source, language, finished, failure, columns)
    except (RecursionError, TooInvolved):
        return plain
    except Exception:
        _log.exception("The tutor failed, so the error goes without its advice.")
        return plain
    if better is None:
        return plain
    return Problem(
        line=better.line or plain.line,
        message=better.message[:LONGEST_TEXT],
        hint=better.hint and better.hint[:LONGEST_TEXT],
        detail=plain.detail,
    )


def _diagnose(
    plain: Problem,
    source: str,
    language: Language,
    finished: Finished,
    failure: Failure | None,
    columns: Sequence[str],
) -> Problem | None:
    raised = finished.raised
    if raised and raised.exception in ("SyntaxError", "IndentationError"):
        hints = (hint for phrase, hint in _SYNTAX_HINTS.items() if phrase in raised.message)
        first_sign = "".join(source.split("\n")[(plain.line or 1) - 1 :][:1]).lstrip()[:1]
        by_sign = "invalid syntax" in raised.message and _HINTS_BY_FIRST_SIGN.get(first_sign)
        return plain.model_copy(update={"hint": by_sign or next(hints, None)})
    scene = raised and raised.scene
    tree = parse(source) if language == "python" else None
    script = Script(
        tree or ast.Module([], []), scene.spark_names if scene else finished.spark_names
    )
    if failure:
        in_sql = language == "sql"
        return explain_spark(SparkIncident(script, failure, plain.line, columns, source, in_sql))
    if raised:
        return (
            explain_python(Incident(script, raised, scene, columns))
            if scene and not plain.hint
            else None
        )
    cause = not_a_frame(script, ast.Name("result", lineno=source.count("\n") + 2))
    return cause and cause.model_copy(update={"message": plain.message})
