"""Which DataFrame methods a script calls, told from its text alone.

A name is not enough: `F.coalesce`, `Column.alias` and `str.join` are not the DataFrame's. So
each expression is followed from the tables and `spark` to see what it holds.
"""

import ast
from collections.abc import Iterable
from enum import Enum, auto

COLUMN_BY_NAME = 'df["c"]'
ROW = "Row"


class _Holds(Enum):
    FRAME = auto()
    PARAMETER = auto()  # taken for a frame if a method is called on it
    GROUPS = auto()
    SESSION = auto()
    READER = auto()
    FUNCTIONS = auto()
    COLUMN = auto()
    ROWS = auto()
    ROW = auto()
    FRAME_MAKER = auto()  # a function of the script's own
    OTHER = auto()


_RESULTS = {
    **dict.fromkeys(("groupBy", "groupby", "rollup", "cube", "groupingSets"), _Holds.GROUPS),
    **dict.fromkeys(("collect", "take", "tail", "toLocalIterator"), _Holds.ROWS),
    **dict.fromkeys(("first", "head"), _Holds.ROW),
    **dict.fromkeys(("count", "isEmpty", "toPandas", "toArrow", "writeTo"), _Holds.OTHER),
    "colRegex": _Holds.COLUMN,
}
_READER_SETTINGS = ("option", "options", "format", "schema")
_IMPORTS = {"functions": _Holds.FUNCTIONS, "DataFrame": _Holds.FRAME, "reduce": _Holds.FRAME_MAKER}


def names_used(sources: Iterable[str], tables: Iterable[str]) -> list[set[str]]:
    """For each script, names such as `select`, `F.col`, `spark.sql` and `Column.alias`.

    A script sees what the earlier ones defined.
    """
    reader = _Reader(tables)
    return [reader.read(source) for source in sources]


class _Reader:
    def __init__(self, tables: Iterable[str]) -> None:
        self._names = {"spark": _Holds.SESSION} | dict.fromkeys(tables, _Holds.FRAME)
        self._functions: dict[str, str] = {}  # those imported by name, under their local names
        self._used: set[str] = set()

    def read(self, source: str) -> set[str]:
        self._used = set()
        try:
            self._follow(ast.parse(source))
        except (SyntaxError, ValueError, RecursionError):
            return set()  # a starter may be broken on purpose
        return self._used

    def _follow(self, node: ast.AST) -> _Holds:
        match node:
            case ast.Name(id=name):
                return self._names.get(name, _Holds.OTHER)
            case ast.Call():
                return self._call(node)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.Assign(targets=targets, value=value):
                holds = self._follow(value)
                for target in targets:
                    self._bind(target, holds)
            case ast.For(target=target, iter=items) | ast.comprehension(target=target, iter=items):
                self._bind(target, self._item_of(items))
                self._each(node.body if isinstance(node, ast.For) else node.ifs)
            case ast.ImportFrom(module=module, names=names):
                for each in names:
                    if module == "pyspark.sql.functions":
                        self._functions[each.asname or each.name] = each.name
                    self._names[each.asname or each.name] = _IMPORTS.get(each.name, _Holds.OTHER)
            case ast.alias(name="pyspark.sql.functions", asname=str(name)):
                self._names[name] = _Holds.FUNCTIONS
            case ast.FunctionDef() | ast.Lambda():
                self._function(node)
            case _:
                # A comprehension's loops come first, since they bind its names.
                parts = ast.iter_child_nodes(node)
                self._each(sorted(parts, key=lambda x: not isinstance(x, ast.comprehension)))
                if isinstance(node, ast.BinOp | ast.Compare | ast.UnaryOp):
                    return _Holds.COLUMN
        return _Holds.OTHER

    def _each(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            self._follow(node)

    def _bind(self, target: ast.expr, holds: _Holds) -> None:
        if isinstance(target, ast.Name) and target.id != "spark":
            self._names[target.id] = holds

    def _item_of(self, items: ast.expr) -> _Holds:
        if isinstance(items, ast.Tuple | ast.List) and items.elts:
            self._each(items.elts[1:])
            return self._follow(items.elts[0])
        return _Holds.ROW if self._follow(items) is _Holds.ROWS else _Holds.OTHER

    def _function(self, node: ast.FunctionDef | ast.Lambda) -> None:
        # A decorated function is a UDF, whose parameters are plain values or pandas objects.
        plain = isinstance(node, ast.Lambda) or not node.decorator_list
        outer = dict(self._names)
        for parameter in node.args.args:
            frame = not parameter.annotation or ast.unparse(parameter.annotation) == "DataFrame"
            self._names[parameter.arg] = _Holds.PARAMETER if plain and frame else _Holds.OTHER
        self._each(node.body if isinstance(node.body, list) else [node.body])
        self._names = outer
        if isinstance(node, ast.FunctionDef):
            self._names[node.name] = _Holds.FRAME_MAKER if plain else _Holds.OTHER

    def _call(self, node: ast.Call) -> _Holds:
        self._each([*node.args, *node.keywords])
        if isinstance(node.func, ast.Attribute):
            return self._method(self._follow(node.func.value), node.func.attr, node)
        if isinstance(node.func, ast.Name) and node.func.id in self._functions:
            return self._method(_Holds.FUNCTIONS, self._functions[node.func.id], node)
        return _Holds.PARAMETER if self._follow(node.func) is _Holds.FRAME_MAKER else _Holds.OTHER

    def _method(self, owner: _Holds, name: str, call: ast.Call) -> _Holds:
        match owner:
            case _Holds.FRAME | _Holds.PARAMETER:
                self._used.add(name)
                return _Holds.ROWS if name == "head" and call.args else _RESULTS.get(name, owner)
            case _Holds.GROUPS:
                # Its `count` is an aggregate, and not the action.
                self._used.add(name if name in ("agg", "pivot") else f"GroupedData.{name}")
                return owner if name == "pivot" else _Holds.FRAME
            case _Holds.SESSION:
                self._used.add(f"spark.{name}")
                return _Holds.FRAME
            case _Holds.READER:
                return owner if name in _READER_SETTINGS else _Holds.FRAME
            case _Holds.FUNCTIONS:
                self._used.add(f"F.{name}")
                return _Holds.FRAME if name == "broadcast" else _Holds.COLUMN
            case _Holds.COLUMN:
                self._used.add(f"Column.{name}")
                return owner
            case _Holds.ROW:
                self._used.add(ROW)
        return _Holds.OTHER

    def _attribute(self, node: ast.Attribute) -> _Holds:
        match self._follow(node.value), node.attr:
            case _Holds.SESSION, "read":
                return _Holds.READER
            case _Holds.FRAME | _Holds.PARAMETER, "na" | "stat":
                return _Holds.READER  # its methods give frames, and are not the frame's own
            case _Holds.FRAME | _Holds.PARAMETER, name:
                self._used.add(name)
                return _Holds.OTHER if name in ("write", "schema", "columns") else _Holds.COLUMN
            case _Holds.ROW, _:
                self._used.add(ROW)
        return _Holds.OTHER

    def _subscript(self, node: ast.Subscript) -> _Holds:
        owner, key = self._follow(node.value), self._follow(node.slice)
        if owner is _Holds.FRAME:
            if key is _Holds.COLUMN or isinstance(node.slice, ast.List):
                return owner
            self._used.add(COLUMN_BY_NAME)
            return _Holds.COLUMN
        if owner is _Holds.ROW:
            self._used.add(ROW)
        return {_Holds.ROWS: _Holds.ROW, _Holds.COLUMN: owner}.get(owner, _Holds.OTHER)
