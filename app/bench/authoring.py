"""An instructor's work, timed through the command line. Each command starts its own Spark."""

import json
import random
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from app.bench.figures import Fact, timed
from app.bench.product import COMMAND, default_environment
from app.content.loader import CourseLoader
from app.limits import PlatformFault
from app.resources import BUNDLE_ROOT

_FILE_SIZES_MB = (5, 50)
_SUBMITS = 7


def authoring_facts(exercise_id: str) -> Iterator[Fact]:
    yield "`check` of one exercise, ms", timed(partial(_command, "check", "--only", exercise_id))
    yield "`check` of the whole course, ms", timed(partial(_command, "check"))
    with tempfile.TemporaryDirectory() as folder:
        for times in (1, 10):
            loader = CourseLoader(_multiplied_course(Path(folder, f"times-{times}"), times))
            yield f"Loading the course, {times} times its size, ms", timed(loader.read)
            yield f"Looking for changes in it, {times} times its size, ms", timed(loader.read)
            loader.read().whole()
        for megabytes in _FILE_SIZES_MB:
            yield from _own_data(Path(folder, f"course-{megabytes}"), megabytes)


def _own_data(course: Path, megabytes: int) -> Iterator[Fact]:
    data = course.with_suffix(".csv")
    _write_sales(data, megabytes)
    _command("new", "course", course)
    convert = ("new", "exercise", "large", "--course", course, "--data", data, "--table", "large")
    yield f"An exercise from a {megabytes} MB file, ms", timed(partial(_command, *convert))
    solutions = [course / "exercises/large/solution.py"] * _SUBMITS
    printed = _command(
        "grade", "large", *solutions, "--course", course, "--json", "--labels", "wide"
    )
    taken = (json.loads(line)["elapsed_ms"] for line in printed.splitlines())
    yield f"A Submit on that {megabytes} MB, ms", statistics.median(taken)


def _write_sales(path: Path, megabytes: int) -> None:
    chance = random.Random(megabytes)
    with path.open("w") as file:
        size = file.write("sale_id,shop,sold_on,price,note\n")
        while size < megabytes * 2**20:
            day, price = chance.randint(1, 28), chance.uniform(1, 500)
            note = chance.randbytes(16).hex()
            size += file.write(
                f"{size},shop {chance.randrange(40)},2026-03-{day:02},{price:.2f},n{note}\n"
            )


def _multiplied_course(root: Path, times: int) -> Path:
    for name in ("datasets", "exercises", "lessons"):
        shutil.copytree(BUNDLE_ROOT / name, root / name)
    shutil.copy(BUNDLE_ROOT / "course.toml", root)
    exercises, lessons = list(root.glob("exercises/*/")), sorted(root.glob("lessons/*.md"))
    for copy in range(1, times):
        for exercise in exercises:
            shutil.copytree(exercise, f"{exercise}-{copy}")
        for number, lesson in enumerate(lessons, 100 * copy):
            shutil.copy(lesson, lesson.with_name(f"{number}-copy-{number}.md"))
    return root


def _command(*arguments: object) -> str:
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, env=default_environment(), capture_output=True, text=True)
    if done.returncode:
        raise PlatformFault(f"`{arguments[0]}` failed: {(done.stdout + done.stderr)[-1000:]}")
    return done.stdout
