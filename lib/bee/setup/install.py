"""Setting a client up, taking that out again, and checking it."""

import difflib
import os
import stat
from collections.abc import Iterator
from contextlib import suppress

from bee.hook.light import GATE, quoted
from bee.setup import settings
from bee.setup.obstacles import exposure, steps_left
from bee.setup.places import EVENTS, ClientFolder, hook_command, plugin_text, skill_text
from bee.setup.records import SetupFile, SetupStep, SetupSummary
from bee.state.folders import atomic_write
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import BeeError, unreadable

_OWN_FILE = "Written by bee-setup"
# By path: the text that a file has and the one that it is to have. None is no file.
_Changes = dict[str, tuple[str | None, str | None]]


def set_up(context: Context, place: ClientFolder, *, remove: bool = False, dry_run: bool = False) -> Iterator[Item]:
    exposed = None if remove else exposure(place)
    files = _planned(context, place, has_hook=not (remove or exposed), has_skill=not remove)
    summary = SetupSummary(client=place.client, dry_run=dry_run)
    for path, (old, new) in files.items():
        if old != new:
            if not dry_run:
                _write(place, path, new)
            summary.counts.files += 1
            action = "create" if old is None else "delete" if new is None else "update"
            yield SetupFile(context.display_path(path), action, _diff(old, new) if dry_run else None)  # type: ignore[arg-type]
    steps = [exposed] if exposed else [] if remove else _steps(place, files[place.hook_file][1])
    yield from steps
    summary.counts.steps = len(steps)
    yield context.close(summary, findings=bool(exposed))


def check(context: Context, place: ClientFolder) -> Iterator[Item]:
    """Only a hook that is as this Bee would write it is tried, for the settings may have come with a checkout."""
    from bee.setup.trial import passes_trial

    exposed = exposure(place)
    files = _planned(context, place, has_hook=True, has_skill=True)
    again = f"run bee setup {place.client}{' --user' * place.is_user}"
    steps = [exposed] if exposed else [
        SetupStep("not-set-up", f"{again}: {context.display_path(path)} is {'not up to date' if old else 'missing'}")
        for path, (old, new) in files.items()
        if old != new
    ]  # fmt: skip
    old, new = files[place.hook_file]
    works = False
    if old == new and not exposed:
        steps += _steps(place, new)
        hook = hook_command(place.client) if place.client in EVENTS else quoted(*GATE, place.client)
        if not (works := passes_trial(place.client, hook, context.root)) and not steps:
            message = "a trial run came back uncondensed; see that bash is there, and that Bee is not in this project"
            message += ". Codex's rules must be plain prefix_rule calls, none for seq or echo" * (
                place.client == "codex"
            )
            steps.append(SetupStep("trial-failed", message))
    yield from steps
    summary = SetupSummary(client=place.client, hook_works=works)
    summary.counts.steps = len(steps)
    yield context.close(summary, findings=bool(steps))


def _steps(place: ClientFolder, text: str | None) -> list[SetupStep]:
    return list(steps_left(place, settings.parsed(place, text) if place.client in EVENTS else None))


def _planned(context: Context, place: ClientFolder, *, has_hook: bool, has_skill: bool) -> _Changes:
    """Every file is read and judged before any is written."""
    if os.name != "posix":
        raise BeeError("unsupported", "the hooks need a POSIX system; on Windows use WSL")
    old, skill = _read(context, place, place.hook_file), _read(context, place, place.skill_file)
    if place.client in EVENTS:
        new = settings.with_hooks(place, old) if has_hook else settings.without_hooks(place, old)
    else:
        new = _in_place_of(old, plugin_text() if has_hook else None, place.hook_file)
    new_skill = _in_place_of(skill, skill_text() if has_skill else None, place.skill_file)
    return {place.hook_file: (old, new), place.skill_file: (skill, new_skill)}


def _in_place_of(old: str | None, new: str | None, path: str) -> str | None:
    if old is None or _OWN_FILE in old:
        return old if old and old.replace("\r\n", "\n").lstrip("\ufeff") == new else new
    if new is None:
        return old
    raise BeeError("exists", "bee-setup did not write this, so nothing was changed; move it away", path)


def _read(context: Context, place: ClientFolder, path: str) -> str | None:
    # People link their own settings. A checkout's link could lead anywhere.
    if not place.is_user and not os.path.realpath(path).startswith(os.path.join(context.root, "")):
        context.refuse_links(path)
    try:
        with open(path, encoding="utf-8", newline="") as file:
            return file.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise unreadable(error, path) from None
    except UnicodeDecodeError:
        raise BeeError("invalid-config", "this is not UTF-8, so nothing was changed; save it as that", path) from None


def _write(place: ClientFolder, path: str, text: str | None) -> None:
    target = os.path.realpath(path)
    try:
        if text is None and not os.path.islink(path):
            os.unlink(path)
            with suppress(OSError):
                while (path := os.path.dirname(path)).startswith(place.folder):
                    os.rmdir(path)
            return
        os.makedirs(os.path.dirname(target), exist_ok=True)
        mode = stat.S_IMODE(os.stat(target).st_mode) if os.path.exists(target) else None
        with atomic_write(target, 0o666 if mode is None else 0o600) as file:
            file.write(("{}\n" if text is None and target.endswith(".json") else text or "").encode())
            if mode is not None:
                os.fchmod(file.fileno(), mode)
    except OSError as error:
        raise BeeError("unwritable", f"it cannot be written ({error.strerror})", path) from None


def _diff(old: str | None, new: str | None) -> str:
    lines = difflib.unified_diff((old or "").splitlines(), (new or "").splitlines(), lineterm="", n=1)
    return "\n".join(list(lines)[2:])
