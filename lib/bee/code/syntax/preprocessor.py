"""C and C++ without their preprocessor: macros and conditionals, spelled so that the grammar takes them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import combinations, islice, product

from bee.code.syntax.draft import Draft, Substitution

ARGUMENTS = rb"""\((?:[^()"]|"(?:[^"\\\n]|\\.)*+"|\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\))*+\)"""
# By its capitals or its underscores, with its arguments.
MACRO = rb"(?:_*[A-Z][A-Z0-9_]{2,}|_?[A-Z][A-Za-z]+_[A-Z_]{3,}|__\w+|_[A-Z]\w+|va_arg|offsetof)\b(?: ?%s)?+" % ARGUMENTS
_KEYWORDS = (
    rb"static|inline|extern|const|void|int|char|long|unsigned|struct|return|bool|double|float|virtual|else|if|for"
)
# Another word may be one too if it stands before a type and a name, or heads a block as a loop does.
_OTHER_WORD = rb"(?!(?:%s|while|switch)\b)[a-z]\w+" % _KEYWORDS
_CANDIDATES = re.compile(
    rb"(?<![\w.])(?:%s|%s(?=(?:[ *]+\w+){1,3}\s*\()|(?:(?<=  )|(?<=\t))%s%s(?=\s*\{))"
    % (MACRO, _OTHER_WORD, _OTHER_WORD, ARGUMENTS)
).finditer
_MOST_CANDIDATES = 6
_DIRECTIVES = re.compile(rb"(?m)^[ \t]*#[ \t]*(\w*)(?:\\\r?\n|/\*(?s:.*?)(?:\*/|\Z)|.)*").finditer
_MACRO_BODY = re.compile(rb"(?s)\s+\w+(?:\([^)]*\))?+[ \t]*+(?!/[/*])(\S.*)").match
_NOT_CODE = re.compile(
    rb"(?m)//.*|/\*(?s:.*?)(?:\*/|\Z)|\"(?:[^\"\\\n]|\\.)*\"|'(?:[^'\\\n]|\\.)*'|^[ \t]*#(?:\\\r?\n|.)*"
).sub


def guesses(text: bytes) -> Iterator[tuple[Substitution, ...]]:
    """What the macros in a declaration or a statement might stand for: the fewest edits first."""
    choices = []
    for macro in islice(_CANDIDATES(text), _MOST_CANDIDATES):
        start, end = macro.span()
        if b"(" in macro[0]:
            # A name, nothing, a call whose arguments are no expressions, a statement, or the head of a loop.
            inside = Substitution(start + macro[0].index(b"(") + 1, end - 1)
            choices.append(
                [inside, Substitution(start, end, b"x"), Substitution(start, end), Substitution(end, end, b";")]
            )
            choices[-1] = choices[-1][1:] + choices[-1][:1] if text[end:].lstrip()[:1].isalpha() else choices[-1]
        else:
            choices.append([Substitution(start, end)])
    for count in (1, 2):
        for chosen in combinations(choices, count):
            yield from product(*chosen)
    yield tuple(it[0] for it in choices)


def plain_directives(draft: Draft) -> Iterator[Substitution]:
    """The grammar ends a macro's body at the first comment, and knows few of the conditions that compilers do."""
    for directive in _DIRECTIVES(draft.spelled):
        if body := directive[1] == b"define" and _MACRO_BODY(draft.spelled, directive.end(1), directive.end()):
            lines = [b"x" * (len(line) - 1) for line in body[1].split(b"\n")]
            yield from [] if lines[0] else [Substitution(body.start(1), body.start(1), b" x")]
            yield (
                Substitution(*body.span(1), b"\\\n".join(lines) + b"x")
                if all(lines[1:])
                else Substitution(*body.span(1), b"x")
            )
        elif directive[1] in (b"if", b"elif"):
            yield Substitution(directive.end(1), directive.end(), b" 1")
        elif directive[1] in (b"pragma", b"error", b"warning", b"undef", b"line", b""):
            yield Substitution(*directive.span())


def without_conditionals(draft: Draft) -> Iterator[Substitution]:
    """The branches follow each other. Where each opens or closes the same bracket, only the first stays."""
    code = draft.spelled
    starts = [it.start_byte for it in draft.errors]
    groups: list[list[re.Match[bytes]]] = []
    for directive in _DIRECTIVES(code):
        if directive[1].startswith(b"if"):
            groups.append([directive])
        elif groups and directive[1].startswith((b"el", b"endif")):
            groups[-1].append(directive)
        if groups and directive[1] == b"endif":
            group = groups.pop()
            first = _NOT_CODE(b"", code[group[0].end() : group[1].start()]).strip()
            is_balanced = first.count(b"{") == first.count(b"}") and first.count(b"(") == first.count(b")")
            is_whole = is_balanced and first.endswith((b";", b"}", b",")) and not first.startswith(b"else")
            last = bisect_right(starts, directive.end() + 200) - 1
            if (first and not is_balanced) or (last >= 0 and draft.errors[last].end_byte >= group[0].start() - 200):
                yield from (Substitution(*it.span()) for it in (group if is_whole or not first else group[:1]))
                yield from [] if is_whole or not first else [Substitution(group[1].start(), directive.end())]
