"""Grading of knowledge checks."""

from collections.abc import Collection

from app.content.models import Check


def grade_check(check: Check, chosen: Collection[int]) -> bool:
    """`chosen` holds option positions from 0. In a `classify` check, the steps called wide."""
    return set(chosen) == {index for index, option in enumerate(check.options) if option.correct}
