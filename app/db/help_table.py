"""The help that each learner has asked for in each exercise."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.db.tables import Base


class HelpTaken(Base):
    __tablename__ = "help_taken"

    user_id: Mapped[int] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), primary_key=True
    )
    exercise_id: Mapped[str] = mapped_column(primary_key=True)
    hints: Mapped[int] = mapped_column(default=0)
    solution: Mapped[bool] = mapped_column(default=False)  # revealed before passing
