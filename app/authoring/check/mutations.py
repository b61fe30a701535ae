"""Small changes to a solution, of the kind that a learner makes by mistake."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass

from app.content.models import Language

_PAIRS = [("min", "max"), ("asc", "desc"), ("lag", "lead"), ("floor", "ceil"), ("lower", "upper")]
_FUNCTIONS = {
    **dict(_PAIRS),
    **{second: first for first, second in _PAIRS},
    "explode": "explode_outer",
    "explode_outer": "explode",
    "posexplode": "posexplode_outer",
    "posexplode_outer": "posexplode",
    "sum": "max",
    "avg": "median",
    "rank": "dense_rank",
    "dense_rank": "rank",
    "row_number": "rank",
    "try_cast": "cast",
    "collect_set": "collect_list",
    "collect_list": "collect_set",
}
_METHODS = _FUNCTIONS | {
    "countDistinct": "count",
    "count_distinct": "count",
    "isNull": "isNotNull",
    "isNotNull": "isNull",
    "exceptAll": "subtract",
    "subtract": "exceptAll",
    "intersect": "intersectAll",
    "intersectAll": "intersect",
    "unionByName": "union",
    "rowsBetween": "rangeBetween",
    "rangeBetween": "rowsBetween",
}
_DROPPED_CALLS = {"filter", "where", "distinct", "dropDuplicates", "dropna", "fillna", "limit"}
_UNWRAPPED_CALLS = {"coalesce", "round", "trim", "abs"}
_OPERATORS: dict[type[ast.AST], type[ast.AST]] = {
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
}
_SQL_CHANGES = {
    r">=": ">",
    r"<=(?!>)": "<",
    r"(?<![-<=])>(?![=>])": ">=",
    r"(?<!array)(?<!map)(?<!struct)<(?![=>])": "<=",
    r"\bAND\b": "OR",
    r"\bOR\b": "AND",
    r"\bDESC\b": "ASC",
    r"\bDISTINCT\b(?! FROM)": "",
    r"\bUNION ALL\b": "UNION",
    r"\bVIEW OUTER\b": "VIEW",
    r"\b(LEFT|RIGHT|FULL)( OUTER)? JOIN\b": "JOIN",
    r"\b(LEFT )?ANTI JOIN\b": "SEMI JOIN",
    r"\bINNER JOIN\b|(?<!LEFT )(?<!RIGHT )(?<!FULL )(?<!OUTER )(?<!CROSS )(?<!SEMI )(?<!ANTI )"
    r"(?<!INNER )\bJOIN\b": "LEFT JOIN",
    r"\bWHERE\b": "WHERE true OR",
    r"\bHAVING\b": "HAVING true OR",
    **{rf"(?<!OUTER )\b{name}(?=\()": other for name, other in _FUNCTIONS.items()},
}
_NOT_SQL_CODE = re.compile(r"--.*|/\*[\s\S]*?\*/|'(?:[^'\\]|\\.)*'|\"[^\"]*\"|`[^`]*`")


@dataclass(frozen=True, slots=True)
class Mutant:
    line: int
    change: str  # "before -> after". It holds no line number, so that it outlives other edits
    source: str


def mutants_of(source: str, language: Language) -> list[Mutant]:
    return list(_python_mutants(source) if language == "python" else _sql_mutants(source))


def _sql_mutants(source: str) -> Iterator[Mutant]:
    code = _NOT_SQL_CODE.sub(lambda text: " " * len(text[0]), source)
    for pattern, replacement in _SQL_CHANGES.items():
        for match in re.finditer(pattern, code, re.IGNORECASE):
            changed = source[: match.start()] + replacement + source[match.end() :]
            index = source.count("\n", 0, match.start())
            before, after = (text.split("\n")[index].strip() for text in (source, changed))
            yield Mutant(index + 1, f"{before} -> {after}", changed)


def _python_mutants(source: str) -> Iterator[Mutant]:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for changed in _changes(node):
            # A copy of the tree in which `node` has already been "copied" to its replacement.
            mutated = copy.deepcopy(tree, {id(node): changed})
            line = node.func.end_lineno if isinstance(node, ast.Call) else vars(node)["lineno"]
            yield Mutant(line or 1, _describe(node, changed), ast.unparse(mutated))


def _describe(node: ast.AST, changed: ast.AST) -> str:
    before, after = ast.unparse(node), ast.unparse(changed)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        receiver = ast.unparse(node.func.value)
        if before.startswith(receiver) and after.startswith(receiver):
            before, after = before.removeprefix(receiver), after.removeprefix(receiver)
    return f"{before} -> {after or 'nothing'}"


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=[operator]) if type(operator) in _OPERATORS:
            yield _with(node, ops=[_OPERATORS[type(operator)]()])
        case ast.BinOp(op=sign) if type(sign) in _OPERATORS:
            yield _with(node, op=_OPERATORS[type(sign)]())
        case ast.Call(func=ast.Attribute(value=receiver, attr=name) as method):
            of_functions = isinstance(receiver, ast.Name) and receiver.id in ("F", "functions")
            if name in _METHODS:
                yield _with(node, func=_with(method, attr=_METHODS[name]))
            if of_functions and name in _UNWRAPPED_CALLS and node.args:
                yield _as_column(receiver, node.args[0])
            if not of_functions and name in _DROPPED_CALLS:
                yield receiver
            if name == "join" and (len(node.args) > 1 or node.keywords):
                yield _other_join(node)
            if name in ("filter", "where", "expr", "selectExpr"):
                yield from _changed_sql_arguments(node)


def _as_column(functions: ast.expr, argument: ast.expr) -> ast.expr:
    if isinstance(argument, ast.Constant):
        return ast.Call(ast.Attribute(functions, "col"), [argument], [])
    return argument


def _other_join(call: ast.Call) -> ast.AST:
    given = [*call.args[2:], *(each.value for each in call.keywords if each.arg == "how")]
    how = ast.unparse(given[0]) if given else "inner"
    other = "left" if "inner" in how else "semi" if "anti" in how else "inner"
    keywords = [each for each in call.keywords if each.arg != "how"]
    keywords.append(ast.keyword("how", ast.Constant(other)))
    return _with(call, args=call.args[:2], keywords=keywords)


def _changed_sql_arguments(call: ast.Call) -> Iterator[ast.AST]:
    for index, argument in enumerate(call.args):
        if isinstance(argument, ast.Constant) and isinstance(argument.value, str):
            for mutant in _sql_mutants(argument.value):
                changed = ast.Constant(mutant.source)
                yield _with(call, args=[*call.args[:index], changed, *call.args[index + 1 :]])
