import re
import subprocess
import sys

import pyarrow as pa
import pytest

from app.content import schemas
from app.content.ddl import parse_type
from app.content.loader import CourseLoader, load_course
from app.content.models import Generator, OrderKey, Requirement
from app.content.problems import CourseError
from app.resources import BUNDLE_ROOT

EXERCISE = "exercises/count/exercise.toml"


def test_one_exercise_is_loaded_without_the_rest(draft):
    whole = draft.load()
    draft.write("lessons/01-start.md", "No title.")
    draft.write("exercises/other/task.md", "Not finished.")
    course = load_course(draft.root, only=["count"])
    assert {x.id: x.version for x in course.parts} == {"count": whole.exercises["count"].version}
    assert course.tables == whole.tables
    draft.write("exercises/count/solution.py", "result = (")
    with pytest.raises(CourseError, match="not valid Python"):
        load_course(draft.root, only=["count"])


def test_a_case_takes_the_datasets_rows_unless_it_names_others(draft):
    draft.append(EXERCISE, 'rows.pets = "make.py"\nfiles = "files"\n')
    draft.append(EXERCISE, '[comparison]\norder_by = [{ column = "count", descending = true }]\n')
    draft.write("exercises/count/make.py", "result = spark.range(5)\n")
    draft.write("exercises/count/files/in/a.csv", "a\n")
    exercise = draft.load().exercises["count"]
    first, _, last = exercise.hidden_cases
    assert first.rows["pets"].to_pydict() == {"id": [1, 2]}
    assert last.rows["pets"] == Generator("result = spark.range(5)\n", pa.schema([("id", "int32")]))
    assert last.files == {"in/a.csv": b"a\n"}
    assert exercise.comparison.order_by == (OrderKey("count", descending=True),)
    assert not exercise.open


def test_an_exercises_own_dataset_stays_out_of_the_playground(draft):
    own = 'rows = { empty = true }\ncolumns = [{ name = "kind", type = "string" }]\n'
    draft.write("exercises/count/datasets/pets.toml", own)
    course = draft.load()
    assert course.exercises["count"].visible_case.rows["pets"].column_names == ["kind"]
    assert course.playground.rows["pets"].column_names == ["id"]


def test_the_version_follows_everything_that_grades(draft):
    def version():
        return draft.load().exercises["count"].version

    seen = {version()}
    draft.append("lessons/01-start.md", "\nMore prose.\n")
    assert version() in seen
    for name, text in [
        ("datasets/pets.csv", "3\n"),
        ("exercises/count/solution.py", "result = result.limit(1)\n"),
        (EXERCISE, "[comparison]\nexact_types = true\n"),
    ]:
        draft.append(name, text)
        assert version() not in seen
        seen.add(version())


def test_all_problems_come_in_one_report_with_file_and_line(draft):
    draft.append("course.toml", 'titel = "x"\n')
    draft.append("datasets/pets.csv", "three\n")
    draft.append("lessons/01-start.md", "\n::: check single open\n")
    draft.write("exercises/count/solution.py", "\nresult = (\n")
    assert {problem.split(": ")[0] for problem in draft.problems()} == {
        "course.toml:3",
        "datasets/pets.csv:4",
        "exercises/count/solution.py:2",
        "lessons/01-start.md:5",
    }


@pytest.mark.parametrize(
    ("addition", "problem"),
    [
        ('descripton = "x"', "12: Unknown key `hidden.descripton`. Did you mean `description`?"),
        ('[comparison]\nexact_types = "yes"', "13: `comparison.exact_types`: Input should be"),
        ('[[hidden]]\nid = "d"', "12: `hidden.description` is missing."),
        ('[[hidden]]\nid = "a"\ndescription = "Again"', "13: Another case is already called `a`."),
        ('rows.pets = "gone.csv"', "12: `gone.csv` does not exist."),
        (
            'rows.pets = "../../../pets.csv"',
            "12: `../../../pets.csv` is outside the course folder.",
        ),
        ('rows.pets = "task.md"', "12: Rows are read from .csv"),
        ("rows.pets = {}", "12: `hidden.rows.pets`: Give either `file` or `empty = true`."),
        ("rows.pet = { empty = true }", "12: `pet` is not in `tables`. Did you mean `pets`?"),
        ('[visible]\nrows.pets = "solution.py"', "13: Only a hidden case can use a generator"),
        ('files = "task.md"', "12: `task.md` should be a folder."),
        ('files = "a\\u0000"', "12: `a\0` does not exist."),
        ("oops", "12: This is not valid TOML"),
    ],
)
def test_a_mistake_in_an_exercise_is_located(draft, addition, problem):
    draft.append(EXERCISE, addition + "\n")
    [found] = draft.problems()
    assert found.startswith(f"{EXERCISE}:{problem}")


