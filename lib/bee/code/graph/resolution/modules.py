"""Which files an import means."""

import os
import posixpath
import re
import sys
from collections import defaultdict
from functools import cache, cached_property
from typing import Literal

import webencodings
from msgspec import Struct

from bee.code.graph.project import File, Project, ancestors, joined
from bee.code.graph.resolution.packages import Packages
from bee.code.sources.languages import MATCHED_BY_NAME, Family, kin_of
from bee.files.tree import is_inside

_NODE_MODULES = frozenset({
    "assert", "async_hooks", "buffer", "child_process", "cluster", "console", "crypto", "dgram", "dns", "events", "fs",
    "http", "http2", "https", "module", "net", "os", "path", "perf_hooks", "process", "querystring", "readline",
    "stream", "string_decoder", "timers", "tls", "tty", "url", "util", "v8", "vm", "worker_threads", "zlib",
})  # fmt: skip
_ASSET = re.compile(r"\.(?:s?css|less|json|svg|png|jpe?g|gif|webp|wasm|html|md|ya?ml|txt)(?:\?|$)").search
_CRATE_ROOTS = ("lib.rs", "main.rs")


class Module(Struct, frozen=True):
    """`name` is the path of a file or a folder, or the name of a namespace."""

    kind: Literal["file", "folder", "namespace"]
    family: Family
    name: str


# Several modules fit, or it is named like something in the project; otherwise it is not the project's.
Found = Module | Literal["unknown", "external"]


