"""Valid code that a grammar refuses, spelled in a way that it takes.

Only the grammar sees the other spelling: names and signatures are read from the text as it is written.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from bee.code.sources.languages import Family
from bee.code.syntax import preprocessor
from bee.code.syntax.draft import Draft, Substitution

Respelling = Callable[[Draft], Iterable[Substitution]]

_COMMENT = rb"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_GAP = rb"(?:\s|" + _COMMENT + rb")*+"
_ARGUMENTS, _CALL = preprocessor.ARGUMENTS, preprocessor.MACRO
_TEXT = rb"\"(?:[^\"\\\n]|\\.)*+\"|'(?:[^'\\\n]|\\.)*+'"


def _each(pattern: bytes, text: bytes | None = b"", *, near_errors: bool = False) -> Respelling:
    """Spells the pattern's group `it` as `text`, or with None as a plain name of its length.

    What could spoil sound code is done only `near_errors`, on their lines.
    """

    def edits(draft: Draft) -> Iterator[Substitution]:
        code = draft.spelled
        # The other alternatives pass over comments and texts.
        find = re.compile(rb"(?m)" + pattern + (b"" if near_errors else rb"|" + _COMMENT + rb"|" + _TEXT)).finditer
        for start, end in draft.lines_with_errors() if near_errors else [(0, len(code))]:
            for found in find(code, start, end):
                if found["it"] is not None:
                    yield Substitution(
                        *found.span("it"), re.sub(rb"[^\n]", b"x", found["it"]) if text is None else text
                    )

    return edits


def _indented_in_brackets(draft: Draft) -> list[Substitution]:
    """Python ignores indentation inside brackets, but its grammar takes a line that is less indented for an error."""
    import tokenize
    from itertools import accumulate

    lines = draft.spelled.split(b"\n")
    ends = list(accumulate(len(line) + 1 for line in lines))
    edits, depth, indent = [], 0, b""
    try:
        for token in tokenize.generate_tokens((f"{line.decode()}\n" for line in lines).__next__):
            if token.type == tokenize.OP:
                depth += (token.string in "([{") - (token.string in ")]}")
            elif token.type == tokenize.INDENT:
                indent = max(indent, token.string.encode().expandtabs(), key=len)
            elif token.type == tokenize.NL and depth > 0:
                edits.append(Substitution(ends[token.start[0] - 1], ends[token.start[0] - 1], indent))
    except (SyntaxError, tokenize.TokenError):
        return []
    return edits


def _type_defaults(draft: Draft) -> Iterator[Substitution]:
    """Python's `class Box[T = int]`."""
    brackets = rb"\[(?:[^][]|\[[^][]*\])*\]"
    for found in re.finditer(rb"\b(?:def|class|type) \w+(\[(?:[^][]|%s)*\])" % brackets, draft.spelled):
        defaults = re.compile(rb"=(?:[^][,]|%s)*" % brackets).finditer(draft.spelled, *found.span(1))
        yield from (Substitution(*it.span()) for it in defaults)


def _constructor_on_its_own_line(draft: Draft) -> Iterator[Substitution]:
    """Kotlin's grammar ends a class at the end of its first line, unless the parameters have begun."""
    modifiers = rb"(?:@[\w.]+(?:\([^()]*\))?\s+|[a-z]+\s+){0,4}"
    for found in re.finditer(rb"\bclass [^{}()=\n]*(\n\s*" + modifiers + rb"constructor\()", draft.spelled):
        yield from (Substitution(found.start(1), found.start(1), b"("), Substitution(*found.span(1)))


def _default_signature(draft: Draft) -> Iterator[Substitution]:
    """A function without a body needs a name, and `default` is its name."""
    for start, end in draft.lines_with_errors():
        for found in re.compile(rb"(export) (default) (function) ?[(<]").finditer(draft.spelled, start, end):
            yield from (
                Substitution(*found.span(1), b"function"),
                Substitution(*found.span(2), b"x" * 7),
                Substitution(*found.span(3)),
            )


