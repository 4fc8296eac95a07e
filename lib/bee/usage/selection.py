"""Finding the logs that were asked for."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec.structs import replace

from bee.files.discovery import ReportSearch
from bee.stream.context import Context
from bee.stream.inputs import Input
from bee.usage.codex import CodexLog
from bee.usage.formats import looks_like_log, named_like_log, read_logs
from bee.usage.log import AgentLog, Interest
from bee.usage.period import moment_of

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def start_of(log: AgentLog) -> datetime:
    return moment_of(log.started_at) or _LONG_AGO


class LogSearch:
    """Reads logs; when one thread is wanted, no more of the others than says whose they are."""

    def __init__(self, context: Context, harness: str | None, interest: Interest) -> None:
        self._context, self._harness, self._interest = context, harness, interest
        self._unread: dict[AgentLog, str] = {}

    def find(self, paths: Sequence[str], session: str | None, latest: bool) -> list[AgentLog]:
        context, selecting = self._context, session is not None or latest
        listed, issues = len(context.inputs), context.issue_count
        found = self._over(paths, self._interest, head_only=selecting)
        logs = found
        if selecting:
            skimmed = {log.path for log in self._unread}
            context.inputs[listed:] = [it for it in context.inputs[listed:] if it.path not in skimmed]
            if found or context.issue_count == issues:
                logs = self._whole(self._newest(found) if session is None else self._of_session(found, session))
        for log in logs:
            if isinstance(log, CodexLog) and log.forked_from:
                parents = [it for it in found if it.id == log.forked_from and it is not log]
                parents = self._whole(parents) if log.needs_parent else parents
                log.settle_with([parent for parent in parents if isinstance(parent, CodexLog)])
                if log.needs_parent and any(parent.faults for parent in parents):
                    log.fault("parent-needed", "its parent's log is damaged, so inherited usage may be counted")
        return logs

    def _over(self, paths: Sequence[str], interest: Interest, head_only: bool) -> list[AgentLog]:
        def read(source: Input) -> list[AgentLog]:
            # A pipe cannot be read twice.
            if not (head_only and source.location and os.path.isfile(source.location)):
                return read_logs(source, self._harness, interest)
            logs = read_logs(source, self._harness, Interest(), head_only=True)
            self._unread |= dict.fromkeys(logs, source.location)
            return logs

        def recognises(source: Input) -> bool:
            return looks_like_log(source, self._harness)

        noun = f"{self._harness or 'agent'} log"
        search = ReportSearch(self._context, noun, read, recognises, named_like_log)
        return [log for logs in search.over(paths) for log in logs]

    def _whole(self, logs: list[AgentLog]) -> list[AgentLog]:
        files = list(dict.fromkeys(self._unread[log] for log in logs if log in self._unread))
        interest = replace(self._interest, threads=frozenset(log.id for log in logs))
        return [log for log in logs if log not in self._unread] + (self._over(files, interest, False) if files else [])

    def _of_session(self, logs: list[AgentLog], session: str) -> list[AgentLog]:
        chosen = [log for log in logs if log.id and log.id.lower() == session.lower()]
        if not chosen and len(logs) == 1:
            message = f"this is the log of {logs[0].id or 'an unnamed thread'}, not of {session}; correct --session"
            self._context.issue("wrong-session", message, logs[0].path)
        elif not chosen:
            self._context.issue("wrong-session", f"none of these logs is that of {session}; correct --session")
        return chosen

    def _newest(self, logs: list[AgentLog]) -> list[AgentLog]:
        root = self._context.root
        here = [log for log in logs if log.worked_in(root)]
        if not here:
            self._context.issue("no-thread", f"none of these threads worked in {root}; check --root")
            return []
        # A sub-agent starts after the thread that a person would ask about.
        newest = max(here, key=lambda log: (not log.is_subagent, start_of(log), log.path))
        return [log for log in logs if log is newest or (log.id and log.id == newest.id)]
