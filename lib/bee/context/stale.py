"""Which of an instruction file's references lead nowhere. In doubt a reference holds: a false alarm costs more."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

from bee.context.records import StaleReference
from bee.context.references import Reference, references_in
from bee.context.tasks import Makefile, run_by, scripts_of
from bee.files.globs import Globs
from bee.files.ignore import Ignore
from bee.files.tree import checkout_top, is_inside, walk
from bee.store.front_matter import split_front_matter
from bee.store.instructions import folder_of
from bee.stream.context import Context
from bee.stream.problems import BeeError, UsageError, unreadable

# A path that starts with one of these is the project's own, even if the whole folder is gone.
_USUAL_FOLDERS = {"src", "lib", "app", "apps", "packages", "docs", "doc", "scripts", "tools", "test", "tests"}
_MADE_BY_TOOLS = {
    "node_modules",
    "dist",
    "build",
    "target",
    "out",
    "vendor",
    "venv",
    ".venv",
    "tmp",
    "generated",
    ".git",
}
_MAKEFILE = r"(?i)(?:^|/)(?:(?:gnu)?makefile[^/]*|[^/]*\.(?:mk|make?))\Z"
_WRITES_MAKEFILES = ("CMakeLists.txt", "configure", "configure.ac", "Makefile.PL", "extconf.rb")
# Included settings, and a compiler's lists of dependencies.
_NO_RULES = r"\.env|\.d\)?\Z"
_GLOB_KEYS = ("globs", "paths", "applyto")


def _key(name: str) -> str:
    """Names that some file system takes for the same."""
    return unicodedata.normalize("NFC", name).casefold()


def _stem(path: str) -> str:
    """TypeScript's imports name a .ts file as .js."""
    return re.sub(r"\.[cm]?tsx?\Z", ".js", path)


class _CheckoutPaths:
    """The checkout's paths, from its top."""

    def __init__(self, context: Context) -> None:
        self._context = context
        # A project in an ignored folder is no part of the checkout around it.
        self.top = context.root if Ignore(context.root).is_root_hidden else checkout_top(context.root) or context.root
        self._ignore = Ignore(self.top)
        self.paths: list[str] = []
        self._by_name: dict[str, list[str]] = {}
        self.ignored: list[str] = []

        def fail(error: OSError) -> None:
            context.fail(unreadable(error, context.display_path(error.filename)))

        for entry in walk(self.top, fail, on_ignored=lambda it: self.ignored.append(self.name_of(it.path))):
            self.paths.append(path := self.name_of(entry.path))
            for name in {entry.name, _stem(entry.name)}:
                self._by_name.setdefault(_key(name), []).append(path)

    def name_of(self, absolute: str) -> str:
        return os.path.relpath(absolute, self.top).replace(os.sep, "/")

    def has(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.top, path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.top, path))

    def named(self, name: str) -> list[str]:
        return self._by_name.get(_key(name), [])

    def has_abridged(self, path: str) -> bool:
        """Whether some path has these names in this order, as in `api/client.py` for src/api/v2/client.py."""
        *folders, name = (it for it in _key(path).split("/") if it not in ("", ".", ".."))
        candidates = (iter(_key(it).split("/")[:-1]) for it in self.named(name))
        return any(all(folder in names for folder in folders) for names in candidates)

    def is_unknowable(self, path: str) -> bool:
        """Whether it lies outside the checkout, in a submodule that is not there, or is made by a tool."""
        if path.split("/")[0] == ".." or not _MADE_BY_TOOLS.isdisjoint(path.split("/")):
            return True
        absolute = os.path.join(self.top, path)
        if os.path.realpath(absolute) != absolute or any(f"{path}/".startswith(f"{it}/") for it in self._submodules):
            return True
        names = path.split("/")
        # Each is asked for as a folder, which both kinds of pattern hide.
        folders = (os.path.join(self.top, *names[:depth]) for depth in range(len(names)))
        return any(self._ignore.hidden_names(folder, {name: True}) for folder, name in zip(folders, names, strict=True))

    @cached_property
    def _submodules(self) -> list[str]:
        return re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", self.text_of(".gitmodules") or "")

    def text_of(self, path: str) -> str | None:
        try:
            with Context(self.top, encoding=self._context.encoding).open(os.path.join(self.top, path)) as file:
                return file.text()
        except BeeError:
            return None


