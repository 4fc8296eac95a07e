"""Finding a text within another in linear time, however much the two repeat themselves."""

from collections.abc import Iterator


def occurrences(text: str, sought: str, start: int = 0) -> Iterator[int]:
    """Every position, also of those that overlap."""
    previous, at = None, text.find(sought, start)
    while at >= 0:
        yield at
        if previous is not None and 2 * (period := at - previous) <= len(sought):
            # It repeats itself with this period, so the next one needs only that much more.
            tail = sought[-period:]
            while text.startswith(tail, at + len(sought)):
                at += period
                yield at
        previous, at = at, text.find(sought, at + 1)
