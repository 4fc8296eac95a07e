"""The declaration around a change, as far as its hunk shows. The file may be at another version, or elsewhere."""

import re

from bee.diffs.model import Hunk
from bee.stream.units import clip

_SHOWN_UNITS = 80
_DECLARATION = re.compile(
    r"(?:(?:export|default|async|pub(?:\(\w+\))?|public|private|protected|internal|static|abstract|final|sealed|partial"
    r"|override|open|data|unsafe|const|local|suspend|declare) )*"
    r"(?:(?:defp?|class|func|fn|fun|function\*?|interface|struct|enum|impl|trait|module|namespace|record|type)"
    r"(?: [\w$.]+[?!]?(?:$|[(<\[:;]| *[{(<=:]| (?:extends|implements|struct|interface|for|do)\b)| \(\w+ [*\w]|<))"
    # A method that has no keyword.
    r"|(?:public|private|protected|internal|static) [^=;(]*\("
    r"|(?!(?:if|for|foreach|while|switch|catch|using|lock|return|function|synchronized|try|when)\b)"
    r"(?:async )?[\w$]+\([^()]*\)(?:: [^=;{]+)? \{$"
)


def is_declaration(line: str) -> bool:
    return _DECLARATION.match(line[:300].strip()) is not None


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


def declaration_around(hunk: Hunk, first_change: int) -> str | None:
    """git names the last declaration before the hunk, which is another if one begins or ends in the context."""
    lines, marks, columns = hunk.lines, hunk.marks, hunk.parents
    changed = (lines[at][columns:] for at in range(first_change, len(lines)) if marks[at] in "+-")
    first = next(filter(str.strip, changed), "")
    indent = indent_of(first) if first else 1
    if not indent and is_declaration(first):
        return _shown(first)
    if not indent and _opens_a_block(first.lstrip("@")) and _opens_a_block(hunk.heading):
        return None
    for at in range(first_change - 1, -1, -1):
        line = lines[at][columns:]
        if line.strip() and (outer := indent_of(line)) < indent:
            if is_declaration(line) or (_opens_a_block(line) and line.rstrip().endswith(tuple(":{([,"))):
                return _shown(line)
            # These may end the head of a declaration, or stand at the margin within one.
            indent = indent if line.lstrip()[0] in "){#" else outer
    return _shown(hunk.heading) or None


def _opens_a_block(line: str) -> bool:
    """By git's rule for any language."""
    return line[:1].isalpha() or line.startswith(("_", "$"))


def _shown(line: str) -> str:
    return clip(line.strip(), _SHOWN_UNITS).removesuffix("{").rstrip()
