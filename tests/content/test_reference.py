"""The reference's format, and finding the code that uses an entry."""

import pytest

from app.content.calls import names_used
from app.content.usage import uses_by_entry

EXAMPLE = "\n```python\nresult = pets.distinct()\n```\n"
ENTRY = "# `distinct`\n\n> One of each.\n" + EXAMPLE


def with_kinds(*lines):
    block = "".join(f"{line}: distinct()\n  Because.\n" for line in lines)
    return ENTRY.replace(EXAMPLE, f"\n```kinds\n{block}```\n{EXAMPLE}")


def test_a_course_needs_no_reference(draft):
    assert draft.load().reference == {}


def test_the_readme_groups_and_orders_the_entries(draft):
    for name in ("a", "b", "c"):
        draft.write(f"reference/{name}.md", ENTRY)
    draft.write("reference/README.md", "# All\n\n## Rows\n\n- [c](c.md)\n- [a](a.md#top)\n")
    groups = [(entry.id, entry.group) for entry in draft.load().reference.values()]
    assert groups == [("c", "Rows"), ("a", "Rows"), ("b", "More")]


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        ((), None),
        (["wide"], "wide"),
        (["narrow (or wide)", "narrow"], "narrow"),
        (["narrow", "wide"], "depends"),
    ],
)
def test_an_entrys_kind_follows_from_its_examples(draft, lines, kind):
    draft.write("reference/distinct.md", with_kinds(*lines))
    assert draft.load().reference["distinct"].kind == kind


def test_an_entry_saved_on_windows_is_the_same(draft):
    draft.write("reference/distinct.md", with_kinds("wide"))
    clean = draft.load().reference
    draft.write("reference/distinct.md", "\ufeff" + with_kinds("wide").replace("\n", "\r\n"))
    assert draft.load().reference == clean


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("a b.md", ENTRY, "1: Name an entry with"),
        ("a.md", "# Only a title\n", "1: Start with `# method`"),
        ("a.md", "# a\n\n> No code.\n", "1: An entry needs"),
        ("a.md", ENTRY.replace(EXAMPLE, "\nCovers: a\n" + EXAMPLE), "5: After `Covers:`"),
        ("a.md", ENTRY + "\n```kinds\n```\n", "9: A `kinds` block belongs"),
        ("a.md", ENTRY + "\n::: check single a\n\nWhy?\n\n:::\n", "9: A knowledge check belongs"),
        ("a.md", ENTRY + "\n[gone](gone.md)\n", "9: The link `gone.md`"),
        ("README.md", "## Rows\n\n[gone](gone.md)\n", "3: The link `gone.md`"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(draft, name, text, problem):
    draft.write(f"reference/{name}", text)
    [found] = draft.problems()
    assert found.startswith(f"reference/{name}:{problem}")


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("pets.select(F.coalesce('a').alias('b'))", "select F.coalesce Column.alias"),
        ("few = pets.coalesce(1).alias('p')\nfew.columns", "coalesce alias columns"),
        ("pets.groupBy('a').pivot('b').count().count()", "groupBy pivot GroupedData.count count"),
        ("', '.join(sorted([])); [1].sort(); 'pets.drop(1)'  # pets.limit(1)", ""),
        ("pets.toPandas().head().drop(columns='a')", "toPandas"),
        ("pets.na.drop().show()", "show"),
        ("spark.read.schema('a int').csv('x').schema", "schema"),
        ("from pyspark.sql import Window\nWindow.orderBy('a')", ""),
        ("from pyspark.sql.functions import broadcast as b\nb(pets).hint('x')", "F.broadcast hint"),
        ("pets['a'].desc_nulls_last()", 'df["c"] Column.desc_nulls_last'),
        ("[row.a for row in pets.collect()]", "collect Row"),
        ("def tidy(frame):\n    return frame.drop('a')\ntidy(pets).limit(1)", "drop limit"),
        ("@F.pandas_udf('int')\ndef top(values):\n    return values.head(1)", ""),
        ("from pyspark.sql import DataFrame\nreduce(DataFrame.union, [pets])", "union"),
        ("for each in (pets, pets):\n    each.explain()", "explain"),
        ("pets.filter(", ""),
    ],
)
def test_only_a_dataframes_own_methods_count(source, names):
    scripts = ["from pyspark.sql import functions as F", source]
    assert names_used(scripts, ["pets"])[1] == set(names.split())


def test_an_entry_leads_to_the_section_and_the_exercise_that_use_it(draft):
    draft.write("reference/distinct.md", ENTRY)
    draft.write("reference/groups.md", ENTRY.replace(EXAMPLE, "\nCovers: `groupBy`\n" + EXAMPLE))
    draft.append(
        "lessons/01-start.md",
        "\n## One\n\nNot `groupBy`.\n\n```python\nmine = pets\n```\n\n## Two\n\n```python\nmine.distinct()\n```\n",
    )
    uses = uses_by_entry(draft.load())
    assert [(x.id, heading.anchor) for x, heading in uses["distinct"].lessons] == [("start", "two")]
    assert (uses["distinct"].exercises, uses["groups"].lessons) == ((), ())
    assert [exercise.id for exercise in uses["groups"].exercises] == ["count"]
