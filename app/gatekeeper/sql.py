"""Vet SQL text by its syntax tree, and learn which tables it names."""

from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Literal

from app.gatekeeper.files import FORMATS, check_format, check_options
from app.gatekeeper.functions import check_function
from app.gatekeeper.names import Name, as_view_name, parse_name, quote
from app.gatekeeper.settings import check_changeable
from app.gatekeeper.syntax import TOKEN, Syntax
from app.limits import Refused

_USE_READER = "Use `spark.read` and `df.write` with a relative path, and a temp view for SQL."
_FILES = ("SQL cannot name files or storage here.", _USE_READER)
DENIED_RULES = {
    "locationSpec": _FILES,
    "createFileFormat": _FILES,
    "rowFormat": _FILES,
    "resource": _FILES,
    "optionsClause": _FILES,
    "transformClause": ("TRANSFORM runs a program, which is not allowed.", "Use a Python UDF."),
    "codeLiteral": ("Code inside SQL is not allowed here.", "Register a Python UDF."),
    "streamRelationPrimary": ("Streaming is not offered here.", "Leave out STREAM."),
}
# How an allowed statement starts. Each acts only on the run's private catalog.
_STATEMENTS = tuple(
    tuple(start.split())
    for start in [
        "DESC",
        "DESCRIBE",
        "EXPLAIN",
        "SHOW",
        "USE",
        "CACHE",
        "UNCACHE",
        "CLEAR CACHE",
        "ANALYZE",
        "REFRESH TABLE",
        "TRUNCATE TABLE",
        "MSCK",
        "REPAIR",
        "DECLARE",
        "DROP",
        "SET TIME ZONE",
        "SET VAR",
        "SET VARIABLE",
        "ALTER VIEW",
        "CREATE VIEW",
        "CREATE TABLE",
        "CREATE DATABASE",
        "CREATE SCHEMA",
        "CREATE NAMESPACE",
        "CREATE FUNCTION",
    ]
)
_MODIFIERS = ("OR", "REPLACE", "GLOBAL", "TEMP", "TEMPORARY")


@dataclass(frozen=True, slots=True)
class TableReference:
    name: Name
    span: tuple[int, int]
    alias_at: int | None  # where an alias could be added, if it has none


@dataclass(frozen=True, slots=True)
class Sql:
    text: str
    effect: Literal["query", "command"]
    tables: tuple[TableReference, ...]
    markers: tuple[tuple[int, int], ...]  # of parameters
    words: frozenset[str]  # its tokens, in lower case
    functions: frozenset[str]  # likewise
    creates: Name | None = None  # a view or table
    view_query: str | None = None  # what a new temp view selects

    @property
    def hides_names(self) -> bool:
        """IDENTIFIER(...) picks a name only when it runs."""
        return "identifier" in self.words

    def for_spark(self, qualified: Container[Name]) -> str:
        """The text, with these qualified names turned into the temp views that stand for them."""
        # Spark pastes values over markers. Spaces keep `-?` from becoming a comment, and `r?` a
        # raw string, which would change the meaning of what has been vetted.
        edits = [(edge, edge, " ") for span in self.markers for edge in span]
        for table in self.tables:
            if len(table.name) > 1 and table.name in qualified:
                edits.append((*table.span, as_view_name(table.name)))
                if table.alias_at is not None:
                    edits.append((table.alias_at, table.alias_at, f" AS {quote(table.name[-1])} "))
        text = self.text
        for start, stop, replacement in sorted(edits, reverse=True):
            text = text[:start] + replacement + text[stop:]
        return text


