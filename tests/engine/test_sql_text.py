"""Fuzzes the two readers of SQL text that we wrote."""

from hypothesis import given, settings
from hypothesis import strategies as st

from app.sandbox.inside.statements import statements

AWKWARD = st.lists(
    st.sampled_from(
        [*"()[] \n\t\r\f,;é😀", "(\fquery", "',<1>,1:0], [@0,0:1='", "<EOF>", "--", "\\n"]
    ),
    max_size=6,
).map("".join)
WORDS = [
    "SELECT",
    "FROM",
    "orders",
    "WHERE",
    "(",
    ")",
    ",",
    "1",
    "*",
    "AS",
    "?",
    ":a",
    "'x'",
    "`y`",
    "/*",
    "*/",
    "--",
    ";",
    "WITH",
    "SET",
    "=",
    "EXPLAIN",
    "IDENTIFIER",
    "shop.bronze.events",
    "TABLE",
    "\x0c",
    "\x01",
    "é",
]


def quoted(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


@settings(max_examples=3)
@given(st.lists(AWKWARD, min_size=15, max_size=15))
def test_text_in_strings_and_comments_cannot_confuse_the_syntax_tree(run, texts):
    queries = [
        f"SELECT ({quoted(text)}) /* {text} */ FROM shop.bronze.events LIMIT 1" for text in texts
    ]
    assert (
        run(f"print([spark.sql(query).first()[0] for query in {queries!r}] == {texts!r})").stdout
        == "True\n"
    )


@settings(max_examples=4)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join), min_size=40, max_size=40)
)
def test_nonsense_is_an_error_in_the_script_and_never_a_fault(run, texts):
    report = run(f"""
for text in {texts!r}:
    for use in (spark.sql, orders.selectExpr):
        try: use(text).columns
        except Exception: pass
""")
    assert report.verdict == "passed"


@given(st.lists(AWKWARD, max_size=4))
def test_a_script_is_split_only_between_statements(texts):
    wanted = [f"SELECT {quoted(text)} /* ; /* ; */ ; */, `;`" for text in texts]
    assert [each.text for each in statements("-- ;\n" + ";\n".join(wanted) + ";;")] == wanted


@given(st.text(alphabet="'\"`;/*-\\\nra "))
def test_any_text_can_be_split(script):
    assert all(each.text and each.text in script for each in statements(script))
