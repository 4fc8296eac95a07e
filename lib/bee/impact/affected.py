"""The tests that a change can reach. Leaving one out is the worse mistake, so every guess counts."""

import re
from collections.abc import Iterator

from bee.code.graph.links import SURE, Links
from bee.code.graph.project import Entity, Project
from bee.code.graph.query import brought_up_to_date
from bee.code.graph.store import open_store
from bee.code.graph.suite import Case, Suite
from bee.code.graph.walks import TOP, Node, Part, StrongestPaths, strongest
from bee.code.records import AffectedTest
from bee.code.sources.files import files_below
from bee.code.sources.languages import language_of
from bee.code.sources.roles import is_named_as_test, is_prose, role_of
from bee.impact.change import ChangedFile, read_change
from bee.impact.edits import Edit, edits_of
from bee.stream.context import Context
from bee.stream.records import Record
from bee.stream.summary import Summary
from bee.stream.units import counted

_LOADED_BY_TOOLS = r"(?i)(?:config|setup|bootstrap|plugin|sitecustomize|build)[^/]*$|rc\.[cm]?js$|\.(?:kts|gemspec)$"
_DECORATOR = r"(?m)^[-+]?\s*(?:@|#\[|\[[A-Z])"
_INERT_DECORATOR = r"@(?:property|staticmethod|classmethod|dataclass|Override)\b|#\[(?:derive|inline|cfg|must_use)"
_TEST_SCRIPTS = (".sh", ".bats", ".t", ".feature", ".robot", ".ps1")


def affected_tests(context: Context, diff: str | None = None) -> Iterator[Record | Summary]:
    """An AffectedTest for each, the surest and nearest first. Without `diff`, of the working tree against HEAD."""
    files = read_change(context, diff, may_be_empty=False)
    with open_store(context) as store:
        summary = brought_up_to_date(context, store, refresh=True)
        search = _TestSearch(context, Suite(context, Links(Project(context.root, store))))
        records = search.tests_reaching(files)
    summary.counts.tests, summary.counts.affected = len(search.cases), len(records)
    yield from records
    yield from context.finish(summary)


