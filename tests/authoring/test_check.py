"""Each thing that `check` promises, seen failing on a course that breaks it."""

import pytest

from app.authoring import starts
from app.authoring.check.course import select
from app.authoring.check.mutations import mutants_of
from app.authoring.check.outputs import update_outputs
from app.content.loader import CourseLoader

ID = "count-the-sales"
FOLDER = f"exercises/{ID}"
LESSON = "lessons/01-first-steps.md"
IMPORT = "from pyspark.sql import functions as F\n"
RIGHT = IMPORT + 'result = sales.groupBy("shop").agg(F.count("*").alias("row_count"))\n'
GENERATED = '\n[[hidden]]\nid = "made"\ndescription = "Made"\nrows.sales = "make.py"\n'
MAKE = "result = spark.range(9).selectExpr('id sale_id', '{} shop', \"'a' item\", '1 price')"


def problems(found):
    return [str(problem) for problem in sorted(found.problems)]


def test_every_kind_of_new_exercise_passes(started, check):
    for kind in ("fix", "cheaper", "classify"):
        starts.write_new(started.root, starts.exercise_files(kind, kind))
    found = check(started)
    assert problems(found) == []
    assert (found.lessons, found.exercises, len(found.submit_ms)) == (1, 4, 4)


@pytest.mark.parametrize(
    ("name", "source", "problem"),
    [
        ("starter.py", RIGHT, "1: The starter already passes."),
        ("wrong/unnamed-count.py", RIGHT, "1: This wrong answer passes."),
        ("solution.py", "\nresult = sales.select('shoop')", "2: In the case `visible`, the sol"),
        ("solution.py", "assert sales.count()\nresult = sales", "1: In the case `empty`, the sol"),
        ("solution.py", "result = sales.orderBy('shop').limit(2)", "1: In the case `"),
        ("solution.py", IMPORT + "result = sales.withColumn('r', F.rand())", "1: In the case `vis"),
        (
            "solution.py",
            IMPORT + "result = sales.select(F.current_date())",
            "2: `current_date` rea",
        ),
    ],
)
def test_a_broken_program_is_found(started, check, name, source, problem):
    started.write(f"{FOLDER}/{name}", source)
    [found] = problems(check(started, ID))
    assert found.startswith(f"{FOLDER}/{name}:{problem}")


def test_a_sql_solution_must_agree_with_the_python_one(started, check):
    started.write(f"{FOLDER}/starter.sql", "SELECT 1")
    started.write(
        f"{FOLDER}/solution.sql", "SELECT shop, count(shop) row_count FROM sales GROUP BY 1"
    )
    [found] = problems(check(started, ID))
    assert found.startswith(f"{FOLDER}/solution.sql:1: The solution fails. It is wrong in the case")


def test_cases_that_all_expect_the_same_are_found(started, check):
    started.write(f"{FOLDER}/solution.py", "result = spark.range(3)")
    [found] = problems(check(started, ID))
    assert "A hard-coded copy of the visible answer passes." in found


def test_wrong_answers_that_behave_alike_are_found(started, check):
    started.write(f"{FOLDER}/twin.sql", "SELECT shop, count(*) AS count FROM sales GROUP BY shop")
    started.append(f"{FOLDER}/exercise.toml", '[[wrong]]\nfile = "twin.sql"\nmessage = "Other."\n')
    [found] = problems(check(started, ID))
    assert found.startswith(f"{FOLDER}/twin.sql:1: It gets the message of `unnamed-count`.")


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        (MAKE.format("uuid()"), "1: It gives other rows each time."),
        ("\n1 / 0", "2: The generator fails"),
    ],
)
def test_a_broken_generator_is_found(started, check, source, problem):
    started.append(f"{FOLDER}/exercise.toml", GENERATED)
    started.write(f"{FOLDER}/make.py", source)
    [found] = problems(check(started, ID))
    assert found.startswith(f"{FOLDER}/make.py:{problem}")


def test_ties_are_found_in_a_case_too_large_to_repeat(started, check):
    started.append(f"{FOLDER}/exercise.toml", GENERATED)
    started.write(f"{FOLDER}/make.py", MAKE.format("string(id)").replace("(9)", "(20001)"))
    last = (
        "result = sales.orderBy('price', F.when(F.col('item') != 'a', F.col('sale_id'))).limit(1)"
    )
    started.write(f"{FOLDER}/solution.py", IMPORT + last)
    [found] = problems(check(started, ID))
    assert "In the case `made`, the result changes" in found


