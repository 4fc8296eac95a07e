"""Keeps a syntax error from costing more than the declaration or statement that it is in.

An unclosed bracket or quote leads the parser astray for the rest of the file, but indentation still shows what was
meant. So the text is split into blocks by indentation, and each is parsed alone between the first and last lines of the
blocks around it. A broken block is searched in the same way. What remains is closed, left in or blanked.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise

from bee.code.sources.languages import parser_of
from bee.code.syntax.draft import Draft, Span, Substitution, blanked, errors_in
from bee.code.syntax.preprocessor import guesses

_COMMENTS = rb"//.*|/\*(?s:.*?)\*/"
_CONTINUES = re.compile(
    rb"\s*(?:[)\]}{>.?:|&,\0]|(?:end|else|elif|elsif|except|finally|catch|rescue|ensure|when|where)\b)"
).match
_CLOSES = re.compile(rb"\s*(?:[)\]}]|end\b)").match
_IS_DECORATION = re.compile(rb"\s*(?:@[\w.]+(?:\(.*)?|#?\[.*\])").fullmatch
_IS_LABEL = re.compile(rb"\s*(?:public|protected|private|case|default)\b[^;{]*:").fullmatch
_END_IN_SEMICOLONS = ("c", "csharp", "java", "php")
_CLOSERS = {ord("("): b")", ord("["): b"]", ord("{"): b"}"}
# The search parses at most this many times the file's bytes.
_EFFORT = 40
_DEEPEST = 24


def isolated(draft: Draft) -> tuple[Draft, list[Span]]:
    """The repaired text, and the lines that were blanked or left unclosed, counted from 1."""
    search = _ErrorSearch(draft)
    search.repair(search.first_line, len(search.lines), search.preamble, b"", 0)
    return draft.edited(search.edits), search.damaged


class _ErrorSearch:
    def __init__(self, draft: Draft) -> None:
        # Without comments, a part of the text cannot begin or end inside one.
        plain, code = _without_comments(draft)
        self.lines = plain.split(b"\n")
        self.edits: list[Substitution] = []
        self.damaged: list[Span] = []
        self._language, self._text = draft.language, draft.spelled
        self._offsets = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self._effort = _EFFORT * len(self._text) + 100_000
        self._code = [line.rstrip() for line in code.split(b"\n")]
        self._depths = _depths(self._code)
        self.first_line = int(self.lines[0].startswith(b"<?"))
        self.preamble = self._between(0, self.first_line)

    def _errors(self, text: bytes) -> list[Span]:
        self._effort -= len(text) + 200
        return [it.byte_range for it in errors_in(parser_of(self._language).parse(text).root_node)]

    def _code_lines(self, first: int, end: int) -> list[int]:
        return [it for it in range(first, end) if self._code[it] and not _IS_LABEL(self._code[it])]

    def _indent(self, line: int) -> tuple[int, int]:
        code = self._code[line]
        # The end of a long string is not where its writer chose.
        spaces = len(self._text) if code.lstrip()[:1] == b"\0" else len(code) - len(code.lstrip())
        return self._depths[line] if self._depths else 0, spaces

    def _blocks(self, first: int, end: int) -> Iterator[Span]:
        code = self._code_lines(first, end)
        if not code:
            return
        start, least, is_decorated = code[0], self._indent(code[0]), _IS_DECORATION(self._code[code[0]])
        for previous, line in pairwise(code):
            if self._indent(line) <= least and not _CONTINUES(self._code[line]):
                is_ended = self._language.family not in _END_IN_SEMICOLONS or self._code[previous][-1] in b";},"
                if not is_decorated and (is_ended or (self._indent(previous) > least and not self._depths)):
                    yield start, previous + 1
                    start = line
                least, is_decorated = self._indent(line), _IS_DECORATION(self._code[line])
        yield start, code[-1] + 1

    def _between(self, first: int, end: int) -> bytes:
        return b"".join(line + b"\n" for line in self.lines[first:end])

    def repair(self, first: int, end: int, head: bytes, foot: bytes, depth: int) -> None:
        blocks = list(self._blocks(first, end))
        broken = [it for it in blocks if self._effort > 0 and self._errors(head + self._between(*it) + foot)]
        sound = min({*blocks} - {*broken}, key=lambda it: (it[1] - it[0], it), default=None)
        for start, stop in broken:
            is_statement = self._language.family == "c" and not any(it.endswith(b"{") for it in self._code[start:stop])
            if is_statement and self._made_sound(start, stop, head, foot) is not None:
                continue
            if self._effort <= 0 or self._repair_inside(start, stop, head, foot, depth):
                continue
            if not self._is_contained(head + self._between(start, stop), self._between(*sound) if sound else b"", foot):
                self._blank(start, stop)

    def _blank(self, start: int, stop: int) -> None:
        # Python's declaration ends with its last statement, so one stays in that place.
        stays = self.lines[start][: self._indent(start)[1]] + b"0" if self._language.family == "python" else b""
        self.edits += [Substitution(self._offsets[start], self._offsets[stop - 1])] * (stop - 1 > start)
        self.edits.append(Substitution(self._offsets[stop - 1], self._offsets[stop] - 1, stays))
        self.damaged.append((start + 1, stop))

    def _made_sound(self, first: int, end: int, head: bytes, foot: bytes) -> bytes | None:
        """These lines, if they parse. In C that may take a guess at their macros, which then holds."""
        text, offset = self._between(first, end), self._offsets[first]
        for edits in chain([()], guesses(text) if self._language.family == "c" else ()):
            attempt = Draft(self._language, text).edited(edits).spelled
            if self._effort > 0 and not self._errors(head + attempt + foot):
                self.edits += [Substitution(it.start + offset, it.end + offset, it.text) for it in edits]
                return attempt
        return None

    def _is_contained(self, broken: bytes, neighbour: bytes, foot: bytes) -> bool:
        """Whether the parser finds its way again by itself before the next block."""
        self._effort -= len(broken) + len(neighbour)
        root = parser_of(self._language).parse(broken + neighbour + foot).root_node
        end = len(broken.rstrip())
        if root.is_error or any(it.end_byte > end or it.is_error for it in errors_in(root) if it.end_byte >= end):
            return False
        node = root.descendant_for_byte_range(end - 1, end)
        while node and not node.has_error:
            node = node.parent
        return bool(node and node.end_byte <= len(broken))

    def _repair_inside(self, start: int, stop: int, head: bytes, foot: bytes, depth: int) -> bool:
        """If the lines that open and close the block are sound, or only the closing is missing, search between them."""
        code = self._code_lines(start, stop)
        if depth > _DEEPEST or not code:
            return False
        outer = [it for it in code if self._indent(it) <= self._indent(start)]
        has_closer = code[-1] > start and code[-1] in outer and _CLOSES(self._code[code[-1]])
        end = code[-1] if has_closer else stop
        openers = [it for it in code if it < end and self._code[it][-1] in b"{:"]
        for last in dict.fromkeys([*[it for it in openers if it in outer][:1], *openers[:1], start]):
            closing = self._between(end, stop) if has_closer else self._closers(b"".join(self._code[start : last + 1]))
            if last >= end or not (closing or self._code[last].endswith(b":")):
                continue
            if (opening := self._made_sound(start, last + 1, head, closing + foot)) is None:
                continue
            self.repair(last + 1, end, head + opening, closing + foot, depth + 1)
            if closing and not has_closer:
                self._close(start, stop, closing.strip())
            return True
        return False

    def _closers(self, opening: bytes) -> bytes:
        unclosed = []
        for byte in opening:
            if byte in _CLOSERS:
                unclosed.append(_CLOSERS[byte])
            elif byte in b")]}" and unclosed:
                unclosed.pop()
        if self._language.family == "ruby" and not unclosed:
            return b";end\n"
        return b"".join(reversed(unclosed)) + b";" * (self._language.family == "c") + b"\n" if unclosed else b""

    def _close(self, start: int, stop: int, closing: bytes) -> None:
        # It goes before any comment, unless that has been blanked with the last line.
        position = self._offsets[stop - 1] + len(self._code[stop - 1])
        position = max(position, self.edits[-1].end) if self.edits else position
        self.edits.append(Substitution(position, position, closing))
        self.damaged.append((start + 1, start + 1))


def _without_comments(draft: Draft) -> tuple[bytes, bytes]:
    """The text with its comments and directives blanked, and the same with each string as a quote, blanks and a NUL."""
    comments, texts = {
        "python": (rb"#.*", rb'(?s:""".*?"""|\'\'\'.*?\'\'\')'),
        "ruby": (rb"#.*|^=begin(?s:.*?)^=end", rb"<<[~-]?['\"]?(?P<tag>[A-Z_]+)\b(?s:.*?)^\s*(?P=tag)\b"),
        "c": (_COMMENTS + rb"|^[ \t]*#(?:\\\r?\n|/\*(?s:.*?)\*/|.)*", rb'R"(?P<tag>\w*)\((?s:.*?)\)(?P=tag)"'),
    }.get(
        draft.language.family,
        (_COMMENTS + rb"|^[ \t]*#(?!\[)[ a-z]+\b(?![(=:;]).*", rb'(?s:""".*?"""|`(?:[^`\\]|\\.)*+`)'),
    )
    pattern = rb"(?m)(%s)|%s|\"(?:[^\"\\\n]|\\.)*+\"|'(?:[^'\\\n]|\\.)*+'" % (comments, texts)
    plain = re.sub(pattern, lambda it: blanked(it[0]) if it[1] else it[0], draft.spelled)
    return plain, re.sub(pattern, lambda it: b'"' + blanked(it[0][1:-1]) + b"\0", plain)


def _depths(lines: list[bytes]) -> list[int] | None:
    """How many braces are open at each line, if they all match. Not everybody indents a namespace."""
    changes = (line.count(b"{") - line.count(b"}") for line in lines)
    before = [0, *accumulate(changes)]
    if before[-1] or min(before) < 0:
        return None
    return [depth - line.lstrip().startswith(b"}") for depth, line in zip(before, lines, strict=False)]
