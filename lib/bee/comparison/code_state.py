"""Whether two runs were of the same code."""

import hashlib
import os
import re
import stat

from bee.coverage.formats import named_like_report
from bee.coverage.selection import SOURCE_EXTENSIONS
from bee.files.git import ask_git, checkout_top

# A larger file is known by its size and time.
_READ_BYTES = 1 << 20
_WRITTEN_BY_RUNS = r"(?i).*\.(?:log|trx|sarif|pyc)|(?:.*/)?\.coverage"
_REPORT_START = rb"(?i)<(?:testsuites?|test-run|test-results|assemblies)\b"


def code_state(root: str, since_ns: int) -> str | None:
    """A digest of the checkout's tracked files and new source files, without what a run writes.

    None outside a git checkout, and if a file has changed after `since_ns`, for the run may not have seen that.
    """
    top = checkout_top(root)
    tracked = top and ask_git(top, "ls-files", "-z", "--recurse-submodules")
    untracked = top and ask_git(top, "ls-files", "-z", "--others", "--exclude-standard")
    if top is None or tracked is None or untracked is None:
        return None
    extensions = (*SOURCE_EXTENSIONS.split(), ".sh", ".bats", ".sql", ".toml", ".ini", ".cfg", ".yml", ".yaml")
    names = {*tracked.split("\0"), *(it for it in untracked.split("\0") if it.lower().endswith(extensions))}
    state, has_files = hashlib.sha256(), False
    for name in sorted(names - {""}):
        if re.fullmatch(_WRITTEN_BY_RUNS, name) or named_like_report(name):
            continue
        try:
            content, changed_ns = _content(os.path.join(top, name))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return None
        if name.lower().endswith(".xml") and re.search(_REPORT_START, content[:1000]):
            continue
        if changed_ns > since_ns:
            return None
        state.update(b"%s\0%d\0%s" % (os.fsencode(name), len(content), content))
        has_files = True
    return state.hexdigest() if has_files else None


def _content(path: str) -> tuple[bytes, int]:
    status = os.lstat(path)
    stamp = b"%d %d" % (status.st_size, status.st_mtime_ns)
    if not stat.S_ISREG(status.st_mode):
        return stamp, status.st_mtime_ns
    with open(path, "rb") as file:
        return file.read() if status.st_size <= _READ_BYTES else file.read(1000) + stamp, status.st_mtime_ns
