"""Parse SQL with Spark's own grammar, without analysing it, and bring the tree to Python.

Walking it over py4j would take a round trip for each node, so it comes as two strings: the tree
in brackets, and the tokens. The tokens tell where the learner's text stands among the brackets.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from py4j.protocol import Py4JJavaError

from app.engine.errors import java_errors
from app.engine.jvm import Jvm
from app.gatekeeper.syntax import TOKEN, Entry, Syntax
from app.limits import Refused

_PARSER = "org.apache.spark.sql.catalyst.parser"
_ANTLR = "org.antlr.v4.runtime"
# To the lexer it is white space, so no token starts with it.
RULE_MARK = "\f"
_RULE = re.compile(rf"(\(?){RULE_MARK}(\w+)")
_TOKEN_HEAD = re.compile(r"(?:\[|, )\[@\d+,(\d+):(-?\d+)='")
_TOKEN_TAIL = re.compile(r"',<-?\d+>(,channel=\d+)?,\d+:\d+\]")
_ESCAPES = str.maketrans({"\n": r"\n", "\r": r"\r", "\t": r"\t"})
_LONGEST_REMEMBERED = 2_000


class SqlParser:
    def __init__(self, jvm: Jvm) -> None:
        self._jvm = jvm
        self._remembered = lru_cache(maxsize=256)(self._parse)
        with java_errors():
            self._conf = jvm.java("org.apache.spark.sql.internal.SQLConf")()
            self._spark_parser = jvm.java("org.apache.spark.sql.execution.SparkSqlParser")()
            self._rule_names = jvm.java("java.util.ArrayList")()
            for name in list(jvm.java(f"{_PARSER}.SqlBaseParser").ruleNames):
                self._rule_names.append(RULE_MARK + name)
            self._characters = jvm.java(f"{_ANTLR}.CharStreams").fromString
            self._to_brackets = jvm.java(f"{_ANTLR}.tree.Trees").toStringTree
            mode = jvm.java(f"{_ANTLR}.atn.PredictionMode")
            self._modes = (mode.SLL, mode.LL)

    def __call__(self, text: str, entry: Entry) -> Syntax:
        return (self._remembered if len(text) <= _LONGEST_REMEMBERED else self._parse)(text, entry)

    def _parse(self, text: str, entry: Entry) -> Syntax:
        with java_errors():
            # The quick mode first, as Spark does, so that we get the tree that it will get.
            for mode in self._modes:
                try:
                    return read_tree(text, *self._dump(text, entry, mode))
                except Py4JJavaError:
                    continue
            # Let Spark word the syntax error.
            parse = "parsePlan" if entry == "singleStatement" else "parseExpression"
            getattr(self._spark_parser, parse)(text)
        raise Refused("This SQL is not allowed here.", "Write one statement at a time.")

    def _dump(self, text: str, entry: Entry, mode: Any) -> tuple[str, str]:
        java = self._jvm.java
        characters = java(f"{_PARSER}.UpperCaseCharStream")(self._characters(text))
        tokens = java(f"{_ANTLR}.CommonTokenStream")(java(f"{_PARSER}.SqlBaseLexer")(characters))
        parser = java(f"{_PARSER}.SqlBaseParser")(tokens)
        self._jvm.scala(f"{_PARSER}.AbstractParser").configureParser(
            parser, text, tokens, self._conf
        )
        parser.removeParseListeners()  # they rewrite tokens
        parser.setErrorHandler(java(f"{_PARSER}.SparkParserBailErrorStrategy")())
        parser.getInterpreter().setPredictionMode(mode)
        tree = getattr(parser, entry)()
        return self._to_brackets(tree, self._rule_names), tokens.getTokens().toString()


def read_tree(text: str, brackets: str, token_list: str) -> Syntax:
    tokens = _tokens(text, token_list)
    top = current = Syntax("top")
    position = 0
    while position < len(brackets):
        if rule := _RULE.match(brackets, position):
            node, position = Syntax(rule[2]), rule.end()
        else:
            node = next(tokens)
            position = _skip(brackets, position, node.text)
        node.parent = current
        current.children.append(node)
        if rule and rule[1]:
            current = node
        # Closing brackets follow at once; a `)` token has a space before it.
        while brackets.startswith(")", position) and current.parent:
            current, position = current.parent, position + 1
        position += 1
    (tree,) = top.children
    return tree


def _tokens(text: str, token_list: str) -> Iterator[Syntax]:
    position = 0
    while head := _TOKEN_HEAD.match(token_list, position):
        start = int(head[1])
        word = text[start : int(head[2]) + 1] or "<EOF>"
        tail = _TOKEN_TAIL.match(token_list, _skip(token_list, head.end(), word))
        assert tail is not None
        position = tail.end()
        if not tail[1]:
            yield Syntax(TOKEN, text=word, start=start)


def _skip(dump: str, position: int, word: str) -> int:
    written = word.translate(_ESCAPES)
    if not dump.startswith(written, position):
        raise ValueError("The syntax tree does not match its text")
    return position + len(written)