class StaleCheck:
    def __init__(self, context: Context) -> None:
        self.checked = 0
        self._context, self._tree = context, _CheckoutPaths(context)

    def stale_in(self, shown: str, location: str | None, lines: list[str]) -> Iterator[StaleReference]:
        """`location` is None for a pipe, whose references start at the root. Raises BeeError."""
        absolute = os.path.realpath(location or "")
        is_file = location is not None and is_inside(self._tree.top, absolute)
        source = self._tree.name_of(absolute if is_file else os.path.join(self._context.root, "-"))
        names = source.split("/")[:-1]
        starts = ["/".join(names[:depth]) for depth in range(len(names), -1, -1)]
        text = "\n".join(lines)
        try:
            settings, body = split_front_matter(text)
            globs = [] if settings.is_true("alwaysapply") else [it for key in _GLOB_KEYS for it in settings.globs(key)]
            dead = self._dead(globs, folder_of(source))
        except (ValueError, UsageError) as error:
            raise BeeError("invalid-instructions", str(error), shown) from None
        for glob in dead:
            line = next((number for number, it in enumerate(lines, 1) if glob in it), 1)
            yield StaleReference(shown, line, line, "glob", glob)
        found: dict[tuple[str, str, str], Reference] = {}
        for part in references_in("\n" * (text.count("\n") - body.count("\n")) + body):
            for it in run_by(part) if isinstance(part, list) else [part]:
                found.setdefault((it.kind, it.text, it.folder), it)
        for it in sorted(found.values(), key=lambda it: it.line):
            holds = self._holds(it, starts)
            self.checked += holds is not None
            if holds is False:
                yield StaleReference(shown, it.line, it.line, it.kind, it.text, self._same_name(it))

    def _same_name(self, reference: Reference) -> str | None:
        alike = self._tree.named(posixpath.basename(reference.text.rstrip("/")))
        if len(alike) != 1 or reference.kind in ("make-target", "script"):
            return None
        return self._context.display_path(os.path.join(self._tree.top, alike[0]))

    def _dead(self, globs: list[str], folder: str) -> list[str]:
        """A glob for a type of file that the project lacks does no harm beside one that matches."""
        globs = [glob for glob in globs if not glob.startswith("!")]
        self.checked += len(globs)
        paths = [*self._tree.paths, *self._tree.ignored] if globs else []
        paths += [path.removeprefix(f"{folder}/") for path in paths if folder and path.startswith(f"{folder}/")]
        dead = [glob for glob in globs if not self._may_match(glob, paths)]
        return (
            dead if len(dead) == len(globs) else [glob for glob in dead if not self._may_match(_folders(glob), paths)]
        )

    def _may_match(self, glob: str, paths: list[str]) -> bool:
        start = posixpath.normpath(re.split(r"[^/]*[*?\[{]", glob)[0].lstrip("/"))
        matches = Globs([glob]).matches
        return any(map(matches, paths)) or (start != "." and self._tree.is_unknowable(start))

    def _holds(self, reference: Reference, starts: list[str]) -> bool | None:
        """None if there is no telling."""
        if reference.folder:
            moved = (posixpath.normpath(posixpath.join(start, reference.folder)) for start in starts)
            there = [it for it in moved if self._tree.is_folder(it) and not self._tree.is_unknowable(it)]
            if not there:
                return None
            starts = there + starts
        if reference.kind == "make-target":
            return self._has_target(reference.text, starts)
        if reference.kind == "script":
            return None if self._scripts is None else reference.text in self._scripts
        return self._has_path(reference, starts)

    def _has_path(self, reference: Reference, starts: list[str]) -> bool | None:
        tree, path = self._tree, reference.text.lstrip("/")
        places = [posixpath.normpath(posixpath.join(start, path)) for start in starts]
        places = places[:1] + [place for place in places[1:] if not place.startswith("..")]
        if any(map(tree.has, places)):
            return True
        # A link or an import is followed to the letter. Any other path may be abridged, or another project's.
        is_followed = reference.kind == "link" or (reference.kind == "import" and path.endswith(".md"))
        if not is_followed or reference.text.startswith("/"):
            if not path.strip("./") or tree.has_abridged(path):
                return True
            first, slash, _ = path.partition("/")
            is_here = first in _USUAL_FOLDERS or any(tree.is_folder(posixpath.join(it, first)) for it in starts)
            if not (is_here if slash else path.endswith(".md")):
                return None
        return None if any(map(tree.is_unknowable, places)) else False

    @cached_property
    def _scripts(self) -> set[str] | None:
        """Those of every package, for instructions seldom say in which one a script runs."""
        each = [scripts_of(self._tree.text_of(path) or "") for path in self._tree.named("package.json")]
        return None if None in each or not each else {name for scripts in each for name in scripts or ()}

    @cached_property
    def _makefiles(self) -> dict[str, Makefile]:
        paths = [it for it in self._tree.paths if re.search(_MAKEFILE, it) and not self._tree.is_folder(it)]
        # One that cannot be read may have any target.
        return {path: Makefile("%:" if (text := self._tree.text_of(path)) is None else text) for path in paths}

    def _has_target(self, target: str, starts: list[str]) -> bool | None:
        if any(makefile.may_have(target) for makefile in self._makefiles.values()):
            return True
        if any(self._tree.has(posixpath.join(it, name)) for it in starts for name in (target, *_WRITES_MAKEFILES)):
            return None
        in_use = [path for path in self._makefiles if posixpath.dirname(path) in starts]
        for path in in_use:
            if path not in self._makefiles or self._makefiles[path].takes_anything:
                return None
            included = (posixpath.join(posixpath.dirname(in_use[0]), it) for it in self._makefiles[path].includes)
            in_use += [
                it for it in map(posixpath.normpath, included) if it not in in_use and not re.search(_NO_RULES, it)
            ]
        return False if in_use else None


def _folders(glob: str) -> str:
    return re.sub(r"(?<![^/])[^/]*\*[^/]*\Z", "*", glob)
