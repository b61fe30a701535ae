"""A learner's script as a syntax tree, and the questions that the tutor asks of it."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cached_property

_LONGEST_CODE = 90
_MOST_HOPS = 8
_MOST_EFFORT = 100_000
_BUILT_IN = frozenset(dir(builtins))
_LITERALS = (ast.Constant, ast.JoinedStr, ast.List, ast.ListComp, ast.Dict, ast.Set)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TRANSFORMATIONS = words(
    """agg coalesce crossJoin distinct drop dropDuplicates drop_duplicates dropna exceptAll fill
    fillna filter groupBy groupby intersect intersectAll join limit melt offset orderBy repartition
    repartitionByRange replace sample select selectExpr sort sortWithinPartitions subtract toDF
    transform union unionAll unionByName unpivot where withColumn withColumnRenamed withColumns
    withColumnsRenamed describe summary"""
)
_MAKES_FRAME = TRANSFORMATIONS | words("alias cache persist hint createDataFrame table sql range")
GROUPINGS = words("groupBy groupby rollup cube pivot")
_LEAVES_SPARK = words("toPandas toArrow collect first head take tail pandas_api")
_FRAME_PROPERTIES = words("columns dtypes schema na stat write storageLevel isStreaming")
# Python's own functions that `from pyspark.sql.functions import *` replaces.
_SHADOWED = words("abs filter max min pow round sum")


def line_of(node: ast.AST) -> int:
    """For a call in a chain, the line on which its name stands."""
    named = node.func if isinstance(node, ast.Call) else node
    if isinstance(named, ast.Attribute):
        return named.end_lineno or named.lineno
    return int(getattr(node, "lineno", 1))


def called(node: ast.AST | None) -> str:
    """The name of the method or function that `node` calls, or nothing."""
    match node:
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
            return name
    return ""


def owner_of(call: ast.AST | None) -> ast.expr | None:
    """What a method is called on."""
    match call:
        case ast.Call(func=ast.Attribute(value=owner)):
            return owner
    return None


def arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def code(node: ast.AST) -> str:
    text = ast.unparse(node)
    text = text if '"' in text else text.replace("'", '"')
    return text if len(text) <= _LONGEST_CODE else "..."


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that was most likely meant. Case and underscores count for nothing."""
    # Of `groupby` and `groupBy`, the usual spelling comes last, and stays.
    others = sorted(set(known) - {name}, reverse=True)
    plain = {each.replace("_", "").lower(): each for each in others}
    matches = get_close_matches(name[:100].replace("_", "").lower(), plain, 1, 0.7)
    return plain[matches[0]] if matches else None


class TooInvolved(Exception):
    """The script would take too long to understand."""


