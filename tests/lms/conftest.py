from tests.db.fixtures import database
from tests.lms.school import school
from tests.web.running_site import site, start_site

__all__ = ["database", "school", "site", "start_site"]