def test_a_mistake_inside_a_list_is_located_and_reported_once(draft):
    columns = '  { name = "id", type = "int" },\n  { name = "age", type = "intt" },\n'
    draft.write("datasets/pets.toml", f'rows = "pets.csv"\ncolumns = [\n{columns}]\n')
    [problem] = draft.problems()
    assert problem.startswith("datasets/pets.toml:4:")
    assert "Did you mean `int`?" in problem


def test_a_starter_needs_its_solution(draft):
    draft.write("exercises/count/starter.sql", "SELECT 1")
    assert draft.problems() == ["exercises/count/solution.sql:1: This file is missing."]


def test_a_link_cannot_bring_in_a_file_from_outside(draft, tmp_path):
    (tmp_path / "private.md").write_text("Not part of the course")
    task = draft.root / "exercises/count/task.md"
    task.unlink()
    task.symlink_to(tmp_path / "private.md")
    assert "outside the course folder" in draft.problems()[0]


def test_a_folder_that_is_no_course(tmp_path):
    with pytest.raises(CourseError, match=r"course\.toml:1: This file is missing"):
        load_course(tmp_path / "nothing")


def test_nested_types():
    inner = pa.struct([("a b", pa.decimal128(10, 2)), ("at", pa.timestamp("us", "UTC"))])
    ddl = "MAP<string, array<struct<`a b`: decimal(10, 2), at timestamp>>>"
    assert parse_type(ddl) == pa.map_(pa.string(), pa.list_(inner))


@pytest.mark.parametrize(
    "ddl", ["", "array<int", "int int", "decimal(39,2)", "decimal(x)", "struct<a:int,A:int>"]
)
def test_a_bad_type_gets_a_sentence(ddl):
    with pytest.raises(ValueError, match=r"\.$"):
        parse_type(ddl)


def test_loading_does_not_import_pyspark(draft):
    script = (
        "import pathlib, sys; from app.content.loader import load_course; "
        "load_course(pathlib.Path(sys.argv[1])); print('pyspark' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, draft.root]) == b"False\n"


@pytest.mark.parametrize("spec", [*schemas.Spec.__subclasses__(), schemas.HiddenCaseSpec])
def test_every_field_is_documented(spec):
    manual = (BUNDLE_ROOT / "docs/authoring.md").read_text()
    documented = set(re.findall(r"^\| `(?:\w+\.)*(\w+)` \|", manual, re.MULTILINE))
    assert set(spec.model_fields) <= documented


def test_what_an_exercise_teaches_with(draft):
    top = 'kind = "cheaper"\nhints = ["See [it](../../lessons/01-start.md)."]\ntitle'
    draft.replace(EXERCISE, "title", top)
    draft.append(EXERCISE, "weight = 3\n[plan]\nmax_shuffles = 0\nno_collect = true\n")
    exercise = draft.load().exercises["count"]
    assert exercise.requirements == (Requirement("max_shuffles", 0), Requirement("no_collect"))
    assert (exercise.plan_weight, exercise.hidden_cases[-1].weight) == (0.3, 3)
    assert 'href="/lessons/start"' in exercise.hints[0]


@pytest.mark.parametrize(
    ("top", "problem"),
    [
        ('kind = "cheaper"', "needs a `plan`"),
        ('kind = "classify"\nlabelled = false', "marks labels alone"),
        ("plan_weight = 0.7\nplan.no_collect = true", "leave no marks"),
        ('wrong = [{ file = "task.md", message = "No." }]', "is a .py or .sql file"),
        ('hints = ["[Gone](gone.md)"]', "leads to no lesson"),
    ],
)
def test_settings_that_cannot_work_together(draft, top, problem):
    draft.replace(EXERCISE, "title", f"{top}\ntitle")
    [found] = draft.problems()
    assert found.startswith(f"{EXERCISE}:1:")
    assert problem in found


def test_only_what_was_edited_is_loaded_again(draft, monkeypatch):
    # Each edit here changes a file's size or adds one, so there is no need to distrust new files.
    monkeypatch.setattr("app.content.memo._TICK_NS", 0)
    loader = CourseLoader(draft.root)
    first = loader.read().whole()
    assert loader.read().course is first
    draft.append("lessons/01-start.md", "\nMore.\n")
    second = loader.read().whole()
    assert second.lessons != first.lessons
    assert second.exercises["count"] is first.exercises["count"]
    draft.append("datasets/pets.csv", "3\n")
    third = loader.read().whole()
    assert third.lessons[0] is second.lessons[0]
    assert len(third.exercises["count"].visible_case.rows["pets"]) == 3
    draft.write("exercises/count/starter.sql", "SELECT 1")
    assert loader.read().problems[0].file == "exercises/count/solution.sql"
