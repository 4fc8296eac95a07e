"""The failures of a stream, and where they are in the source."""

import re
from collections import Counter
from functools import cache, cached_property

from msgspec import Struct

from bee.code.graph.suite import Case, Suite
from bee.code.sources.places import ReportedPaths
from bee.findings.frames import parse_trace
from bee.findings.records import Diagnostic, FindingRecord, TestRecord
from bee.stream.context import Context
from bee.stream.entries import Entry
from bee.stream.problems import BeeError
from bee.stream.summary import Summary

# Beyond these, more tests add little to a ranking.
_MOST_HELD = 5000
_MOST_OTHER_CASES = 1000

Place = tuple[str, int]


class TestOutcomes:
    """What a stream says of a run, gathered as it passes."""

    def __init__(self) -> None:
        self.failed: list[FindingRecord] = []
        self.passed: list[TestRecord] = []
        self.passed_count: int | None = None

    def add(self, entry: Entry) -> None:
        it = entry.value
        if isinstance(it, Summary):
            counts = entry.fields().get("counts")
            passed = counts.get("passed") if isinstance(counts, dict) else None
            if isinstance(passed, int):
                self.passed_count = max(self.passed_count or 0, passed)
        elif isinstance(it, TestRecord) and it.outcome == "passed":
            self.passed += [it] * (len(self.passed) < _MOST_HELD)
        elif isinstance(it, FindingRecord) and it.severity() == "error":
            self.failed += [it] * (len(self.failed) < _MOST_HELD or not it.minor)

    def to_explain(self) -> list[FindingRecord]:
        """Not those that were known before the change, nor those that their reader took for noise."""
        leading = {it.cause for it in self.failed if not it.minor} - {None}
        failed = [it for it in self.failed if not it.minor or it.cause in leading]
        if any(isinstance(it, TestRecord) for it in failed):
            # Tests of errors print errors.
            failed = [it for it in failed if isinstance(it, TestRecord) or it.path]
        return [it for it in failed if it.new] or failed


class FailingTest(Struct, eq=False):
    """The findings of one test in the source, or one finding outside any. `places` go from the innermost outwards."""

    name: str
    cause: str | None
    case: Case | None
    places: list[Place]
    title: str
    message: str
    count: int = 1


class Locator:
    def __init__(self, context: Context, suite: Suite) -> None:
        self._context, self._suite = context, suite
        self._paths = ReportedPaths(context.root)
        self.file = cache(self._file_of)

    def failures(self, records: list[FindingRecord]) -> list[FailingTest]:
        leaders = {it.cause: it for it in reversed(records) if it.cause and not it.minor}
        shown = Counter(it.cause for it in records)
        found: dict[object, FailingTest] = {}
        for record in records:
            places = self._places(record)
            case = self.case_of(record, places) if isinstance(record, TestRecord) else None
            leader = leaders.get(record.cause or "", record)
            # A repeat comes without its trace, and a cut may have left it out.
            places += self._places(leader)[:1] if leader is not record else []
            count = 1 + (max((record.cause_size or 0) - shown[record.cause], 0) if record.cause else 0)
            key = (case or tuple(places), record.cause) if case or places else id(record)
            if key in found:
                found[key].count += count
                continue
            title = f"{record.class_name or ''} {record.name}" if isinstance(record, TestRecord) else ""
            found[key] = FailingTest(_name_of(record), record.cause, case, places, title, record.message or "", count)
        return list(found.values())

    def others(self, outcomes: TestOutcomes, failures: list[FailingTest]) -> list[Case]:
        """Tests that passed. Most streams do not name them, but their number tells how much of the suite ran."""
        failed = {self.case_of(it, self._places(it)) for it in outcomes.failed if isinstance(it, TestRecord)}
        cases = [case for it in outcomes.passed if (case := self.case_of(it, []))]
        if not cases and outcomes.passed_count != 0:
            homes = {it.case.part.path for it in failures if it.case}
            folders = tuple(home[: home.rfind("/") + 1] for home in homes)
            by_distance: list[list[Case]] = [[], [], []]
            for path in self._suite.paths():
                by_distance[(path not in homes) + (not path.startswith(folders))] += self._suite.cases_in(path)
            cases, *farther = by_distance
            # go test gives no number, and runs a folder.
            most = 1.5 * outcomes.passed_count if outcomes.passed_count else len(cases) + len(farther[0])
            for more in farther:
                cases += more if len({*cases, *more} - failed) <= most else []
        cases = [it for it in dict.fromkeys(cases) if it not in failed]
        return cases[:: len(cases) // _MOST_OTHER_CASES + 1]

    def _file_of(self, reported: str) -> str | None:
        try:
            return self._context.display_path(self._paths.resolve(reported))
        except BeeError:
            return None

    def _places(self, record: FindingRecord) -> list[Place]:
        texts = filter(None, [getattr(record, "stack", None), record.message])
        frames = [(it.path, it.line) for text in texts for it in parse_trace(text).frames if not it.library]
        frames += [(record.path, record.line or 0)] if record.path else []
        return list(dict.fromkeys((path, line) for reported, line in frames if (path := self.file(reported))))

    def case_of(self, record: TestRecord, places: list[Place]) -> Case | None:
        suite = self._suite
        places = [it for it in places if it[0] in suite.project.paths]
        around = [it for path, line in places for it in suite.cases_in(path) if it.first_line <= line <= it.end_line]
        names = _names_in(record.name)
        named = [case for name in names for case in self._by_name.get(name, ())]
        if both := [it for it in around if it in named] or around[-1:] * (not named):
            return both[-1]
        hints = set(re.findall(r"\w+", f"{record.class_name} {record.name} {record.rerun} {record.path}"))

        def agreement(case: Case) -> tuple[int, int, int]:
            words = re.findall(r"\w+", f"{case.part.path.rpartition('.')[0]} {case.name}")
            is_in_trace = any(path == case.part.path for path, _ in places)
            return is_in_trace, sum(it in hints for it in words), -len(words)

        return max(named, key=agreement, default=None)

    @cached_property
    def _by_name(self) -> dict[str, list[Case]]:
        cases: dict[str, list[Case]] = {}
        for case in (case for path in self._suite.paths() for case in self._suite.cases_in(path)):
            name = case.name if case.part.lines[0] else case.name.rpartition(".")[2]
            cases.setdefault(name, []).append(case)
        return cases


def _names_in(reported: str) -> list[str]:
    """What the source may call a test: a function before any parameters, or a title after those of its groups."""
    function = re.split(r"\.|::|#", re.split(r"[\[( ]|/(?!.*::)", reported)[0])[-1]
    endings = [reported[gap.end() :] for gap in re.finditer(r"^| ", reported[:300])]
    return [*endings, function]


def _name_of(record: FindingRecord) -> str:
    if isinstance(record, TestRecord):
        return record.name
    said = record.rule if isinstance(record, Diagnostic) else None
    return " ".join(filter(None, [record.place(), said])) or record.message.partition("\n")[0][:100]
