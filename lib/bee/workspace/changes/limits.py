"""How large a change may be. What is changed is held in memory, several times over."""

from bee.stream.problems import BeeError

FILE_BYTES = 256 << 20
# Of a patch, and of an edit's old and new text.
PATCH_BYTES = 32 << 20
PATCH_LINES = 1_000_000
# Of a file whose lines are compared one by one.
COMPARED_LINES = 2_000_000
# Places that an edit looks at one by one.
MATCHES = 1_000_000
# What a patch reads again by coming back to files.
REREAD_BYTES = 256 << 20


def too_large(what: str, path: str | None = None) -> BeeError:
    return BeeError("too-large", f"{what}; split the change, or make it with a command", path)


def require_file_size(size: int, path: str) -> None:
    if size > FILE_BYTES:
        raise BeeError("too-large", f"larger than {FILE_BYTES >> 20} MiB; change it with a command", path)


def require_patch_size(size: int, lines: int, path: str | None = None) -> None:
    if size > PATCH_BYTES or lines > PATCH_LINES:
        raise too_large(f"the input has over {PATCH_BYTES >> 20} MiB or {PATCH_LINES:,} lines", path)
