"""What can be said of docker-compose.yml and the Dockerfile without a Docker engine."""

import shutil
import subprocess

import pytest

from tests.school.compose_file import COMPOSE, ROOT, SERVICES

DOCKERFILE = (ROOT / "Dockerfile").read_text()


def compose_check(folder):
    own = ROOT / ".venv/compose/bin/docker-compose"
    program = shutil.which(own) or shutil.which("docker-compose")
    assert program or shutil.which("docker"), "Docker Compose is missing. `make test` installs it."
    command = [program] if program else ["docker", "compose"]
    return subprocess.run([*command, "config", "-q"], cwd=folder, capture_output=True, text=True)


def lint(dockerfile):
    command = [ROOT / "node_modules/.bin/dockerfile-utils", "lint", dockerfile]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_compose_accepts_the_file_and_would_refuse_a_wrong_one(tmp_path):
    checked = compose_check(ROOT)
    assert (checked.returncode, checked.stderr) == (0, "")
    wrong = (ROOT / "docker-compose.yml").read_text().replace("mem_limit", "memory_limit")
    (tmp_path / "docker-compose.yml").write_text(wrong)
    assert "memory_limit" in compose_check(tmp_path).stderr


def test_the_linter_accepts_the_dockerfile_and_would_refuse_a_wrong_one(tmp_path):
    assert lint(ROOT / "Dockerfile") == (0, "")
    (tmp_path / "Dockerfile").write_text(DOCKERFILE.replace("EXPOSE 8000", "EXPOSE web"))
    assert lint(tmp_path / "Dockerfile")[0] != 0


@pytest.mark.parametrize("name", ["web", "worker", "spark", "db"])
def test_a_service_has_no_more_power_than_it_needs(name):
    service = SERVICES[name]
    assert service["user"] in ("1000:1000", "postgres")
    assert service["cap_drop"] == ["ALL"]
    assert service["security_opt"] == ["no-new-privileges:true"]
    assert not {"privileged", "cap_add", "devices", "network_mode", "pid", "ipc"} & set(service)
    assert {"mem_limit", "healthcheck"} <= set(service)
    assert {mount.split(":")[0] for mount in service["volumes"]} <= set(COMPOSE["volumes"])


def test_only_web_is_published_and_on_loopback():
    published = {name: each["ports"] for name, each in SERVICES.items() if "ports" in each}
    assert published == {"web": ["127.0.0.1:8000:8000"]}


def test_spark_has_no_way_to_the_database_or_outside():
    spark, database = SERVICES["spark"], SERVICES["db"]
    for network in (*spark["networks"], *database["networks"]):
        assert COMPOSE["networks"][network]["internal"]
    assert not set(spark["networks"]) & set(database["networks"])
    assert [mount.split(":")[0] for mount in spark["volumes"]] == ["token"]
