"""Flags that several workspace commands share."""

from bee.cli.flags import option, switch
from bee.cli.values import whole_number

CONFINE = switch("--confine", "refuse paths that lead outside the workspace")
DRY_RUN = switch("--dry-run", "say what would change, and change nothing")
IF_SHA256 = option("--if-sha256", "refuse a file whose hash does not start like this", "HASH")
NO_IGNORE = switch("--no-ignore", "include what git ignores")
OFFSET = option("--offset", "leave out the first N results", "N", whole_number()).or_else(0)
TYPE = (
    option("--type", "only this language or extension, such as python or cs (repeatable)", "TYPE").repeated().also("-t")
)


def file_text(word: str) -> str:
    """A word that is compared with the text of files: UTF-8, also where the locale says ASCII."""
    return word.encode(errors="surrogateescape").decode(errors="surrogateescape")
