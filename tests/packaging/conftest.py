"""One clean virtual environment, which the Dockerfile's steps make. PySpark is slow to install."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.packaging import dockerfile
from tests.packaging.dockerfile import run

CHECKOUT = Path(__file__).parents[2]
NODE = ("node", "nodejs", "npm", "npx")
OF_THE_CHECKOUT = ("PYTHON", "VIRTUAL_ENV", "XDG_DATA_HOME", "GIT_DIR", "GIT_INDEX", "GIT_WORK")


@pytest.fixture(scope="package")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packaging")
    yield folder
    shutil.rmtree(folder)  # over a gigabyte


@pytest.fixture(scope="package")
def with_node(home):
    return _environment(home / "with-node", without=())


@pytest.fixture(scope="package")
def without_node(home):
    return _environment(home / "without-node", without=NODE)


@pytest.fixture(scope="package")
def repository(home, with_node):
    """The working tree, committed to a repository of its own. Nothing in it has been built."""
    folder = home / "repository"
    folder.mkdir()
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    for arguments in (
        ("init",),
        ("--work-tree", CHECKOUT, "add", "."),
        (*author, "commit", "--no-gpg-sign", "--no-verify", "-m", "Under test"),
        ("checkout", "."),
    ):
        run("git", *arguments, environment=with_node, folder=folder)
    assert not (folder / "static/dist").exists()
    return folder


@pytest.fixture(scope="package")
def image(home, repository, with_node, without_node):
    return dockerfile.build(
        repository, home, lambda base: with_node if base.startswith("node:") else without_node
    )


@pytest.fixture(scope="package")
def programs(image):
    """The `bin` folder of the virtual environment."""
    return Path(shutil.which("spark-forge", path=image.environment["PATH"])).parent.resolve()


@pytest.fixture(scope="package")
def sdist(home, repository, with_node):
    clone = shutil.copytree(repository, home / "clone")
    run(
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "-t",
        "sdist",
        environment=with_node,
        folder=clone,
    )
    [file] = clone.glob("dist/*.tar.gz")
    return file


@pytest.fixture(scope="package")
def wheel(home, sdist, without_node):
    """Made from the sdist, which proves that too."""
    shutil.unpack_archive(sdist, home / "sdist", filter="data")
    [folder] = (home / "sdist").iterdir()
    run(
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "-t",
        "wheel",
        environment=without_node,
        folder=folder,
    )
    [file] = folder.glob("dist/*.whl")
    return file


def _environment(programs, without):
    """The machine's programs and its settings for pip and npm, but nothing of the checkout's."""
    programs.mkdir()
    python = programs / "python"
    python.write_text(f'#!/bin/sh\nexec "{Path(sys.executable).resolve()}" "$@"\n')
    python.chmod(0o755)
    for folder in map(Path, os.get_exec_path()):
        for program in folder.absolute().glob("*"):
            link = programs / program.name
            ours = program.name == "spark-forge" or program.is_relative_to(CHECKOUT)
            if not (ours or program.name in without or os.path.lexists(link)):
                link.symlink_to(program)
    kept = {name: x for name, x in os.environ.items() if not name.startswith(OF_THE_CHECKOUT)}
    # Most modules are never imported, so compiling them all is wasted time.
    return kept | {"PATH": str(programs), "PIP_COMPILE": "0"}
