import pytest

from app.engine import supervisor
from app.engine.errors import JvmLost
from app.limits import PlatformFault
from app.settings import Settings


def test_a_jvm_that_crashes_at_every_start_is_reported(monkeypatch):
    def crash(process, folder):
        raise JvmLost

    monkeypatch.setattr(supervisor, "Jvm", crash)
    keeper = supervisor.Supervisor(Settings())
    try:
        with pytest.raises(PlatformFault, match="could not start"):
            keeper.spark()
    finally:
        keeper.stop()
