"""Stack traces of the JVM, uncaught or logged."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._jvm import FRAME, take_frames
from bee.console.tools._log_entry import heading_of, is_harmless
from bee.findings.result import Result

_CLASS = r"(?:[a-z][\w$]*\.)+[A-Z][\w$]*"
_NAMED_SO = r"(?<![\w.$])(?:[a-z][\w$]*\.)*(?:[A-Z][\w$]*)?(?:Exception|Error|Throwable|Failure)(?:\$\w+)?(?=:|$)"
_UNCAUGHT = r'Exception in thread ".*?" '
# java.util.logging gives these a line of their own.
_DATE_AND_SOURCE = r"\w{3} \d+, \d{4} [\d:]+\s[AP]M \S+(?: \S+)?$"
_LINES_ABOVE = 40


def _start(above: list[str]) -> tuple[int, int] | None:
    """The line and the column at which the exception is named. Its message may have several lines."""
    for at in reversed(range(len(above))):
        text = above[at]
        if re.match(FRAME, text) or "java.lang.Thread.State" in text:
            return None
        if found := re.search(_UNCAUGHT, text):
            return at, found.end()
        if found := re.match(rf"\s*(?:Caused by: )?(?={_NAMED_SO}|{_CLASS}(?::|$))", text):
            return at, found.end()
        if (found := re.search(_NAMED_SO, text[:2000])) and "." in found[0]:
            return at, found.start()
    return None


class JvmTraces(Reader):
    name = "java"
    is_fallback = True

    @rule(r"\s+at [^\s(]++[^(]*+\((?:[\w$-]++\.(?:java|kts?|scala|groovy|clj)(?::\d+)?|Native Method|Unknown Source)\)")
    def first_frame(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if not (heading := heading_of(lines, FRAME, _LINES_ABOVE, _start)):
            return NOT_MINE
        above, at, prefix, said = heading
        # What `Thread.dumpStack` prints.
        is_handled = said[0] == "java.lang.Exception: Stack trace"
        if not re.search(_UNCAUGHT, prefix):
            # The log entry is on this line or above it, in Spring Boot with an empty line between.
            for back, entry in enumerate([prefix, *reversed(above[max(at - 2, 0) : at])]):
                if (harmless := is_harmless(entry, is_above=back > 0)) is not None:
                    is_handled, at = is_handled or harmless, at - back
                if entry.strip():
                    break
        at -= bool(at and re.match(_DATE_AND_SOURCE, above[at - 1]))
        lines.take_before(len(above) - at)
        self.exception(Result(trace="\n".join([*said, lines.text, *take_frames(lines)])), handled=is_handled)
        return None

    @rule(rf"{_UNCAUGHT}({_CLASS}(?:: .*)?)$")
    def without_frames(self, found: re.Match[str], lines: Lines) -> bool | None:
        """As when memory has run out."""
        if any(re.match(FRAME, lines.peek(at) or "") for at in range(_LINES_ABOVE)):
            return NOT_MINE
        self.exception(Result(message=found[1]))
        return None

    @rule(rf"{_CLASS}(?<=Exception)(?:: |$)|{_CLASS}(?<=Error)(?:: |$)")
    def cut_off(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """The log ends before the frames."""
        if not lines.ends_within(0):
            return NOT_MINE
        self.exception(Result(message=lines.text), handled=bool(is_harmless("".join(lines.before(1)), is_above=True)))
        return None

    @rule(r"Error: (?:Could not find or load main class|Unable to (?:access jarfile|initialize main class)) ")
    @rule(r"Error: (?:LinkageError occurred while loading|Main method not found in class) ")
    def cannot_start(self, _found: re.Match[str], lines: Lines) -> None:
        said = [lines.text.removeprefix("Error: "), *lines.take_while(r"Caused by: |\s")]
        self.run_error(Result(self.name, message="\n".join(said)))

    @rule(r"# A fatal error has been detected by the Java Runtime Environment:")
    def crash(self, _found: re.Match[str], lines: Lines) -> None:
        said = [line.lstrip("# ") for line in lines.take_while("#") if line.strip("# ")]
        frame = said[said.index("Problematic frame:") + 1 :][:1] if "Problematic frame:" in said else []
        self.exception(Result(message="\n".join([*said[:1], *frame]) or lines.text[2:]))


READER = JvmTraces