class Modules:
    def __init__(self, project: Project) -> None:
        self._project, self._paths = project, project.paths
        self.packages = Packages(project, self._read)
        self._manifest = cache(self._read_manifest)
        self._python_absolute = cache(self._find_python_absolute)

    @cached_property
    def _folders(self) -> set[str]:
        return {
            ancestor for folder in {path.rpartition("/")[0] for path in self._paths} for ancestor in ancestors(folder)
        }

    @cached_property
    def _by_stem(self) -> dict[str, set[str]]:
        """Files without their extensions, and folders, by their last part."""
        stems = defaultdict(set)
        for stem in {*(posixpath.splitext(path)[0] for path in self._paths), *self._folders}:
            stems[stem.rpartition("/")[2]].add(stem)
        return stems

    def _ending_in(self, ending: str) -> list[str]:
        return sorted(it for it in self._by_stem.get(ending.rpartition("/")[2], ()) if f"/{it}".endswith(f"/{ending}"))

    def _read(self, name: str) -> str | None:
        """A file below the root."""
        path = os.path.realpath(os.path.join(self._project.root, name)) if "\0" not in name else ""
        if not (is_inside(self._project.root, path) and os.path.isfile(path)):
            return None
        try:
            with open(path, "rb") as file:
                text: str = webencodings.decode(file.read(1 << 20), "utf-8")[0]
                return text
        except OSError:
            return None

    def _read_manifest(self, folder: str, name: str, pattern: str) -> str | None:
        found = re.search(pattern, self._read(joined(folder, name)) or "")
        return found[1] if found else None

    def find(self, file: File, written: str) -> Found:
        if file.family == "python":
            return self._python(file, written)
        if file.family == "javascript":
            return self._javascript(file, written)
        if file.family == "go":
            return self._go(file, written)
        if file.family == "rust":
            return self._rust_child(file, written)
        if file.family == "kotlin" or (file.family == "php" and "." not in written):
            return self._by_full_name(file, written)
        if file.family in MATCHED_BY_NAME:
            return self._by_path(file, written)
        return Module("namespace", file.family, "")

    def python_at(self, stem: str) -> Module | None:
        for ending in ("/__init__.py", ".py", "/__init__.pyi", ".pyi"):
            if (path := (stem + ending).lstrip("/")) in self._paths:
                return Module("file", "python", path)
        return Module("folder", "python", stem) if stem in self._folders else None

    def _python(self, file: File, written: str) -> Found:
        names = written.lstrip(".")
        if dots := len(written) - len(names):
            return self.python_at(joined(file.folder, *[".."] * (dots - 1), names.replace(".", "/"))) or "unknown"
        return self._python_absolute(file.folder, names)

    def _find_python_absolute(self, folder: str, dotted: str) -> Found:
        ending, top = dotted.replace(".", "/"), dotted.partition(".")[0]
        if top == os.path.basename(self._project.root) and "__init__.py" in self._paths:
            return self.python_at(ending[len(top) + 1 :]) or "unknown"
        # A module's path starts in a folder that is not itself a package; those around the importer come first.
        homes = {
            stem[: -len(ending)].rstrip("/"): module
            for stem in self._ending_in(ending)
            if (module := self.python_at(stem))
        }
        homes = {home: it for home, it in homes.items() if not home or f"{home}/__init__.py" not in self._paths}
        is_standard = top in sys.stdlib_module_names
        files = {home: it for home, it in homes.items() if it.kind == "file"}
        homes = files if files or is_standard else homes
        if near := next((homes[home] for home in ancestors(folder) if home in homes), None):
            return near
        if is_standard or not homes:
            return "external"
        return next(iter(homes.values())) if len(homes) == 1 else "unknown"

    def _javascript(self, file: File, written: str) -> Found:
        if path := self.packages.find(file.folder, written):
            return Module("file", "javascript", path)
        if written[:1] in ".#~$" or written.startswith("@/") or self.packages.is_own(file.folder, written):
            return "unknown"
        if written.startswith("node:") or self.packages.is_dependency(file.folder, written):
            return "external"
        # Any other alias of a path in the project cannot be told from a package.
        is_path = "/" in written and self._ending_in(written.partition("/")[2])
        return "unknown" if is_path or written.lstrip("@") in self._folder_names else "external"

    def is_unresolved(self, file: File, written: str) -> bool:
        """Whether it leads to no file, and nothing shows that it comes from outside the project."""
        found = self.find(file, written)
        if file.family != "javascript" or isinstance(found, Module):
            return found == "unknown" and file.family not in MATCHED_BY_NAME
        is_known = ":" in written or written.partition("/")[0] in _NODE_MODULES or _ASSET(written)
        return not is_known and (found == "unknown" or not self.packages.is_dependency(file.folder, written))

    def _by_path(self, file: File, written: str) -> Found:
        """An include or a require: beside the file, or else the one file that ends so."""
        is_system, name = written.startswith("<"), written.strip("<>/")
        name = name + ".rb" * (file.family == "ruby" and not name.endswith(".rb"))
        if not is_system and (beside := joined(file.folder, name)) in self._paths:
            return Module("file", file.family, beside)
        stem, ending = posixpath.splitext(re.sub(r"^(?:\.\.?/)+", "", name))
        paths = [path for it in self._ending_in(stem) if (path := it + ending) in self._paths]
        if is_system or file.family == "ruby":
            # Such a name starts in a folder that is searched, and not just anywhere.
            homes = ("", "include", "inc", "src", "lib", "test", "spec", "app")
            paths = [path for path in paths if path[: -len(stem + ending)].rstrip("/").rpartition("/")[2] in homes]
        if len(paths) == 1:
            return Module("file", file.family, paths[0])
        return "unknown" if paths or not (is_system or file.family == "ruby") or name[:1] == "." else "external"

    def _by_full_name(self, file: File, written: str) -> Found:
        """The file that declares it, or a Kotlin package."""
        dotted = written.replace("\\", ".")
        named = self._project.named(dotted.rpartition(".")[2])
        paths = {it.file.path for it in named if it.full_name == dotted and it.file.family in kin_of(file.family)}
        if len(paths) == 1:
            return Module("file", file.family, paths.pop())
        if paths:
            return "unknown"
        return Module("namespace", file.family, dotted) if self._project.declaring(f"{dotted}.") else "external"

    @cached_property
    def _folder_names(self) -> set[str]:
        return {folder.rpartition("/")[2] for folder in self._folders}

    def _go(self, file: File, written: str) -> Found:
        for folder, module in self._go_modules:
            if f"{written}/".startswith(f"{module}/"):
                home = joined(folder, written[len(module) + 1 :])
                return Module("folder", "go", home) if home in self._folders else "external"
        if self._go_modules:
            return "external"
        parts = written.split("/")
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        home = next((ending for ending in endings if ending in self._folders), "") if len(parts) > 1 else ""
        return Module("folder", "go", home) if home else "external"

    @cached_property
    def _go_modules(self) -> list[tuple[str, str]]:
        """Each go.mod's folder and module path, the longest path first."""
        folders = {it for path in self._paths if path.endswith(".go") for it in ancestors(path.rpartition("/")[0])}
        modules = (
            (folder, self._manifest(folder, "go.mod", r'(?m)^\s*module\s+"?([^\s"]+)')) for folder in sorted(folders)
        )
        return sorted(((folder, module) for folder, module in modules if module), key=lambda it: -len(it[1]))

    def _rust_at(self, *paths: str) -> Found:
        return next((Module("file", "rust", path) for path in paths if path in self._paths), "unknown")

    def _rust_child(self, file: File, name: str) -> Found:
        # A file that is a crate's root, such as a test, has its modules beside it.
        stems = joined(file.path.removesuffix(".rs"), name), joined(file.folder, name)
        return self._rust_at(*(stem + ending for stem in stems for ending in (".rs", "/mod.rs")))

    def rust_parent(self, path: str) -> Found:
        folder = posixpath.dirname(path.removesuffix("/mod.rs"))
        return self._rust_at(f"{folder}.rs", *(joined(folder, name) for name in ("mod.rs", *_CRATE_ROOTS)))

    def rust_root(self, file: File) -> Found:
        if posixpath.basename(file.path) in _CRATE_ROOTS:
            return self._rust_at(file.path)
        return self._rust_at(
            *(joined(folder, name) for folder in ancestors(file.folder) for name in _CRATE_ROOTS), file.path
        )

    def rust_crate(self, name: str) -> Module | None:
        return self._crates.get(name)

    @cached_property
    def _crates(self) -> dict[str, Module]:
        crates = {}
        for path in sorted(path for path in self._paths if f"/{path}".endswith("/src/lib.rs")):
            pattern = r'(?ms)^\[package\].*?^name\s*=\s*"([^"]+)"'
            if name := self._manifest(path.removesuffix("src/lib.rs"), "Cargo.toml", pattern):
                crates[name.replace("-", "_")] = Module("file", "rust", path)
        return crates
