import pytest

from tests.web.running_site import site, start_site

__all__ = ["site", "start_site"]


@pytest.fixture
def client(site):
    return site.client()
