"""Who may run code and save work."""

from app.db.tables import User
from app.settings import Settings

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")


def guests_may_practise(settings: Settings) -> bool:
    # The names count, not the bound address: a container binds every interface yet is reached
    # as localhost, and a reverse proxy reaches loopback on behalf of the whole world.
    return all(host.lower() in LOOPBACK_HOSTS for host in settings.allowed_hosts)


def public_address(settings: Settings) -> str | None:
    """For a link that is made outside any request. A site with a name is taken to use HTTPS."""
    names = (x for x in settings.allowed_hosts if x.lower() not in LOOPBACK_HOSTS and "*" not in x)
    return next((f"https://{name}" for name in names), None)


def may_practise(settings: Settings, user: User | None) -> bool:
    return guests_may_practise(settings) or (user is not None and user.role != "guest")
