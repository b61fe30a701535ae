"""The owner signs in with a link that `serve` prints, so no password is ever shipped."""

import secrets
import threading

from sqlalchemy import select

from app.accounts import sign_ins
from app.db.database import Database
from app.db.tables import User


class OwnerLink:
    """Works once, and only in the process that printed it."""

    def __init__(self) -> None:
        self.secret = sign_ins.new_token()
        self._used = False
        self._lock = threading.Lock()

    def redeem(self, database: Database, secret: str, browser_token: str) -> str | None:
        """Return the browser's new token, or None if the link is wrong or spent."""
        with self._lock:
            if self._used or not secrets.compare_digest(secret.encode(), self.secret.encode()):
                return None
            token = _sign_in_as_owner(database, browser_token)
            self._used = True
            return token


def _sign_in_as_owner(database: Database, browser_token: str) -> str:
    with database.begin() as session:
        owner = (
            session.scalar(select(User).where(User.role == "owner"))
            # The first owner keeps what they did as a guest.
            or sign_ins.find_user(session, browser_token)
            or User()
        )
        owner.role = "owner"
        # A fresh token: whoever knew or planted the guest's must not become the owner.
        sign_ins.sign_out(session, browser_token)
        token = sign_ins.new_token()
        sign_ins.sign_in(session, owner, token)
    return token
