"""Each way of installing gives a product that works, far from the checkout."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from email import message_from_bytes
from pathlib import Path

import httpx
import pytest

from tests.packaging.dockerfile import run
from tests.web.running_site import (
    EXERCISE,
    EXERCISE_API,
    LESSON,
    RIGHT_ANSWER,
    RIGHT_KINDS,
    post_job,
)


@dataclass
class Installed:
    client: httpx.Client
    package: Path
    data: Path


@pytest.fixture(scope="module", params=["dockerfile", "wheel", "git"])
def installed(request, home, image, programs, with_node, without_node):
    user = home / f"user-of-{request.param}"
    user.mkdir()
    if request.param == "dockerfile":
        origin, environment, command = image.root.parent.as_uri(), image.environment, image.command
        data = Path(environment["SPARK_FORGE_DATA_DIR"])
    else:
        if request.param == "wheel":
            origin, tools = request.getfixturevalue("wheel").as_uri(), without_node
        else:
            origin, tools = f"git+{request.getfixturevalue('repository').as_uri()}", with_node
        for arguments in (("uninstall", "--yes", "spark-forge"), ("install", origin)):
            run(programs / "pip", *arguments, environment=tools, folder=user)
        environment, command = without_node, [programs / "spark-forge", "serve"]
        data = user / ".local/share/spark-forge"

    [record] = programs.parent.glob("lib/*/site-packages/spark_forge-*/direct_url.json")
    came_from = json.loads(record.read_text())["url"]
    if request.param == "dockerfile":
        assert came_from.startswith(f"{origin}/stage-"), "Another route has replaced this install."
        shutil.rmtree(came_from.removeprefix("file://"))  # the last stage has no source
    else:
        assert came_from == origin.removeprefix("git+")

    with subprocess.Popen(
        [*command, "--host", "127.0.0.1", "--port", "0"],
        env=environment | {"HOME": str(user), "SPARK_FORGE_ENGINE_QUICK_START": "1"},
        cwd=user,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            with httpx.Client(base_url=address, timeout=150, trust_env=False) as client:
                yield Installed(client, record.parents[1] / "app", data)
        finally:
            server.terminate()


def test_it_serves_the_course_with_its_front_end(installed):
    client = installed.client
    pages = [client.get(x) for x in ("/", f"/lessons/{LESSON}", "/reference/groupBy")]
    assert [page.status_code for page in pages] == [200, 200, 200]
    assert "Knowledge check" in pages[1].text
    assets = set(re.findall(r'"(/static/[^"]+)"', pages[1].text))
    assert any(".js" in asset for asset in assets)
    assert {client.get(asset).status_code for asset in assets} == {200}


def test_it_grades_and_keeps_the_work_in_the_data_folder(installed):
    def submit(source):
        steps = post_job(installed.client, f"{EXERCISE_API}/runs", source)["report"]["steps"]
        labels = {step["key"]: kind for step, kind in zip(steps, RIGHT_KINDS, strict=True)}
        return post_job(installed.client, f"{EXERCISE_API}/submissions", source, labels=labels)

    assert submit(RIGHT_ANSWER)["report"]["score"] == 1
    assert submit(RIGHT_ANSWER.replace("shipped", "cancelled"))["report"]["verdict"] == "failed"
    assert (installed.data / "spark-forge.sqlite3").is_file()
    assert not list(installed.package.parent.rglob("spark-forge.sqlite3"))


def test_a_script_cannot_read_the_solutions_in_site_packages(installed):
    solution = installed.package / "bundle/exercises" / EXERCISE / "solution.py"
    neighbour = installed.package.parent / "pyspark/version.py"
    assert "groupBy" in solution.read_text()
    script = f"""
from pyspark.sql import functions as F

def attempt(path):
    try:
        return "read" if open(path).read() else "empty"
    except PermissionError:
        return "refused"

paths = [{str(neighbour)!r}, {str(solution)!r}]
print(*map(attempt, paths))
frame = spark.createDataFrame([(path,) for path in paths], "path string").coalesce(1)
print(*(row[0] for row in frame.select(F.udf(attempt)("path")).collect()))
print(spark.read.text(paths[1]).collect())
"""
    report = post_job(installed.client, "/api/runs", script)["report"]
    assert report["stdout"] == "read refused\nread refused\n"
    assert report["error"]


def test_the_wheel_holds_the_whole_course_and_its_licences(wheel, repository):
    folders = ("lessons", "exercises", "datasets", "reference", "templates")
    files = [x for name in folders for x in (repository / name).rglob("*") if x.is_file()]
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        assert {f"app/bundle/{x.relative_to(repository)}" for x in files} <= set(names)
        notices = archive.read("app/bundle/static/dist/licences.txt").decode()
        [metadata] = (archive.read(x) for x in names if x.endswith(".dist-info/METADATA"))
    assert "@codemirror/view" in notices
    assert "OPEN FONT LICENSE" in notices
    assert message_from_bytes(metadata)["License-Expression"] == "Apache-2.0"
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)


def test_building_from_git_without_node_says_what_is_missing(repository, without_node):
    with pytest.raises(AssertionError, match=r"needs Node\.js 20 or later, with npm"):
        run(sys.executable, "-m", "hatchling", "build", environment=without_node, folder=repository)
