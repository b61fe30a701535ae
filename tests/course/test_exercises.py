"""Answers to built-in exercises other than those that `check` tries."""

from dataclasses import replace

import pytest

from app.grading.program import Program

ORDERS = "de202-orders-by-region"
EVENTS = "bronze-to-silver-events"
REPAIR = "keep-the-new-dataframe"
DIGITS = "tracking-check-digits"

# A typical slip, as an edit to the model solution, and a case that is there to catch it.
SLIPS = [
    (ORDERS, "python", 'F.count("*")', 'F.count("region")', "edges"),
    (ORDERS, "python", 'F.sum("net_amount")', 'F.sum_distinct("net_amount")', "edges"),
    (ORDERS, "python", '== "shipped"', '!= "cancelled"', "visible"),
    (ORDERS, "sql", "WHERE", "WHERE amount > 0 AND", "edges"),
    (ORDERS, "sql", "WHERE", "WHERE region IN ('north', 'south', 'east', 'west') AND", "large"),
    (EVENTS, "python", 'try_cast("int")', 'try_cast("double")', "edges"),
    (EVENTS, "sql", "is_test IS NOT TRUE", "full_name NOT LIKE 'Test %'", "edges"),
    (EVENTS, "sql", "try_cast(quantity", "cast(nullif(quantity, 'n/a')", "edges"),
    (REPAIR, "python", 'F.round(F.col("amount") / 10, 2)', 'F.col("amount") / 10', "edges"),
]

# Written from the tasks, and as unlike the model solutions as they allow.
OTHER_ANSWERS = {
    ORDERS: """
sums = orders.na.fill({"discount": 0}).groupBy("status", "region").agg(
    (F.sum(F.col("amount").cast("double")) - F.sum("discount")).alias("Total_Net_Amount"),
    F.count("order_id").alias("order_count"),
)
result = sums.where("status = 'shipped'").drop("status").orderBy("order_count")
""",
    EVENTS: """
is_whole = F.col("quantity").rlike("^-?[0-9]+$")
result = (
    events.where(~F.col("is_test").eqNullSafe(True))
    .withColumn("tag", F.explode(F.coalesce(F.split("tags", r"\\|"), F.array(F.lit(None)))))
    .withColumn("quantity", F.when(is_whole, F.col("quantity").cast("long")))
    .withColumn("first_name", F.substring_index("full_name", " ", 1))
    .withColumn("last_name", F.try_element_at(F.split("full_name", " "), F.lit(2)))
    .withColumnRenamed("id", "event_id")
    .drop("full_name", "tags", "is_test")
)
""",
    REPAIR: """
result = orders.where("amount >= 50 AND status = 'pending'").select(
    F.round(F.col("amount") * 0.1, 2).alias("deposit"), "amount", "order_id"
)
""",
    DIGITS: """
digits = "regexp_extract_all(reverse(tracking), '[0-9]', 0)"
products = f"transform({digits}, (d, i) -> int(d) * (i + 1))"
valid = f"tracking RLIKE '^[0-9]+$' AND aggregate({products}, 0, (a, b) -> a + b) % 10 = 0"
result = parcels.selectExpr("parcel_id", f"coalesce({valid}, false) AS is_valid")
""",
}


def grade_with_right_labels(grader, exercise, program):
    steps = grader.run(program, exercise).steps
    return grader.grade(
        exercise, program, [step.kind for step in steps] if exercise.labelled else []
    )


@pytest.mark.parametrize(("name", "language", "right", "wrong", "case_id"), SLIPS)
def test_a_typical_slip_is_caught(grader, course, name, language, right, wrong, case_id):
    exercise = course.exercises[name]
    source = exercise.solutions[language].replace(right, wrong)
    bare = replace(exercise, labelled=False, open=False, wrong_answers=())
    report = grader.grade(bare, Program(source, language), ())
    assert not report.output_ok
    assert case_id in {case.id for case in report.cases if not case.passed}, report


@pytest.mark.parametrize("name", OTHER_ANSWERS)
def test_an_answer_written_another_way_passes(grader, course, name):
    program = Program("from pyspark.sql import functions as F\n" + OTHER_ANSWERS[name])
    report = grade_with_right_labels(grader, course.exercises[name], program)
    assert report.verdict == "passed", report


def test_only_the_grouping_is_wide_in_the_first_exercise(grader, course):
    exercise = course.exercises[ORDERS]
    program = Program(exercise.solutions["python"])
    assert grader.grade(exercise, program, ["narrow", "narrow", "wide"]).verdict == "passed"
    mislabelled = grader.grade(exercise, program, ["narrow", "narrow", "narrow"])
    assert (mislabelled.verdict, mislabelled.output_ok) == ("failed", True)
