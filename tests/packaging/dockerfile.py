"""Follows the Dockerfile without Docker. Each stage gets a folder in place of its file system."""

import json
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

# These change the base image as root. The machine that runs the tests stands in for it.
SYSTEM_STEPS = ("apt-get ", "useradd ")
NO_BEARING_ON_THE_INSTALL = ("USER", "EXPOSE", "HEALTHCHECK", "LABEL", "STOPSIGNAL", "VOLUME")


@dataclass
class Stage:
    root: Path
    environment: dict[str, str]
    folder: Path
    command: list[str] = field(default_factory=list)

    def moved(self, text):
        """With each absolute path put under this stage's root."""
        return re.sub(r"(?<![^\s=:\"'])/(?=\w)", f"{self.root}/", text)

    def path(self, name):
        return self.folder / self.moved(name)


def run(*command, environment, folder):
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def build(source, home, environment_of):
    """Gives the last stage. `environment_of` a base image's name says which programs it has."""
    context, stages = _context(source, home / "context"), {}
    for instruction, rest in _instructions((source / "Dockerfile").read_text()):
        match instruction, shlex.split(rest):
            case "FROM", [image, *named]:
                root = home / f"stage-{len(stages)}"
                root.mkdir()
                stage = Stage(root, dict(environment_of(image)), root)
                stages[named[-1] if named else None] = stage
            case "WORKDIR", [folder]:
                stage.folder = stage.path(folder)
                stage.folder.mkdir(parents=True, exist_ok=True)
            case "COPY", [origin, name, target] if origin.startswith("--from="):
                # A link, since a virtual environment's scripts know where it was made.
                stage.path(target).parent.mkdir(parents=True, exist_ok=True)
                origin = stages[origin.removeprefix("--from=")]
                stage.path(target).symlink_to(origin.path(name).resolve(strict=True))
            case "COPY", [*names, target]:
                for name in names:
                    _copy(context / name, stage.path(target))
            case "RUN", _:
                if not rest.startswith(SYSTEM_STEPS):
                    # Without pip's cache, PySpark's wheel would be built once more.
                    script = stage.moved(rest).replace("--no-cache-dir", "")
                    run("sh", "-c", script, environment=stage.environment, folder=stage.folder)
            case "ENV", pairs:
                for name, value in (pair.split("=", 1) for pair in pairs):
                    before = stage.environment.get(name, "")
                    stage.environment[name] = stage.moved(value).replace(f"${name}", before)
            case "CMD", _:
                stage.command = json.loads(rest)
            case _:
                assert instruction in NO_BEARING_ON_THE_INSTALL, f"Teach this file {instruction}."
    return stage


def _instructions(text):
    """Of the last stage, and of the stages that it copies from."""
    text = re.sub(r"(?m)^\s*#.*\n", "", text).replace("\\\n", " ")
    *earlier, needed = re.split(r"(?m)^(?=FROM )", text)[1:]
    for stage in reversed(earlier):
        if f"--from={stage.splitlines()[0].split()[-1]} " in needed:
            needed = stage + needed
    return re.findall(r"(?m)^(\w+) +(.*)", needed)


def _context(source, folder):
    shutil.copytree(source, folder)
    for pattern in (source / ".dockerignore").read_text().split():
        for path in list(folder.glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    return folder


def _copy(source, target):
    if source.is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True)
    else:
        shutil.copy(source, target)
