"""Long lists are shown a page at a time."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from app.web.forms import Fields, Line

PAGE_SIZE = 100


class Filters(Fields):
    page: int = Field(default=1, ge=1, le=10**6)
    q: Line = ""
    section: Line = ""


@dataclass(frozen=True, slots=True)
class Page:
    rows: list[Any]
    number: int
    total: int

    @property
    def last(self) -> int:
        return max(1, -(-self.total // PAGE_SIZE))


def count_of(session: Session, query: Select[*tuple[Any, ...]]) -> int:
    return session.scalar(select(func.count()).select_from(query.order_by(None).subquery())) or 0


def page_of(session: Session, query: Select[*tuple[Any, ...]], number: int) -> Page:
    rows = session.execute(query.limit(PAGE_SIZE).offset((number - 1) * PAGE_SIZE))
    shown = [row[0] if len(row) == 1 else row for row in rows]
    return Page(shown, number, count_of(session, query))
