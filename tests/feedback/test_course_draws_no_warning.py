"""The tutor has nothing to say about the course's own correct code."""

from app.grading.program import Program


def test_no_solution_draws_a_warning(grader, course):
    reports = {
        (exercise.id, language): grader.run(Program(source, language), exercise)
        for exercise in course.exercises.values()
        for language, source in exercise.solutions.items()
    }
    assert reports
    assert {key: each.warnings for key, each in reports.items() if each.warnings} == {}
