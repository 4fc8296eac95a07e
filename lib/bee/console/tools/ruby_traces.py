"""Ruby's backtraces: uncaught, logged, and as Rake prints them."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._log_entry import is_harmless
from bee.console.tools._ruby import CLASS, FRAME, without_hints
from bee.findings.result import Result

_FROM = r"\s+(?:from \S|\.\.\. \d+ levels)"
_HEADLINE = rf"(?P<frame>{FRAME}[^']*+'): (?P<said>.*?)(?: \((?P<kind>{CLASS})\))?$"
_LOGGER = r"^[A-Z], \[[^\]]*\] +[A-Z]+ -- [^:]*: "
_IN_TEST = r"rspec/core/example\.rb|minitest/test\.rb|test/unit/testcase\.rb"
_ENDS_A_TEST_RUN = ("NoMemoryError", "SignalException", "Interrupt")
_MOST_MESSAGE_LINES = 12


class RubyTraces(Reader):
    name = "ruby"
    is_fallback = True

    @rule(r"#<Thread:0x.*> terminated with exception ")
    def thread(self, _found: re.Match[str], _lines: Lines) -> None:
        pass

    @rule(_HEADLINE)
    def uncaught(self, found: re.Match[str], lines: Lines) -> bool | None:
        more, frames = _take_rest(lines)
        if not found["kind"] and not frames:
            return NOT_MINE
        trace = [found["frame"].rpartition(" = ")[2], *frames]
        # Its causes follow at once, and share its outermost frame.
        while frames and (cause := re.match(_HEADLINE, lines.peek() or "")) and cause["frame"] != found["frame"]:
            lines.take()
            _take_rest(lines)
            trace.append(f"Caused by: {_said(cause)}")
        result = Result(message="\n".join([_said(found), *without_hints(more)]), trace="\n".join(trace))
        # Within a test, the test's outcome decides.
        is_caught = found["kind"] not in _ENDS_A_TEST_RUN and re.search(_IN_TEST, result.trace)
        self.exception(result, handled=bool(is_caught or _is_warning(found["frame"])))
        return None

    @rule(r"(?:rake|rails|bin/rails) aborted!$")
    def rake(self, _found: re.Match[str], lines: Lines) -> None:
        length = next((at for at in range(200) if re.match(r"Tasks: TOP|\(See full", lines.peek(at) or "")), 1)
        own, *causes = "\n".join(lines.take(length) if length else []).split("\nCaused by:\n")
        lines.take_while(r"Tasks: TOP|\(See full")
        said = without_hints([text for text in own.split("\n") if not re.match(FRAME, text)])
        frames = [text for text in own.split("\n") if re.match(FRAME, text)]
        frames += ["Caused by: " + cause.partition("\n")[0] for cause in causes]
        result = Result("rake", message="\n".join(said) or lines.text, trace="\n".join(frames))
        self.run_error(result, echo=result.message.startswith("Command failed with status"))

    @rule(rf"\s*+(?:from )?{FRAME}[^']*+'$")
    def logged(self, _found: re.Match[str], lines: Lines) -> bool | None:
        frames = [lines.text, *lines.take_while(rf"\s*(?:from )?{FRAME}[^']*'$")]
        above = lines.before(_MOST_MESSAGE_LINES)
        # Only an exception's class or a logger's level tells an error from a stack that was printed for information.
        signs = (
            rf"\({CLASS}\)$|^(?>.*?(?<![\w:]){CLASS} \().*\):$|(?:Error|Exception|::[A-Z]\w+)\b[:)]|\b(?:ERROR|FATAL)\b"
        )
        nearest = [at for at, text in enumerate(above) if text.strip()][-1:]
        hinted = any(re.fullmatch(r"\s*\^+|Did you mean\?.*", text) for text in above[-3:])
        candidates = reversed(range(len(above))) if hinted else nearest
        start = next((at for at in candidates if re.search(signs, above[at])), None)
        if start is None:
            return NOT_MINE
        first, *more = lines.take_before(len(above) - start)
        said = re.sub(rf"^(.*) \(({CLASS})\)$", r"\2: \1", re.sub(_LOGGER, "", first))
        result = Result(message="\n".join([said, *without_hints(more)]), trace="\n".join(frames))
        in_test = re.search(rf"{_IN_TEST}|_spec\.rb:\d+:in .block", result.trace)
        self.exception(result, handled=bool(in_test or _is_warning(first[:80])))
        return None


def _said(headline: re.Match[str]) -> str:
    return f"{headline['kind']}: {headline['said']}" if headline["kind"] else headline["said"]


def _take_rest(lines: Lines) -> tuple[list[str], list[str]]:
    """The further lines of a message, and the frames under them."""
    for at in range(_MOST_MESSAGE_LINES):
        if (text := lines.peek(at)) is None or re.match(FRAME, text):
            break
        if re.match(_FROM, text):
            return lines.take(at) if at else [], lines.take_while(_FROM)
    return [], []


def _is_warning(entry: str) -> bool:
    """Ruby's own warnings have no logger's level."""
    harmless = is_harmless(entry)
    return "warning:" in entry.lower() if harmless is None else harmless


READER = RubyTraces
