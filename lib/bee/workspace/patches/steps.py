"""What every form of patch is read into."""

from msgspec import Struct

from bee.stream.problems import BeeError
from bee.workspace.edits.replacements import Replacement


class Add(Struct):
    path: str
    text: str = ""
    executable: bool | None = None


class Delete(Struct):
    """With `hunks`, the file must hold just what they remove."""

    path: str
    hunks: list[Replacement] | None = None


class DiffFacts(Struct):
    """What only a unified diff says of an update."""

    # How git's hashes of the file start, before and after.
    hashes: tuple[str, str] | None
    # Whether it starts from nothing, so that the file need not exist.
    may_create: bool
    # Whether the diff ends within a line of its context.
    is_unended: bool


class Update(Struct):
    path: str
    hunks: list[Replacement] = []
    new_path: str | None = None
    # Whether the file stays at `path` as it was.
    copies: bool = False
    executable: bool | None = None
    diff: DiffFacts | None = None


class Append(Struct):
    path: str
    text: str


class Replace(Struct):
    path: str
    old_text: str
    new_text: str


Step = Add | Delete | Update | Append | Replace


def malformed(message: str, line: int | None = None) -> BeeError:
    return BeeError("invalid-patch", f"line {line} of the patch: {message}" if line else message)
