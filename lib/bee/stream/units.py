"""Measuring and clipping text in UTF-16 code units."""

# What it takes to say that a value was shortened, in any form.
MARKER_UNITS = len(',"shortened":["message"]')


def units(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def clip(text: str, cap: int) -> str:
    """The longest start of `text` within `cap` units that splits no character as a reader sees it."""
    start = text[:cap]
    if units(start) > cap:
        start = start.encode("utf-16-le", "surrogatepass")[: 2 * cap].decode("utf-16-le", "surrogatepass")
        start = start if text.startswith(start) else start[:-1]
    end = len(start)
    if end in (0, len(text)):
        return start
    seam = text[end - 1 : end + 1]
    if seam.isascii() and seam != "\r\n":
        return start
    import regex

    boundary = 0
    for character in regex.finditer(r"\X", text[: end + 1]):
        if character.end() <= end:
            boundary = character.end()
    return text[:boundary]


def abridged(text: str, cap: int) -> str:
    """Clipped, unless that would save less than it takes to say so."""
    return text if units(text[: cap + MARKER_UNITS + 1]) <= cap + MARKER_UNITS else clip(text, cap)


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only a line feed ends one, as editors count."""
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + ([rest] if rest else [])


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
