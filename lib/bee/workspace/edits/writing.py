"""write_file: new content for a whole file."""

import codecs
from collections.abc import Iterator

from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import BeeError
from bee.stream.summary import Rehearsal, no_rehearsal
from bee.workspace.changes.commit import Target
from bee.workspace.changes.plan import ChangePlan, carry_out
from bee.workspace.changes.textfile import TextFile, uniform_end, with_ends
from bee.workspace.records import WriteSummary


def write_file(
    context: Context,
    path: str,
    content: str | bytes,
    *,
    exact: bool = False,
    if_sha256: str | None = None,
    confine: bool = False,
    rehearse: Rehearsal = no_rehearsal,
) -> Iterator[Item]:
    """Create or replace a file. Unless `exact`, one that exists keeps its BOM, encoding and line ends.

    Empty bytes, which is what a dead program upstream gives, empty a file only if the context is `partial`.
    """

    def write(plan: ChangePlan) -> None:
        target = plan.target(path)
        if content == b"" and target.before and not context.partial:
            message = "the input is empty: the upstream may have died; --partial empties the file"
            raise BeeError("empty-input", message, target.shown)
        target.after = _as_given(target, content) if exact else restyled(plan, target, content)

    hashes = {} if if_sha256 is None else {path: if_sha256}
    return carry_out(context, WriteSummary(), write, confine=confine, hashes=hashes, rehearse=rehearse)


def _as_given(target: Target, content: str | bytes) -> bytes:
    if isinstance(content, bytes):
        return content
    TextFile(target.shown, "", b"", "utf-8").require_room_for(content)
    return content.encode()


def restyled(plan: ChangePlan, target: Target, content: str | bytes) -> bytes:
    """The content in the manner of the file that it replaces."""
    data = _as_given(target, content)
    if not target.after and not plan.context.encoding:
        return data
    try:
        file = plan.text_of(target)
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except (BeeError, UnicodeDecodeError):
        # One of the two is not text that Bee can read, so there is no manner to keep.
        return data
    if "\0" in text:
        return data
    file.require_room_for(text)
    ours, theirs = uniform_end(file.text), uniform_end(text)
    if ours and theirs and ours != theirs:
        text = with_ends(text, ours)
        if theirs == "\r\n":
            plan.context.warn("line-ends", "the file keeps its LF line ends; --exact writes CRLF", target.shown)
    return file.encode(text)
