"""Items from the instruction files of coding agents."""

import posixpath
import re
from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from bee.store.front_matter import FrontMatter, split_front_matter
from bee.store.items import StoredItem, checked, id_from_content
from bee.store.records import Kind
from bee.store.scope import EVERYWHERE, escaped
from bee.store.sections import is_only_comments, sections_of

InstructionFormat = Literal["markdown", "cursor", "copilot"]

OVERRIDE, OVERRIDDEN = "AGENTS.override.md", "AGENTS.md"
_NAMES = ("agents.md", OVERRIDE.lower(), "claude.md", ".cursorrules")
# A file in one of these speaks for the folder above.
_TOOL_FOLDERS = (
    r"(?i)(?:^|/)\.(?:cursor/rules/.*|claude/rules/.*|github/instructions/.*|(?:claude|cursor|github)/[^/]*)$"
)


def is_instruction_file(path: str) -> bool:
    """Whether a search of a folder takes the file. Agents know these files by name alone."""
    path = path.lower()
    if posixpath.basename(path) in _NAMES or path.endswith((".mdc", ".instructions.md", "/copilot-instructions.md")):
        return True
    return path.endswith(".md") and "/.claude/rules/" in path


def folder_of(source: str | None, file_format: InstructionFormat = "markdown") -> str:
    """The folder that the file's instructions are about: "" for the whole project, as for a file outside it."""
    if source is None or source.startswith("../"):
        return ""
    if in_tool_folder := re.search(_TOOL_FOLDERS, source):
        return source[: in_tool_folder.start()]
    return posixpath.dirname(source) if file_format == "markdown" else ""


def _format_of(settings: FrontMatter, source: str | None) -> InstructionFormat:
    name = (source or "").lower()
    if "applyto" in settings.values:
        return "copilot"
    if "globs" in settings.values or "alwaysapply" in settings.values or name.endswith(".mdc"):
        return "cursor"
    return "copilot" if name.endswith(".instructions.md") else "markdown"


def _within(folder: str, globs: list[str]) -> tuple[str, ...]:
    """Globs that start at `folder`, made to start at the project's. No globs stand for the whole folder."""
    if not folder:
        return tuple(globs)
    prefix = f"{escaped(folder)}/"

    def moved(glob: str) -> str:
        if glob in EVERYWHERE:
            return f"{prefix}**"
        if glob.startswith(prefix):
            return glob
        anchored = "/" in glob.rstrip("/")
        return prefix + (glob.removeprefix("./").lstrip("/") if anchored else f"**/{glob}")

    return tuple(map(moved, globs or ["**"]))


def _globs(settings: FrontMatter, key: str, warn: Callable[[str], object]) -> list[str]:
    globs = settings.globs(key)
    if negated := [glob for glob in globs if glob.startswith("!")]:
        warn(f"left out {', '.join(negated)}: a glob cannot exclude, so the rule applies to those paths too")
    return [glob for glob in globs if glob not in negated] or ["**"] * bool(negated)


def read_instructions(
    text: str, source: str | None, wanted: InstructionFormat | None, warn: Callable[[str], object]
) -> list[StoredItem]:
    """`source` is the file's path in the project, or None for a pipe. Raises ValueError or UsageError."""
    if "\0" in text:
        raise ValueError("it holds NUL characters, so it is not text; check the file, or name its --encoding")
    settings, body = split_front_matter(text.replace("\r\n", "\n").replace("\r", "\n"))
    file_format = wanted or _format_of(settings, source)
    kind: Kind = "rule"
    if file_format == "markdown":
        globs = _globs(settings, "paths", warn)
        texts = [(section.slug, section.text) for section in sections_of(body)]
    else:
        always = file_format == "cursor" and settings.is_true("alwaysapply")
        globs = [] if always else _globs(settings, "globs" if file_format == "cursor" else "applyto", warn)
        # Its editor attaches such a file only on request, or when its description fits the task.
        kind = "rule" if always or globs else "memory"
        body = "" if is_only_comments(body) else body
        if kind == "memory" or not body.strip():
            body = "\n\n".join([settings.text("description"), body.strip("\n")])
        texts = [("", body)] if body.strip() else []
    scope = _within(folder_of(source, file_format), globs)
    items = [
        checked(
            StoredItem(f"{source}#{slug}" if slug else str(source), kind, part, scope, (), 0, True, source, position)
        )
        for position, (slug, part) in enumerate(texts)
    ]
    return items if source else [replace(item, id=id_from_content(item)) for item in items]
