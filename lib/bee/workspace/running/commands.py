"""Running a command to its end, or for a while as a session."""

import os
import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from msgspec import Struct

from bee.stream import signals
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import BeeError, UsageError
from bee.stream.summary import Rehearsal, no_rehearsal
from bee.workspace.paths import locate_folder
from bee.workspace.policy.rules import require_allowed, require_input_allowed
from bee.workspace.running.records import (
    CommandSession,
    CommandSummary,
    ExecSummary,
    SessionsSummary,
    StdinSummary,
)

if TYPE_CHECKING:
    from bee.workspace.running.sessions import Session
    from bee.workspace.running.transcript import Lookout

SHELLS = ("bash", "sh", "zsh")
DEFAULT_TIMEOUT = 60
DEFAULT_YIELD_MS = 1000
DEFAULT_WAIT_MS = 10_000
# The code of the issue that a running command has. To a program that calls tools it is no error.
RUNNING = "running"
_CONTROL_C = "\x03"


class Caller(Struct):
    """What a program that outlives its calls can add to them."""

    # In place of BEE_SCOPE.
    scope: str | None = None
    # The process with which its sessions end.
    owner: int | None = None
    on_session: Callable[[str], object] = lambda _: None
    is_cancelled: Callable[[], bool] = lambda: False


def _require_posix() -> None:
    if os.name != "posix":
        raise BeeError("unsupported", "running commands needs a POSIX system; on Windows use WSL")


def _signals_held() -> AbstractContextManager[None]:
    """Another program's signals stay its own: its code runs between the items."""
    return signals.held(until_printed=True) if signals.is_listening() else nullcontext()


def _as_bytes(text: str, what: str) -> bytes:
    try:
        return os.fsencode(text)
    except UnicodeEncodeError:
        raise UsageError(f"{what} holds a character that cannot be passed on; replace it") from None


def _words(command: str | Sequence[str], shell: str | None, login: bool) -> list[str]:
    text = command if isinstance(command, str) else " ".join(command)
    if not text.strip() or b"\0" in _as_bytes(text, "the command"):
        raise UsageError("the command is empty, or holds a NUL")
    if not isinstance(command, str) and not (shell or login):
        return list(command)
    has_bash = any(os.path.isfile(os.path.join(folder, "bash")) for folder in os.get_exec_path())
    line = command if isinstance(command, str) else shlex.join(command)
    return [shell or ("bash" if has_bash else "/bin/sh"), *["-l"] * login, "-c", "--", line]


def exec_command(
    context: Context,
    command: str | Sequence[str],
    *,
    working_dir: str = ".",
    timeout: float = DEFAULT_TIMEOUT,
    yield_time_ms: int | None = None,
    shell: str | None = None,
    login: bool = False,
    confine: bool = False,
    rehearse: Rehearsal = no_rehearsal,
    caller: Caller | None = None,
) -> Iterator[Item]:
    """Run a line in a shell, or a list of words as they are. A `timeout` of 0 is none.

    With `yield_time_ms`, a command that still runs after that time becomes a session.
    """
    _require_posix()
    caller, summary = caller or Caller(), ExecSummary()
    words = _words(command, shell, login)
    folder = locate_folder(context, working_dir, confine)
    require_allowed(context, command)
    rehearse(context.close(ExecSummary()).at_its_longest())
    if yield_time_ms is None:
        with _signals_held():
            yield from _to_the_end(context, words, folder, timeout, summary, caller)
    else:
        from bee.workspace.running.sessions import Sessions

        line = command if isinstance(command, str) else shlex.join(command)
        sessions = Sessions(context.root, caller.scope)
        with _signals_held(), sessions.start(words, line, folder, timeout, caller.owner) as session:
            caller.on_session(session.id)
            yield from _follow(context, session, yield_time_ms / 1000, None, summary, caller, is_new=True)
    yield context.close(summary, findings=summary.producer_exit_code != 0)


def _to_the_end(
    context: Context, words: list[str], folder: str, timeout: float, summary: CommandSummary, caller: Caller
) -> Iterator[Item]:
    from bee.workspace.running.job import Job
    from bee.workspace.running.transcript import Transcript

    try:
        job = Job(words, folder, timeout)
    except OSError as error:
        from bee.workspace.running.sessions import cannot_start

        raise cannot_start(words, error.strerror or error) from None
    transcript = Transcript(summary.counts)
    try:
        while True:
            try:
                if caller.is_cancelled() or signals.caught():
                    job.end("terminated")
                if (data := job.read()) is None:
                    break
            except KeyboardInterrupt:
                job.end("terminated")
                continue
            yield from transcript.add(data)
    finally:
        job.close(spare_detached=True)
    yield from transcript.finish()
    if job.ending == "terminated":
        context.fail(signals.interruption())
    summary.producer_exit_code, summary.duration_ms = job.exit_code, job.duration_ms
    _tell_ending(context, summary, job.ending, timeout, job.survivors)


def _tell_ending(
    context: Context, summary: CommandSummary, ending: str | None, timeout: float, survivors: list[int]
) -> None:
    if survivors:
        context.warn("leftovers", f"could not end process {', '.join(map(str, survivors[:5]))}; it still runs")
    if ending == "timeout":
        summary.timed_out = True
        context.issue("timeout", f"ended after {timeout:g} s; raise the timeout, or 0 for none")
    elif ending == "leftovers":
        context.warn("leftovers", "ended the background processes that held its output; run a server as a session")


