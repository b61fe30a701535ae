"""Times on a class's wall clock. A day runs to the same time tomorrow, in 23, 24 or 25 hours."""

from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from app.accounts.refusals import Refused


@cache
def zone_names() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def instant_of(wall: datetime, zone: ZoneInfo) -> datetime:
    """For a time that someone typed. One that the clocks skip or repeat is refused."""
    if not 2000 <= wall.year < 2200:
        raise Refused(f"The year {wall.year} looks like a slip.")
    if wall.tzinfo is not None:
        return wall.astimezone(UTC)
    first, second = (wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    if first != second:
        what = "happens twice" if first < second else "does not exist"
        raise Refused(
            f"{wall:%H:%M on %d %b %Y} {what} in {zone.key}, because the clocks change. "
            "Choose another time."
        )
    return first


def add_days(moment: datetime, days: int, zone: ZoneInfo) -> datetime:
    """Where the clocks skip or repeat that time, the later reading."""
    if not days:
        return moment
    wall = moment.astimezone(zone) + timedelta(days=days)
    return max(wall.replace(fold=fold).astimezone(UTC) for fold in (0, 1))


def days_late(accepted_at: datetime, due_at: datetime, zone: ZoneInfo) -> int:
    """Each day that has begun counts."""
    days = max(0, (accepted_at - due_at).days - 1)
    while accepted_at > add_days(due_at, days, zone):
        days += 1
    return days


def in_words(moment: datetime, zone: ZoneInfo) -> str:
    local = moment.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"
