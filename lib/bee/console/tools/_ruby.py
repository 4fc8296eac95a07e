"""What the readers of Ruby's test runners and traces share."""

import re

FRAME = r"(?:[A-Za-z]:)?(?:<internal:)?[^\s:][^:]*+:\d+:in [`']"
CLASS = r"[A-Z]\w*+(?:::[A-Z]\w*+)*+"


def without_hints(message: list[str]) -> list[str]:
    """Ruby adds the source line with marks under it."""
    marks = {at for at, text in enumerate(message) if re.fullmatch(r"\s*\^+", text)}
    return [text for at, text in enumerate(message) if text.strip() and not {at, at + 1} & marks]
