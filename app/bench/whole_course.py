"""A Submit of each exercise's model solution, beside the stock server."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pyspark.errors import AnalysisException

from app.bench.figures import Row
from app.bench.product import Product
from app.bench.sides import Side, in_turns, stock_cases
from app.bench.stock import StockServer
from app.content.models import Course, Exercise
from app.grading.program import Program
from app.limits import PlatformFault


def each_exercise(
    product: Product, stock: StockServer, course: Course, rounds: int
) -> Iterator[Row]:
    for exercise in course.exercises.values():
        programs = [_variant(exercise, number) for number in range(rounds + 1)]
        steps = product.ask(f"/exercises/{exercise.id}/runs", programs[0])["steps"]
        # Wrong labels take the same work as right ones.
        labels = ["narrow"] * len(steps) if exercise.labelled else []
        sides: list[Side] = [
            partial(_submit, product, exercise, labels),
            partial(stock.work, stock_cases(stock, exercise), explain_each_step=exercise.labelled),
        ]
        # Stock keeps one run's tables for the next, which then fails. Such a row is left out.
        with suppress(AnalysisException):
            yield Row(exercise.id, *in_turns(sides, programs, warm_up=1))


def _variant(exercise: Exercise, number: int) -> Program:
    language, source = next(iter(exercise.solutions.items()))
    if language == "sql":
        return Program(f"/* {number} */ {source}", language)
    return Program(f"{source}\nresult = result.alias('answer_{number}')")


def _submit(product: Product, exercise: Exercise, labels: list[str], program: Program) -> None:
    report = product.ask(f"/exercises/{exercise.id}/submissions", program, labels=labels)
    if not report["output_ok"]:
        raise PlatformFault(f"The solution of {exercise.id} got the wrong report: {report}")
