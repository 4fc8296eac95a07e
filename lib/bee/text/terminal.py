"""Text as a terminal leaves it on the screen."""

import re

from bee.stream.forms import without_colour
from bee.text.alarms import CERTAIN, alarm_in, suspect_lines

# Erasing the whole line, or going back to its start.
_RESTART = r"\x1b\[(?:[12]K|[01]?G|\d{2,}D)"
_ERASED = rb"\x1b\[2K(?:\x1b\[[0-9;?]*[A-Za-z]|\r)*$"
_CURSOR_UP = rb"\x1b\[([1-9]\d?)?[AF]"


def without_escapes(text: str) -> str:
    """Those that start the line anew become a carriage return."""
    return without_colour(re.sub(_RESTART, "\r", text)) if "\x1b" in text else text


def as_drawn(text: str) -> tuple[str, bool]:
    """What stays of one line, with any error that was drawn over, and whether visible text was lost."""
    plain = without_escapes(text).rstrip("\r")
    if "\r" not in plain:
        return plain, False
    *earlier, last = [part for part in plain.split("\r") if part.strip()] or [""]
    data = "\n".join(earlier).encode()
    suspects = dict.fromkeys(data[start:end].decode() for start, end in suspect_lines(data))
    return " ".join([*filter(_is_grave, suspects), last]), bool(earlier)


def _is_grave(text: str) -> bool:
    alarm = alarm_in(text)
    return bool(alarm and alarm[0] <= CERTAIN + 1)


def drawn_over(data: bytes, first_line: int) -> set[int]:
    """The lines that cursor movement replaces with later ones, unless they tell of an error."""
    if b"\x1b" not in data or not re.search(rb"\x1b\[(?:\d*[AF]|2K)", data):
        return set()
    lines, gone = data.split(b"\n"), set()
    on_screen: list[int] = []
    for index, line in enumerate(lines):
        for count in re.findall(_CURSOR_UP, line):
            up = int(count or 1)
            gone.update(on_screen[-up:])
            del on_screen[-up:]
        if re.search(_ERASED, line[-200:]) and index + 2 < len(lines):
            gone.add(index)
        on_screen.append(index)
    return {first_line + at for at in gone if not _is_grave(without_colour(lines[at].decode(errors="replace")))}
