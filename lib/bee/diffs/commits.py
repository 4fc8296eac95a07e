"""A commit's subject, author and body, from what git log or git format-patch prints above its files."""

import re
from contextlib import suppress

from bee.diffs.model import CommitStart
from bee.diffs.records import Commit

_MOST_UNITS = 10_000


class CommitMessage:
    def __init__(self, start: CommitStart) -> None:
        self._start = start
        self._lines: list[str] = []
        self._room = _MOST_UNITS

    def add(self, line: str) -> None:
        if self._room > 0:
            self._lines.append(line)
            self._room -= len(line) + 1

    @property
    def announces_files(self) -> bool:
        return self._start.style == "mail" and "---" in self._lines

    def record(self) -> Commit:
        start, text = self._start, "\n".join(self._lines) + "\n"
        if start.style == "oneline":
            return Commit(start.hash, start.rest)
        if start.style == "mail":
            head, _, rest = text.partition("\n\n")
            head = re.sub(r"\n[ \t]+", " ", head)
            body, end, _ = f"\n{rest}".partition("\n---\n")
            subject = re.sub(r"^\[[^\]]*PATCH[^\]]*\] *", "", _field("Subject:", head) or "")
            author, is_whole = _field("From:", head), bool(end)
        else:
            # Only the message is indented so far, but for the notes after it.
            found = re.search(r"(?m)^(?:    .*\n)(?:    .*\n|\n)*", text)
            head, message = (text[: found.start()], re.sub("(?m)^    ", "", found[0])) if found else (text, "")
            subject, _, body = message.strip().partition("\n\n")
            author, is_whole = _field("Author:|author", head), bool(found and found.end() < len(text))
        author = author and author.partition(" <")[0].strip('"')
        commit = Commit(start.hash, subject.replace("\n", " "), author, _field("(?:Author)?Date:", head))
        commit.body = body.strip() or None
        commit.shortened = [] if is_whole or self._room > 0 else ["body"]
        return commit


def _field(name: str, head: str) -> str | None:
    found = re.search(rf"(?m)^(?:{name}) +(.+)", head)
    if found and "=?" in found[1]:
        from email.errors import MessageError
        from email.header import decode_header, make_header

        with suppress(MessageError, ValueError, LookupError):
            return str(make_header(decode_header(found[1])))
    return found and found[1]
