"""Where each learner stopped reading, and the labels that they have put right in review."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.db.tables import Base, UtcDateTime


class Bookmark(Base):
    __tablename__ = "bookmarks"

    user_id: Mapped[int] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), primary_key=True
    )
    lesson_id: Mapped[str]
    anchor: Mapped[str]  # of a section
    saved_at: Mapped[datetime] = mapped_column(UtcDateTime)


class CorrectedLabel(Base):
    """It changes no mark: the submission stays as it was graded."""

    __tablename__ = "corrected_labels"

    submission_id: Mapped[str] = mapped_column(
        ForeignKey("submissions.id", ondelete="CASCADE"), primary_key=True
    )
    step_key: Mapped[str] = mapped_column(primary_key=True)
    corrected_at: Mapped[datetime] = mapped_column(UtcDateTime)
