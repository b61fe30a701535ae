import pytest
from hypothesis import HealthCheck, settings

from app.content.loader import load_course
from app.grading.grader import open_grader
from app.grading.program import Program
from app.resources import BUNDLE_ROOT
from app.settings import Settings
from tests.db.fixtures import database_address
from tests.db.postgres import postgres, postgres_url

__all__ = ["database_address", "postgres", "postgres_url"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def course():
    return load_course(BUNDLE_ROOT)


@pytest.fixture(scope="session")
def grader(course):
    with open_grader(Settings(engine_quick_start=True), course) as grader:
        grader.wait_ready()
        yield grader


@pytest.fixture(scope="session")
def run(grader):
    """Runs a script as the playground does."""

    def run(source, language="python", **options):
        return grader.run(Program(source, language, **options))

    return run
