"""Which of a finding's lines tell it, for the forms that print lines and no findings."""

import os
import re

from bee.console.lines import Block
from bee.findings.gist import essentials
from bee.findings.records import FindingRecord

_MOST_LINES = 6
_LONGEST = 1000
_ENOUGH_OF_TEXT = 24


def telling_lines(record: FindingRecord, block: Block) -> list[tuple[int, str]]:
    """Those with its message, its values, its place and its name, in the log's order."""
    lines = [(number, text, " ".join(text[:_LONGEST].split())) for number, text in block.lines if text.strip()]
    if len(lines) > 1:
        file = os.path.basename((record.path or "").replace("\\", "/"))
        name = (getattr(record, "name", None) or "").split()[-3:]
        said = [_words(part) for part in essentials(record.message or "", f"{file}:{record.line}:")]
        chosen: list[tuple[int, str, str]] = []
        for words in filter(None, (*said, _words(" ".join(name)))):
            # Long values may start alike, and each still needs its own line.
            chosen.append(max(lines, key=lambda line: (len(words & _words(line[2])), line not in chosen)))
        place = rf'{re.escape(file)}(?:", line |[:(]|:line ){record.line}\b'
        chosen += [line for line in lines if file and re.search(place, line[2])][-1:]
        lines = sorted(set(chosen)) or lines[:1]
    return [(number, text) for number, text, _ in lines[:_MOST_LINES]]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text)[:_ENOUGH_OF_TEXT])
