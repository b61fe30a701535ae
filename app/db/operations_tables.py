"""What processes tell one another about their work, so that any of them can report on all."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from app.db.tables import Base, UtcDateTime


class Total(Base):
    """A sum that only grows, and that every process adds to."""

    __tablename__ = "totals"

    name: Mapped[str] = mapped_column(primary_key=True)
    label: Mapped[str] = mapped_column(primary_key=True)
    amount: Mapped[float]


class EngineSighting(Base):
    """One engine process, as it last answered."""

    __tablename__ = "engine_sightings"

    instance: Mapped[str] = mapped_column(primary_key=True)
    place: Mapped[str]  # the same for a process and the one that replaces it
    restarts: Mapped[int]  # of its JVM
    seen_at: Mapped[datetime] = mapped_column(UtcDateTime)
