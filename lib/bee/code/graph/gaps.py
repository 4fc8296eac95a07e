"""What a query could not see. Each gap is named if it could hide a part of the answer, and only then."""

import os
import posixpath
import re
from collections.abc import Iterator
from itertools import islice

from bee.code.declarations.nesting import CALLABLES
from bee.code.graph.facts import EXPORT, IMPORT, WILDCARD, Import
from bee.code.graph.project import Entity, File, family_of
from bee.code.graph.relations import Node, Relations, module_word
from bee.code.sources.languages import Family, kin_of
from bee.stream.context import Context
from bee.stream.problems import Issue

# Files that Bee does not parse, by the family whose declarations they can use.
_CODE: dict[Family, str] = {
    "c": "m mm cu cuh ino inl tcc tpp inc def s asm y l i swift pyx pxd zig",
    "csharp": "vb fs fsx razor cshtml xaml axaml aspx ascx",
    "go": "templ s",
    "java": "scala sc groovy gradle clj cljc jsp aj",
    "javascript": "astro mdx coffee marko riot gjs gts res civet",
    "php": "inc module theme install",
    "python": "pyx pxd pxi ipynb mojo",
    "ruby": "erb haml slim jbuilder builder thor rabl",
}
_TEMPLATES: dict[Family, str] = {
    "go": "tmpl gohtml",
    "java": "ftl vm xhtml",
    "javascript": "html htm ejs hbs pug njk",
    "php": "twig latte",
    "python": "html jinja jinja2 j2 mako",
}
_OTHER_CODE = "dart lua ex exs erl hs ml pl pm r jl nim cr d elm sol sh bash ps1 tcl"
_INTERPRETERS: dict[Family, bytes] = {"python": b"python", "javascript": b"node", "ruby": b"ruby", "php": b"php"}
_IMPORT_WORDS = ("import", "from", "require", "require_relative", "use", "using", "include", "mod", "export")
_CALLED_IMPLICITLY = r"__(?!init__)\w+__|__(?:call|get|set|invoke|toString|destruct)|method_missing|operator\b.+|~\w+"
_MOST_BYTES = 64 << 20


def report_gaps(context: Context, relations: Relations, question: str, start: Node, *, found_any: bool) -> None:
    """Damage makes the answer incomplete. So does a file of another language, if nothing else was found."""
    family = None if isinstance(start, str) else (start.file if isinstance(start, Entity) else start).family
    issues = list(_damage(relations, family))
    warnings = [it for target in relations.imported for it in _unresolved_imports(relations, target)]
    if question not in ("callees", "imports") or family is None:
        (warnings if found_any else issues).extend(_unparsed_files(context, relations, family))
    if isinstance(start, Entity) and question in ("callers", "references"):
        if re.fullmatch(_CALLED_IMPLICITLY, start.declaration.name):
            message = "the language calls this without naming it, and such calls are not seen"
            warnings.append(Issue("implicit-calls", message))
        elif question == "callers" and not found_any:
            warnings += islice(_uses_as_a_value(relations, start), 1)
    elif isinstance(start, File) and question == "importers" and not found_any:
        warnings += islice(_uses_without_an_import(relations, start), 1)
    for report, found in ((context.issue, issues), (context.warn, warnings)):
        for it in found:
            report(it.code, it.message, it.path, it.line)


def _uses_as_a_value(relations: Relations, target: Entity) -> Iterator[Issue]:
    message = "used here as a value, so it may be called through that; see bee-graph references"
    for use in (it.relation for it in relations.references(target) if target.declaration.kind in CALLABLES):
        names = relations.project.file(use.path).scopes[0].names
        is_export = any(key.startswith(EXPORT) for key in names) and use.origin == use.path == target.file.path
        if use.kind == "reference" and not (use.minor or is_export or use.origin == target.id):
            yield Issue("indirect-calls", message, use.path, use.line)


def _uses_without_an_import(relations: Relations, file: File) -> Iterator[Issue]:
    if file.family not in ("python", "javascript", "rust"):
        for target in (it for it in file.entities() if it.declaration.top_level and it.declaration.kind != "namespace"):
            message = f"{target.declaration.name} is used here without an import; see bee-graph references"
            uses = (it.relation for it in relations.references(target))
            yield from (Issue("implicit-import", message, it.path, it.line) for it in uses if it.path != file.path)


def _damage(relations: Relations, family: Family | None) -> Iterator[Issue]:
    project, sought = relations.project, relations.sought
    for path, issue in project.store.problems().items():
        if family and family_of(path) not in kin_of(family):
            continue
        is_lost = project.store.sha256(path) is None and (sought or path in relations.consulted)
        if is_lost or (issue.code == "undecodable" and not all(name.isascii() for name in sought)):
            yield issue
        elif path in relations.consulted:
            facts = project.file(path).facts
            if facts.unread is None:  # as an earlier release stored it
                yield issue
                continue
            names = sought | (set(_IMPORT_WORDS) if path in relations.imports_read else set())
            lines = [facts.unread[name] for name in names if name in facts.unread]
            for first, last in relations.lines_read.get(path, ()):
                lines += [max(start, first) for start, end in facts.damaged if start <= last and end >= first]
            if lines and issue.code == "syntax-error":
                yield Issue(
                    issue.code, "a syntax error, or syntax unknown to the parser, may hide more", path, min(lines)
                )
            elif lines:
                yield issue


