"""pytest tells a failure twice: a section has its title and trace, and a line of the summary has its node id."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from bee.console.lines import Block
from bee.console.tools._python import doctest_failure, members_of
from bee.files.spool import Spool
from bee.findings.result import Result

# Both lists have one order, so a section's line is among the next few.
_LOOK_AHEAD = 200
_PHASE = r"ERROR (?:at \w+ of|collecting) |\[doctest\] "
_FRAME = r'(?m)^(?:(\S+\.py):\d+:|  File "(?!.*-packages)(.+)", line \d+)'


class FailureSection(Struct):
    """`--tb=line` gives no title, and nor does a log that starts in the middle of one."""

    title: str
    result: Result
    block: Block


class SummaryLine(Struct):
    node_id: str
    message: str
    block: Block


def failure_in(lines: list[str]) -> Result:
    text = "\n".join(line for line in lines if not re.match(r"\[gw\d+\] \w+ -- Python ", line)).strip("\n")
    if doctest := re.search(r"(?m)^(.+):(\d+|None): (?:DocTestFailure|UnexpectedException)$", text):
        return doctest_failure(
            re.sub(r"(?m)^(?:\d{3,}|\?\?\?)(?: .*)?\n", "", text[: doctest.start()]), *doctest.groups()
        )
    if missing := re.search(r"(?m)^E +((?:recursive dependency involving )?fixture '.*)\n> +available fixtures", text):
        place = re.search(r"(?m)^(.+):(\d+)\Z", text)
        return Result(message=missing[1], file=place[1] if place else "", line=place[2] if place else "")
    if re.search(r'(?m)^(?:E  |[ |]+File ")', text):
        return Result(trace=members_of(text)[0])
    return Result(message=text)


def _parts(node_id: str) -> list[str]:
    """A parameter may hold `::` too."""
    path, bracket, parameters = node_id.partition("[")
    parts = [part for part in path.split("::") if part != "()"]
    return [*parts[:-1], parts[-1] + bracket + parameters]


def _is_of(section: FailureSection, mention: SummaryLine) -> bool:
    if not section.title:
        return section.result.message.startswith(mention.message.partition("\n")[0].removesuffix("..."))
    path, *names = _parts(mention.node_id)
    title = re.sub(_PHASE, "", section.title)
    if title == "test session" or f"/{path}".endswith(f"/{title}") or f"/{title}".endswith(f"/{path}"):
        return True
    # A subtest's values follow the title, and xdist's group follows the id.
    name = ".".join(names)
    return f"{title} ".startswith(f"{name} ") or name.startswith(f"{title}@")


def _node_id_in(section: FailureSection) -> str:
    """Without a summary, the trace tells the file if it starts in the test itself."""
    title = re.sub(_PHASE, "", section.title)
    if section.title.startswith("ERROR collecting "):
        return title if title.endswith(".py") else ""
    first = re.search(_FRAME, section.result.trace)
    names = re.match(r"([\w.]+)(\[.*\])?(?= |$)", title)
    if not (first and names and re.fullmatch(r"(?:\w.*/)?(?:test_\w+|\w+_test)\.py", first[1] or "")):
        return ""
    is_own = re.search(rf"(?:def|: in) {names[1].rpartition('.')[2]}\b", section.result.trace)
    return f"{first[1]}::{names[1].replace('.', '::')}{names[2] or ''}" if is_own else ""


def _named(result: Result, node_id: str, title: str = "") -> Result:
    """With the names that pytest's XML report would give."""
    title = re.sub(_PHASE, "", title)
    if not node_id:
        within = re.match(r"(?:\w+\.)+(?=\w+(?:$|[\[ ]))", title)
        result.class_name, result.name = (within[0][:-1], title[within.end() :]) if within else ("", title)
        # A title alone selects no test.
        result.runner = "unknown"
        return result
    path, *names = _parts(node_id)
    result.rerun, result.name, result.file = node_id, names[-1] if names else path, result.file or path
    # A doctest's name is a full one.
    if names and "." not in result.name.partition("[")[0]:
        result.class_name = ".".join([path.removesuffix(".py").replace("/", "."), *names[:-1]])
        if title.startswith(f"{'.'.join(names)} "):
            result.name += title[len(".".join(names)) :]
    return result


class Failures:
    """Those of one run that are of one kind: failed, or in error."""

    def __init__(self) -> None:
        self.sections = Spool(FailureSection)
        self.summary = Spool(SummaryLine)
        # What -v says as each test ends. It stands in for a summary that is turned off or never comes.
        self.progress = Spool(SummaryLine)
        self.fragment: FailureSection | None = None

    def paired(self) -> Iterator[tuple[Result, Block]]:
        source = self.summary if self.summary.count else self.progress
        mentions = source.drain()
        if self.fragment:
            # The sections before it were cut off, so it is the last of those that have no title.
            unseen = source.count - self.sections.count - 1
            yield from map(_alone, islice(mentions, max(unseen, 0)))
            mention = next(mentions, None) if unseen >= 0 else None
            yield _named(self.fragment.result, mention.node_id if mention else ""), self.fragment.block
        waiting: list[SummaryLine] = []
        for section in self.sections.drain():
            waiting += islice(mentions, _LOOK_AHEAD - len(waiting))
            at = next((at for at, mention in enumerate(waiting) if _is_of(section, mention)), None)
            node_id = _node_id_in(section) if at is None else waiting.pop(at).node_id
            # Each subtest has a section of its own.
            if not re.fullmatch(r"contains \d+ failed subtests?", section.result.message):
                yield _named(section.result, node_id, section.title), section.block
        yield from map(_alone, waiting)
        yield from map(_alone, mentions)


def _alone(mention: SummaryLine) -> tuple[Result, Block]:
    # pytest cuts the line to the terminal's width, which may leave a few letters.
    message = "" if re.fullmatch(r"\w* ?\.\.\.", mention.message) else mention.message
    return _named(Result(message=message), mention.node_id), mention.block
