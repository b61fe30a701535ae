import pytest

from tests.classes.term import Term
from tests.web.running_site import site, start_site

__all__ = ["site", "start_site"]


@pytest.fixture
def client(site):
    return site.client()


@pytest.fixture
def term(site, course):
    return Term(site.services.database, course)
