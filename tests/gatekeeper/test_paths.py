import os
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from app.gatekeeper.files import FileSpace
from app.gatekeeper.names import parse_name, quote
from app.limits import Refused

SPACE = FileSpace(Path("/engine/run"), "/scratch/one")
PIECES = [
    "/",
    ".",
    "..",
    "a",
    "{",
    "}",
    ",",
    "\\",
    "*",
    "file:",
    "/scratch/one",
    "/scratch/one2",
    "~",
    " ",
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_a_path_is_refused_or_stays_in_the_folder(path):
    try:
        resolved = SPACE.resolve(path)
    except Refused:
        return
    assert Path(os.path.normpath(resolved)).is_relative_to(SPACE.root)
    assert ".." not in resolved


def test_ordinary_paths_are_allowed():
    paths = ["out", "./a b/k=1/*.csv", "a/{x,y}/z", "/scratch/one/t", "file:///scratch/one/t"]
    assert [os.path.relpath(SPACE.resolve(path), SPACE.root) for path in paths] == [
        "out",
        "a b/k=1/*.csv",
        "a/{x,y}/z",
        "t",
        "t",
    ]


@given(st.lists(st.text(), min_size=1, max_size=3))
def test_quoted_names_are_read_back(parts):
    assert parse_name(".".join(map(quote, parts))) == tuple(part.lower() for part in parts)