def vet_sql(text: str, tree: Syntax) -> Sql:
    """Raises Refused. `tree` is a statement or an expression."""
    tables, markers = [], []
    words, functions = set(), set()
    for node in tree.walk():
        if node.rule == "namedParameterMarker" or node.text == "?":
            markers.append(node.span())
        elif node.rule == TOKEN:
            words.add(node.text.lower())
        elif node.rule in DENIED_RULES:
            raise Refused(*DENIED_RULES[node.rule])
        elif node.rule == "identifierReference":
            tables.append(_table_reference(node))
        elif check := _CHECKS.get(node.rule):
            check(node)
        if node.rule == "functionName":
            functions.add("".join(node.words()).lower())
    sql = Sql(text, "query", tuple(tables), tuple(markers), frozenset(words), frozenset(functions))
    top = tree.children[0]
    if tree.rule == "singleExpression" or _is_query(top):
        return sql
    start = _opening_words(top)
    if start[:2] not in (("CREATE", "VIEW"), ("CREATE", "TABLE")) or not tables:
        return replace(sql, effect="command")
    name, keywords, query = tables[0].name, top.keywords(), top.child("query")
    sql = replace(sql, effect="command", tables=sql.tables[1:], creates=name)
    if query is None or not {"TEMP", "TEMPORARY"} & {*keywords}:
        return sql
    selects = text[slice(*query.span())]
    if columns := top.child("identifierCommentList"):
        names = (column.words()[0] for column in columns.children if column.rule != TOKEN)
        selects = f"SELECT * FROM ({selects}) AS renamed ({', '.join(names)})"
    name = ("global_temp", *name) if "GLOBAL" in keywords else name
    return replace(sql, creates=name, view_query=selects)


def _is_query(statement: Syntax) -> bool:
    return [child.rule for child in statement.children] == ["query"]


def _opening_words(statement: Syntax) -> tuple[str, ...]:
    words = (word.upper() for word in statement.words()[:8])
    return tuple(word for word in words if word not in _MODIFIERS)


def _table_reference(node: Syntax) -> TableReference:
    name = parse_name("".join(node.words()))
    if len(name) == 2 and name[0] in (*FORMATS, "binaryfile") and "`" in node.words()[-1]:
        raise Refused(*_FILES)
    relation = node.parent
    while relation and relation.rule.startswith("temporalTable"):
        relation = relation.parent
    alias = relation.child("tableAlias") if relation else None
    unaliased = relation is not None and alias is not None and not alias.children
    return TableReference(name, node.span(), relation.span()[1] if relation and unaliased else None)


def _check_statement(statement: Syntax) -> None:
    if _is_query(statement) or statement.child("dmlStatementNoWith"):
        return
    start = _opening_words(statement)
    if any(start[: len(allowed)] == allowed for allowed in _STATEMENTS):
        # The other form of CREATE FUNCTION names a Java class.
        if start[1:2] != ("FUNCTION",) or start[0] != "CREATE" or "RETURN" in statement.keywords():
            return
    elif start[0] in ("SET", "RESET") and len(start) > 1:
        key, _, _ = "".join(statement.words()[1:]).partition("=")
        check_changeable(key.strip("`"))
        return
    raise Refused(
        f"This kind of SQL statement ({' '.join(start[:2])[:60]}) is not allowed here.",
        "Use a query, a temp view, CREATE TABLE, INSERT, DESCRIBE, SHOW or EXPLAIN.",
    )


def _check_insert(insert: Syntax) -> None:
    if "DIRECTORY" in insert.keywords():
        raise Refused(*_FILES)


def _check_provider(provider: Syntax) -> None:
    check_format("".join(provider.words()[1:]))


def _check_property(entry: Syntax) -> None:
    key, *value = (word.strip("'\"`") for word in entry.words() if word != "=")
    if key.lower() == "path" or len(value) != 1:
        raise Refused(*_FILES)
    check_options([(key, value[0])])


def _check_call(name: Syntax) -> None:
    # Without brackets in its name, `IDENTIFIER(...)` picks a column.
    if "(" in name.words():
        raise Refused("A function cannot be chosen with IDENTIFIER here.", "Write out its name.")
    assert name.parent is not None
    arguments = [child for child in name.parent.children if child.rule == "functionArgument"]
    check_function("".join(name.words()), len(arguments), lambda at: _literal_map(arguments[at]))


def _literal_map(argument: Syntax) -> list[str] | None:
    words = argument.words()
    literals = words[2:-1:2]
    plain = (
        [word.lower() for word in words[:2]] == ["map", "("]
        and set(words[3:-1:2]) <= {","}
        and all(word[0] in "'\"" for word in literals)
    )
    return [word[1:-1] for word in literals] if plain else None


_CHECKS = {
    "statement": _check_statement,
    "setResetStatement": _check_statement,
    "insertInto": _check_insert,
    "tableProvider": _check_provider,
    "property": _check_property,
    "expressionProperty": _check_property,
    "functionName": _check_call,
}
