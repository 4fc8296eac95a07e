"""Changing a JSON file that people wrote, one member at a time, so that every other byte stays."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|(//[^\r\n]*|/\*.*?\*/)', re.DOTALL)
_GAP = re.compile(r"[\s,:\ufeff]*")
Path = Sequence[str | int]


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


class JsonText:
    """Raises json.JSONDecodeError if the text is no JSON."""

    def __init__(self, text: str, allows_comments: bool) -> None:
        self._allows_comments = allows_comments
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._step = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
        self._set(text)

    def _set(self, text: str) -> None:
        self.text = text
        self._plain = _STRING_OR_COMMENT.sub(_blanked, text) if self._allows_comments else text
        self.value: Any = json.loads(self._plain.replace("\ufeff", " ", text.startswith("\ufeff")))

    def add(self, path: Path, key: str | None, value: object) -> None:
        """A last member of the object at `path`, or without a key of the array."""
        start = self._start_of(path)
        members = self._members(start)
        indent = self._indent_at(start) + self._step
        if members and "\n" in self._plain[start : members[-1].start]:
            indent = self._indent_at(members[-1].start)
        text = (f"{json.dumps(key)}: " if key else "") + json.dumps(value, indent=self._step, ensure_ascii=False)
        text = f"\n{text}".replace("\n", self._newline + indent)
        at = members[-1].end if members else start + 1
        # A comment at the end of the last member's line stays with it.
        end = at + len(rest[0]) if (rest := re.match(r"[ \t]*(?=\r?\n)", self._plain[at:])) else at
        self._set(self.text[:at] + "," * bool(members) + self.text[at:end] + text + self.text[end:])

    def remove(self, path: Path) -> None:
        start = self._start_of(path[:-1])
        members = self._members(start)
        member = {it.key: it for it in members}[path[-1]]
        at = members.index(member)
        text, begin, end = self.text, len(self.text[: member.start].rstrip(" \t")), member.end
        begin -= len(self._newline) * text[:begin].endswith(self._newline)
        if at + 1 < len(members):
            end = self._plain.index(",", end) + 1
        text = text[:begin] + text[end:]
        if at + 1 == len(members) and at:
            comma = self._plain.index(",", members[at - 1].end)
            text = text[:comma] + text[comma + 1 :]
        self._set(text)

    def was_empty(self, path: Path) -> bool:
        """Whether `add` found this as `{}` or `[]`, whose end it leaves on the line of the new member."""
        start = self._start_of(path)
        return self._plain[start + 1] in "\r\n" and self._plain[self._members(start)[-1].end] in "]}"

    def replace(self, path: Path, value: str) -> None:
        start = self._start_of(path)
        end = json.JSONDecoder().raw_decode(self._plain, start)[1]
        self._set(self.text[:start] + json.dumps(value, ensure_ascii=False) + self.text[end:])

    def _start_of(self, path: Path) -> int:
        start = self._past_gap(0)
        for key in path:
            start = {member.key: member.value_start for member in self._members(start)}[key]
        return start

    def _members(self, start: int) -> list[_Member]:
        members: list[_Member] = []
        decode, at = json.JSONDecoder().raw_decode, self._past_gap(start + 1)
        while self._plain[at] not in "]}":
            key, after = decode(self._plain, at) if self._plain[start] == "{" else (len(members), at)
            value_start = self._past_gap(after)
            members.append(_Member(key, at, value_start, decode(self._plain, value_start)[1]))
            at = self._past_gap(members[-1].end)
        return members

    def _past_gap(self, at: int) -> int:
        gap = _GAP.match(self._plain, at)
        assert gap
        return gap.end()

    def _indent_at(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]


def _blanked(found: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", found[0]) if found[1] else found[0]
