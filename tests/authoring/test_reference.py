"""Proving the reference on Spark, and keeping it through the browser's editing."""

import io
import zipfile

from app.authoring.check.course import select
from app.authoring.check.outputs import update_outputs
from app.content.loader import CourseLoader
from tests.authoring.test_studio import API, owner, publish, review, save, site

__all__ = ["owner", "site"]

FILE = "reference/select.md"
ENTRY = """# `select`

> Picks columns.

```python
result = spark.range(3).select(
    "id",
)
print(result.count())
```

```python
result = spark.range(3).selectExpr("sum(id)")
```

This one assigns no result, so it is not classified.

```python
fewer = result.coalesce(1)
```
"""


def test_update_writes_the_output_and_the_kinds_and_check_holds_them(draft, check):
    draft.write(FILE, ENTRY)
    found = check(draft, "reference")
    assert (found.entries, found.lessons, found.exercises) == (1, 0, 0)
    assert sorted(problem.line for problem in found.problems) == [1, 5]
    update_outputs(draft.root, found)
    entry = draft.load().reference["select"]
    assert [(x.kind, x.code) for x in entry.rulings] == [
        ("narrow", 'select("id")'),
        ("wide", 'selectExpr("sum(id)")'),
    ]
    assert (entry.kind, entry.blocks[0].snippets[0].output) == ("depends", "3\n")

    proved = (draft.root / FILE).read_text()
    draft.replace(FILE, "wide: ", "narrow: ")
    found = check(draft, FILE)
    [problem] = found.problems
    assert str(problem).startswith(f"{FILE}:5: The `kinds` are not what Spark's planner says.")
    update_outputs(draft.root, found)
    assert (draft.root / FILE).read_text() == proved


def test_broken_code_dead_links_and_results_without_steps_are_problems(draft, check):
    draft.write("reference/a.md", "# a\n\n> A.\n\n```python\nresult = pets.nope()\n```\n")
    draft.write(
        "reference/b.md", "# b\n\n> B.\n\n```python\nresult = pets\n```\n\n[a](a.md#gone)\n"
    )
    failing, stepless, dead = map(str, sorted(check(draft, "reference").problems))
    assert failing.startswith("reference/a.md:6: This block fails")
    assert stepless.startswith("reference/b.md:5: This `result` has no kind.")
    assert dead == "reference/b.md:9: The link `/reference/a#gone` leads nowhere."


def test_a_broken_entry_holds_up_only_itself(draft):
    draft.write("reference/start.md", ENTRY)
    draft.write("reference/broken.md", "Nothing")
    reading = CourseLoader(draft.root).read()
    for name, file in (("start", "lessons/01-start.md"), ("reference/start", "reference/start.md")):
        selection = select(reading, [name])
        assert ([part.file for part in selection.parts], selection.problems) == ([file], ())
    assert [x.file for x in select(reading, ["reference"]).problems] == ["reference/broken.md"]
    assert "There is no entry" in select(reading, ["reference/stat"]).problems[0].message


def test_an_entry_is_edited_published_exported_and_imported(site, owner, started):
    assert owner.get("/reference").status_code == 404
    save(owner, FILE, ENTRY)
    assert f"/author/edit/{FILE}" in owner.get("/author").text
    assert "Delete the entry" in owner.get(f"/author/edit/{FILE}").text
    assert "Picks columns." in owner.get(f"{API}/preview/{FILE}").json()["html"]
    assert not publish(owner)["published"]

    review(owner, only=[FILE], update=True)
    exported = owner.get("/author/course.zip").content
    text = zipfile.ZipFile(io.BytesIO(exported)).read(FILE).decode()
    owner.delete(f"{API}/files/{FILE}")
    assert owner.get(f"/author/edit/{FILE}").status_code == 404
    assert owner.put(f"{API}/uploads/course", content=exported).is_success

    status = publish(owner)
    assert status["published"]
    assert (status["findings"]["lessons"], status["findings"]["entries"]) == (0, 1)
    assert (started.root / FILE).read_text() == text
    assert "it depends" in site.client().get("/reference/select").text


def test_a_new_entry_needs_only_its_output_updated(site, owner):
    assert owner.post(f"{API}/entries", json={"id": "../where"}).status_code == 422
    place = owner.post(f"{API}/entries", json={"id": "withColumn"}).json()["place"]
    assert "already exists" in owner.post(f"{API}/entries", json={"id": "withColumn"}).text
    assert review(owner, only=[place], update=True)["findings"]["ok"]
    assert publish(owner)["published"]
    assert "narrow" in site.client().get("/reference/withColumn").text
