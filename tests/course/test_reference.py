"""The built-in reference covers the DataFrame surface, and the course uses all of it."""

import pytest

from app.content.calls import names_used
from app.content.models import Example
from app.content.usage import uses_by_entry

TRANSFORMATIONS = """
    select selectExpr colRegex withColumn withColumns withColumnRenamed withColumnsRenamed toDF drop
    filter where distinct dropDuplicates sample limit offset
    orderBy sort null-placement sortWithinPartitions repartition repartitionByRange coalesce
    join crossJoin hint broadcast union unionAll unionByName intersect intersectAll subtract exceptAll
    groupBy agg pivot unpivot melt toJSON transform spark-sql
"""
NOT_STEPS = """
    column-by-name alias
    collect take head first count isEmpty show toArrow toPandas Row
    schema columns dtypes printSchema explain
    createOrReplaceTempView createGlobalTempView cache checkpoint localCheckpoint
"""
SURFACE = (TRANSFORMATIONS + NOT_STEPS).split()


def snippets_of(entry):
    return [x for block in entry.blocks if isinstance(block, Example) for x in block.snippets]


def test_every_method_has_an_entry_in_a_group(course):
    assert sorted(course.reference) == sorted(SURFACE)
    assert [name for name, entry in course.reference.items() if entry.group == "More"] == []


def test_every_method_is_used_by_a_lesson_or_an_exercise(course):
    uses = uses_by_entry(course)
    assert [name for name in SURFACE if not (uses[name].lessons or uses[name].exercises)] == []


def test_the_transformations_alone_have_a_kind(course):
    classified = {name for name, entry in course.reference.items() if entry.kind}
    assert classified == set(TRANSFORMATIONS.split())


@pytest.mark.parametrize("name", SURFACE)
def test_an_entry_has_all_its_parts(course, name):
    entry = course.reference[name]
    first, *_ = snippets = snippets_of(entry)
    headings = {heading.text for heading in entry.headings}
    [used] = names_used([first.source], (table.name for table in course.tables))
    assert used & set(entry.covers)
    assert first.output
    assert "In SQL" in headings or any(snippet.language == "sql" for snippet in snippets)
    assert {"From pandas", "The trap"} <= headings
