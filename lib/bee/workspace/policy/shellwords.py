"""The simple commands in a line for a shell, as far as they can be told without running it."""

import re
import shlex
from contextlib import suppress

_MOST_DEPTH = 30
_PIECE = re.compile(
    r"""(?P<space>[ \t]+|\\\n)
      | (?P<substitution>\$\(|[<>]\(|`)
      | (?P<redirection>&>>?|<<<|<<-?|[<>]&|>[>|]|<>|[<>])
      | (?P<operator>[\n;&|()])
      | (?P<single>'[^']*'|\$'(?:[^'\\]|\\.)*')
      | (?P<double>\$?")
      | (?P<plain>\\.|[^ \t\n;&|()<>`'"\\$]+|\$)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED_PIECE = re.compile(r'(?P<substitution>\$\(|`)|(?P<end>")|\\(?P<escaped>[$`"\\\n])|[^"`$\\]+|.', re.DOTALL)
_BACKQUOTED = re.compile(r"((?:[^`\\]|\\.)*+)`", re.DOTALL)
_KEYWORDS = frozenset(
    ["!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "coproc"]
)
_OPENERS = ("for", "select", "function")
_ASSIGNMENT = re.compile(r"\w+(?:\[[^]]*\])?\+?=")
_BRACES = re.compile(r"(?<!\$)\{([^{},]*,[^{}]*)\}")
_MOST_EXPANSIONS = 1000
# What a substitution gives is not known, so it equals no word of a rule.
UNKNOWN = "\0"


def simple_commands(line: str, inputs: list[str] | None = None) -> list[list[str]]:
    """Each as its words, unquoted, without assignments and redirections. Raises ValueError.

    The texts of here-documents and here-strings are added to `inputs`.
    """
    commands: list[list[str]] = []
    _Parser(line, commands, [] if inputs is None else inputs, 0).parse(None)
    return commands


def expanded(word: str) -> list[str]:
    """The words that `a.{b,c}` stands for."""
    words, pending = [], [word]
    while pending:
        word = pending.pop()
        if found := _BRACES.search(word):
            pending += [word[: found.start()] + part + word[found.end() :] for part in reversed(found[1].split(","))]
        else:
            words.append(word)
        if len(words) + len(pending) > _MOST_EXPANSIONS:
            raise ValueError("its braces stand for too many words")
    return words


def unescaped(text: str) -> str:
    """With the escapes of `$'...'` and printf resolved."""

    def resolved(found: re.Match[str]) -> str:
        with suppress(UnicodeError):
            return found[0].encode().decode("unicode_escape")
        return found[0]

    return re.sub(r"""\\(?:[abfnrtv\\'"]|[0-3]?[0-7]{1,2}|x\w\w|u\w{4})""", resolved, text)


class _Parser:
    def __init__(self, text: str, commands: list[list[str]], inputs: list[str], depth: int, position: int = 0) -> None:
        if depth > _MOST_DEPTH:
            raise ValueError("it is nested too deeply")
        self._text, self._commands, self._depth, self._position = text, commands, depth, position
        self._inputs = inputs
        self._words: list[str] = []
        self._word: str | None = None
        self._redirection = ""
        self._word_is_quoted = False
        self._open_cases = 0
        self._after_coproc = False
        # The here-documents that start on the next line: each one's last line, and whether it is literal.
        self._documents: list[tuple[str, bool]] = []

    def parse(self, closer: str | None) -> int:
        """Up to the `closer` of a substitution, or the end. Returns the position behind it."""
        brackets = 0
        while self._position < len(self._text):
            if self._word is None and self._text[self._position] == "#":
                self._position = self._text.find("\n", self._position) % (len(self._text) + 1)
                continue
            found = _PIECE.match(self._text, self._position)
            if found is None:
                raise ValueError("a quote is not closed")
            self._position = found.end()
            if found[0] == closer and not brackets:
                self._end_command()
                # Within `case`, it ends a pattern.
                if not self._open_cases:
                    return self._position
            brackets += (found[0] == "(") - (found[0] == ")" and brackets > 0)
            self._take(found.lastgroup or "", found[0])
        if closer:
            raise ValueError("a substitution is not closed")
        self._end_command()
        return self._position

    def _take(self, kind: str, text: str) -> None:
        if kind == "space":
            if text != "\\\n":
                self._end_word()
        elif kind == "redirection":
            if self._word and re.fullmatch(r"\d+|\{\w+\}", self._word):
                self._word = None
            self._end_word()
            self._redirection = text
        elif kind == "operator":
            self._end_command()
            if text == "\n":
                self._pass_documents()
        else:
            self._word_is_quoted |= kind in ("single", "double") or text[0] == "\\"
            self._word = (self._word or "") + self._value(kind, text)

    def _value(self, kind: str, text: str) -> str:
        if text == "`":
            found = _BACKQUOTED.match(self._text, self._position)
            if found is None:
                raise ValueError("a substitution is not closed")
            self._inner(re.sub(r"\\([$`\\])", r"\1", found[1])).parse(None)
            self._position = found.end()
            return UNKNOWN
        if kind == "substitution":
            self._position = self._inner(self._text, self._position).parse(")")
            return UNKNOWN
        if kind == "double":
            return self._quoted(closed=True)
        if kind == "single":
            return unescaped(text[2:-1]) if text[0] == "$" else text[1:-1]
        return text.removeprefix("\\")

    def _inner(self, text: str, position: int = 0) -> "_Parser":
        return _Parser(text, self._commands, self._inputs, self._depth + 1, position)

    def _quoted(self, closed: bool) -> str:
        value = ""
        while found := _QUOTED_PIECE.match(self._text, self._position):
            self._position = found.end()
            if found["end"] and closed:
                return value
            if found["substitution"]:
                value += self._value("substitution", found[0])
            elif found["escaped"] != "\n":
                value += found["escaped"] or found[0]
        if closed:
            raise ValueError("a quote is not closed")
        return value

    def _end_word(self) -> None:
        word, quoted, self._word, self._word_is_quoted = self._word, self._word_is_quoted, None, False
        if word is None:
            return
        if self._redirection in ("<<", "<<-"):
            self._documents.append((word, quoted))
        elif self._redirection == "<<<":
            self._inputs.append(word)
        elif not self._redirection:
            self._add_word(word, word in _KEYWORDS and not quoted)
        self._redirection = ""

    def _add_word(self, word: str, is_keyword: bool) -> None:
        words = self._words
        # These open a compound command, so that a simple one starts after the keyword.
        if is_keyword and (words in (["time"], ["time", "-p"]) or (len(words) == 2 and words[0] in _OPENERS)):
            words.clear()
        if word == "{" and is_keyword and self._after_coproc:
            words.clear()
        if not words:
            self._after_coproc = word == "coproc" or (self._after_coproc and not is_keyword)
            self._open_cases += (word == "case") - (word == "esac" and self._open_cases > 0)
        if words or not (is_keyword or _ASSIGNMENT.match(word)):
            words.append(word)

    def _end_command(self) -> None:
        self._end_word()
        if self._words and self._words[0] not in _OPENERS:
            self._commands.append(self._words)
        self._words = []

    def _pass_documents(self) -> None:
        for last_line, is_literal in self._documents:
            end = re.compile(rf"(?m)^\t*{re.escape(last_line)}$").search(self._text, self._position)
            if end is None:
                raise ValueError(f"the here-document {shlex.quote(last_line)} is not closed")
            text = self._text[self._position : end.start()]
            self._inputs.append(text if is_literal else self._inner(text)._quoted(closed=False))
            self._position = end.end()
        self._documents = []


def printing_pipelines(line: str) -> list[list[list[str]]]:
    """The pipelines whose standard output is the line's own, each as its commands' words. Raises ValueError."""
    parser = _PipelineParser(line, [], [], 0)
    parser.pipelines = [[]]
    parser.parse(None)
    return [pipeline for pipeline in parser.pipelines if pipeline]


class _PipelineParser(_Parser):
    pipelines: list[list[list[str]]]
    _is_redirected = _is_piped = False

    def _take(self, kind: str, text: str) -> None:
        if kind == "redirection" and text in (">", ">>", ">|", "&>", "&>>"):
            self._is_redirected |= self._word == "1" or not (self._word or "").isdecimal()
        super()._take(kind, text)
        if text == "|" and kind == "operator":
            self._is_piped = "||" not in self._text[max(self._position - 2, 0) : self._position + 1]

    def _end_command(self) -> None:
        self._end_word()
        if self._words and self._words[0] not in _OPENERS:
            if not self._is_piped:
                self.pipelines.append([])
            self.pipelines[-1].append(self._words)
            if self._is_redirected:
                self.pipelines[-1] = []
            self._is_piped = False
        self._words, self._is_redirected = [], False
