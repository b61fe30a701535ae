import pytest

from app.content.checks import grade_check
from app.content.markdown import highlight
from app.content.models import EmbeddedExercise, Heading, Prose, Snippet

LESSON = "lessons/01-start.md"
OPTIONS = "- [ ] No\n  > Because.\n- [x] **Yes**\n  > Indeed.\n"


def blocks(draft, text):
    draft.append(LESSON, "\n" + text)
    return draft.load().lessons[0].blocks


def check(opening="single one", options=OPTIONS):
    return f"::: check {opening}\n\nWell?\n\n{options}\n:::\n"


def test_the_opening_lines_describe_the_lesson(draft):
    draft.append(LESSON, "\n## The `select` step\n")
    draft.write("lessons/10-end.md", "\ufeff# End\r\n\r\n> 9 minutes. The last\r\n> steps.\r\n")
    first, last = draft.load().lessons
    assert first.headings == (Heading("the-select-step", "The select step"),)
    assert (last.id, last.number, last.minutes, last.summary) == ("end", 10, 9, "The last steps.")


def test_neighbouring_languages_are_tabs_of_one_example(draft):
    text = "```python\na\n```\n```output\n1\n```\n```sql\nb\n```\n```python\nc\n```\n"
    first, second = blocks(draft, text)
    assert first.snippets == (Snippet("python", "a\n", "1\n"), Snippet("sql", "b\n"))
    assert second.snippets == (Snippet("python", "c\n"),)


def test_a_block_that_fails_on_purpose_is_not_run_ahead_of_others(draft):
    text = "```python\na\n```\n```python\nb\n```\n```error\nOops\n```\n```python\nc\n```\n"
    *_, failing, last = blocks(draft, text)
    assert failing.snippets[0].error == "Oops"
    assert draft.load().lessons[0].snippets_before(last.id) == (Snippet("python", "a\n"),)


def test_static_code_is_only_shown(draft):
    [block] = blocks(draft, "```python static\nimport os\n```\n")
    assert isinstance(block, Prose)
    assert '<span class="kn">import</span>' in block.html


def test_a_link_alone_embeds_an_exercise_and_others_lead_to_pages(draft):
    text = "See [this](01-start.md#top).\n\n[Count](../exercises/count/task.md)\n"
    prose, embedded = blocks(draft, text)
    assert 'href="/lessons/start#top"' in prose.html
    assert embedded == EmbeddedExercise("count")


def test_authored_html_is_sanitised(draft):
    text = (
        '<script>alert(1)</script><p style="color:red" onclick="go()">Hi <kbd>Tab</kbd></p>\n'
        '<a href="javascript:go()">x</a>\n\n| a |\n| --: |\n| 1 |\n'
    )
    [block] = blocks(draft, text)
    assert "<kbd>Tab</kbd>" in block.html
    assert not any(word in block.html for word in ("script", "style", "onclick", "alert"))


@pytest.mark.parametrize("language", ["python", "sql", "no-such-language", ""])
def test_highlighting_escapes_and_uses_no_inline_style(language):
    html = highlight("x = '<b>'", language)
    assert "&lt;b&gt;" in html
    assert "style=" not in html


def test_a_check_is_right_only_with_exactly_the_right_options(draft):
    [found] = blocks(draft, check("multiple one", OPTIONS + "- [x] Also\n  > Too.\n"))
    assert [option.html for option in found.options] == ["No", "<strong>Yes</strong>", "Also"]
    assert found.options[0].explanation_html == "<p>Because.</p>"
    assert grade_check(found, [2, 1])
    assert not any(grade_check(found, chosen) for chosen in ([], [1], [0, 1, 2], [1, 2, 9]))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (check().removesuffix(":::\n"), "5: This `:::` block is never closed"),
        (
            check().removesuffix(":::\n") + check("single two"),
            "5: This `:::` block is never closed",
        ),
        ("Text\n\n:::\n", "7: This `:::` closes no block."),
        ("```python\nx\n", "5: This code is never closed"),
        ("> " + check().replace("\n", "\n> "), "5: A check cannot be inside"),
        ("::: note\nText\n:::\n", "5: Write `::: check KIND ID`"),
        (check(options=OPTIONS.replace("[ ]", "[x]")), "5: A `single` check needs exactly one"),
        (check(options=OPTIONS + "- [ ] Bare\n"), "13: End each option with its explanation"),
        (check("classify one"), "9: Start each option of this check with [wide] or [narrow]."),
        (check() + check(), "15: Another check is already called `one`."),
        ("```output\n1\n```\n", "5: An `output` block belongs directly under its code."),
        ("[Gone](../exercises/gone/task.md)\n", "5: The link `../exercises/gone/task.md` leads"),
        ("[Gone](/exercises/gone)\n", "5: There is no exercise `gone` to embed."),
    ],
)
def test_a_mistake_in_a_lesson_is_located(draft, text, problem):
    draft.append(LESSON, "\n" + text)
    assert any(found.startswith(f"{LESSON}:{problem}") for found in draft.problems())


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("02-next.md", "Just text", "Start with `# Title`"),
        ("Next.md", "# Next\n\n> 5 minutes. More.", "Name a lesson with its number"),
        ("1-twin.md", "# Twin\n\n> 5 minutes. More.", "same number"),
    ],
)
def test_a_lesson_needs_a_name_and_an_opening(draft, name, text, words):
    draft.write(f"lessons/{name}", text)
    [problem] = draft.problems()
    assert words in problem
