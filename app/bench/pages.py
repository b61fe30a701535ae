"""What needs no Spark: a learner's pages and calls, and the command line's start."""

import statistics
import subprocess
from collections.abc import Callable, Iterator
from functools import partial

from app.bench.figures import Fact, timed
from app.bench.product import COMMAND, Product
from app.content.models import Course

_ROUNDS = 15


def page_facts(product: Product, course: Course, exercise_id: str) -> Iterator[Fact]:
    """For the learner who made all of the bench's submissions."""
    longest = max(course.lessons, key=lambda lesson: len(lesson.blocks))
    paths = {
        "Home": "/",
        "The longest lesson": f"/lessons/{longest.id}",
        "An exercise": f"/exercises/{exercise_id}",
        "Its attempts, by API": f"/api/exercises/{exercise_id}/submissions",
        "Playground": "/playground",
        "Reference": "/reference",
        "An entry of it": f"/reference/{next(iter(course.reference))}",
        "Search": "/search?q=join+null",
        "Review": "/review",
    }
    for name, path in paths.items():
        yield f"{name}, ms", _median(partial(_get, product, path))
    help_command = partial(subprocess.run, [*COMMAND, "--help"], check=True, capture_output=True)
    yield "`spark-forge --help`, ms", _median(help_command)


def _get(product: Product, path: str) -> None:
    product.client.get(path).raise_for_status()


def _median(work: Callable[[], object]) -> float:
    return statistics.median(timed(work) for _ in range(_ROUNDS))
