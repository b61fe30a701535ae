import pytest

from tests.classes.term import Term
from tests.db.fixtures import database

__all__ = ["database"]


@pytest.fixture
def term(database, course):
    return Term(database, course)
