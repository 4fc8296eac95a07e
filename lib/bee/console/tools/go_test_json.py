"""`go test -json`. The events of several packages mix, so a run lasts until none is left open."""

import re

import msgspec
from msgspec import Struct

from bee.console.lines import Block, Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._go import COMPILER_LINE, compiler_error
from bee.console.tools._go_failures import MOST_HELD, GoFailure, report
from bee.findings.result import Result

_MOST_RUNNING = 20_000


class _Event(Struct, rename="pascal"):
    action: str
    package: str = ""
    test: str = ""
    output: str = ""
    failed_build: str = ""


class _Package(Struct):
    # The tests that have not ended, and under no name the package's own output.
    running: dict[str, GoFailure] = {}
    failed: list[GoFailure] = []


_decode = msgspec.json.Decoder(_Event).decode


def _event(text: str | None) -> _Event | None:
    try:
        return _decode(text or "")
    except msgspec.DecodeError:
        return None


class GoTestJson(Reader):
    name = "go test"

    def __init__(self) -> None:
        super().__init__()
        self._packages: dict[str, _Package] = {}
        self._has_failed = self._has_build_error = False

    @rule(r'\{"ImportPath":"[^"]*+","Action":"build-')
    def build(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if not (event := _event(lines.text)):
            return NOT_MINE
        said, more = event.output.rstrip(), []
        while (following := _event(lines.peek())) and following.output.startswith("\t"):
            more += [following.output.rstrip() for _ in lines.take()]
        if found := re.match(COMPILER_LINE, said):
            compiler_error(self, found, more)
        elif said and not said.startswith(("#", "go: downloading")) and (more or _ends_failed(lines)):
            self.run_error(Result("go", message=" ".join([said, *map(str.strip, more)])))
        self._has_build_error |= bool(self.reports)
        return None

    @rule(r'\{(?:"Time":"[^"]*+",)?"Action":"(?:start|run|pause|cont|output|pass|fail|skip|bench|attr|artifacts)"[,}]')
    def event(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if not (event := _event(lines.text)):
            return NOT_MINE
        if not self._packages:
            self.running(sure=True)
        package = self._packages.get(event.package) or self._packages.setdefault(event.package, _Package())
        if event.action in ("run", "output"):
            test = package.running.get(event.test) or GoFailure(event.test, Block(lines.number, lines.number, []))
            if len(package.running) < _MOST_RUNNING:
                package.running[event.test] = test
            if event.output and not event.output.startswith("=== "):
                test.add(event.output.rstrip().split("\n"), lines.block())
        elif event.action in ("pass", "fail", "skip") and not event.test:
            self._end(event, package, lines)
        elif event.action == "fail":
            if len(package.failed) >= MOST_HELD:
                report(self, package.failed, event.package)
                package.failed = []
            package.failed.append(package.running.pop(event.test, GoFailure(event.test, lines.block())))
        elif event.action in ("pass", "skip", "bench"):
            package.running.pop(event.test, None)
        return None

    def _end(self, event: _Event, package: _Package, lines: Lines) -> None:
        if event.action == "fail":
            own = package.running.pop("", None) or GoFailure("", lines.block())
            # Those that were cut short and say why: the others only waited for their turn.
            package.failed += [test for test in package.running.values() if test.output]
            if event.failed_build or any(text.endswith(" failed]") for text in own.output):
                if not self._has_build_error:
                    self.run_error(Result(self.name, message=f"{event.package} could not be built"))
            else:
                self._has_failed = True
                if not package.failed or any(text.startswith(("panic: ", "fatal error: ")) for text in own.output):
                    package.failed.append(own)
        report(self, package.failed, event.package)
        del self._packages[event.package]
        if not self._packages:
            self.totals(None, None, ok=not self._has_failed)
            self._has_failed = False

    def finish(self) -> None:
        for name, package in self._packages.items():
            report(self, package.failed, name)


def _ends_failed(lines: Lines) -> bool:
    """A linker also warns in builds that succeed."""
    following = _event(lines.peek())
    return following is not None and following.action == "build-fail"


READER = GoTestJson
