"""Sessions as their callers see them."""

import fcntl
import hashlib
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import bee
from bee.state.folders import cache_folder, refuse_newer
from bee.stream.problems import BeeError
from bee.workspace.running import mailbox as names
from bee.workspace.running.job import TICK_SECONDS
from bee.workspace.running.mailbox import FORMAT_VERSION, Mailbox, is_locked, locked

MOST_SESSIONS = 8
_IDLE_SECONDS = 1800
_READ_BYTES = 1 << 18
_EXIT_WAIT_SECONDS = 10
_SUPERVISOR = (
    "import sys; sys.path.append(sys.argv[1]); import bee.workspace.running.supervisor as it; it.main(sys.argv[2])"
)


def cannot_start(words: Sequence[str], reason: object) -> BeeError:
    return BeeError("cannot-start", f"cannot run {words[0]!r}: {reason}; check its name and PATH")


class Session:
    """Use it in a `with`. Raises FileNotFoundError if it has been removed."""

    def __init__(self, folder: str) -> None:
        self.id = folder.rpartition("-")[2]
        self.mailbox = Mailbox(folder)
        self.request = self.mailbox.load(names.REQUEST)
        refuse_newer(self.request["version"], FORMAT_VERSION, None)
        self._life = os.open(self.mailbox.path(names.REQUEST), os.O_RDONLY)

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._life)

    @property
    def is_supervised(self) -> bool:
        return is_locked(self._life)

    @property
    def duration_ms(self) -> int:
        return max(round((time.time() - self.request["started"]) * 1000), 0)

    def result(self) -> dict[str, Any] | None:
        """None while the command runs."""
        supervised = self.is_supervised
        with suppress(FileNotFoundError):
            return self.mailbox.load(names.RESULT)
        return None if supervised else {"fault": "its supervisor was killed"}

    def touch(self) -> None:
        os.utime(self.mailbox.path(names.REQUEST))

    def take_output(self) -> Iterator[bytes]:
        """What has come so far. It is deleted only once it has all been passed on."""
        mailbox = self.mailbox
        with locked(mailbox.path(names.READER), os.O_RDONLY | os.O_CREAT):
            yield from self._taken()
            if mailbox.size(names.OUTPUT):
                with locked(mailbox.folder):
                    os.rename(mailbox.path(names.OUTPUT), mailbox.path(names.TAKEN))
                yield from self._taken()

    def _taken(self) -> Iterator[bytes]:
        if self.mailbox.size(names.TAKEN):
            with open(self.mailbox.path(names.TAKEN), "rb") as file:
                yield from iter(lambda: file.read(_READ_BYTES), b"")
            os.unlink(file.name)

    def discard(self) -> None:
        """End the command if it still runs, and wait until nothing of the session is left."""
        self.mailbox.remove()
        deadline = time.monotonic() + _EXIT_WAIT_SECONDS
        while self.is_supervised and time.monotonic() < deadline:
            time.sleep(TICK_SECONDS / 4)


class Sessions:
    """Those of one workspace and scope, which is BEE_SCOPE unless one is given."""

    def __init__(self, workspace: str, scope: str | None = None) -> None:
        scope = os.environ.get("BEE_SCOPE", "") if scope is None else scope
        self._prefix = hashlib.sha256(os.fsencode(f"{workspace}\0{scope}")).hexdigest()[:16] + "-"
        try:
            self._folder = cache_folder("sessions")
        except OSError as error:
            raise BeeError("unwritable", f"sessions need the cache ({error}); set BEE_CACHE_DIR") from None

    def open(self, session_id: str) -> Session:
        if re.fullmatch("[0-9a-z]{1,40}", session_id):
            with suppress(FileNotFoundError):
                return Session(os.path.join(self._folder, self._prefix + session_id))
        raise unknown_session(session_id)

    def all(self) -> Iterator[Session]:
        """Each is open until the next is asked for. What a killed supervisor left is removed once it expires."""
        for name in sorted(os.listdir(self._folder)):
            is_ours = name.startswith(self._prefix)
            try:
                with Session(os.path.join(self._folder, name)) as session:
                    if not session.is_supervised and session.mailbox.idle_seconds() > session.request["idleSeconds"]:
                        session.mailbox.remove()
                    elif is_ours:
                        yield session
            except (FileNotFoundError, NotADirectoryError):
                continue
            except BeeError:
                if is_ours:
                    raise

    def start(self, words: Sequence[str], command: str, folder: str, timeout: float, owner: int | None) -> Session:
        """If there is an `owner`, the session ends with that process."""
        idle = os.environ.get("BEE_SESSION_IDLE_SECONDS", "")
        request = {"words": list(words), "command": command, "folder": folder, "timeout": timeout, "owner": owner}
        request |= {
            "started": time.time(),
            "idleSeconds": int(idle) if idle.isdecimal() and int(idle) else _IDLE_SECONDS,
        }
        with locked(self._folder):
            if sum(session.result() is None for session in self.all()) >= MOST_SESSIONS:
                raise BeeError("too-many-sessions", f"{MOST_SESSIONS} sessions are running; terminate one")
            # The letter keeps an id from ever being taken for a number.
            mailbox = Mailbox(os.path.join(self._folder, f"{self._prefix}s{os.urandom(4).hex()[1:]}"))
            os.mkdir(mailbox.folder, 0o700)
            try:
                mailbox.save(names.REQUEST, request)
                if reason := _launch(mailbox):
                    raise cannot_start(words, reason)
                return Session(mailbox.folder)
            except BaseException:
                mailbox.remove()
                raise


def unknown_session(session_id: str) -> BeeError:
    message = f"no session {session_id[:40]!r}: it has ended, has expired, or is another workspace's or scope's"
    return BeeError("unknown-session", f"{message}; list the sessions")


def _launch(mailbox: Mailbox) -> str:
    """Why the command could not start, or nothing."""
    library = os.path.dirname(os.path.dirname(os.path.abspath(bee.__file__)))
    with open(mailbox.path(names.REQUEST), "rb") as life:
        # The supervisor inherits this lock, and so holds it for just as long as it lives.
        fcntl.flock(life, fcntl.LOCK_EX)
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _SUPERVISOR, library, mailbox.folder], stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd="/", pass_fds=[life.fileno()],
            start_new_session=True,
        )  # fmt: skip
    return done.stdout.decode(errors="replace") or ("its supervisor failed" if done.returncode else "")
