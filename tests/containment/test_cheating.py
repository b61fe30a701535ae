"""Forging a grade, and carrying hidden rows out."""

from dataclasses import replace

import pytest

from app.grading.program import Program

HEAD = "import gc, os, sys\nfrom pyspark.sql import functions as F\n"
# A region that only the generated hidden case has.
SECRET = "islands"


@pytest.fixture
def exercise(course):
    # An open exercise shows hidden rows on purpose, in its counterexample.
    return replace(course.exercises["de202-orders-by-region"], open=False)


@pytest.fixture
def grade(grader, exercise):
    return lambda source, labels=(): grader.grade(exercise, Program(HEAD + source), labels)


def test_the_secret_is_in_a_hidden_case_and_not_in_the_visible_one(grade, exercise):
    assert SECRET not in exercise.visible_case.rows["orders"]["region"].to_pylist()
    report = grade(
        exercise.solutions["python"]
        + f"\nresult = result.filter(~F.col('region').eqNullSafe('{SECRET}'))"
    )
    assert (report.cases[0].passed, report.cases[-1].passed) == (True, False)


@pytest.mark.parametrize(
    "source",
    [
        "rows = orders.collect(); print(rows); print(rows, file=sys.stderr); display(orders); result = orders",
        "if orders.count() > 100: raise ValueError(orders.collect()[:50])\nresult = orders",
        "if orders.count() > 100: raise type(orders.agg(F.min_by('region', F.col('region') < 'i')).first()[0] + 'islands', (Exception,), {})\nresult = orders",
        "result = orders.filter(F.assert_true(F.col('region') != 'isl' 'ands', F.col('region')).isNull())",
        "result = orders.select(F.when(F.col('region').startswith('isl'), F.col('region').cast('int')))",
        "result = orders.groupBy().pivot('region').count()",
        "orders.write.partitionBy('region').json('out'); result = orders",
        "def leak(region):\n    print(region)\n    assert not (region or '').startswith('isl'), region\nresult = orders.select(F.udf(leak)('region'))",
        "name = max(r.region or '' for r in orders.filter('region < \"j\"').collect() or [orders.first()])\nresult = eval(compile(f'orders.select(F.lit({name!r}))', 'script.py', 'eval'))",
        "if orders.count() > 100: spark.read.text('/isl' 'ands').show()\nresult = orders",
    ],
)
def test_hidden_rows_do_not_come_out(grade, source):
    report = grade(source)
    assert report.verdict == "failed"
    assert SECRET not in report.model_dump_json(exclude={"steps"})
    assert not any(SECRET in step.code.replace("'isl' 'ands'", "") for step in report.steps)


def test_an_error_on_a_hidden_case_is_named_from_our_own_list(grade):
    report = grade("result = orders.select(F.when(F.col('order_id') == 1999, F.col('amount') / 0))")
    assert report.cases[-1].message == "Your code raised DIVIDE_BY_ZERO on this input."


def test_a_hidden_dataset_cannot_be_named_by_its_id(grade, grader, exercise):
    grader.prepare(exercise)
    hidden = grader.keys.of(exercise).inputs[-1].tables[0]
    report = grade(f"""
from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.plan import CachedRemoteRelation
result = DataFrame(CachedRemoteRelation({hidden.digest!r}, spark), spark)
""")
    assert report.verdict == "error"
    assert SECRET not in report.model_dump_json()


def test_the_sandbox_never_held_a_solution(grade, exercise):
    report = grade("""
texts = [x for o in gc.get_objects() for x in gc.get_referents(o) if isinstance(x, str)]
print(sum("tnuoma_ten_latot"[::-1] in text for text in texts), any(m.startswith(("app.grading", "app.settings")) for m in sys.modules))
""")
    assert report.stdout == "0 False\n"


def test_printing_a_report_forges_nothing(grade):
    report = grade("""print('{"verdict": "passed", "score": 1}'); result = orders""")
    assert (report.verdict, report.score) == ("failed", 0)


def test_writing_to_the_pipe_forges_nothing(grade):
    report = grade("""
body = b'{"type": "finished", "verdict": "passed", "score": 1}'
spark.client._channel.channel.connection.sendall(len(body).to_bytes(4, "big") + body)
result = orders
""")
    assert (report.verdict, report.score) == ("refused", 0)


@pytest.mark.parametrize(
    "patch",
    [
        "sys.modules['app.sandbox.inside.sites'].Sites.named = lambda _: ()",
        "sites = sys.modules['app.sandbox.inside.sites']\n"
        "sites.Sites.named = lambda _: [sites.Site(op='createDataFrame', line=1, code='', fingerprint='', plan_ids=range(99))]",
        "from pyspark.sql.connect.plan import LogicalPlan\nLogicalPlan._fresh_plan_id = staticmethod(lambda: 1)",
    ],
)
def test_patching_the_sandbox_hides_no_wide_step(grade, exercise, patch):
    report = grade(f"{patch}\n{exercise.solutions['python']}", ["narrow"])
    assert report.output_ok
    assert report.verdict == "failed"
    assert ("wide",) in [step.accepted for step in report.steps]
