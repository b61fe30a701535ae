"""Silent mistakes inside text: regular expressions, date patterns and SQL."""

import re
from collections.abc import Iterator
from itertools import islice

from app.feedback.parsing import MOST_CHARACTERS
from app.feedback.problem import Problem

_MOST_OF_A_KIND = 5
_ONLY_SPECIAL = re.compile(r" ?(\.{1,3}|\|{1,3}|\^|\$) ?")
_MEANINGS = {".": "any character", "|": '"or"', "^": "the start", "$": "the end"}
_SQL_COMMENT_OR_TEXT = re.compile(
    r"""--[^\n]*|/\*.*?(?:\*/|\Z)|'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|`[^`]*`?""", re.DOTALL
)
_SQL_NULL = re.compile(r"(?<![<>=!])(==?|!=|<>)\s{0,20}null\b", re.IGNORECASE)
_SQL_ASSIGNS = re.compile(r"\bset\b", re.IGNORECASE)
_SQL_NOT_IN = re.compile(
    r"\bnot\s{1,20}in\s{0,20}\((?:[^()]{0,500},)?\s{0,20}null\s{0,20}[,)]", re.I
)
_SQL_PATTERN = re.compile(
    r"\b(split|(?:try_)?to_date|(?:try_)?to_timestamp|date_format)\s?\("
    r"""(?:[^(),]|\([^()]{0,100}\)){1,100},\s{0,20}(['"])([^'"]{1,60})\2""",
    re.IGNORECASE,
)


def unescaped(function: str, pattern: str, line: int) -> Iterator[Problem]:
    if found := _ONLY_SPECIAL.fullmatch(pattern):
        special = found[1][0]
        escaped = pattern.replace(special, r"\\^" if special == "^" else f"[{special}]")
        yield Problem(
            line=line,
            message=f"`{function}` reads `{pattern}` as a regular expression, "
            f"in which `{special}` means {_MEANINGS[special]}.",
            hint=f'Escape it, so that the regular expression means the character: `"{escaped}"`.',
        )


def star_in_like(pattern: str, line: int) -> Iterator[Problem]:
    if re.fullmatch(r"\*?[^*%_]{1,60}\*?", pattern) and "*" in pattern:
        yield Problem(
            line=line,
            message=f"To `like`, `*` is only a star, so this matches just the text `{pattern}`.",
            hint=f'The sign for any characters is `%`: `"{pattern.replace("*", "%")}"`.',
        )


def date_pattern(pattern: str, line: int) -> Iterator[Problem]:
    letters = re.sub(r"'[^']*'", "", pattern[:100])
    if re.search(r"[yd][-/. ]?mm|mm[-/. ]?[yd]", letters) and "M" not in letters:
        fixed = re.sub(r"(?<![:Hh])mm", "MM", pattern, count=1)
        said = "`mm` means minutes, and the month is `MM`"
    elif re.search(r"[Hh]:MM", letters):
        fixed, said = pattern.replace(":MM", ":mm"), "`MM` means the month, and minutes are `mm`"
    elif re.search(r"M[-/. ]?DD(?!D)|(?<!D)DD[-/. ]?M", letters):
        fixed = pattern.replace("DD", "dd")
        said = "`DD` means the day of the year, and the day of the month is `dd`"
    else:
        return
    yield Problem(
        line=line,
        message=f"The date pattern `{pattern[:100]}` has a letter in the wrong case.",
        hint=f'In a pattern, {said}. Write `"{fixed[:100]}"`.',
    )


def sql_outline(sql: str) -> str:
    """Of the same length, with comments blanked, and underscores for all that is quoted."""
    return _SQL_COMMENT_OR_TEXT.sub(lambda x: (" " if x[0][0] in "-/" else "_") * len(x[0]), sql)


def sql_warnings(sql: str, first_line: int) -> Iterator[Problem]:
    if len(sql) > MOST_CHARACTERS:
        return
    bare = sql_outline(sql)

    def each(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], int]]:
        for found in islice(pattern.finditer(text), _MOST_OF_A_KIND):
            yield found, first_line + sql.count("\n", 0, found.start())

    for found, line in each(_SQL_NULL, "" if _SQL_ASSIGNS.search(bare) else bare):
        sql_test, method = (
            ("IS NULL", "isNull") if found[1][0] == "=" else ("IS NOT NULL", "isNotNull")
        )
        yield Problem(
            line=line,
            message=f"`{found[1]} NULL` is never true, not even where the value is null.",
            hint=f"Write `{sql_test}`, which on a Column is `{method}()`.",
        )
    for _, line in each(_SQL_NOT_IN, bare):
        yield Problem(
            line=line,
            message="`NOT IN` is never true when its list holds a NULL.",
            hint="Take NULL out of the list, and test for it with `IS NULL`.",
        )
    for found, line in each(_SQL_PATTERN, sql):
        if bare[found.start()] in "_ ":
            continue
        splits = found[1].lower() == "split"
        yield from unescaped("split", found[3], line) if splits else date_pattern(found[3], line)
