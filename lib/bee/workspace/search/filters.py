"""Which files of a tree a search looks at, and what it passes over."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import get_args

from bee.files.globs import Globs
from bee.files.tree import walk
from bee.stream.context import Context
from bee.stream.problems import BeeError, unreadable
from bee.workspace.records import Skipped, SkipReason

_NAMED_PATHS = 5
# Any other type is taken for an extension.
_TYPES = {
    "c": "c h", "cpp": "cpp cc cxx hpp hh hxx h", "csharp": "cs", "html": "html htm", "javascript": "js jsx mjs cjs",
    "js": "js jsx mjs cjs", "kotlin": "kt kts", "markdown": "md markdown mdx", "md": "md markdown mdx",
    "py": "py pyi", "python": "py pyi", "ruby": "rb", "rust": "rs", "sh": "sh bash zsh", "ts": "ts tsx mts cts",
    "typescript": "ts tsx mts cts", "yaml": "yaml yml", "yml": "yaml yml",
}  # fmt: skip


class FileFilter:
    """Globs speak of paths from the searched folder or from the root. One that starts with `!` excludes."""

    def __init__(
        self, context: Context, globs: Sequence[str] = (), file_type: str | None = None, honour_ignore: bool = True
    ) -> None:
        self._context, self._honour_ignore = context, honour_ignore
        root = os.path.join(context.root, "").replace(os.sep, "/")
        globs = [
            f"/{glob[len(root) :]}" if glob.startswith(root) else glob for glob in globs if glob not in ("", ".", "./")
        ]
        self._wanted = Globs(glob for glob in globs if not glob.startswith("!"))
        self._unwanted = Globs(glob[1:] for glob in globs if glob.startswith("!"))
        names = [name.lstrip(".") for name in (file_type or "").lower().split(",")]
        self._endings = tuple(f".{extension}" for name in names for extension in _TYPES.get(name, name).split())
        self._skipped = {reason: Skipped(reason) for reason in get_args(SkipReason)}

    def skip(self, reason: SkipReason, shown: str) -> None:
        skipped = self._skipped[reason]
        skipped.count += 1
        if len(skipped.paths) < _NAMED_PATHS:
            skipped.paths.append(shown)

    def skipped(self) -> list[Skipped]:
        return [skipped for skipped in self._skipped.values() if skipped.count]

    def entries(
        self, folder: str, on_fault: Callable[[BeeError], object] | None = None
    ) -> Iterator[tuple[os.DirEntry[str], str]]:
        """The chosen entries below an absolute path, each with its name in records. Faults go to the context."""
        context, offset = self._context, len(os.path.join(folder, ""))
        prefix = context.display_path(folder)
        prefix = "" if prefix == "." else os.path.join(prefix, "").replace(os.sep, "/")
        filters = bool(self._wanted or self._unwanted or self._endings)

        def on_error(error: OSError) -> None:
            (on_fault or context.fail)(unreadable(error, context.display_path(error.filename)))

        def on_ignored(entry: os.DirEntry[str]) -> None:
            relative = entry.path[offset:].replace(os.sep, "/")
            if entry.is_dir(follow_symlinks=False) or self._chooses(relative, prefix):
                self.skip("ignored", prefix + relative)

        for entry in walk(folder, on_error, honour_ignore=self._honour_ignore, on_ignored=on_ignored):
            relative = entry.path[offset:].replace(os.sep, "/")
            if not filters or self._chooses(relative + "/" * entry.is_dir(follow_symlinks=False), prefix):
                yield entry, prefix + relative

    def _chooses(self, relative: str, prefix: str) -> bool:
        if self._endings and not relative.lower().endswith(self._endings):
            return False
        if self._unwanted and _matches(self._unwanted, relative, prefix):
            return False
        return not self._wanted or _matches(self._wanted, relative, prefix)


def _matches(globs: Globs, relative: str, prefix: str) -> bool:
    return globs.matches(relative) or (bool(prefix) and prefix[0] != "/" and globs.matches(prefix + relative))
