from tests.db.fixtures import database

__all__ = ["database"]
