"""Ordering and counting diagnostics, in memory that follows the number of rules."""

from collections import Counter
from collections.abc import Iterator

from bee.analysis.records import Diagnostic, DiagnosticCounts
from bee.files.spool import Spool

_RANKS = {"error": 0, "warning": 1, "note": 2, "none": 3}


class Diagnostics:
    def __init__(self) -> None:
        self.counts = DiagnosticCounts()
        self._leaders: dict[tuple[bool, str], Diagnostic] = {}
        self._sizes: Counter[tuple[bool, str]] = Counter()
        self._repeats = {level: Spool(Diagnostic) for level in _RANKS}

    def add(self, diagnostic: Diagnostic) -> None:
        counts, level = self.counts, diagnostic.level
        counts.diagnostics += 1
        counts.errors += level == "error"
        counts.warnings += level == "warning"
        counts.notes += level in ("note", "none")
        # Without a rule, only the same message is a repeat.
        key = diagnostic.rule is None, diagnostic.rule or diagnostic.message
        self._sizes[key] += 1
        leader = self._leaders.setdefault(key, diagnostic)
        if leader is diagnostic:
            counts.rules += 1
            return
        if _RANKS[level] < _RANKS[leader.level]:
            self._leaders[key], diagnostic = diagnostic, leader
        diagnostic.minor = True
        self._repeats[diagnostic.level].append(diagnostic)

    def records(self) -> Iterator[Diagnostic]:
        """The gravest of each rule and then the repeats, errors first in both. Once."""
        for key, leader in sorted(self._leaders.items(), key=lambda item: _RANKS[item[1].level]):
            leader.rule_size = self._sizes[key] if self._sizes[key] > 1 else None
            yield leader
        for repeats in self._repeats.values():
            yield from repeats.drain()
