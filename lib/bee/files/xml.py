"""Streaming XML through expat with defusedxml's guards, as test and coverage tools really write it."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from xml.parsers import expat

import webencodings
from defusedxml.common import DefusedXmlException

from bee.stream.inputs import MAX_DEPTH, MAX_LINE_BYTES, Input

Attributes = dict[str, str]
Closer = Callable[[], object]
# Called at an element's start. What it returns, if anything, is called at the element's end.
Opener = Callable[[Attributes], Closer | None]

# XML forbids these characters, but tools write them. They pass expat behind a noncharacter.
_CONTROLS = bytes([*range(9), 11, 12, *range(14, 32)])
_FORBIDDEN_RAW = rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]"
_FORBIDDEN_REFERENCE = (
    rb"&(?=#(?:x0*(?i:[0-8bcef]|1[0-9a-f]|d[89a-f][0-9a-f]{2}|fff[ef])"
    rb"|0*(?:[0-8]|1[124-9]|2[0-9]|3[01]|5529[6-9]|55[3-9]\d\d|56\d{3}|57[0-2]\d\d|573[0-3]\d|5734[0-3]"
    rb"|6553[45]));)"
)
_MARK, _MARK_REFERENCE = "\ufdd0", "&#xFDD0;"
_EXTERNAL_ID = rb"""(<!DOCTYPE\s+[^\s>\[]+)(\s+(?:SYSTEM|PUBLIC)(?:\s+(?:"[^"]*"|'[^']*')){1,2})"""
_ROOT = r"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>\[]|\[.*?\])*+>)*+<(?:[\w.-]+:)?([\w.-]+)[\s/>]"
# For writing a reader's `routine`: one attribute, and an element's text if it has no markup.
ATTRIBUTE = rb''' ++[\w:.-]++="[^"]*+"'''
TEXT = rb"[^<]*+"
# For a routine that is sound. References to forbidden characters have been marked by then.
_REFERENCE = rb"&(?:lt|gt|amp|quot|apos|#x[0-9a-fA-F]{1,4}|#[0-9]{1,5});"
SOUND_TEXT = rb"[^<&\]]*+(?:(?:%s|\](?!\]>))[^<&\]]*+)*+" % _REFERENCE
_ROUTINE_FROM_BYTES = 1 << 17


def sound_attributes(names: str) -> bytes:
    """A pattern for any of these attributes. They stand in this order, so none can come twice."""
    value = rb'"[^"<&]*+(?:"|(?:%s[^"<&]*+)++")' % _REFERENCE
    return b"".join(rb"(?: %s=%s|)" % (name, value) for name in names.encode().split())


def root_element(source: Input) -> str | None:
    """The local name of the document's root, in lower case; None if the input does not start as XML."""
    for size in (1 << 10, 1 << 16):
        head = source.peek_text(size).lstrip()
        if found := re.match(_ROOT, head):
            return found[1].lower()
        if head and not head.startswith("<"):
            break
    return None


def _restore(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        return chr(int(found[2], 16 if found[1] else 10))

    # In CDATA the reference was never resolved, so there it goes back to what was written.
    return re.sub(_MARK + r"#(x?)([0-9a-fA-F]+);", character, text).replace(_MARK_REFERENCE + "#", "&#")


class XmlReader:
    """Calls an opener for each element, chosen by its local name in lower case.

    Subclasses fill `openers`. Nothing is fetched, and entity declarations are refused.

    Most of a large report is elements that only need counting. `routine` is a pattern for one such
    whole element, without its first `<`, and `takes_in_bulk` is offered each run of them. Expat checks the
    run without calling Python, unless the routine is sound: it matches nothing but well-formed XML.
    """

    routine = b""
    is_routine_sound = False

    def __init__(self, source: Input) -> None:
        self.source = source
        self.openers: dict[str, Opener] = {}
        # One slot for each open element: its closer, or None.
        self.open_elements: list[Closer | None] = []
        self._parser: Any = expat.ParserCreate()
        self._parser.buffer_text = self._parser.specified_attributes = True
        self._parser.StartDoctypeDeclHandler = self._defuse
        self._parser.CommentHandler = self.comment
        self._captures: list[list[str]] = []
        self._marked = False
        self._unfed_lines = 0
        self._fed = 0
        self._in_cdata = False
        self._parser.StartCdataSectionHandler = lambda: setattr(self, "_in_cdata", True)
        self._parser.EndCdataSectionHandler = lambda: setattr(self, "_in_cdata", False)

    def _defuse(self, *_doctype: object) -> None:
        """Only a DOCTYPE can declare an entity, so other documents are spared the DOM that defusedxml loads."""
        from defusedxml.expatbuilder import DefusedExpatBuilder

        defused = DefusedExpatBuilder().getParser()  # type: ignore[no-untyped-call, unused-ignore]
        for handler in ("EntityDeclHandler", "UnparsedEntityDeclHandler", "ExternalEntityRefHandler"):
            setattr(self._parser, handler, getattr(defused, handler))

    def takes_in_bulk(self, run: bytes) -> bool:
        """True if these siblings of the element that has just ended are accounted for, and need no openers."""
        return False

    def comment(self, text: str) -> None:
        """Called for each comment."""

    @property
    def line(self) -> int:
        return int(self._parser.CurrentLineNumber) + self._unfed_lines

    def capture(self, receive: Callable[[str], object]) -> Closer:
        """Return this from an opener to be given the element's text, apart from captured children's."""
        parts: list[str] = []
        self._captures.append(parts)
        self._parser.CharacterDataHandler = parts.append

        def close() -> None:
            self._captures.pop()
            self._parser.CharacterDataHandler = self._captures[-1].append if self._captures else None
            text = "".join(parts)
            receive(_restore(text) if self._marked else text)

        return close

    def parse(self) -> None:
        """Read the whole document, or raise BeeError after the openers have seen its sound part."""
        parser = self._parser
        parser.StartElementHandler, parser.EndElementHandler = self._element_handlers()
        try:
            for data in self._chunks():
                self._feed_in_runs(self._mark_forbidden(data))
                captured = sum(sum(map(len, parts)) for parts in self._captures)
                if max(self._fed - parser.CurrentByteIndex, captured) > MAX_LINE_BYTES:
                    raise self.source.fault("token-too-long", "an XML token is over 64 MiB", self.line)
        except expat.ExpatError as error:
            message = f"damaged XML ({expat.ErrorString(error.code)}); write the report again"
            raise self.source.fault("damaged", message, self.line) from None
        except DefusedXmlException:
            message = "it declares an XML entity, which is never expanded; remove the declaration"
            raise self.source.fault("unsafe-xml", message, self.line) from None
        try:
            parser.Parse(b"", True)
        except expat.ExpatError:
            message = "the XML is cut off; its writer may have died or still be running"
            raise self.source.fault("cut-off", message, self.line) from None

    def _feed(self, data: bytes) -> None:
        self._parser.Parse(data, False)
        self._fed += len(data)

    def _feed_in_runs(self, data: bytes) -> None:
        parser, done = self._parser, 0
        if self.routine and len(data) > _ROUTINE_FROM_BYTES:
            one = rb"(?:%s)\s*+" % self.routine
            first = re.compile(one).match
            for run in re.finditer(rb"<(?:%s<){4,256}" % one, data):
                second = first(data, run.start() + 1).end()  # type: ignore[union-attr]
                self._feed(data[done:second])
                done = second
                # What only looks like elements stands in CDATA, or in a token that is not finished.
                between_elements = parser.CurrentByteIndex == self._fed and not self._in_cdata
                if between_elements and self.takes_in_bulk(rest := data[second : run.end() - 1]):
                    self._pass_over(rest)
                    done += len(rest)
        self._feed(data[done:])

    def _pass_over(self, run: bytes) -> None:
        if self.is_routine_sound:
            self._unfed_lines += run.count(b"\n") + (run.count(b"\r") - run.count(b"\r\n") if b"\r" in run else 0)
            return
        parser = self._parser
        handlers = parser.StartElementHandler, parser.EndElementHandler
        parser.StartElementHandler = parser.EndElementHandler = None
        self._feed(run)
        parser.StartElementHandler, parser.EndElementHandler = handlers

    def _element_handlers(self) -> tuple[Callable[[str, Attributes], None], Callable[[str], None]]:
        stack, openers = self.open_elements, self.openers
        push, pop = stack.append, stack.pop
        by_written_name: dict[str, Opener | None] = {}

        def start(name: str, attributes: Attributes) -> None:
            try:
                opener = by_written_name[name]
            except KeyError:
                opener = by_written_name[name] = openers.get(name.rpartition(":")[2].lower())
            if len(stack) >= MAX_DEPTH:
                raise self.source.fault("too-deep", f"XML is nested over {MAX_DEPTH} levels deep", self.line)
            push(opener(attributes) if opener else None)

        def end(_name: str) -> None:
            closer = pop()
            if closer:
                closer()

        return start, end

    def _chunks(self) -> Iterator[bytes]:
        self.source.encoding = self.source.encoding or self._declared_encoding()
        held, started = b"", False
        for text in self.source.text_chunks():
            data = held + text.encode()
            if not started:
                data, started = self._prolog(data), True
            # A character reference must not be split between two chunks.
            cut = data.find(b"&", max(len(data) - 16, 0))
            data, held = (data, b"") if cut < 0 else (data[:cut], data[cut:])
            yield data
        yield held

    def _declared_encoding(self) -> str | None:
        found = re.match(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""", self.source.peek(256))
        declared = found and webencodings.lookup(found[1].decode())
        # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        return declared.name if declared and not declared.name.startswith("utf-16") else None

    def _prolog(self, data: bytes) -> bytes:
        start = data.lstrip()
        self._unfed_lines = data.count(b"\n", 0, len(data) - len(start))
        declaration = re.match(rb"<\?xml\s[^>]*\?>", start)
        if declaration:
            # The text is UTF-8 by now.
            self._unfed_lines += declaration[0].count(b"\n")
            start = start[declaration.end() :]
        if b"<!DOCTYPE" not in start:
            return start
        # Given an external DTD, expat would silently drop undefined entities.
        prolog_end = re.search(rb"<[^?!]|\Z", start).start()  # type: ignore[union-attr]
        prolog = re.sub(_EXTERNAL_ID, lambda id: id[1] + b"\n" * id[2].count(b"\n"), start[:prolog_end])
        return prolog + start[prolog_end:]

    def _mark_forbidden(self, data: bytes) -> bytes:
        marked = data
        if b"&" in data:
            marked = re.sub(_FORBIDDEN_REFERENCE, _MARK_REFERENCE.encode(), data) if b"&#" in data else data
        if len(data.translate(None, _CONTROLS)) < len(data) or (b"\xef" in data and b"\xef\xbf" in data):
            marked = re.sub(_FORBIDDEN_RAW, lambda raw: f"{_MARK}#{ord(raw[0].decode())};".encode(), marked)
        if len(marked) != len(data) and not self._marked:
            self._marked = True
            start = self._parser.StartElementHandler
            self._parser.StartElementHandler = lambda name, attributes: start(
                name, {key: _restore(value) if _MARK in value else value for key, value in attributes.items()}
            )
        return marked
