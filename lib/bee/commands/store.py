from collections.abc import Iterator
from typing import Any, Literal, get_args

from bee.cli.definition import Action, Command, Run
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.cli.values import one_of, whole_number
from bee.commands.budget import BACKEND
from bee.store import manage
from bee.store.records import MOST_PRIORITY, Kind, StoreSummary
from bee.stream.entries import Item
from bee.stream.problems import UsageError

_KINDS = one_of(*get_args(Kind))
_KIND = option("--kind", "rule or memory", "KIND", _KINDS)
_FORMATS: tuple[Literal["markdown", "cursor", "copilot", "export"], ...] = ("markdown", "cursor", "copilot", "export")


class _Options(Options):
    backend = BACKEND


class _InitOptions(_Options):
    project = option("--project", "its name on MongoDB (default: from the git remote)", "NAME")


class _ItemOptions(_Options):
    globs = option("--glob", "only for paths that match; can be repeated", "GLOB").repeated()
    tags = option("--tag", "a label, which queries also match; can be repeated", "TAG").repeated()
    priority = option("--priority", "higher goes first (default: 0)", "N", whole_number(-MOST_PRIORITY, MOST_PRIORITY))
    disable = switch("--disable", "keep it, but select it for no request")


class _AddOptions(_ItemOptions):
    kind = argument("KIND", "rule or memory", _KINDS).required()
    text = argument("TEXT", "the text, or - for standard input").required()
    id = option("--id", "its id (default: from its content)", "ID")


class _UpdateOptions(_ItemOptions):
    id = argument("ID", "as list gives it").required()
    text = option("--text", "the new text, or - for standard input", "TEXT")
    kind = _KIND
    enable = switch("--enable", "undo --disable")
    no_globs = switch("--no-globs", "remove its globs")
    no_tags = switch("--no-tags", "remove its tags")


class _ListOptions(_Options):
    kind = _KIND
    tags = option("--tag", "only those with this tag; can be repeated", "TAG").repeated()
    paths = option("--path", "only those whose globs allow one of these", "P").several()


class _IdOptions(_Options):
    ids = argument("ID", "as list gives it").several()


class _ImportOptions(_Options):
    files = argument("FILE|DIR", "files, or folders to search (default: standard input)").repeated()
    format = option("--format", f"one of {', '.join(_FORMATS)} (default: by content)", "FORMAT", one_of(*_FORMATS))


class _DeliveriesOptions(_Options):
    session = option("--session", "only this conversation's", "ID")


def _text(run: Run, given: str) -> str:
    if given != "-":
        return given
    with run.context.open("-") as source:
        return source.text()


def _init(run: Run, options: _InitOptions) -> Iterator[Item]:
    return manage.init_store(
        run.context, project=options.project, backend=options.backend, rehearse=run.output.require_room_for
    )


def _add(run: Run, options: _AddOptions) -> Iterator[Item]:
    return manage.add_item(
        run.context,
        options.kind,
        _text(run, options.text),
        item_id=options.id,
        globs=options.globs,
        tags=options.tags,
        priority=options.priority or 0,
        enabled=not options.disable,
        backend=options.backend,
        rehearse=run.output.require_room_for,
    )


def _update(run: Run, options: _UpdateOptions) -> Iterator[Item]:
    for one, other, both in (
        ("--enable", "--disable", options.enable and options.disable),
        ("--glob", "--no-globs", options.globs and options.no_globs),
        ("--tag", "--no-tags", options.tags and options.no_tags),
    ):
        if both:
            raise UsageError(f"{one} contradicts {other}")
    return manage.update_item(
        run.context,
        options.id,
        text=options.text and _text(run, options.text),
        kind=options.kind,
        globs=[] if options.no_globs else options.globs or None,
        tags=[] if options.no_tags else options.tags or None,
        priority=options.priority,
        enabled=options.enable if options.enable or options.disable else None,
        backend=options.backend,
        rehearse=run.output.require_room_for,
    )


def _remove(run: Run, options: _IdOptions) -> Iterator[Item]:
    return manage.remove_items(run.context, options.ids, backend=options.backend, rehearse=run.output.require_room_for)


def _import(run: Run, options: _ImportOptions) -> Iterator[Item]:
    from bee.store.importing import import_items

    return import_items(
        run.context,
        options.files,
        file_format=options.format,
        backend=options.backend,
        rehearse=run.output.require_room_for,
    )


def _export(run: Run, options: _Options) -> Iterator[Item]:
    from bee.store.exports import export_store

    return export_store(run.context, backend=options.backend)


def _list(run: Run, options: _ListOptions) -> Iterator[Item]:
    return manage.list_items(
        run.context, kind=options.kind, tags=options.tags, paths=options.paths, backend=options.backend
    )


def _show(run: Run, options: _IdOptions) -> Iterator[Item]:
    return manage.show_items(run.context, options.ids, backend=options.backend)


def _deliveries(run: Run, options: _DeliveriesOptions) -> Iterator[Item]:
    return manage.list_deliveries(run.context, session=options.session, backend=options.backend)


_ACTIONS: tuple[Action[Any], ...] = (
    Action("init", "create the store, or leave it as it is", _InitOptions, _init),
    Action("add", "add a rule or a memory", _AddOptions, _add),
    Action("list", "list the items, rules first", _ListOptions, _list),
    Action("show", "show items by id", _IdOptions, _show),
    Action("update", "change an item; given globs and tags replace its own", _UpdateOptions, _update),
    Action("remove", "remove items, and print them once more", _IdOptions, _remove),
    Action("import", "import instruction files, or an export", _ImportOptions, _import),
    Action("export", "print every item and delivery, for import", _Options, _export, unbounded=True),
    Action("deliveries", "list what bee-deliver printed, newest first", _DeliveriesOptions, _deliveries),
)

COMMAND = Command(
    summary=StoreSummary,
    purpose="context",
    headline="Keep rules and memory for agents, in SQLite or MongoDB",
    description="""\
A rule is sent with every request, or with those whose paths match its globs. A
memory is sent with the requests that it is relevant to. bee-deliver prints
them. Globs have .gitignore's syntax and {a,b}, and start at the folder that
holds .bee.

The store is SQLite under .bee/, or MongoDB if BEE_MONGODB_URI or your own
bee.toml ([store] mongodb_uri) names a server. import reads AGENTS.md,
CLAUDE.md, Cursor and Copilot files and exports, and can be repeated to update.

Long spelling: bee init.""",
    examples=(
        "bee-store init && bee-store import .",
        "bee-store add rule \"Validate prices\" --glob 'src/Catalog/**'",
        "bee-store export --backend sqlite | bee-store import --backend mongodb",
    ),
    exits={0: "done", 5: "no store (run bee init), an unreachable server, a bad file or id"},
    options=_Options,
    actions=_ACTIONS,
)