class Script:
    def __init__(self, tree: ast.Module, spark_names: Mapping[str, str]) -> None:
        self.tree = tree
        self._spark_names = spark_names
        self._effort = 0

    def spend(self, effort: int = 1) -> None:
        """Steps are counted, not timed, so that a script always gets the same advice."""
        self._effort += effort
        if self._effort > _MOST_EFFORT:
            raise TooInvolved

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    @cached_property
    def _assignments(self) -> dict[str, list[ast.expr]]:
        values = defaultdict(list)
        for node in self.nodes:
            match node:
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    values[name].append(value)
                case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                    values[name].append(value)
        return values

    @cached_property
    def _imports(self) -> dict[str, str]:
        """What each imported or defined name stands for."""
        meanings: dict[str, str] = {}
        for node in self.nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                meanings |= {each.asname or each.name: module + each.name for each in node.names}
            elif isinstance(node, ast.FunctionDef):
                meanings[node.name] = ""
        return meanings

    @cached_property
    def prefix(self) -> str:
        """How this script spells the `F` of `F.col`."""
        names = (name for name, meaning in self._imports.items() if meaning.endswith(".functions"))
        return next(names, "F")

    def assigned(self, name: str, line: int) -> ast.expr | None:
        """What was last assigned to a variable above a line."""
        self.spend(len(self._assignments.get(name, ())))
        earlier = (
            each for each in self._assignments.get(name, ()) if (each.end_lineno or 0) < line
        )
        return max(earlier, key=lambda each: each.lineno, default=None)

    def value(self, node: ast.AST) -> ast.AST:
        """Looks through variables."""
        for _ in range(_MOST_HOPS):
            if not isinstance(node, ast.Name) or not (found := self.assigned(node.id, node.lineno)):
                break
            node = found
        return node

    def text(self, node: ast.AST) -> str | None:
        match self.value(node):
            case ast.Constant(value=str(text)):
                return text
            case ast.Call(args=[ast.Constant(value=str(text))]) as call if called(call) == "lit":
                return text
        return None

    def function(self, node: ast.AST) -> str:
        """The name of the PySpark function that `node` calls, however it was imported."""
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id=module), attr=name)):
                meaning = self._imports.get(module, ".functions" if module == "F" else "")
                return name if meaning.endswith(".functions") else ""
            case ast.Call(func=ast.Attribute(value=ast.Attribute(attr="functions"), attr=name)):
                return name
            case ast.Call(func=ast.Name(id=name)) if name in self._imports:
                module, _, original = self._imports[name].rpartition(".")
                return original if module.endswith(".functions") else ""
            case ast.Call(func=ast.Name(id=name)):
                everything = self._imports.get("*", "").endswith(".functions.*")
                return name if everything and (name not in _BUILT_IN or name in _SHADOWED) else ""
        return ""

    def _holds(self, name: ast.Name) -> str | None:
        """The sandbox tells what a variable held last. Above, it may have held something else."""
        kind, values = self._spark_names.get(name.id), self._assignments.get(name.id, ())
        self.spend(len(values))
        if kind is None or all(each.lineno < name.lineno for each in values):
            return kind
        value = self.value(name)
        while isinstance(value, ast.Call | ast.Attribute):
            if called(value) in _LEAVES_SPARK and not self.function(value):
                return None
            value = value.func if isinstance(value, ast.Call) else value.value
        from_pandas = self._imports.get(getattr(value, "id", "")) == "pandas"
        return None if from_pandas or isinstance(value, _LITERALS) else kind

    def is_frame(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Name):
            return self._holds(node) == "DataFrame"
        counts_groups = called(node) == "count" and called(owner_of(node)) in GROUPINGS
        if called(node) not in _MAKES_FRAME and not counts_groups:
            return False
        while isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            self.spend()
            if node.func.attr in _LEAVES_SPARK:
                return False
            node = node.func.value
        return isinstance(node, ast.Name) and (node.id == "spark" or self.is_frame(node))

    def is_column(self, node: ast.AST) -> bool:
        pending = [node]
        while pending:
            self.spend()
            match node := pending.pop():
                case ast.Name() if self._holds(node) == "Column":
                    return True
                case ast.Call() if self.function(node):
                    return True
                case (
                    ast.Attribute(value=owner)
                    | ast.Subscript(value=owner, slice=ast.Constant(value=str()))
                ) if self.is_frame(owner):
                    return getattr(node, "attr", "") not in _FRAME_PROPERTIES
                case ast.Call(func=ast.Attribute(value=owner)) if not self.is_frame(owner):
                    pending.append(owner)
                case (
                    ast.BinOp(left=one, right=other)
                    | ast.Compare(left=one, comparators=[other, *_])
                ):
                    pending += [one, other]
                case ast.UnaryOp(operand=inner) | ast.Subscript(value=inner):
                    pending.append(inner)
        return False

    def reach(self, roots: Iterable[ast.AST]) -> Iterator[ast.AST]:
        """Everything in `roots`, and then in the variables that they use, other than frames."""
        pending, seen = list(roots), set()
        for root in pending:
            for node in ast.walk(root):
                self.spend()
                yield node
                if isinstance(node, ast.Name) and not self.is_frame(node):
                    value = self.assigned(node.id, node.lineno)
                    if value is not None and value not in seen:
                        seen.add(value)
                        pending.append(value)

    def used_on(self, line: int | None) -> list[ast.AST]:
        """What the calls named on a line are given, however many lines that takes."""
        roots: list[ast.AST] = []
        for node in self.nodes:
            if isinstance(node, ast.Call):
                # `groupBy` and its aggregation are one step, which has the line of the first.
                before = owner_of(node)
                grouped = called(before) in GROUPINGS and before and line_of(before) == line
                if line_of(node) == line or grouped:
                    roots += arguments(node)
        return list(dict.fromkeys(self.reach(_outermost(roots))))

    def find(self, line: int | None, test: Callable[[ast.AST], object]) -> ast.AST | None:
        """A fitting node on or used by a line; failing that, the script's only one."""
        here = [node for node in self.nodes if getattr(node, "lineno", 0) == line]
        near = next((node for node in (*self.used_on(line), *here) if test(node)), None)
        if near is not None:
            return near
        anywhere = [node for node in self.nodes if test(node)]
        return anywhere[0] if len(anywhere) == 1 else None


def _outermost(roots: list[ast.AST]) -> Iterator[ast.AST]:
    inside: set[ast.AST] = set()
    for root in roots:
        if root not in inside:
            inside.update(ast.walk(root))
            yield root
