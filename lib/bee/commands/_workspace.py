"""Flags that several workspace commands share."""

from bee.cli.definition import Flag
from bee.cli.values import whole_number

CONFINE = Flag("--confine", "refuse paths that lead outside the workspace")
DRY_RUN = Flag("--dry-run", "say what would change, and change nothing")
IF_SHA256 = Flag("--if-sha256", "refuse a file whose hash does not start like this", "HASH")
NO_IGNORE = Flag("--no-ignore", "take in what git ignores")
OFFSET = Flag("--offset", "leave out the first N results", "N", whole_number(), 0)
TYPE = Flag(
    "--type", "only this language or extension, such as python or cs (repeatable)", "TYPE", count="*", aliases=("-t",)
)


def file_text(word: str) -> str:
    """A word that is compared with the text of files: UTF-8, also where the locale says ASCII."""
    return word.encode(errors="surrogateescape").decode(errors="surrogateescape")
