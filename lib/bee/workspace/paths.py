"""Where a tool's paths start, and how far they may lead."""

import os

from bee.files.tree import is_inside
from bee.stream.context import Context
from bee.stream.problems import BeeError, UsageError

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


def binary_file(shown: str) -> BeeError:
    return BeeError("binary", "the file is binary; use a program that knows its format, or name its --encoding", shown)