def _unparsed_files(context: Context, relations: Relations, family: Family | None) -> Iterator[Issue]:
    names = [re.escape(name.encode(errors="replace")) for name in sorted(relations.sought) if re.match(r"[\w$]", name)]
    if not names:
        return
    families = [it for it in {*_CODE, *_TEMPLATES} if family is None or it in kin_of(family)]
    code = {ending for it in families for ending in _CODE.get(it, "").split()}
    code.update(() if family else _OTHER_CODE.split())
    templates = {ending for it in families for ending in _TEMPLATES.get(it, "").split()}
    interpreters = [name for it, name in _INTERPRETERS.items() if it in families]
    word = rb"(?<![\w$])(%s)(?![\w$])" % b"|".join(names)
    for path in relations.project.store.other_files:
        ending = posixpath.splitext(path)[1][1:].lower()
        if ending in code or ending in templates or (interpreters and not ending):
            text = _read(os.path.join(context.root, path), None if ending else interpreters)
            found = re.finditer(word, text)
            if use := next((it for it in found if ending not in templates or _is_in_code(text, it)), None):
                message = f"{use[1].decode(errors='replace')} is here too, in a file that Bee does not parse"
                yield Issue("unsupported", message, path, text.count(b"\n", 0, use.start()) + 1)


def _read(path: str, interpreters: list[bytes] | None) -> bytes:
    """A file without an extension counts if its first line names one of the interpreters."""
    try:
        with open(path, "rb") as file:
            head = file.readline(200)
            if interpreters and not (head.startswith(b"#!") and any(name in head for name in interpreters)):
                return b""
            # Without its zeros, UTF-16 is near enough.
            return (head + file.read(_MOST_BYTES)).replace(b"\0", b"")
    except OSError:
        return b""


def _is_in_code(template: bytes, word: re.Match[bytes]) -> bool:
    """Whether it is called, or stands in a template's brackets, an import or a script's address."""
    before = template[max(word.start() - 200, 0) : word.start()].rpartition(b"\n")[2]
    is_open = re.search(rb"(?:\{[{%]|<%|\$\{|\bimport\b|<script\b[^>]*\bsrc=)[^}>]*$", before)
    return template[word.end() : word.end() + 1] == b"(" or bool(is_open)


def _unresolved_imports(relations: Relations, target: Entity | File) -> Iterator[Issue]:
    """Imports that lead nowhere known, and take the target's name, or a name that its file declares."""
    project, modules = relations.project, relations.modules
    home = target if isinstance(target, File) else target.file
    declarations = home.facts.declarations if isinstance(target, File) else [target.declaration]
    names = {it.name for it in declarations if it.top_level} - {"default"}
    default = {it.value[-1] for it in home.scopes[0].names.get(f"{EXPORT}default", ())}
    is_default = bool(default) and (isinstance(target, File) or target.declaration.name in default | {"default"})
    stem = module_word(home.path)
    words = {*names, *([stem] if is_default else ())}
    for path in sorted({path for word in words for path in project.using(word)} - {home.path}):
        if family_of(path) != home.family or (isinstance(target, File) and path in relations.importing):
            continue
        file = project.file(path)
        for it in file.facts.imports:
            if it.expression[0] != IMPORT or not modules.is_unresolved(file, it.written):
                continue
            taken = it.expression[2:] or _taken_through(relations, file, it, names)
            by_default = is_default and taken == ("default",) and (stem in it.written or names & _local_names(file, it))
            is_listed = isinstance(target, Entity) and modules.find(file, it.written) == "unknown"
            is_listed = is_listed and _local_names(file, it) <= {*taken, WILDCARD}
            if by_default or (taken and taken[0] in names and not is_listed):
                yield Issue(
                    "unresolved-import", f"{it.written} leads to no file, and may mean {home.path}", path, it.line
                )
                break


def _local_names(file: File, it: Import) -> set[str]:
    names = file.scopes[it.scope].names.items()
    return {name.removeprefix(EXPORT) for name, bound in names if any(one.value == it.expression for one in bound)}


def _taken_through(relations: Relations, file: File, it: Import, names: set[str]) -> tuple[str, ...]:
    """The first of the names that is read from a module that is imported whole."""
    aliases = _local_names(file, it)
    uses = (use for name in sorted(names) for use in relations.project.store.uses(file.path, name)) if aliases else ()
    return next((use.expression[1:2] for use in uses if len(use.expression) == 2 and use.expression[0] in aliases), ())
