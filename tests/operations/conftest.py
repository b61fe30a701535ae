from tests.db.fixtures import database
from tests.web.running_site import site, start_site

__all__ = ["database", "site", "start_site"]
