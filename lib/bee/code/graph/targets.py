"""What the TARGET of a query names."""

import os
import re

from bee.code.declarations.nesting import CALLABLES, TYPES
from bee.code.graph.project import Entity, Project, without_prototypes


def path_named(project: Project, target: str) -> str | None:
    """A file of the graph, named from the root or from here."""
    for absolute in (os.path.join(project.root, target), os.path.realpath(target)):
        path = os.path.relpath(absolute, project.root).replace(os.sep, "/")
        if path in project.paths:
            return path
    return None


def files_named(project: Project, target: str) -> list[str]:
    """By their path, the end of it, or a dotted module name."""
    if path := path_named(project, target):
        return [path]
    module = re.sub(r"\.|::", "/", target)
    endings = (f"/{target}", *(f"/{module}{it}" for it in (".py", "/__init__.py", ".rs", "/mod.rs", ".java")))
    exact = [ending[1:] for ending in endings if ending[1:] in project.paths]
    return exact[:1] or sorted(path for path in project.paths if f"/{path}".endswith(endings))


def last_name(target: str) -> str:
    return re.split(r"\.|::|\\|->|#(?=.)", re.sub(r"(?s)(<[^.]*>)?(\([^()]*\))?(~\d+)?$", "", target, count=1))[-1]


def entities_named(project: Project, target: str, *, callable_first: bool) -> list[Entity]:
    """For an id, `PATH:LINE`, or a name with as much before it as is wished: one for each identity."""
    found = _by_place(project, target)
    if found is None:
        found = without_prototypes(_by_name(project.named(last_name(target)), target))
    if len(found) > 1:
        # `Cart` means the class rather than its constructors or `impl` blocks, and a call means what can be called.
        found = [it for it in found if it.declaration.kind not in ("constructor", "impl")] or found
        found = [it for it in found if callable_first and it.declaration.kind in (*CALLABLES, *TYPES)] or found
    by_identity: dict[str, Entity] = {}
    for it in sorted(found, key=lambda it: (it.file.path, it.declaration.local_id.endswith(")"))):
        by_identity.setdefault(it.identity, it)
    return sorted(by_identity.values(), key=lambda it: (it.file.path, it.index))


def _by_place(project: Project, target: str) -> list[Entity] | None:
    for mark in re.finditer("#|::?", target):
        if path := path_named(project, target[: mark.start()]):
            entities, rest = project.file(path).entities(), target[mark.end() :]
            if re.fullmatch("[0-9]{1,18}", rest):
                return [it for it in entities if it.declaration.first_line <= int(rest) <= it.declaration.end_line][-1:]
            return [it for it in entities if it.declaration.local_id == rest] or _by_name(entities, rest)
    return None


def _by_name(entities: list[Entity], target: str) -> list[Entity]:
    # Ruby's `Cart#add`, PHP's `Shop\\Cart::add`.
    ending = "." + re.sub(r"::|\\|(?<=\w)(?:#|->)(?=\w)", ".", target).replace(" ", "").lstrip(".")
    found = []
    for it in entities:
        module = re.sub(r"(/__init__|/mod|/index)?\.\w+$", "", it.file.path).replace("/", ".")
        package = it.file.facts.package
        names = (it.declaration.qualified, it.declaration.local_id.replace("::", "."))
        if any(f".{start}.{name}".replace(" ", "").endswith(ending) for start in (module, package) for name in names):
            found.append(it)
    return found
