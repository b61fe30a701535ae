"""What the built-in course promises an instructor who adopts it."""

from typing import get_args

import pytest

from app.content.markdown import text_of
from app.content.models import ExerciseKind
from app.progress.checks import checks_in

# Ways to answer without understanding. Each takes the options' texts, and gives a position.
GUESSES = {
    "first": lambda texts: 0,
    "second": lambda texts: 1,
    "third": lambda texts: min(2, len(texts) - 1),
    "last": lambda texts: len(texts) - 1,
    "longest": lambda texts: texts.index(max(texts, key=len)),
    "shortest": lambda texts: texts.index(min(texts, key=len)),
}
# Among some 25 questions, luck alone moves a guess's share of hits by about 0.1.
MOST_ABOVE_CHANCE = 0.2


def test_there_are_sixteen_lessons_of_20_to_40_minutes(course):
    assert [lesson.number for lesson in course.lessons] == list(range(1, 17))
    assert [lesson.id for lesson in course.lessons if not 20 <= lesson.minutes <= 40] == []


def test_each_lesson_has_two_checks_and_four_exercises(course):
    assert [lesson.id for lesson in course.lessons if len(checks_in(lesson)) < 2] == []
    assert [lesson.id for lesson in course.lessons if len(lesson.exercise_ids) < 4] == []


def test_no_exercise_is_in_two_lessons(course):
    embedded = [name for lesson in course.lessons for name in lesson.exercise_ids]
    assert [name for name in set(embedded) if embedded.count(name) > 1] == []


def test_the_exercises_are_varied(course):
    exercises = course.exercises.values()
    assert {exercise.kind for exercise in exercises} == set(get_args(ExerciseKind))
    assert sum(set(exercise.solutions) == {"python", "sql"} for exercise in exercises) >= 12
    assert sum(bool(exercise.requirements) for exercise in exercises) >= 12


def test_each_exercise_has_hints_wrong_answers_and_an_explanation(course):
    exercises = course.exercises.values()
    assert [each.id for each in exercises if len(each.hints) != 3] == []
    assert [each.id for each in exercises if not each.explanation_html] == []
    written = (each for each in exercises if each.kind != "classify")
    assert [each.id for each in written if len(each.wrong_answers) < 2] == []


@pytest.mark.parametrize("guess", GUESSES)
def test_guessing_does_little_better_than_chance(course, guess):
    hits, chances = [], []
    for lesson in course.lessons:
        for check in checks_in(lesson).values():
            if check.kind != "classify":
                picked = GUESSES[guess]([text_of(option.html) for option in check.options])
                if check.options[picked].correct:
                    hits.append(f"{lesson.id}: {check.id}")
                chances.append(sum(x.correct for x in check.options) / len(check.options))
    assert len(hits) <= sum(chances) + MOST_ABOVE_CHANCE * len(chances), hits