def write_stdin(
    context: Context,
    session_id: str,
    chars: str = "",
    *,
    close_stdin: bool = False,
    terminate: bool = False,
    yield_time_ms: int = DEFAULT_YIELD_MS,
    wait_for: str | None = None,
    wait_timeout_ms: int = DEFAULT_WAIT_MS,
    rehearse: Rehearsal = no_rehearsal,
    caller: Caller | None = None,
) -> Iterator[Item]:
    """Send input to a session, if there is any, and give the output that is new."""
    _require_posix()
    from bee.workspace.running.sessions import Sessions, unknown_session
    from bee.workspace.running.transcript import Lookout

    caller, summary = caller or Caller(), StdinSummary()
    lookout = Lookout(wait_for) if wait_for else None
    require_input_allowed(context, chars)
    rehearse(context.close(StdinSummary()).at_its_longest())
    with _signals_held(), Sessions(context.root, caller.scope).open(session_id) as session:
        try:
            _send(context, session, chars, close_stdin, terminate)
        except FileNotFoundError:
            raise unknown_session(session_id) from None
        wait_ms = wait_timeout_ms if lookout else yield_time_ms
        yield from _follow(context, session, None if terminate else wait_ms / 1000, lookout, summary, caller)
    yield context.close(summary, findings=summary.producer_exit_code != 0)


def _send(context: Context, session: "Session", chars: str, close_stdin: bool, terminate: bool) -> None:
    from bee.workspace.running import mailbox as names

    mailbox, data = session.mailbox, _as_bytes(chars, "the input")
    if chars == _CONTROL_C:
        mailbox.append(names.INTERRUPT)
    elif data and (session.result() is not None or os.path.exists(mailbox.path(names.CLOSE))):
        context.issue("input-closed", "the input was not sent, for the command takes no more")
    elif data:
        mailbox.append(names.INPUT, data)
    if close_stdin:
        mailbox.append(names.CLOSE)
    if terminate:
        mailbox.append(names.TERMINATE)


def _follow(
    context: Context,
    session: "Session",
    seconds: float | None,
    lookout: "Lookout | None",
    summary: CommandSummary,
    caller: Caller,
    is_new: bool = False,
) -> Iterator[Item]:
    """The output until the command ends, the time is up or the lookout sees its pattern.

    A signal ends a session that `is_new`, since nobody knows its id yet.
    """
    from bee.workspace.running.job import TICK_SECONDS
    from bee.workspace.running.mailbox import TERMINATE
    from bee.workspace.running.transcript import Transcript

    transcript = Transcript(summary.counts)
    deadline = float("inf") if seconds is None else time.monotonic() + seconds
    result, watching = None, lookout
    try:
        while True:
            session.touch()
            # Asked first: once there is a result, all the output is there too.
            result = session.result()
            is_late = time.monotonic() >= deadline or caller.is_cancelled()
            if result is None and signals.caught():
                context.fail(signals.interruption())
                is_late = not is_new
                if is_new:
                    session.mailbox.append(TERMINATE)
            for data in session.take_output():
                yield from transcript.add(data)
                watching = watching and _watch(context, watching, data)
            if result is not None or is_late or (lookout and not watching and seconds is not None):
                break
            time.sleep(TICK_SECONDS / 2)
    except FileNotFoundError:
        result = result or {"fault": "another call ended it"}
    except KeyboardInterrupt:
        context.fail(signals.interruption())
    yield from transcript.finish()
    if watching:
        context.issue("not-seen", "what was waited for has not come" + ("; wait again" if result is None else ""))
    if result is None:
        summary.running, summary.session_id, summary.duration_ms = True, session.id, session.duration_ms
        context.issue(RUNNING, "no exit code yet; poll, feed or terminate the session")
        return
    session.discard()
    if "fault" in result:
        context.issue("session-lost", f"the session broke off ({result['fault']}); run the command again")
        return
    summary.producer_exit_code, summary.duration_ms = result["exitCode"], result["durationMs"]
    if result.get("interrupted"):
        context.fail(signals.interruption())
    _tell_ending(context, summary, result["ending"], session.request["timeout"], result.get("survivors", []))


def _watch(context: Context, lookout: "Lookout", data: bytes) -> "Lookout | None":
    """The lookout, while it has still to watch. A runaway pattern must not cost the output."""
    with context.tolerating_faults():
        lookout.add(data)
        return None if lookout.seen else lookout
    return None


def list_exec_sessions(context: Context, *, caller: Caller | None = None) -> Iterator[Item]:
    """The sessions of this workspace and scope, oldest first."""
    _require_posix()
    from bee.workspace.running.sessions import Sessions

    summary = SessionsSummary()
    found = [
        (it.request["started"], _record(context, it)) for it in Sessions(context.root, (caller or Caller()).scope).all()
    ]
    for _, record in sorted(found, key=lambda pair: pair[0]):
        summary.counts.sessions += 1
        summary.counts.running += record.running
        yield record
    yield context.close(summary)


def _record(context: Context, session: "Session") -> CommandSession:
    from bee.workspace.running.mailbox import OUTPUT, TAKEN

    result, folder = session.result(), context.display_path(session.request["folder"])
    known = result or {}
    return CommandSession(
        session.id,
        session.request["command"],
        running=result is None,
        duration_ms=known.get("durationMs", session.duration_ms),
        unread_bytes=session.mailbox.size(OUTPUT) + session.mailbox.size(TAKEN),
        working_dir=None if folder == "." else folder,
        producer_exit_code=None if "fault" in known else known.get("exitCode"),
    )
