"""Parse source that may be hostile. Beyond these sizes, the learner gets no advice."""

import ast
import re
from itertools import accumulate

MOST_CHARACTERS = 20_000
_DEEPEST_BRACKETS = 20
_BRACKET = re.compile(r"[][(){}]")
_NOT_CODE = re.compile(
    r'''#[^\n]*|"""(?:[^\\]|\\.)*?(?:"""|\Z)|\'\'\'(?:[^\\]|\\.)*?(?:\'\'\'|\Z)'''
    r"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?""",
    re.DOTALL,
)


def parse(source: str) -> ast.Module | None:
    if len(source) > MOST_CHARACTERS:
        return None
    if sum(map(source.count, "([{")) > _DEEPEST_BRACKETS:
        brackets = _BRACKET.findall(_NOT_CODE.sub("", source))
        depths = accumulate((1 if each in "([{" else -1 for each in brackets), initial=0)
        if max(depths) > _DEEPEST_BRACKETS:
            return None
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
