"""The owner signs in with a link that `serve` prints, so no password is ever shipped."""

from sqlalchemy import select

from app.accounts import links, sign_ins
from app.accounts.refusals import Forbidden
from app.db.database import Database
from app.db.tables import User


class OwnerLink:
    """Works once, and only until the next one is made."""

    def __init__(self, database: Database) -> None:
        self._database = database
        with database.begin() as session:
            self.secret = links.issue(session, "owner")

    def has_password(self) -> bool:
        """Whether the owner can do without the link."""
        with self._database() as session:
            owner = session.scalar(select(User).where(User.role == "owner"))
        return bool(owner and owner.email and owner.password_hash)

    def redeem(self, secret: str, browser: sign_ins.Browser) -> str | None:
        """Return the browser's new token, or None if the link is wrong or spent."""
        with self._database.begin() as session:
            try:
                links.spend(session, secret, "owner")
            except Forbidden:
                return None
            owner = (
                session.scalar(select(User).where(User.role == "owner"))
                # The first owner keeps what they did as a guest.
                or sign_ins.find_user(session, browser.token)
                or User()
            )
            owner.role = "owner"
            return sign_ins.sign_in(session, owner, browser)
