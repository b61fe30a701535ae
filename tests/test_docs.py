"""The docs name every setting, limit and command, and their links resolve."""

import re
from pathlib import Path

import pytest

from app.cli.main import cli
from app.limits import Limits
from app.settings import Settings

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def test_every_setting_is_documented():
    assert [
        name
        for name in Settings.model_fields
        if f"`SPARK_FORGE_{name.upper()}" not in page("settings")
    ] == []


def test_every_limit_is_documented_with_its_default():
    assert [
        name for name, amount in Limits() if f"| `{name}` | {amount:,} |" not in page("containment")
    ] == []


def test_every_command_is_documented():
    names = [command.name or command.callback.__name__ for command in cli.registered_commands]
    names += [group.name for group in cli.registered_groups]
    assert [name for name in names if f"`{name}" not in page("grading")] == []


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda path: path.name
)
def test_links_resolve(path):
    prose = re.sub(r"(?s)(`{3,}).*?\1|`[^`\n]*`", "", path.read_text())
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text())
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
