"""The span of time that was asked for."""

from datetime import UTC, datetime
from functools import cache

from msgspec import Struct

# Stand in for the day of a request that the period leaves out.
OUTSIDE, UNDATED = "outside", "undated"


def in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def moment_of(timestamp: str | None) -> datetime | None:
    try:
        return in_utc(datetime.fromisoformat(timestamp or ""))
    except (ValueError, OverflowError):
        return None


@cache
def _day(timestamp: str | None) -> str | None:
    moment = moment_of(timestamp)
    return moment.date().isoformat() if moment else None


def day_of(timestamp: str | None) -> str | None:
    return _day(timestamp[:10] if timestamp and timestamp[-1] == "Z" else timestamp)


class Period(Struct, frozen=True):
    """Both ends are included, and are in UTC."""

    since: datetime | None
    until: datetime | None

    def day_of(self, timestamp: str | None) -> str | None:
        moment = moment_of(timestamp)
        if moment is None:
            return UNDATED
        return moment.date().isoformat() if self.overlaps(moment, moment) else OUTSIDE

    def holds(self, timestamp: str | None) -> bool:
        return self.day_of(timestamp) not in (OUTSIDE, UNDATED)

    def overlaps(self, start: datetime | None, end: datetime | None) -> bool:
        """An end that is not known may lie anywhere."""
        is_earlier = self.since and end and end < self.since
        return not (is_earlier or (self.until and start and start > self.until))
