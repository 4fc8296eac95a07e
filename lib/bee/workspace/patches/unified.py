"""From a unified diff, as git, diff -u and models write it, to steps."""

import re
from collections.abc import Callable

from bee.diffs.model import holds_nothing
from bee.diffs.names import unquoted
from bee.workspace.edits.replacements import Replacement
from bee.workspace.patches.naming import Named, named, paths_meant
from bee.workspace.patches.sections import FileSection, read_sections, unsupported
from bee.workspace.patches.steps import Add, Delete, DiffFacts, Step, Update, malformed


def parse_unified(text: str, exists: Callable[[str], bool], warn: Callable[[str, str], object]) -> list[list[Step]]:
    """The steps, in groups that each start from the same files."""
    # A diff of a CRLF file has no CR in its own lines; one that was saved with CRLF has.
    if not re.search(r"(?<!\r)\n(?!\Z)", text):
        text = text.replace("\r\n", "\n")
    sections = read_sections(text, warn)
    staying = [section for section in sections if not section.header.move]
    files = [named(section.header) for section in staying]
    is_bare = any(sides and sides[0].name == sides[1].name for sides in (it.header.sides for it in staying))
    steps = map(_step, staying, files, paths_meant(files, is_bare, exists))
    return _grouped([(it, _moving(it) if it.header.move else next(steps)) for it in sections])


def _moving(section: FileSection) -> Update:
    kind = section.header.move
    old, new = (unquoted(section.header.fields.get(f"{kind} {side}", "")) for side in ("from", "to"))
    if not new:
        raise malformed(f"the diff of {old} has no `{kind} to`; it may be cut off", section.header.line)
    step = _update(section, old)
    step.new_path, step.copies = new, kind == "copy"
    return step


def _step(section: FileSection, file: Named, path: str) -> Add | Delete | Update:
    step = _update(section, path)
    if file.is_deleted:
        if any(hunk.lines(" +") for hunk in step.hunks):
            raise malformed("the diff of a deleted file can only remove lines", section.header.line)
        return Delete(path, step.hunks)
    if not file.is_created:
        return step
    if any(hunk.lines(" -") for hunk in step.hunks):
        raise malformed("the diff of a new file can only add lines", section.header.line)
    text = "".join(line + end for hunk in step.hunks for (_, line), end in zip(hunk.body, hunk.ends, strict=True))
    return Add(path, text, step.executable)


def _update(section: FileSection, path: str) -> Update:
    fields = section.header.fields
    index = re.fullmatch(r"([0-9a-f]{4,})\.\.([0-9a-f]{4,})(?: (\d+))?", fields.get("index", ""))
    modes = [value for name, value in fields.items() if name.endswith(" mode")]
    if not all(re.fullmatch("1[026]0[0-7]{3}", mode) for mode in modes):
        raise malformed(f"the diff of {path} gives no file's mode", section.header.line)
    if any(mode.startswith(("12", "16")) for mode in [*modes, (index and index[3]) or ""]):
        raise unsupported(path)
    if not section.hunks and _needs_hunks(section, index):
        raise malformed(f"the diff of {path} has no hunk; it may be cut off", section.header.line)
    mode = fields.get("new mode") or fields.get("new file mode")
    step = Update(path, section.hunks, executable=bool(int(mode, 8) & 0o100) if mode else None)
    hashes = (index[1], index[2]) if index else None
    step.diff = DiffFacts(hashes, section.header.was_empty and len(section.hunks) == 1, section.is_unended)
    if index or (section.header.sides and section.header.sides[0].label):
        for hunk in section.hunks:
            _pin(hunk, section)
    return step


def _needs_hunks(section: FileSection, index: re.Match[str] | None) -> bool:
    fields = section.header.fields
    if section.header.sides or ("old mode" in fields and "new mode" not in fields) or "dissimilarity index" in fields:
        return True
    if index:
        return not all(map(holds_nothing, index.group(1, 2)))
    if section.header.move:
        return fields.get("similarity index", "100%") != "100%"
    return "similarity index" in fields or not fields.keys() & {"new mode", "new file mode", "deleted file mode"}


def _pin(hunk: Replacement, section: FileSection) -> None:
    """A program writes context on both sides unless the file ends there. So its diff does not fit a second time."""
    if all(sign == " " for sign, _ in hunk.body):
        raise malformed("a hunk changes nothing; make the diff without --word-diff or colour", section.header.line)
    has_before, has_after = hunk.body[0][0] == " ", hunk.body[-1][0] == " "
    hunk.at_end |= has_before and not has_after and hunk is section.hunks[-1]
    hunk.at_start = has_after and not has_before and hunk.start == 0


def _grouped(steps: list[tuple[FileSection, Add | Delete | Update]]) -> list[list[Step]]:
    """The parts of one diff do not see each other, so that files can swap names. Those of the next diff do.

    Where no commit opens it, the next diff is known by a part that makes sense only after an earlier one.
    """
    groups: list[list[Step]] = []
    written: set[str] = set()
    removed: set[str] = set()
    updated: set[str] = set()
    commit = None
    for section, step in steps:
        kind, is_rewrite = section.header.move, "dissimilarity index" in section.header.fields
        path = (step.new_path if isinstance(step, Update) else None) or step.path
        if kind:
            # git copies from a file as it was, and with -B also moves one that is then written anew.
            follows = path in written or (kind == "rename" and step.path in updated)
        else:
            follows = path in written or (path in removed and not (isinstance(step, Add) or is_rewrite))
        if follows or section.commit != commit:
            groups.append([])
            written, removed, updated, commit = set(), set(), set(), section.commit
        groups[-1].append(step)
        if isinstance(step, Delete) or kind == "rename":
            removed.add(step.path)
        if not isinstance(step, Delete):
            written.add(path)
        if not (isinstance(step, Delete) or kind or is_rewrite):
            updated.add(path)
    return groups
