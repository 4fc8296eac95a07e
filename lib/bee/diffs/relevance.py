"""Which files and hunks a reader can do without, or can read later."""

import re

from bee.diffs.declarations import indent_of
from bee.diffs.model import Hunk
from bee.diffs.records import Kind

_LOCK_FILE = re.compile(
    r"(?:\.lock(?:b|file|ed)?|[-.]lock\.(?:json|ya?ml|hcl|toml)"
    r"|(?:^|/)(?:go(?:\.work)?\.sum|npm-shrinkwrap\.json|(?:package|cartfile)\.resolved|pylock(?:\.\w+)?\.toml))$"
)
_GENERATED_FILE = re.compile(
    r"(?:[.-]min\.(?:[cm]?js|css)|\.(?:[cm]?js|css|d\.ts)\.map|_pb2(?:_grpc)?\.pyi?|\.pb(?:\.gw)?\.(?:go|cc|h|swift|dart)"
    r"|\.(?:designer|g|g\.i)\.(?:cs|vb)|\.(?:g|freezed)\.dart|\.(?:gen|generated)\.\w+|_generated\.(?:go|h|rs))$"
    r"|(?:^|/)(?:node_modules/|__generated__/|zz_generated)"
)
_GENERATED_NOTICE = (
    r"(?im)^.[ \t]*(?:#|//|/\*|\*|<!--|--|;|\"\"\"|\.\\\")(?:.{0,200}?"
    r"(?:@generated\b|<auto-?generated|generated\b.{0,200}do not (?:edit|modify)"
    r"|do not (?:edit|modify).{0,200}generated)"
    r"|\W{0,9}(?:this (?:file|code) (?:is|was|has been) )?(?:auto-?|automatically )generated (?:by|from|with|file)\b)"
)
_NOTICE_LINES = 20
_AUXILIARY = re.compile(
    r"(?:^|/)(?:tests?|specs?|__tests__|testdata|fixtures|docs?|examples?)/|(?:^|/)test_|[._](?:test|spec)s?\.\w+$"
    r"|\.(?:md|rst|txt|adoc|po|svg|snap)$|(?:^|/)\."
)
_INDENTED_LANGUAGES = (".py", ".pyi", ".pyx", ".yml", ".yaml", ".hs", ".fs", ".nim", ".coffee", ".sass", ".pug", ".gd")


def kind_by_name(path: str) -> Kind | None:
    path = path.lower()
    return "lock" if _LOCK_FILE.search(path) else "generated" if _GENERATED_FILE.search(path) else None


def says_it_is_generated(hunk: Hunk) -> bool:
    """By a comment at the top of the file that was there before, or that the file is created with."""
    if hunk.new_start > _NOTICE_LINES:
        return False
    # A change must not make itself minor by adding such a comment.
    sides = " +" if hunk.old_start == 1 and not hunk.marks.strip("+\\") else " -"
    count = _NOTICE_LINES - hunk.new_start + 1
    top = "\n".join(line[:400] for line, mark in zip(hunk.lines[:count], hunk.marks, strict=False) if mark in sides)
    return "generated" in top.lower() and re.search(_GENERATED_NOTICE, top) is not None


def is_auxiliary(path: str) -> bool:
    """Tests, documents and settings mostly follow from the change to the source."""
    return _AUXILIARY.search(path.lower()) is not None


def changes_only_white_space(path: str, hunk: Hunk, removed: str, added: str) -> bool:
    """Not if words are joined or split, nor if a line moves into another block."""
    # Undecodable bytes all look alike.
    if hunk.parents > 1 or "".join(removed.split()) != "".join(added.split()) or "\ufffd" in added:
        return False
    marked = list(zip(hunk.marks, hunk.lines, strict=True))
    old, new = ([line[1:] for mark, line in marked if mark in (" ", side) and line[1:].strip()] for side in "-+")
    if _words(old) != _words(new):
        return False
    if path.endswith(("Makefile", ".mk")):
        return [line[0] == "\t" for line in old] == [line[0] == "\t" for line in new]
    return not path.endswith(_INDENTED_LANGUAGES) or _depths(old) == _depths(new)


def _words(lines: list[str]) -> str:
    return re.sub(r"(?<!\w) | (?!\w)", "", " ".join(" ".join(lines).split()))


def _depths(lines: list[str]) -> list[int]:
    """How deep each line is that does not continue one with an open bracket."""
    indents, open_brackets = [], 0
    for line in lines:
        if not open_brackets:
            indents.append(indent_of(line))
        open_brackets = max(open_brackets + sum(map(line.count, "([{")) - sum(map(line.count, ")]}")), 0)
    depths = {indent: depth for depth, indent in enumerate(sorted(set(indents)))}
    return [depths[indent] for indent in indents]
