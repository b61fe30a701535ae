"""The commands as processes. Most share one separately started engine, as containers do."""

import json
import os
import subprocess

import pytest

from app.bench.product import COMMAND, serving
from app.grading.program import Program
from app.resources import BUNDLE_ROOT
from tests.containment.processes import separate_engine

EXERCISE = "de202-orders-by-region"
SOLUTION = BUNDLE_ROOT / "exercises" / EXERCISE / "solution.py"


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    """The variables that lead to it."""
    with separate_engine(tmp_path_factory.mktemp("engine")) as (_, variables):
        yield variables


@pytest.fixture
def command(engine):
    def command(*arguments, **variables):
        return subprocess.run(
            [*COMMAND, *map(str, arguments)],
            env=os.environ | engine | variables,
            capture_output=True,
            text=True,
        )

    return command


def test_grade_prints_one_line_of_json_for_each_file(command, tmp_path):
    saved_on_windows = tmp_path / "ANSWER.PY"
    saved_on_windows.write_bytes(b"\xef\xbb\xbf" + SOLUTION.read_bytes().replace(b"\n", b"\r\n"))
    not_text = tmp_path / "latin.py"
    not_text.write_bytes(b"# caf\xe9")
    files = [saved_on_windows, SOLUTION.with_suffix(".sql"), not_text]
    result = command("grade", EXERCISE, *files, "--labels", "Narrow, narrow,wide", "--json")
    python, sql, unreadable = map(json.loads, result.stdout.splitlines())
    assert result.returncode == 1
    assert {"stdout", "error", "warnings", "elapsed_ms"} < python.keys()
    assert (python["file"], python["verdict"], python["score"]) == (
        str(saved_on_windows),
        "passed",
        1,
    )
    assert {"op": "groupBy", "line": 6, "kind": "wide", "accepted": ["wide"]}.items() < python[
        "steps"
    ][-1].items()
    assert (sql["verdict"], sql["output_ok"]) == ("failed", True)
    assert "UTF-8" in unreadable["error"]["message"]


def test_run_prints_a_learners_text_as_text(command, tmp_path):
    (script := tmp_path / "a.py").write_text(
        "print('[bold]x\\x1b[2J'); result = orders.selectExpr('1 `[red]`').limit(1)"
    )
    result = command("run", script)
    assert result.returncode == 0
    assert all(text in result.stdout for text in ("[bold]x", "[red]", "selectExpr", "passed"))
    assert "\x1b[2J" not in result.stdout


@pytest.mark.parametrize(
    ("arguments", "variables", "words"),
    [
        (["grade", "nope", SOLUTION], {}, EXERCISE),
        (["grade", EXERCISE, SOLUTION, "--labels", "thin"], {}, "thin"),
        (["run", "absent.py"], {}, "absent.py"),
        (
            ["run", SOLUTION],
            {"SPARK_FORGE_LIMITS__WALL_SECONDS": "soon"},
            "SPARK_FORGE_LIMITS__WALL_SECONDS",
        ),
        (
            ["run", SOLUTION],
            {"SPARK_FORGE_ENGINE_TOKEN_FILE": str(BUNDLE_ROOT / "course.toml")},
            "token",
        ),
    ],
)
def test_mistakes_get_a_message(command, arguments, variables, words):
    result = command(*arguments, **variables)
    assert (result.returncode != 0, result.stdout) == (True, "")
    assert words in result.stderr
    assert "Traceback" not in result.stderr


def test_doctor(command):
    result = command("doctor")
    assert (result.returncode, "FAILED" in result.stdout) == (0, False)
    assert "ok      They cannot open a network socket" in result.stdout


def test_serve_grades_on_a_separate_engine(engine):
    with serving(**engine) as product:
        report = product.ask(
            f"/exercises/{EXERCISE}/submissions",
            Program(SOLUTION.read_text()),
            labels=["narrow", "narrow", "wide"],
        )
        assert report["verdict"] == "passed"
        assert "java" not in [process.name() for process in product.processes()]


def test_help_does_not_import_spark():
    script = "import sys, app.cli.main; print({'pyspark', 'pyarrow', 'fastapi'} & set(sys.modules))"
    assert subprocess.check_output([COMMAND[0], "-c", script], text=True) == "set()\n"


@pytest.mark.long
def test_bench_measures_every_row():
    figures = json.loads(
        subprocess.check_output([*COMMAND, "bench", "--rounds", "2", "--warm-up", "0", "--json"])
    )
    assert [row["ours"]["p50_ms"] > 0 for row in figures["rows"]].count(True) >= 8
    assert figures["rows"][0]["stock"]["count"] == 2
