"""The forms of output. Text that came from an input stays text in each."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from bee.stream.entries import Entry, encode
from bee.stream.problems import FINDINGS
from bee.stream.records import Fields, Level, Record
from bee.stream.summary import Receipt, Summary
from bee.stream.units import counted, units

FORMS = ("jsonl", "json", "text", "markdown", "github")
# Rearranges a JSON document. It runs several times under a budget, so it must have no effects.
Layout = Callable[[Fields], Fields]

# Colours and cursor movement; titles and the addresses of hyperlinks; character sets and other short ones.
_ESCAPE = r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]{0,4000}+(?:\x07|\x1b\\)|[()][0-9A-B]|[78=>M])"
_UNPRINTABLE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
_COLOURS: dict[Level | None, str] = {"error": "31", "warning": "33", "notice": "36"}


def without_colour(text: str) -> str:
    """Without any of the escape sequences that a terminal obeys and does not show."""
    return re.sub(_ESCAPE, "", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """Text that a terminal only shows."""
    if text.replace("\n", "").isprintable():
        return text
    text = without_colour(text).replace("\r\n", "\n")
    return re.sub(_UNPRINTABLE, lambda found: found[0].encode("unicode-escape").decode(), text)


def inert(text: str) -> str:
    """Text that neither a terminal nor a workflow runner obeys."""
    text = printable(text).replace("##[", "##\\[").replace("##vso[", "##vso\\[")
    return re.sub(r"(?m)^([^\S\n]*)::", r"\1\\::", text) if "::" in text else text


class Form:
    """JSON lines, and the base of the other forms."""

    # What a budget counts. One that stands in for it must never give less than `units`.
    size: Callable[[str], int] = staticmethod(units)
    # How many further tests with one cause a cut of a tool's output may name. None is as many as fit.
    most_repeats: int | None = None

    def render(self, entries: Iterable[Entry]) -> Iterator[bytes]:
        """The output, piece by piece. The last entry is a summary."""
        for entry in entries:
            yield entry.line + b"\n"

    def cost(self, entry: Entry) -> int:
        """About how many units the entry adds. The budget measures the whole afterwards."""
        return self.size(entry.line.decode()) + 1

    def measure(self, entries: Iterable[Entry]) -> int:
        return self.size(b"".join(self.render(entries)).decode())


class Room(Struct, frozen=True):
    """What records will be printed in, for a subject that shapes them to fill it, as the pages of a file do."""

    form: Form = Form()
    units: int | None = None
    records: int | None = None


class DocumentForm(Form):
    """One JSON document."""

    def __init__(self) -> None:
        self.layout: Layout | None = None

    def render(self, entries: Iterable[Entry]) -> Iterator[bytes]:
        arrays: dict[str, list[object]] = {}
        summaries = []
        for entry in entries:
            if isinstance(entry.value, Summary):
                summaries.append(entry.fields())
                for kind in entry.value.records:
                    arrays.setdefault(kind.plural, [])
            else:
                arrays.setdefault(entry.value.plural if entry.value else "others", []).append(entry.fields())
        document = summaries.pop() | {"summaries": summaries} | arrays
        # The base summary stands in when nothing else fits; no layout knows it.
        if self.layout and type(entry.value) is not Summary:
            document = self.layout(document)
        yield encode(document) + b"\n"


def _for_people(entries: Iterable[Entry]) -> Iterator[Entry]:
    return (entry for entry in entries if not isinstance(entry.value, Record) or entry.value.is_for_people())


class TextForm(Form):
    def __init__(self, colour: bool = False) -> None:
        self._colour = colour

    def render(self, entries: Iterable[Entry]) -> Iterator[bytes]:
        previous = None
        for entry in _for_people(entries):
            yield self._entry(entry, previous).encode() + b"\n"
            previous = entry.value if isinstance(entry.value, Record) else None

    def cost(self, entry: Entry) -> int:
        if isinstance(entry.value, Record) and not entry.value.is_for_people():
            return 1
        return self.size(self._entry(entry, entry.value if isinstance(entry.value, Record) else None)) + 1

    def _entry(self, entry: Entry, previous: Record | None) -> str:
        if isinstance(entry.value, Summary):
            return self._summary(entry.value)
        if entry.value is None:
            return self._verbatim(entry.line.decode())
        return self._record(entry.value, previous)

    def _verbatim(self, text: str) -> str:
        return inert(text)

    def _record(self, record: Record, previous: Record | None) -> str:
        text = inert(record.as_text(previous) + record.shortening_note())
        place, colour = record.place(), _COLOURS.get(record.severity())
        if self._colour and colour and place and text.startswith(place):
            return f"\x1b[{colour}m{place}\x1b[0m{text[len(place) :]}"
        return text

    def _summary(self, summary: Summary) -> str:
        verdict, details, notes = summary_parts(summary)
        verdict = inert(verdict)
        if self._colour:
            verdict = f"\x1b[1;{31 if summary.exit_code else 32}m{verdict}\x1b[0m"
        return "\n".join([*map(inert, details + notes), verdict])


class GithubForm(TextForm):
    """A runner shows ten annotations of a level in a step. The verdict is one of them, and what has no room is text."""

    def render(self, entries: Iterable[Entry]) -> Iterator[bytes]:
        annotated: Counter[Level | None] = Counter()
        summaries: list[Summary] = []
        previous = None
        for entry in _for_people(entries):
            record = entry.value if isinstance(entry.value, Record) else None
            if isinstance(entry.value, Summary):
                summaries.append(entry.value)
            elif record and (level := _level_of(record)) and annotated[level] < _ANNOTATIONS - 1:
                annotated[level] += 1
                yield self._record(record, previous).encode() + b"\n"
            else:
                yield TextForm()._entry(entry, previous).encode() + b"\n"
            previous = record
        yield self._summary(*reversed(summaries)).encode() + b"\n"

    def _record(self, record: Record, previous: Record | None) -> str:
        level = _level_of(record)
        if level is None:
            return super()._record(record, previous)
        place = {key: getattr(record, name, None) for key, name in _ANNOTATED.items()}
        return _annotation(level, record.describe() + record.shortening_note(), place if place["file"] else {})

    def _summary(self, summary: Summary, *earlier: Summary) -> str:
        told = (summary_parts(it) for it in (summary, *reversed(earlier)))
        lines = [line for verdict, details, notes in told for line in (verdict, *details, *notes)]
        return _annotation("error" if summary.exit_code else "notice", "\n".join(lines), {})


def _level_of(record: Record) -> Level | None:
    return None if record.minor else record.severity()


_ANNOTATIONS = 10
_ANNOTATED = {"file": "path", "line": "line", "endLine": "end_line"}


def _annotation(level: Level, message: str, place: Fields) -> str:
    def data(text: str) -> str:
        return inert(text).replace("%", "%25").replace("\n", "%0A")

    properties = ",".join(
        f"{key}={data(str(value)).replace(':', '%3A').replace(',', '%2C')}" for key, value in place.items() if value
    )
    return f"::{level}{properties and ' '}{properties}::{data(message)}"


def summary_parts(summary: Summary, way_on: str = "see ") -> tuple[str, list[str], list[str]]:
    """The verdict, the command's further lines, and what there is to say of issues and cuts."""
    answer, *details = summary.describe().split("\n") if summary.status != "invalid-usage" else [""]
    status = f"{summary.status}, " if summary.exit_code > FINDINGS else ""
    verdict = f"{summary.command}: {answer}{answer and ' '}({status}exit {summary.exit_code})"
    notes = []
    for label, listed, omitted in (
        ("warning", summary.warnings, summary.omitted_warnings),
        ("issue", summary.issues, summary.omitted_issues),
    ):
        notes += [f"{label}: {issue}" for issue in listed]
        notes += [counted(omitted, f"more {label}")] if omitted else []
    if summary.output and (summary.output.omitted_by_type.keys() - {"input"} or summary.output.shortened_items):
        receipt = summary.output
        # Followed as it stands, the way to a recall's next page must give a page like this one.
        is_page = summary.command == "bee-recall" and receipt.recall and receipt.budget
        notes.append(_cut_note(receipt, way_on) + (f" --as text --budget {receipt.budget}" if is_page else ""))
    return verdict, details, notes


def _cut_note(receipt: Receipt, way_on: str) -> str:
    omitted = [
        counted(receipt.omitted_lines, "line")
        if kind == "text" and receipt.omitted_lines
        else counted(number, f"{kind} record")
        for kind, number in receipt.omitted_by_type.items()
        if kind != "input"
    ]
    parts = [f"left out {', '.join(omitted)}"] if omitted else []
    if files := receipt.omitted_files:
        named = (path if path[-1] not in "/*" else f"{count} in {path}" for path, count in files.items() if path != "*")
        others = [counted(files["*"], "other file" if len(files) > 1 else "file")] if "*" in files else []
        parts.append(f"nothing of {', '.join([*named, *others])}")
    parts += [f"shortened {receipt.shortened_items}"] if receipt.shortened_items else []
    parts.append(f"{way_on}bee-recall {receipt.recall} --omitted" if receipt.recall else "not saved")
    return "cut: " + "; ".join(parts)


def bar(share: float, width: int = 10) -> str:
    """A bar for text tables that looks full only when it is, and empty only when it is."""
    filled = min(max(round(share * width), share > 0), width - (share < 1))
    return "#" * filled + "." * (width - filled)
