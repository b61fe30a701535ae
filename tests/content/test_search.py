import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.content.search import search
from app.content.usage import uses_by_entry

CHECK = """
::: check single why

Why?

- [x] Aardvark
  > Badger
- [ ] Camel
  > Dingo

:::
"""


def addresses(course, query):
    return [hit.page.address for hit in search(course, query)]


@pytest.mark.parametrize(
    ("query", "address"),
    [
        ("withColumn", "/reference/withColumn"),
        ("df.withcolumns()", "/reference/withColumns"),
        ("drop duplicates", "/reference/dropDuplicates"),
        ("group by", "/reference/groupBy"),
        ("broadcast", "/reference/broadcast"),
        ("repartitionByR", "/reference/repartitionByRange"),
        ("sort_values na_position", "/reference/null-placement"),
        ("Orders by region", "/exercises/de202-orders-by-region"),
        ("what a shuffle costs", "/lessons/what-a-shuffle-costs"),
        ("shuffles cut a job", "/lessons/narrow-and-wide#shuffles-cut-a-job-into-stages"),
    ],
)
def test_the_best_page_comes_first(course, query, address):
    assert addresses(course, query)[0] == address


def test_a_section_is_found_by_any_form_of_a_word_and_shows_it(draft):
    draft.append(
        "lessons/01-start.md",
        "\n## Food\n\nCats are *feeding* on a < b.\n\n## Code\n\n```python\npets.limit(1)\n```\n",
    )
    course = draft.load()
    [hit] = search(course, "how do I feed a cat")
    assert hit.page.address == "/lessons/start#food"
    assert hit.snippet == ("", "Cats", " are ", "feeding", " on a < b.")
    [hit] = search(course, "limit")
    assert (hit.page.title, hit.in_code) == ("Code", True)
    assert addresses(course, "cats zebras") == ["/lessons/start#food"]
    assert addresses(course, "zebras") == []


def test_no_answer_can_be_found(draft):
    draft.append("lessons/01-start.md", CHECK + "\nKoala\n")
    draft.write("exercises/count/solution.py", "result = pets  # emu\n")
    draft.write("exercises/count/bad.py", "result = pets  # ibis\n")
    settings = 'hints = ["Ferret"]\nexplanation = "Gecko"\nwrong = [{ file = "bad.py", message = "Heron" }]\n'
    draft.replace("exercises/count/exercise.toml", "tables", settings + "tables")
    course = draft.load()
    assert addresses(course, "koala") == ["/lessons/start"]
    assert search(course, "aardvark badger camel dingo emu ferret gecko heron ibis") == []


def test_a_private_exercise_is_listed_nowhere(draft):
    draft.write("reference/groupBy.md", "# groupBy\n\n> Groups.\n\n```sql\nSELECT 1\n```\n")
    settings = (draft.root / "exercises/count/exercise.toml").read_text()
    for private, count in (("false", 1), ("true", 0)):
        draft.write("exercises/count/exercise.toml", f"private = {private}\n{settings}")
        course = draft.load()
        assert len(search(course, "count")) == count
        assert len(uses_by_entry(course)["groupBy"].exercises) == count


@given(st.text() | st.text('"*():^-+ ANDORE{}\0a', max_size=12))
def test_any_text_is_a_query(course, query):
    assert all(hit.page.address.startswith("/") for hit in search(course, query))