_ENDS_A_TYPE = rb"(?:[\w$)\]}`]|(?<!=)>|" + _TEXT + rb")(?<!\bextends)(?<!\breturn)(?<!\bnew)(?<!\bdefault)"
_ECMASCRIPT: list[list[Respelling]] = [
    [
        # Variance, as in `Box<in out T>`.
        _each(rb"[<,]" + _GAP + rb"(?:const\s+)?(?P<it>in\s+out|in|out)(?=\s+[\w$]+\s*(?:[,>=/]|extends\b))"),
        # A generic call signature after a member that has no semicolon.
        _each(_ENDS_A_TYPE + rb"(?=" + _GAP + rb"(?<=\s)(?P<it>)<[\w$\r\n])(?=[ \t]*(?:\r?\n|/[/*]))", b";"),
        _each(rb"\bexport\s+(?P<it>type)\s*\*"),
        _each(rb"\bimport\s+(?P<it>defer|source|type(?=\s+[\w$]+\s*=))\s+(?!from\b)[*\w$]"),
        _each(rb"\bfrom\s*(?:" + _TEXT + rb")[ \t]*(?P<it>(?:with|assert)\s*\{[^{}]*\})"),
        # `import("a").B` as a type.
        _each(rb"\b(?P<it>import\(\s*(?:" + _TEXT + rb")(?:,\s*\{[^()]*\})?\s*\))\.(?!then\b|catch\b)", None),
        # Names that the grammar takes for the start of a keyword, or for a keyword.
        _each(rb"^[ \t]*(?P<it>in|instanceof)(?:[_$\d]|\??[:(])", None),
        _each(
            rb"(?<![\w$.])(?P<it>abstract|accessor|declare|override|readonly|static|using|unique|satisfies|namespace)"
            rb"(?=\s*(?:\??:|[,;.)]|=[^>]))",
            None,
        ),
        _each(rb"^[ \t]+(?P<it>global)\s*\{", b"declare global"),
        _each(rb"\bkeyof\s+(?P<it>readonly)\b"),
        _each(rb"\b(?:static|override|abstract|declare)\s+(?P<it>accessor|override(?=\s+accessor))\s+[\w$#]"),
        _each(rb"\btypeof\s+(?P<it>import\(\s*(?:" + _TEXT + rb")\s*\))", None),
        _each(rb"^[ \t]*(?P<it>static)\s+(?:readonly\s+)?\[\w+:"),
        _each(rb"\bfor\s*(?:await\s*)?\(\s*(?P<it>(?:await\s+)?using)\s+[\w$]+\s+of\b", b"const"),
    ],
    [_each(rb"(?P<it>&)", b"|", near_errors=True), _each(rb"(?P<it>\\[`$\\])", None, near_errors=True)],
    [
        _each(rb"[(,\[]\s*(?P<it>any|string|number|boolean|symbol|object|unknown|never)[,)?:]", None, near_errors=True),
        _each(rb"\s(?P<it>class|for|default|async)=[\"'{]", None, near_errors=True),
        _each(rb"(?P<it>@[\w$.]+(?:" + _ARGUMENTS + rb")?)\s+abstract\s+\w+\(", near_errors=True),
        _default_signature,
    ],
]
_ENDS_LINE = rb"(?=[ \t]*(?:\r?$|//|/\*))"
# What these leave is tried block by block, with `preprocessor.guesses`.
_C: list[list[Respelling]] = [
    [
        preprocessor.plain_directives,
        _each(rb"\b(?P<it>Q_SLOTS|slots)\s*:"),
        _each(rb"^[ \t]*(?P<it>Q_SIGNALS|signals)\s*:", b"public"),
        _each(rb"(?P<it>->\*)", b"+"),
        _each(rb"^(?P<it>(?:export )?(?:module|import)\b[^;=(\n]*;|export\b)"),
        _each(rb"\b(?P<it>extern|const)(?:(?<=new const)|\s+template\b)"),
        _each(rb"\*\s*(?P<it>=\s*nullptr)\s*>"),
        _each(rb"=\s*(?P<it>\{\})\s*[,)]", b"0"),
        _each(rb"[(<,\s](?P<it>\w+::)\*"),
    ],
    [preprocessor.without_conditionals],
    # A macro on a line of its own, such as `Q_OBJECT`, where it cannot be the type of a function.
    [
        _each(
            rb"(?:\A|[;{}]|^#.*|\*/|//.*)\s*^[ \t]*(?P<it>(?:"
            + _CALL
            + _ENDS_LINE
            + rb"\s*(?![\s{;,)=.<(:*&|\"]|\w+\())+)"
        )
    ],
]
_KOTLIN: list[list[Respelling]] = [
    [
        # The grammar wants a line's end after the last member, and takes soft keywords for hard ones.
        _each(rb"\b(?:class|interface|object)\b[^{}\n]*\{(?:[^{}\n]|\{[^{}\n]*\})*[^\s;{][ \t]*(?P<it>)\}", b";"),
        _constructor_on_its_own_line,
        _each(rb"^[ \t]*(?P<it>context\([^()]*\))\s+(?:[a-z]+\s+)*(?:fun|va[lr])\b"),
        _each(rb"\bis [\w.]+ (?P<it>if) (?=.*->)", b",", near_errors=True),
        _each(rb"\b(?P<it>dynamic)\b", None),
        _each(rb",(?<=(?P<it>,))\s*>"),
    ],
    [
        _each(
            rb"(?<![\w@])(?P<it>open|final|enum|inner|sealed|annotation|override|abstract|internal|public|private|const|"
            rb"inline|infix|operator|external|suspend|lateinit|dynamic|get|set|init|import|where|by)(?=[.(,)]|\s*[=:?]|\s*$)",
            None,
            near_errors=True,
        ),
        _each(rb"(?P<it>\$\$+)\"", near_errors=True),
    ],
]
# These are misread without an error: `class API Cart {}` as a function, an annotated class as an expression.
_ALWAYS: dict[Family, list[Respelling]] = {
    "c": [_each(rb"\b(?:class|struct|union)\s+(?P<it>(?:" + _CALL + rb"\s+)+)(?!final\b)\w+\s*(?:final\s*)?[:{]")],
    "kotlin": [_each(rb"^(?P<it>(?:@[\w.]++(?!:)(?:" + _ARGUMENTS + rb")?[ \t]*)+)")],
}
# One round follows another while there are errors, and the text that parses best is kept.
_ROUNDS: dict[Family, list[list[Respelling]]] = {
    "c": _C,
    "kotlin": _KOTLIN,
    "javascript": _ECMASCRIPT,
    "python": [
        [_indented_in_brackets],
        [
            _each(rb"^[ \t]*(?P<it>lazy\s+import)\b", b"import"),
            _each(rb"^[ \t]*(?P<it>lazy\s+from)\b", b"from"),
            _type_defaults,
        ],
    ],
    "go": [
        [
            _each(rb"^func \([^()]*\) \w+(?P<it>\[(?:[^][]|\[[^][]*\])*\])"),
            _each(rb"\b(?P<it>new)\(", None, near_errors=True),
        ]
    ],
    "java": [[_each(rb"^import\s+(?P<it>module)\s+\w"), _each(rb"(?P<it>@\w+)\s*\.\.\.")]],
    "rust": [[_each(rb"\b(?P<it>safe)\s+(?:fn|static)\b")]],
}


def respelled(draft: Draft) -> Draft:
    draft = draft.edited(edit for respelling in _ALWAYS.get(draft.language.family, ()) for edit in respelling(draft))
    best = draft
    for respellings in _ROUNDS.get(draft.language.family, ()):
        if draft.root.has_error:
            draft = draft.edited(edit for respelling in respellings for edit in respelling(draft))
            best = draft if draft.harm <= best.harm else best
    return best
