"""Which file an import in JavaScript or TypeScript means: by its path, tsconfig.json, and package.json."""

import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import Any

from bee.code.graph.project import Project, ancestors, joined

Json = dict[str, Any]

_ENDINGS = (
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".mts",
    ".cts",
    ".mjs",
    ".cjs",
    ".d.ts",
    ".d.mts",
    ".d.cts",
    ".vue",
    ".svelte",
)
_COMPILED = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILD_FOLDERS = re.compile(r"^(?:(?:dist|build|lib|out|esm?|cjs|mjs|types)/)+")
_NOT_JSON = re.compile(r'(?s)("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/').sub
_LAST_COMMAS = re.compile(r'(?s)("(?:[^"\\]|\\.)*")|,(?=\s*[]}])').sub
_CONFIGS = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_MOST_EXTENDS = 10


def package_name(written: str) -> str:
    return "/".join(written.split("/")[: 1 + written.startswith("@")])


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _texts(value: Any) -> Iterator[str]:
    """Every text in a value, such as the targets under all the conditions of an export."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)


def _mapped(patterns: Json, written: str) -> list[str]:
    """The targets of the exact key or else of the longest prefix, as `paths`, `exports` and `imports` all have it."""
    if written in patterns:
        return list(_texts(patterns[written]))
    for key in sorted((key for key in patterns if "*" in key), key=lambda key: -key.index("*")):
        start, _, end = key.partition("*")
        if written.startswith(start) and written[len(start) :].endswith(end):
            return [it.replace("*", written[len(start) : len(written) - len(end)]) for it in _texts(patterns[key])]
    return []


class Packages:
    def __init__(self, project: Project, read: Callable[[str], str | None]) -> None:
        self._paths, self._other_files, self._read = project.paths, project.store.other_files, read
        self._json = cache(self._read_json)
        self._configs = cache(self._configs_for)
        self.find = cache(self._find)

    def _read_json(self, path: str) -> Json:
        """Comments and last commas are allowed. One that is damaged leaves its imports unresolved, which is said."""
        try:
            return _object(json.loads(_LAST_COMMAS(r"\1", _NOT_JSON(r"\1", self._read(path) or "{}"))))
        except (ValueError, RecursionError):
            return {}

    def _manifest(self, folder: str) -> Json:
        return self._json(joined(folder, "package.json"))

    def _find(self, folder: str, written: str) -> str | None:
        written = written.partition("?")[0]
        if written.startswith("."):
            home = joined(folder, written)
            return self._first([home], only_folders=written.endswith(("/", "."))) or self._in_package(home, ".")
        for config in self._configs(folder):
            stems = [joined(config["base"], it) for it in _mapped(config["paths"], written)]
            if found := self._first(stems + [joined(config["base"], written)] * ("baseUrl" in config)):
                return found
        if written.startswith("#"):
            for home in ancestors(folder):
                if targets := _mapped(_object(self._manifest(home).get("imports")), written):
                    others = (self.find(home, it) for it in targets if it[:1] not in ".#")
                    return self._source_of(home, targets) or next(filter(None, others), None)
        name = package_name(written)
        if (package := self._home_of(name, folder)) is not None:
            return self._in_package(package, f".{written[len(name) :]}")
        if alias := re.match(r"(?:[@~#]/|\$(?=lib\b)|(?=src/))(.+)", written):
            # The usual aliases of bundlers: the nearest source folder that has such a file.
            return self._first(joined(home, source, alias[1]) for home in ancestors(folder) for source in ("src", ""))
        return None

    def _first(self, stems: Iterable[str], only_folders: bool = False) -> str | None:
        for stem in stems:
            bases = [] if only_folders else [stem, _COMPILED.sub("", stem)]
            paths = [*bases[:1], *(base + ending for base in (*bases, joined(stem, "index")) for ending in _ENDINGS)]
            if found := next((path for path in paths if path in self._paths), None):
                return found
        return None

    def _source_of(self, home: str, targets: list[str]) -> str | None:
        """A package names what it builds, and the graph has what that is built from."""
        options = self._options(joined(home, "tsconfig.json"))
        built, source = options.get("outDir"), options.get("rootDir", joined(home, "src"))
        paths = [joined(home, it) for it in targets]
        stems = [joined(source, path[len(built) + 1 :]) for path in paths if built and path.startswith(f"{built}/")]
        guesses = [joined(home, it, _BUILD_FOLDERS.sub("", joined(path))) for it in ("src", "") for path in targets]
        written = [path for path in paths if not re.search(r"\.d\.[cm]?ts$|(?:^|/)dist/", path)]
        return self._first([*stems, *written, *guesses, *paths])

    def _in_package(self, home: str, subpath: str) -> str | None:
        manifest = self._manifest(home)
        exports = manifest.get("exports")
        by_subpath = exports if any(key.startswith(".") for key in _object(exports)) else {".": exports}
        targets = _mapped(_object(by_subpath), subpath)
        if subpath == ".":
            targets += _texts([manifest.get(key) for key in ("source", "module", "main", "types")])
        usual = (joined(home, source, subpath) for source in ("src", "", "lib") if manifest)
        return self._source_of(home, targets) or self._first(usual)

    def _home_of(self, name: str, folder: str) -> str | None:
        """The folder of a package of this project: one that is linked by its path, or the nearest of that name."""
        for home, version in self._versions(name, folder):
            if linked := re.match(r"(?:file|link|portal|workspace(?=:\.)):(.+)", version):
                return joined(home, linked[1])
        homes = self._homes.get(name, [])
        return max(homes, key=lambda home: len(posixpath.commonpath([home, folder])), default=None)

    def _versions(self, name: str, folder: str) -> Iterator[tuple[str, str]]:
        for home in ancestors(folder):
            for section in _DEPENDENCIES:
                yield from ((home, it) for it in _texts(_object(self._manifest(home).get(section)).get(name)))

    @cached_property
    def _homes(self) -> dict[str, list[str]]:
        manifests = (path for path in self._other_files if posixpath.basename(path) == "package.json")
        homes: dict[str, list[str]] = {}
        for home in sorted(map(posixpath.dirname, manifests), key=lambda it: (len(it), it)):
            if isinstance(name := self._manifest(home).get("name"), str):
                homes.setdefault(name, []).append(home)
        return homes

    def is_own(self, folder: str, written: str) -> bool:
        """Whether the project says that it has this module, found or not."""
        is_alias = any(_mapped({**it["paths"], "*": []}, written) for it in self._configs(folder))
        return is_alias or self._home_of(package_name(written), folder) is not None

    def is_dependency(self, folder: str, written: str) -> bool:
        name = package_name(written)
        return any(any(self._versions(it, folder)) for it in (name, f"@types/{name}"))

    def _configs_for(self, folder: str) -> list[Json]:
        """The options that may hold in a folder, the nearest first. A config may only refer to others beside it."""
        paths = [joined(folder, name) for name in _CONFIGS]
        for reference in _texts(self._json(paths[0]).get("references")):
            paths += [path] if posixpath.dirname(path := joined(folder, reference)) == folder else []
        found = [it for it in map(self._options, paths) if "paths" in it or "baseUrl" in it]
        own: list[Json] = [{"paths": {}, **it} | {"base": it.get("baseUrl", it.get("pathsHome"))} for it in found]
        return own + (self._configs(folder.rpartition("/")[0]) if folder else [])

    def _options(self, path: str, home: str | None = None, seen: tuple[str, ...] = ()) -> Json:
        """A config's options over those that it extends. Their folders start at the root."""
        config, folder = self._json(path), posixpath.dirname(path)
        home = folder if home is None else home
        options: Json = {}
        for base in _texts(config.get("extends") if path not in seen and len(seen) < _MOST_EXTENDS else None):
            options |= self._options(self._config_at(folder, base), home, (*seen, path))

        def placed(text: str) -> str:
            return text.replace("${configDir}", posixpath.relpath(f"/{home}", f"/{folder}"))

        own: Json = _object(config.get("compilerOptions"))
        folders = (key for key in ("baseUrl", "outDir", "rootDir") if isinstance(own.get(key), str))
        options |= {key: joined(folder, placed(own[key])) for key in folders}
        if paths := _object(own.get("paths")):
            options |= {"paths": {key: [*map(placed, _texts(paths[key]))] for key in paths}, "pathsHome": folder}
        return options

    def _config_at(self, folder: str, written: str) -> str:
        stems = [joined(folder, written)]
        if not written.startswith("."):
            name = package_name(written)
            homes = [*self._homes.get(name, []), *(joined(home, "node_modules", name) for home in ancestors(folder))]
            stems = [joined(home, f".{written[len(name) :]}") for home in homes]
        paths = (stem + ending for stem in stems for ending in ("", ".json", "/tsconfig.json"))
        return next((path for path in paths if self._json(path)), "")
