"""The working tree against HEAD."""

from bee.files.git import ask_git, checkout_top
from bee.stream.problems import BeeError


def uncommitted(root: str) -> tuple[str, list[str]]:
    """The diff of the tracked files, and the files below the root that are neither tracked nor ignored."""
    top = checkout_top(root)
    if top is None:
        raise _no_change("the root is in no git checkout")
    # git cleans a file before it compares it, with a program that the checkout's configuration names.
    keys = (ask_git(top, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or "").split("\0")
    if any("=" in key for key in keys):
        raise _no_change("a git filter cannot be turned off")
    settings = [word for key in keys if key for word in ("-c", f"{key}=")]
    plainly = "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"
    diff = ask_git(top, *settings, "diff-index", "--patch", "--find-renames", *plainly, "HEAD", "--")
    untracked = ask_git(root, "ls-files", "-z", "--others", "--exclude-standard")
    if diff is None or untracked is None:
        raise _no_change("git cannot compare with HEAD; there may be no commit yet")
    return diff, untracked.split("\0")[:-1]


def _no_change(cause: str) -> BeeError:
    return BeeError("no-diff", f"{cause}; give the change with --diff")