class _TestSearch:
    def __init__(self, context: Context, suite: Suite) -> None:
        self.cases = [case for path in suite.paths() for case in suite.cases_in(path)]
        self._context, self._suite, self._links = context, suite, suite.links

    def tests_reaching(self, files: list[ChangedFile]) -> list[AffectedTest]:
        edits = self._edits_in_code(files)
        if not edits:
            return []
        links = self._links
        links.lost.update(name for edit in edits for name in edit.lost)
        starts = {case: self._suite.starts_of(case) for case in self.cases}
        reached = StrongestPaths(strongest(pair for it in starts.values() for pair in it.items()), links.of).strengths
        backwards = links.backwards()
        targets = {node: 1.0 for edit in edits for node in edit.targets()}
        sure = StrongestPaths(targets, lambda node: {other: it for other, it in backwards(node).items() if it >= SURE})
        possible = StrongestPaths(targets, backwards)
        self._report_damage(edits, possible)
        self._report_doubts(edits, set(reached))
        # A test that starts a program, or imports by a computed name, may run anything.
        indirect = StrongestPaths({it: 1 for it in links.indirect if role_of(it.path) == "test"}, backwards)
        found = []
        for case in self.cases:
            for rank, walk in enumerate((sure, possible, indirect)):
                own = starts[case] if rank else {case.part: 1.0}
                if ways := [(it * walk.strengths[node], node) for node, it in own.items() if node in walk.strengths]:
                    strength, start = max(ways, key=lambda way: way[0])
                    path = walk.path_to(start)[::-1]
                    found.append(((rank, -strength), self._record(case, path, rank > 0, walk is indirect)))
                    break
        return [record for _, record in sorted(found, key=lambda it: it[0])]

    def _record(self, case: Case, path: list[Node], is_guess: bool, is_indirect: bool) -> AffectedTest:
        via = self._links.spelled(path[path[0] == case.part :])
        if is_indirect and isinstance(last := path[-1], Part):
            via.append(f"any code, through {self._links.indirect[last].expression[-1]}")
        return AffectedTest(case.name, case.part.path, case.line, case.end_line, via, is_guess)

    def _cannot_tell(self, why: str, path: str | None = None, line: int | None = None) -> None:
        self._context.issue("cannot-tell", why, path, line)

    def _edits_in_code(self, files: list[ChangedFile]) -> list[Edit]:
        edits, untracked = [], []
        for file in files:
            path = file.diff.path
            if path in self._suite.project.paths or (language_of(path) and file.diff.status == "deleted"):
                edits += [it for it in edits_of(file, self._suite) if it.effect != "none"]
            elif is_prose(path) and not self._is_named_by_a_test(path):
                continue
            elif file.is_untracked and role_of(path) != "test":
                untracked.append(path)
            elif language_of(path):
                self._cannot_tell("it is changed, but is missing, ignored or outside the root", path)
            else:
                self._cannot_tell("it is changed, and the graph does not see what reads such a file", path)
        if untracked:
            message = f"passed over {counted(len(untracked), 'untracked file')} of no known language, such as this"
            self._context.warn("untracked", message, untracked[0])
        return edits

    def _is_named_by_a_test(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        return any(name in line for test in self._suite.paths() for line in self._suite.lines(test))

    def _report_damage(self, edits: list[Edit], leading_there: StrongestPaths) -> None:
        """Only where it may hide a test, or a step on the way to an edit."""
        project = self._suite.project
        names = {self._links.label(it).rpartition(".")[2] for it in leading_there.strengths}
        for path, problem in project.store.problems().items():
            facts = project.file(path).facts
            spans = ((it.line or 1, it.end_line or 1) for it in edits if it.path == path)
            is_edited = any(first <= end and start <= last for first, last in spans for start, end in facts.damaged)
            is_unread = facts.unread is None or project.store.sha256(path) is None
            if is_unread or is_edited or not names.isdisjoint(facts.unread or ()):
                self._context.issue(problem.code, problem.message, path, problem.line)

    def _report_doubts(self, edits: list[Edit], reached: set[Node]) -> None:
        if not self.cases:
            self._cannot_tell("no test was found below the root")
            return
        for edit in (it for it in edits if it.is_misplaced):
            self._cannot_tell("the file does not have the lines that the diff gives it", edit.path, edit.line)
        blind_spot = self._blind_spot()
        unreached = [it for it in edits if reached.isdisjoint(it.targets())]
        for edit in unreached:
            if is_named_as_test(edit.path) and (_only_removes(edit) or not edit.part):
                continue
            what = f"no test is seen to reach {self._links.label(edit.part) if edit.part else 'it'}"
            if doubt := self._unseen_caller(edit, reached) or blind_spot:
                self._cannot_tell(f"{what}, but {doubt}", edit.path, edit.line)
            elif not _only_removes(edit):
                self._context.warn("unreached", what, edit.path, edit.line)
        if blind_spot and not unreached:
            self._context.warn("indirect-calls", f"other tests may reach the change: {blind_spot}")

    def _unseen_caller(self, edit: Edit, reached: set[Node]) -> str:
        is_for_tools = re.search(_LOADED_BY_TOOLS, edit.path) or role_of(edit.path) == "test"
        if is_for_tools and Part(edit.path) not in reached:
            return "a tool may load the file"
        headers, file = [edit.text], self._suite.project.file(edit.path) if edit.part else None
        entity = Entity(file, edit.part.declaration) if file and edit.part and edit.part.declaration != TOP else None
        while entity:
            headers.append(self._suite.text_of(edit.path, entity.declaration.first_line, entity.declaration.line))
            entity = entity.parent
        is_decorated = re.search(_DECORATOR, re.sub(_INERT_DECORATOR, "", "\n".join(headers)))
        return "a framework may call what has a decorator or an annotation" if is_decorated else ""

    def _blind_spot(self) -> str:
        uses = sorted(
            (role_of(part.path) != "test", part.path, use.line, use.expression[-1])
            for part, use in self._links.indirect.items()
        )
        if uses:
            _, path, line, name = uses[0]
            more = f", as may {counted(len(uses) - 1, 'other place')}" if uses[1:] else ""
            return f"{name} at {path}:{line} may run any code{more}"
        paths = (self._context.display_path(it.path) for it, _ in files_below(self._context, self._context.root))
        script = next((it for it in paths if it.endswith(_TEST_SCRIPTS) and role_of(it) == "test"), None)
        return f"{script} may run any code" if script else ""


def _only_removes(edit: Edit) -> bool:
    return bool(edit.lost) and "\n+" not in f"\n{edit.text}"
