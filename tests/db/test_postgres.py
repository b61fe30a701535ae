from concurrent.futures import ThreadPoolExecutor
from subprocess import run
from sys import executable

import pytest
from sqlalchemy.exc import OperationalError

from app.db.database import database_url, open_database
from app.settings import Settings
from tests.db.fixtures import new_guest

OPEN = """
import sys, pathlib, sqlalchemy
from app.db.database import open_database
with open_database(pathlib.Path(sys.argv[1]), sqlalchemy.make_url(input())):
    pass
"""


def test_processes_that_start_together_migrate_once(postgres, tmp_path):
    with postgres.new_database(migrated=False) as url, ThreadPoolExecutor() as threads:

        def start(_):
            address = url.render_as_string(hide_password=False)
            return run([executable, "-c", OPEN, tmp_path], input=address, text=True).returncode

        assert list(threads.map(start, range(3))) == [0, 0, 0]
        with open_database(tmp_path, url) as database:
            assert new_guest(database).id == 1


def test_a_wrong_password_is_refused(postgres_url, tmp_path):
    wrong = open_database(tmp_path, postgres_url.set(password="wrong"))
    with pytest.raises(OperationalError, match="password authentication failed"), wrong:
        pass


@pytest.mark.parametrize("saved", ["p@ss/w: d%", "p@ss/w: d%\n", "\ufeffp@ss/w: d%\r\n"])
def test_the_password_comes_from_its_file_however_that_was_saved(tmp_path, saved):
    (file := tmp_path / "password").write_bytes(saved.encode())
    address = "postgres://forge:old@db/forge?sslmode=require"
    url = database_url(Settings(database_url=address, database_password_file=file))
    assert (url.password, url.query["sslmode"]) == ("p@ss/w: d%", "require")


@pytest.mark.parametrize("url", ["hunter2", "mysql://a:hunter2@db/x", "postgresql://a:hunter2/x"])
def test_a_wrong_url_is_explained_and_not_quoted(url):
    with pytest.raises(ValueError, match="must look like") as refusal:
        database_url(Settings(database_url=url))
    assert "hunter2" not in str(refusal.value)
