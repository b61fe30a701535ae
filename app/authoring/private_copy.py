"""A copy of an exercise whose solution and hidden rows learners cannot look up."""

import tomllib
from itertools import count

import tomli_w

from app.authoring.draft import Draft
from app.authoring.refusal import NotPossible


def copy_privately(draft: Draft, exercise_id: str) -> str:
    """Into the draft. Gives the copy's place there."""
    source, files = f"exercises/{exercise_id}", draft.files()
    if exercise_id not in draft.read().course.exercises:
        raise NotPossible("In your draft this exercise is missing or broken. Put that right.")
    places = (f"{source}-private-{number}" for number in count(1))
    target = next(place for place in places if not draft.files_at(place))
    copies = {
        target + name.removeprefix(source): digest
        for name, digest in files.items()
        if name.startswith(f"{source}/")
    }
    name = f"{target}/exercise.toml"
    settings = tomllib.loads(draft.content(copies[name]).decode("utf-8-sig"))
    settings |= {"title": f"{settings['title']} (private)", "open": False, "private": True}
    draft.add({name: tomli_w.dumps(settings, multiline_strings=True)}, copies)
    return target
