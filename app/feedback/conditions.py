"""Python's own logic used on Columns: `and`, `or`, `not`, `in`, `if`, and missing parentheses."""

import ast
from collections.abc import Iterable

from app.feedback.incident import Incident
from app.feedback.problem import Problem
from app.feedback.syntax import Script, arguments, called, code, line_of

_SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_NEEDS_ONE = "needs a single True or False, but a Column holds one for each row."


def _is_junction(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr)


def missing_parentheses(script: Script, nodes: Iterable[ast.AST]) -> Problem | None:
    for node in nodes:
        if not isinstance(node, ast.Compare) or not all(type(op) in _SIGNS for op in node.ops):
            continue
        sides = [node.left, *node.comparators]
        match node.left:
            case ast.UnaryOp(op=ast.Invert(), operand=inner) if script.is_column(inner):
                return Problem(
                    line=node.lineno,
                    message="Python applies `~` before a comparison, so this negates the column.",
                    hint="Put the comparison in parentheses: "
                    f"`~({code(ast.Compare(inner, node.ops, node.comparators))})`.",
                )
        if not any(map(_is_junction, sides)) or not any(map(script.is_column, sides)):
            continue
        match node.comparators:
            case [ast.BinOp(op=ast.BitOr(), left=ast.Constant(), right=ast.Constant()) as either]:
                return one_of(node.left, [either.left, either.right], node.lineno)
        written = "(" + _regrouped(node.left)
        for operator, side in zip(node.ops, node.comparators, strict=True):
            written += f" {_SIGNS[type(operator)]} {_regrouped(side)}"
        return Problem(
            line=next(side for side in sides if _is_junction(side)).lineno,
            message="Python applies `&` and `|` before a comparison, so this is grouped wrongly.",
            hint=f"Put each comparison in its own parentheses: `{written})`.",
        )
    return None


def one_of(column: ast.expr, values: Iterable[ast.expr], line: int) -> Problem:
    return Problem(
        line=line,
        message="A comparison takes one value, so this does not test for each of them.",
        hint=f"Write `{code(column)}.isin({', '.join(map(code, values))})`, "
        "with `~` before it for none of them.",
    )


def bare_value(script: Script, nodes: Iterable[ast.AST]) -> Problem | None:
    """Several values where a comparison takes one."""
    for node in nodes:
        match node:
            case ast.BinOp(
                left=ast.Compare(left=column, ops=[ast.Eq()], comparators=[first]),
                op=ast.BitOr(),
                right=ast.Constant(value=str() | int() as value) as second,
            ) if script.is_column(column) and not isinstance(value, bool):
                return one_of(column, [first, second], node.lineno)
            case ast.Compare(left=column, ops=[ast.Eq() | ast.NotEq()], comparators=[values]):
                listed = isinstance(script.value(values), ast.List | ast.Tuple | ast.Set)
                if listed and script.is_column(column):
                    return one_of(column, [values], node.lineno)
    return None


def _regrouped(node: ast.expr) -> str:
    if isinstance(node, ast.BinOp) and _is_junction(node):
        sign = "&" if isinstance(node.op, ast.BitAnd) else "|"
        return f"{_regrouped(node.left)}) {sign} ({_regrouped(node.right)}"
    return code(node)


def column_as_bool(incident: Incident) -> Problem | None:
    script, node = incident.script, incident.node
    if node is not None and _is_junction(node):
        # `a == "x" & b == "y"` fails in the `&`, before any comparison is made.
        while _is_junction(node):
            node = script.parents[node]
        return missing_parentheses(script, [node])
    if not incident.says("CANNOT_CONVERT_COLUMN_INTO_BOOL", "CANNOT_APPLY_IN_FOR_COLUMN"):
        return None
    if isinstance(node, ast.Compare) and (problem := missing_parentheses(script, [node])):
        return problem
    # For an `if` on a comparison, Python gives the place of the comparison.
    around = [script.parents[node]] if isinstance(node, ast.Compare) else []
    for each in (*(incident.involved or script.used_on(incident.raised.line)), *around):
        if words := _words(each, script):
            return Problem(line=_line(each), message=words[0], hint=words[1])
    return missing_parentheses(script, incident.involved) or Problem(
        line=incident.raised.line,
        message=f"Python {_NEEDS_ONE}",
        hint="Combine conditions with `&`, `|` and `~`, each in parentheses.",
    )


