"""A copy of an exercise whose solution and hidden rows learners cannot look up."""

import tomllib
from itertools import count

import tomli_w

from app.authoring.draft import Draft
from app.authoring.refusal import NotPossible


def copy_privately(draft: Draft, exercise_id: str) -> str:
    """Into the draft. Gives the copy's place there."""
    source = f"exercises/{exercise_id}"
    with draft.lock:
        if exercise_id not in draft.read().course.exercises:
            raise NotPossible("In your draft this exercise is missing or broken. Put that right.")
        places = (f"{source}-private-{number}" for number in count(1))
        target = next(place for place in places if not draft.files_at(place))
        files = {
            target + name.removeprefix(source): (draft.root / name).read_bytes()
            for name in draft.files_at(source)
        }
        settings = tomllib.loads(files[f"{target}/exercise.toml"].decode("utf-8-sig"))
        settings |= {"title": f"{settings['title']} (private)", "open": False, "private": True}
        files[f"{target}/exercise.toml"] = tomli_w.dumps(settings, multiline_strings=True).encode()
        draft.write(files)
    return target
