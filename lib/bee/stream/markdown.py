"""The Markdown form: a report that opens with the verdict and one table, and folds its details away."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from textwrap import dedent

from bee.stream.entries import Entry
from bee.stream.forms import TextForm, inert, printable, summary_parts
from bee.stream.problems import FINDINGS
from bee.stream.records import Record, Source, Text
from bee.stream.summary import Check, Summary

_VERDICTS = {0: "nothing to act on", 1: "failed", 4: "invalid usage", 5: "incomplete"}
# A reader of a pull request does not have the cache that a recall id points into.
_WAY_ON = "raise --budget or --limit to see all, or where this ran: "
# What a test runner prints while it runs: a mark for each test.
_PROGRESS = r"(?:\S+ )?[.FEsxXSR*·✓]++ *+\[ *+[\d/]++%?\]|(?=.*[.·]{2}|F{4})[.FEsxXSRI*·]{4,}+(?: +\d++ / \d++ \(.*\))?"
_OUTPUT, _MINOR = "Output", "Also"
_FOLDED = ("Known", _MINOR, _OUTPUT)


class MarkdownForm(TextForm):
    def render(self, entries: Iterable[Entry]) -> Iterator[bytes]:
        summaries, shown = [], []
        causes: set[object] = set()
        for entry in entries:
            if isinstance(entry.value, Summary):
                summaries.append(entry.value)
            elif entry.value is None or _is_shown(entry.value, causes):
                shown.append(entry)
        checks = _checks(summaries)
        blocks = [*_opening(summaries, checks)]
        if checks:
            blocks += _report(shown)
        else:
            blocks += _listed(shown)
        yield "\n\n".join(filter(None, blocks)).encode() + b"\n"

    def cost(self, entry: Entry) -> int:
        record = entry.value
        if isinstance(record, Summary):
            return self.measure([entry])
        if record is None or record.preformatted:
            return super().cost(entry)
        return self.size(_item(record)) + 1 if record.is_for_people() and not record.is_repeat() else 1


def _is_shown(record: Record, causes: set[object]) -> bool:
    cause = getattr(record, "cause", None), record.section()
    is_told = record.is_repeat() and cause in causes
    causes.add(cause)
    has_passed = getattr(record, "outcome", None) in ("passed", "skipped") and not getattr(record, "flaky", False)
    return record.is_for_people() and not (is_told or has_passed)


def _checks(summaries: Sequence[Summary]) -> list[Check]:
    """A comparison tells again the checks that came before it, with what is new in each."""
    checks: list[Check] = []
    for summary in summaries:
        rows = summary.rows() if summary.status != "invalid-usage" else []
        compared = {row.name for row in rows if row.new is not None}
        checks = [it for it in checks if it.name not in compared or it.new is not None] + rows
    return checks


def _opening(summaries: Sequence[Summary], checks: list[Check]) -> Iterator[str]:
    last, told = summaries[-1], [summary_parts(it, _WAY_ON) for it in summaries]
    # A command that judges nothing has no row, so its line is told if it failed first or if there is no table.
    failed_first = next((it for it in summaries if it.exit_code), None)
    lines = [
        (verdict, details)
        for it, (verdict, details, _) in zip(summaries, told, strict=True)
        if not checks or (it is failed_first and not it.rows())
    ]
    if checks:
        headline = next((line for it in reversed(summaries) if (line := it.headline())), "")
        verdict = "" if headline and not last.exit_code else _VERDICTS[last.exit_code]
        yield f"## bee: {'; '.join(filter(None, [verdict, headline]))} (exit {last.exit_code})"
        yield _table(checks, excused=not last.exit_code, is_sure=last.exit_code <= FINDINGS)
    for verdict, details in reversed(lines):
        yield f"**{_escaped(verdict)}**"
        yield _fenced("\n".join(details)) if details else ""
    notes = dict.fromkeys(note for _, _, notes in told for note in notes)
    yield "\n".join(f"> - {_escaped(note)}" for note in notes)


def _table(checks: Sequence[Check], excused: bool, is_sure: bool) -> str:
    columns = ("new", "fixed", "known") if any(it.new is not None for it in checks) else ()
    rows = [["", "Check", "Result", *map(str.title, columns)], ["-", "-", "-", *["-:"] * len(columns)]]
    for check in checks:
        is_known = excused or (check.new == 0 and bool(check.known))
        mark = (
            "❌" if check.new or (check.failed and not is_known) else "⚠️" if check.failed else "✅" if is_sure else "❔"
        )
        numbers = (getattr(check, column) for column in columns)
        rows.append(
            [mark, _escaped(check.name), _escaped(check.result), *("" if it is None else str(it) for it in numbers)]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _report(entries: Sequence[Entry]) -> Iterator[str]:
    """Sections in the order in which they first occur, and the folded ones last."""
    sections: dict[str, list[Entry]] = {}
    name = ""
    for entry in entries:
        record = entry.value if isinstance(entry.value, Record) else None
        if record is None or isinstance(record, Text):
            name = _OUTPUT
        elif not isinstance(record, Source):
            name = record.section() or _MINOR * record.minor
        sections.setdefault(name, []).append(entry)
    has_findings = any(entry.value and entry.value.severity() for entry in entries if isinstance(entry.value, Record))
    for name in sorted(sections, key=lambda it: (it != "New", _FOLDED.index(it) if it in _FOLDED else -1)):
        body = "\n\n".join(_listed(sections[name], is_report=True))
        if name in _FOLDED and body:
            # If nothing else tells what failed, the output is the report.
            yield _folded(name, body, is_open=name == _OUTPUT and not has_findings and len(sections) == 1)
        elif body:
            yield f"### {name or 'Findings'}\n\n{body}"


def _listed(entries: Sequence[Entry], is_report: bool = False) -> Iterator[str]:
    def is_preformatted(entry: Entry) -> bool:
        return not isinstance(entry.value, Record) or entry.value.preformatted

    previous: Record | None = None
    for preformatted, group in groupby(entries, is_preformatted):
        lines = []
        for entry in group:
            record = entry.value if isinstance(entry.value, Record) else None
            if record is None:
                lines.append(entry.line.decode())
            elif not preformatted:
                lines.append(_item(record))
            else:
                text = (
                    record.as_text(previous if previous and previous.preformatted else None) + record.shortening_note()
                )
                lines += _without_progress(text) if is_report and isinstance(record, Text) else [text]
            previous = record
        if "".join(lines).strip():
            yield _fenced("\n".join(lines)) if preformatted else "\n".join(lines)


def _without_progress(text: str) -> list[str]:
    return [line for line in text.split("\n") if not re.fullmatch(rf"(?:{_PROGRESS})(?: \[\d+ times\])?\s*", line)]


def _item(record: Record) -> str:
    first, _, rest = (record.describe() + record.shortening_note()).partition("\n")
    place = f"**{_escaped(record.place())}**: " if record.place() else ""
    item = f"- {place}{_escaped(first)}"
    if not rest.strip():
        return item
    details = _folded(_html(record.caption()) if record.caption() else "Details", _fenced(dedent(rest).strip("\n")))
    return "\n".join([item, *(f"  {line}" if line else "" for line in details.split("\n"))])


def _folded(title: str, body: str, is_open: bool = False) -> str:
    return f"<details{' open' * is_open}><summary>{title}</summary>\n\n{body}\n\n</details>"


def _html(text: str) -> str:
    """Within an HTML block a backslash escapes nothing, and `code` keeps GitHub from making links."""
    line = " ".join(inert(text).split())
    return f"<code>{line.replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;')}</code>"


def _escaped(text: str) -> str:
    text = " ".join(printable(text).split("\n")).strip()
    text = re.sub(r"[\\`*_\[\]|~#$@!]|^[-+=:]|(?<=\d)[.)](?= |$)|:(?=//)|(?<=www)\.", r"\\\g<0>", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join((fence, inert(text), fence))
