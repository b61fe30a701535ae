"""Who may run code and save work."""

from app.db.tables import User
from app.settings import Settings

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")


def guests_may_practise(settings: Settings) -> bool:
    # The names count, not the bound address: a container binds every interface yet is reached
    # as localhost, and a reverse proxy reaches loopback on behalf of the whole world.
    return all(host.lower() in LOOPBACK_HOSTS for host in settings.allowed_hosts)


def may_practise(settings: Settings, user: User | None) -> bool:
    return guests_may_practise(settings) or (user is not None and user.role != "guest")
