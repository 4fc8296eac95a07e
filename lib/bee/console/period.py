"""Reading only the lines of a log that were written within a period."""

from datetime import datetime, time

from bee.console.service_lines import time_of

Moment = datetime | time


class TimeWindow:
    """Both ends are included. A line without a time goes with the line above it."""

    def __init__(self, since: Moment | None, until: Moment | None) -> None:
        self.has_seen_time = False
        self._since, self._until = since, until
        self._is_inside = True
        dated = next((it for it in (since, until) if isinstance(it, datetime)), datetime(2000, 1, 1))
        self._today = dated.year, (dated.month, dated.day)

    def select(self, data: bytes) -> bytes:
        """The same lines, of which those outside the period are empty."""
        lines = data.split(b"\n")
        for index, line in enumerate(lines):
            if written := time_of(line[:4000].decode(errors="replace"), *self._today):
                self.has_seen_time = True
                self._is_inside = _compared(written, self._since) >= 0 >= _compared(written, self._until)
            if not self._is_inside:
                lines[index] = b""
        return b"\n".join(lines)


def _compared(written: datetime, bound: Moment | None) -> float:
    """Zones count only if both have one: otherwise the times are compared as they are written."""
    if bound is None:
        return 0
    if isinstance(bound, time):
        bound = datetime.combine(written.date(), bound)
    if written.tzinfo is None or bound.tzinfo is None:
        written, bound = written.replace(tzinfo=None), bound.replace(tzinfo=None)
    return (written - bound).total_seconds()
