"""Where a tool's paths start, and how far they may lead."""

import os
import stat
from typing import BinaryIO

from bee.files.tree import is_inside
from bee.stream.context import Context
from bee.stream.problems import BeeError, UsageError, unreadable

# As git decides it: a NUL within this many bytes makes a file binary.
SNIFFED = 8000


def locate(context: Context, path: str, confine: bool = False) -> str:
    """The absolute path, where a relative one starts at the root. Links stay as they were named."""
    try:
        usable = bool(path) and b"\0" not in os.fsencode(path)
    except UnicodeEncodeError:
        usable = False
    if not usable:
        raise UsageError(f"{path!r} is not a path")
    joined = os.path.join(context.root, path)
    # After a link, `..` leads elsewhere than it seems to.
    absolute = os.path.realpath(joined) if ".." in path.replace(os.sep, "/").split("/") else os.path.normpath(joined)
    if confine:
        require_inside(context, os.path.realpath(absolute), path)
    return absolute


def require_inside(context: Context, physical: str, named: str) -> None:
    if not is_inside(context.root, physical):
        raise BeeError("forbidden-path", "it leads outside the workspace, to which the tools are confined", named)


def locate_folder(context: Context, path: str, confine: bool = False) -> str:
    folder = locate(context, path, confine)
    if not os.path.isdir(folder):
        code = "not-a-folder" if os.path.exists(folder) else "not-found"
        raise BeeError(code, "no such folder; check the path", context.display_path(folder))
    return folder


def open_regular(context: Context, absolute: str) -> BinaryIO:
    shown = context.display_path(absolute)
    try:
        # Looked at first, because opening a FIFO would wait for its writer.
        status = os.stat(absolute)
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if stat.S_ISDIR(status.st_mode) else "not a regular file"
            raise BeeError("not-a-file", f"{what}; name a file", shown)
        if status.st_size > context.max_bytes:
            raise BeeError("too-large", f"larger than {context.max_bytes} bytes; raise --max-bytes to read it", shown)
        return open(absolute, "rb")
    except OSError as error:
        raise unreadable(error, shown) from None


def binary_file(shown: str) -> BeeError:
    return BeeError("binary", "the file is binary; use a program that knows its format, or name its --encoding", shown)
