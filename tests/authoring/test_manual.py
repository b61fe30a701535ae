"""The authoring page's walk-through, done as it is written."""

import json
import re
import shlex
from contextlib import nullcontext

from typer.testing import CliRunner

from app.cli.main import cli
from app.content.loader import load_course
from app.grading.grader import Grader
from app.resources import BUNDLE_ROOT
from tests.web.running_site import post_job

WALK_THROUGH = (BUNDLE_ROOT / "docs/authoring.md").read_text().split("\n## ")[1]
STEP = re.compile(r"`([^`\n]+)`:\n\n```(?:csv|python)\n(.*?)```|```sh\n(.*?)```", re.DOTALL)


def test_a_newcomer_gets_their_exercise_live(tmp_path, monkeypatch, grader, start_site):
    monkeypatch.chdir(tmp_path)
    # The session's Spark, in place of starting another for each command.
    monkeypatch.setattr(
        "app.cli.check.started_grader", lambda _, course: nullcontext(Grader(course, grader.runner))
    )

    def run(*words):
        return CliRunner().invoke(cli, words, catch_exceptions=False)

    for file, content, commands in STEP.findall(WALK_THROUGH):
        if file:
            (tmp_path / file).write_text(content)
        for _, *words in map(shlex.split, commands.splitlines()):
            if words[:2] == ["serve", "--course"]:
                folder = tmp_path / words[2]
                site = start_site(course=load_course(folder), course_dir=folder)
            else:
                assert (result := run(*words)).exit_code == 0, result.output

    answer = "result = visits.groupBy('clinic').sum('fee').toDF('clinic', 'total_fee')"
    client, api = site.client(), "/api/exercises/visits-by-clinic"
    steps = post_job(client, f"{api}/runs", answer)["report"]["steps"]
    labels = {step["key"]: "wide" if step["op"] == "groupBy" else "narrow" for step in steps}
    report = post_job(client, f"{api}/submissions", answer, labels=labels)["report"]
    assert report["verdict"] == "passed"

    (folder / "exercises/visits-by-clinic/starter.py").write_text(answer)
    result = run("check", "clinic", "--only", "visits-by-clinic", "--json")
    printed = json.loads(result.stdout)
    assert (result.exit_code, printed["ok"], printed["exercises"]) == (1, False, 1)
    assert printed["problems"][0]["file"] == "exercises/visits-by-clinic/starter.py"
    assert "already exists" in run("new", "course", "clinic").output

    monkeypatch.chdir(folder)
    assert "starter already passes" in run("check", "--only", "visits-by-clinic").output
    assert "--data" in run("new", "exercise", "other", "--type", "fee=int").output
    assert not (folder / "exercises/other").exists()