def test_a_mutant_that_no_case_catches_must_be_explained(started, check):
    started.replace(f"{FOLDER}/solution.py", "sales.", 'sales.filter(F.col("price") < 4).')
    found = check(started, ID, mutants=True)
    [problem] = problems(found)
    assert found.mutants == 2
    assert "solution.py:3: No case catches `F.col('price') < 4 -> F.col('price') <= 4`" in problem
    entry = problem.partition("[harmless_changes]: ")[2]
    started.append(f"{FOLDER}/exercise.toml", f'[harmless_changes]\n{entry}\n"a -> b" = "Old."\n')
    [problem] = problems(check(started, ID, mutants=True))
    assert "`a -> b` is now caught, or no longer tried." in problem


def test_the_changes_that_are_tried():
    python = "result = a.join(b, 'k', 'left').where('v > 1').select(F.explode('t'))"
    assert {mutant.change for mutant in mutants_of(python, "python")} == {
        ".join(b, 'k', 'left') -> .join(b, 'k', how='inner')",
        ".where('v > 1') -> nothing",
        ".where('v > 1') -> .where('v >= 1')",
        ".explode('t') -> .explode_outer('t')",
    }
    sql = "SELECT * FROM a -- and\nLEFT JOIN b USING (k)\nWHERE v = 'x > y'"
    assert {(mutant.line, mutant.change) for mutant in mutants_of(sql, "sql")} == {
        (2, "LEFT JOIN b USING (k) -> JOIN b USING (k)"),
        (3, "WHERE v = 'x > y' -> WHERE true OR v = 'x > y'"),
    }


def test_stale_output_is_found_and_rewritten(started, check):
    start = "# T\n\n> 1 minute. S.\n"
    python, sql, quiet = (
        "\n```python\nx = 6\nx * 7\n```\n",
        "\n```sql\nSELECT 1 a\n```\n",
        "\n```python\ny = x\n```\n",
    )
    shown = "\n```output\n{}\n```\n".format
    started.write(LESSON, start + python + shown("41") + sql + quiet + shown("old"))
    found = check(started, "first-steps")
    assert [problem.line for problem in sorted(found.problems)] == [10, 14, 22]
    update_outputs(started.root, found)
    table = "+---+\n|  a|\n+---+\n|  1|\n+---+"
    assert (started.root / LESSON).read_text() == start + python + shown("42") + sql + shown(
        table
    ) + quiet
    assert found.ok
    assert check(started, "first-steps").ok

    started.write(LESSON, start + python + "\n```python\nnope\n```\n")
    update_outputs(started.root, found := check(started, "first-steps"))
    [problem] = found.problems
    assert (started.root / LESSON).read_text().splitlines()[problem.line - 1] == "nope"


def test_each_false_claim_in_a_lesson_is_found(started, check):
    started.write(
        LESSON,
        """# T

> 1 minute. S.

## Here

[Fine](#here), but
[not this](01-first-steps.md#there).

```python
print(end="")
```

```error
by zero
```

::: check predict sum

```python
print(1 + 1)
```

- [x] `3`
  > No.
- [ ] `2`
  > Yes.

:::

::: check classify kinds

Label them.

- [narrow] `spark.range(9).groupBy("id").count().orderBy("count")`
  > No.
- [narrow] `spark.range(9).filter("id > 1")`
  > Yes.

:::

```python
fine = 1
missing + 1
```
""",
    )
    found = sorted(check(started, "first-steps").problems)
    assert [problem.line for problem in found] == [8, 10, 18, 31, 44]
    expected = ("leads nowhere", "meant to fail", "not what Spark prints", "it is wide", "missing")
    for problem, words in zip(found, expected, strict=True):
        assert words in problem.message


def test_one_part_can_be_checked_while_another_is_broken(started):
    started.append(LESSON, "\n::: check single open\n")
    reading = CourseLoader(started.root).read()
    chosen = select(reading, [ID])
    assert ([part.id for part in chosen.parts], chosen.problems) == ([ID], ())
    assert select(reading, [LESSON]).problems == reading.problems != ()
    assert f"Did you mean `{ID}`?" in select(reading, ["count-sales"]).problems[0].message