def _line(node: ast.AST) -> int:
    # A long condition is broken before its `and`.
    return node.values[1].lineno if isinstance(node, ast.BoolOp) else line_of(node)


def _words(node: ast.AST, script: Script) -> tuple[str, str] | None:
    match node:
        case ast.BoolOp(op=operator, values=values):
            word, sign = ("and", "&") if isinstance(operator, ast.And) else ("or", "|")
            written = f" {sign} ".join(map(_enclosed, values))
            return f"Python's `{word}` {_NEEDS_ONE}", f"Use `{sign}` on Columns: `{written}`."
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return f"Python's `not` {_NEEDS_ONE}", f"Use `~` on a Column: `~{_enclosed(operand)}`."
        case ast.Compare(left=left, ops=[ast.In() | ast.NotIn() as operator], comparators=[right]):
            sign = "~" if isinstance(operator, ast.NotIn) else ""
            test = (
                f"{code(right)}.contains({code(left)})"
                if script.is_column(right)
                else f"{code(left)}.isin({code(right)})"
            )
            return f"Python's `in` {_NEEDS_ONE}", f"Write `{sign}{test}`."
        case ast.If(
            test=ast.Compare(left=ast.Name(id=name), comparators=[ast.Constant(value=None)])
        ):
            return (
                f"Python's `if` {_NEEDS_ONE}",
                f"To ask whether the variable is set, write `{name} is None` or `is not None`. "
                f"To test each row, use `{script.prefix}.when({name}.isNull(), ...)`.",
            )
        case ast.Compare(left=low, ops=[one, other], comparators=[middle, high]):
            first, second = (
                code(ast.Compare(*each))
                for each in ((low, [one], [middle]), (middle, [other], [high]))
            )
            return (
                f"A chain of comparisons hides an `and`, which {_NEEDS_ONE}",
                f"Write `({first}) & ({second})`, with its parentheses, or use `between`.",
            )
        case ast.If(test=test) | ast.IfExp(test=test) | ast.While(test=test):
            return (
                f"Python's `if` {_NEEDS_ONE}",
                f"Choose a value for each row with `{script.prefix}.when({code(test)}, ...)"
                ".otherwise(...)`, or keep some rows with `filter`.",
            )
    return None


def _enclosed(node: ast.expr) -> str:
    return code(node) if isinstance(node, ast.Name | ast.Call) else f"({code(node)})"


def plain_condition(incident: Incident) -> Problem | None:
    """A condition that Python had already reduced to True or False."""
    call, script = incident.node, incident.script
    if isinstance(call, ast.Compare):
        return bare_value(script, [call])
    if not isinstance(call, ast.Call):
        return None
    if called(call) in ("filter", "where") and call.keywords and incident.says("keyword argument"):
        name, value = call.keywords[0].arg, code(call.keywords[0].value)
        return Problem(
            line=call.keywords[0].lineno,
            message=f"`{name}=...` names an argument, and is not a comparison.",
            hint=f'Write `{script.prefix}.col("{name}") == {value}`.',
        )
    if not incident.says("bool"):
        return None
    for node in map(script.value, arguments(call)):
        match node:
            case ast.Compare(left=left, ops=[ast.Is() | ast.IsNot() as operator]):
                test = "isNull" if isinstance(operator, ast.Is) else "isNotNull"
                return Problem(
                    line=node.lineno,
                    message="`is` asks about the Column object, and never looks at its values.",
                    hint=f"Write `{_as_column(left, script)}.{test}()`.",
                )
    return name_as_column(script, incident.involved)


def name_as_column(script: Script, nodes: Iterable[ast.AST]) -> Problem | None:
    for node in nodes:
        match node:
            case ast.Compare(left=left, comparators=[right]) | ast.BinOp(left=left, right=right):
                if (name := script.text(left)) is None or script.is_column(node):
                    continue
                rest = code(node).removeprefix(code(left))
                return Problem(
                    line=node.lineno,
                    message=f'To Python, `"{name[:60]}"` is only a piece of text, so '
                    f"`{code(node)}` is worked out before Spark sees it.",
                    hint=f"Name the column with `col`: `{_as_column(left, script)}{rest}`."
                    + " Do the same for the other name."
                    * (isinstance(node, ast.BinOp) and script.text(right) is not None),
                )
    return None


def _as_column(node: ast.expr, script: Script) -> str:
    return code(node) if script.text(node) is None else f"{script.prefix}.col({code(node)})"
