"""The declarations of files as they are now."""

import os
from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec import Struct, msgpack

from bee.code.declarations.nesting import Declaration, damage_that_may_hide, declarations_in, symbol_of
from bee.code.records import COLUMNS, OutlineCounts, OutlineSummary, Symbol, SymbolRow
from bee.code.sources.files import BYTES_PER_WORKER, files_below, read_source
from bee.code.sources.languages import LANGUAGES, Language, language_of
from bee.code.syntax.parsing import parse
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.entries import Item
from bee.stream.parallel import in_parallel
from bee.stream.problems import BeeError, Issue, UsageError
from bee.stream.records import InputFile


class _Outline(Struct):
    # Declarations as MessagePack, which crosses to another process faster than a pickle.
    declarations: bytes
    issues: list[Issue]
    file: InputFile | None = None
    warnings: list[Issue] = []


def outline(
    context: Context, paths: Sequence[str] = (), *, compact: bool = False, language: str | None = None
) -> Iterator[Item]:
    """A Symbol, or a SymbolRow, for each declaration in these files and folders (default: the root)."""
    summary = OutlineSummary()
    files = _files(context, paths or [context.root], LANGUAGES[language] if language else None, summary.counts)
    prefix = _id_prefix([context.display_path(path) for path in files]) if compact else ""
    # A pipe cannot be handed to a worker.
    size = sum(map(os.path.getsize, files)) if all(map(os.path.isfile, files)) and not _has_stream(files) else 0
    workers = min(size // BYTES_PER_WORKER, len(files))
    for answer in in_parallel(lambda path: [_outline_of(context, path, files[path])], files, most_workers=workers):
        for issue in answer.issues:
            context.issue(issue.code, issue.message, issue.path, issue.line)
            summary.counts.syntax_errors += issue.code == "syntax-error"
        for warning in answer.warnings:
            context.warn(warning.code, warning.message, warning.path, warning.line)
        if answer.file:
            context.inputs.append(answer.file)
            summary.counts.files += 1
            declarations = msgpack.decode(answer.declarations, type=list[Declaration])
            summary.counts.symbols += len(declarations)
            for declaration in declarations:
                symbol = symbol_of(answer.file.path, declarations, declaration)
                symbol.minor = not declaration.top_level
                yield _row(symbol, len(prefix)) if compact else symbol
    if compact:
        summary.columns, summary.id_prefix = list(COLUMNS), prefix
    yield from context.finish(summary)


def _has_stream(files: dict[str, Language]) -> bool:
    return any(path in STDIN_NAMES or path.startswith(("/dev/fd/", "/proc/self/")) for path in files)


def _files(
    context: Context, paths: Sequence[str], forced: Language | None, counts: OutlineCounts
) -> dict[str, Language]:
    files: dict[str, Language] = {}
    unsupported: set[str] = set()
    for path in paths:
        with context.tolerating_faults():
            if path in STDIN_NAMES:
                if forced is None:
                    raise UsageError("standard input has no file name; give its --language")
                files[path] = forced
            elif os.path.isdir(path):
                context.refuse_links(path)
                for entry, language in files_below(context, path):
                    if language is None:
                        unsupported.add(entry.path)
                    elif forced in (None, language):
                        files[entry.path] = language
            elif language := forced or language_of(path):
                files[os.path.abspath(path)] = language
            else:
                with context.open(path, listed=False) as source:
                    unsupported.add(os.path.abspath(path))
                    message = "not of a language that Bee parses; if it is, give its --language"
                    raise source.fault("unsupported", message)
    counts.unsupported = len(unsupported)
    if not files and not context.issue_count:
        context.warn("no-files", "no file that git does not ignore is of a language that Bee parses")
    return files


def _outline_of(context: Context, path: str, language: Language) -> _Outline:
    try:
        source = read_source(context, path, language)
    except UsageError:
        raise
    except BeeError as error:
        return _Outline(b"", [error.issue])
    parsed = parse(language, source.code)
    declarations = [it.declaration for it in declarations_in(parsed)]
    issue = source.problem or parsed.syntax_error(source.path, damage_that_may_hide(parsed, declarations))
    warning = parsed.macro_items(source.path)
    return _Outline(
        msgpack.encode(declarations), [issue] if issue else [], source.as_input(), [warning] if warning else []
    )


def _id_prefix(paths: list[str]) -> str:
    if len(paths) == 1:
        return f"{paths[0]}#"
    folders = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda names: len(set(names)) == 1, folders))


def _row(it: Symbol, prefix: int) -> SymbolRow:
    parent = it.parent and it.parent[prefix:]
    return SymbolRow(
        (it.id[prefix:], it.kind, it.name, it.path, it.line, it.end_line, it.signature, parent), minor=it.minor
    )
