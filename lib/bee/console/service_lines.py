"""One line of a service's log, as plain text, logfmt or JSON: its level, its message and its time."""

import re
from datetime import UTC, datetime
from typing import Any

from bee.console.lines import LANE
from bee.console.records import EventLevel
from bee.stream.entries import decode, encode
from bee.stream.forms import without_colour
from bee.text.steps import STAMP

_LEVELS: dict[EventLevel, str] = {
    "fatal": "fatal ftl critical crit panic emerg emergency alert f",
    "error": "error err erro eror severe fail e",
    "warning": "warning warn wrn w",
    "info": "info inf information notice log i",
    "debug": "debug dbg dbug debu trace trc trce verbose vrb fine finer finest",
}
LEVEL_OF_WORD = {word: level for level, words in _LEVELS.items() for word in words.split()}
_WORDS = "|".join(sorted((word for word in LEVEL_OF_WORD if len(word) > 1), key=len, reverse=True))
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
_MONTH = "|".join(re.findall("...", _MONTHS))
_CLOCK = (
    r"(?P<hour>\d\d):(?P<minute>\d\d):(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?"
    r"(?: ?(?P<zone>Z\b|[+-]\d\d:?\d\d\b))?"
)
_TIME = (
    rf"(?:(?P<year>\d{{4}})[-/](?P<month>\d\d)[-/](?P<day>\d\d)[T ]|(?P<name>{_MONTH}) +(?P<date>\d\d?) "
    rf"|(?P<dd>\d\d)/(?P<mon>{_MONTH})/(?P<yyyy>\d{{4}}):|[IWEF](?P<mm>\d\d)(?P<md>\d\d) )?{_CLOCK}"
)
# How a line of a service's log starts: with a time, a level, or the brace of a JSON object.
START = (
    rf"\[?(?:\d{{4}}[-/]\d\d[-/]\d\d[T ]|(?:{_MONTH}) +\d\d? |[IWEF]\d{{4}} )?\d\d:\d\d:\d\d"
    r"|\{ ?\"|(?:time|ts|t|level|lvl)="
    r"|\[?(?:FATAL|CRITICAL|ERROR|WARNING|WARN|INFO|DEBUG)(?::[\w.]+:|\]? +\[?\d|\[\d)|[\d.]{7,15} \S+ \S+ \[\d"
)
_PLAIN_LEVEL = rf"(?<![\w/.=-])({_WORDS.upper()})(?![\w/.=-])|\[(?:\w+:)?((?i:{_WORDS})) *\]"
_LEVEL_KEYS = ("level", "severity", "lvl", "levelname", "log.level", "loglevel", "LogLevel", "Level", "@l", "@level")
_MESSAGE_KEYS = ("msg", "message", "event", "Message", "@m", "@mt", "@message")
_TIME_KEYS = ("time", "timestamp", "ts", "t", "@timestamp", "@t", "asctime", "Timestamp")
_CONSTANT_KEYS = ("pid", "hostname", "v")
_PAIR = r'(?<![\w.@-])([\w.@-]+)=("(?:[^"\\]|\\.)*+"|\S*)'
_LEVEL_WITHIN = 120


def own_text(line: str) -> str:
    """A CI runner's stamp does not make a line a service's."""
    line = without_colour(line).strip()
    prefix = re.match(f"(?:{STAMP})?(?:(?!{START})(?:{LANE}))?", line)
    return line[prefix.end() :].lstrip() if prefix else line


def read_entry(text: str) -> tuple[EventLevel | None, str] | None:
    """The level, if the line has one, and what it says. None if it is no line of a service's log."""
    if not re.match(START, text := own_text(text)):
        return None
    if (fields := _fields(text)) is not None:
        level = next((_level_of(fields[key]) for key in _LEVEL_KEYS if key in fields), None)
        return (level, _message(fields)) if level else None
    if text.startswith("{"):
        return None
    stamp = re.compile(rf"\[?{_TIME}\]?[ :|-]*").match(text)
    rest = text[stamp.end() :] if stamp else text
    if text[0] in "IWEF" and text[1].isdigit():
        return LEVEL_OF_WORD[text[0].lower()], rest
    found = re.match(rf"((?i:{_WORDS}))(?=[ :\]])", rest) or re.compile(_PLAIN_LEVEL).search(rest, 0, _LEVEL_WITHIN)
    if found is None:
        return None, rest
    level = LEVEL_OF_WORD[found[found.lastindex or 0].lower()]
    return level, f"{rest[: found.start()].rstrip(' [')} {rest[found.end() :].lstrip(' ]:|-')}".strip()


def _fields(text: str) -> dict[str, Any] | None:
    if text.startswith("{"):
        try:
            fields = decode(text.encode())
        except (ValueError, RecursionError):
            return None
        return fields if isinstance(fields, dict) else None
    if not re.search(r"(?:^| )(?:level|lvl)=", text[:_LEVEL_WITHIN]) or not re.match(r"\w+=", text):
        return None
    return {key: value.removeprefix('"').removesuffix('"') for key, value in re.findall(_PAIR, text)}


def _level_of(value: Any) -> EventLevel | None:
    """pino and bunyan count in tens."""
    if type(value) is int and value >= 10:
        by_tens: tuple[EventLevel, ...] = ("debug", "debug", "info", "warning", "error", "fatal")
        return by_tens[min(value // 10, 6) - 1]
    return LEVEL_OF_WORD.get(str(value).lower())


def _message(fields: dict[str, Any]) -> str:
    """The message, then the error, then the other fields."""
    said = [str(fields[key]) for key in _MESSAGE_KEYS if fields.get(key)]
    plain = {*_LEVEL_KEYS, *_MESSAGE_KEYS, *_TIME_KEYS, *_CONSTANT_KEYS}
    for key in sorted((key for key in fields if key not in plain), key=lambda key: not key.startswith(("err", "exc"))):
        value = fields[key]
        said.append(f"{key}={value if isinstance(value, str) else encode(value).decode()}")
    return " ".join(" ".join(said).split())


def time_of(text: str, year: int, day: tuple[int, int]) -> datetime | None:
    """When the line was written. `year` and `day` stand in for what its stamp leaves out."""
    if not re.match(STAMP, text) and not re.match(START, text := own_text(text)):
        return None
    epoch = re.search(r'(?:"(?:time|timestamp|ts)": ?|\b(?:time|ts)=)(\d{10})(\d{3})?\d*(\.\d+)?', text)
    if epoch:
        return datetime.fromtimestamp(int(epoch[1]) + float(f".{epoch[2]}" if epoch[2] else epoch[3] or 0), UTC)
    key = re.search(rf'"(?:{"|".join(_TIME_KEYS)})": ?"', text) if text.startswith("{") else None
    found = re.compile(_TIME).search(text, key.end() if key else 0)
    if found is None:
        return None
    name = found["name"] or found["mon"]
    month = _MONTHS.index(name) // 3 + 1 if name else int(found["month"] or found["mm"] or day[0])
    date = int(found["day"] or found["date"] or found["dd"] or found["md"] or day[1])
    clock = f"{found['hour']}:{found['minute']}:{found['second']}.{found['fraction'] or 0}{found['zone'] or ''}"
    try:
        return datetime.fromisoformat(f"{int(found['year'] or found['yyyy'] or year):04}-{month:02}-{date:02}T{clock}")
    except ValueError:
        return None
