"""What stands below a failed test in TAP: YAML from Node, tape and node-tap, and comments from bats and Perl."""

import re
import textwrap

from bee.console.tools._javascript import ERROR_NAME, failure
from bee.findings.result import Result

CANCELLED = "test did not finish before its parent and was cancelled"
SUBTESTS_FAILED = r"\d+ subtests? failed"
LATE_ERROR = r"(?:Error|Warning): (?:Test |A resource ).*generated asynchronous activity after the test ended"
BATS_STACK = r"\((?:in (?:test )?file|from function) "
PERL_FAILURE = r" *Failed test(?: '(?P<name>.*?)'?$| at |$)"
_BATS_FRAME = r"(?:from function `(?P<function>[^']*)' )?in (?:test )?file (?P<path>.+?), line (?P<line>\d+)"


def node_totals(lines: list[str]) -> tuple[int, int, int]:
    """Passed, failed and skipped from `pass 3` and the like. A test that timed out is counted as cancelled."""
    counts = {word: int(number) for word, number in re.findall(r"(?m)\b([a-z]+) +(\d+)$", "\n".join(lines))}
    failed = counts.get("fail", 0) + counts.get("cancelled", 0)
    return counts.get("pass", 0), failed, sum(counts.get(word, 0) for word in ("skip", "skipped", "todo"))


def late_error(line: str) -> Result:
    error = re.search(r'created the error "(.*)" and would', line)
    test = re.search(r'Test (?:hook )?(".*?")(?: at (.+?):(\d+):\d+)? generated', line)
    message = f"{error[1] if error else 'an error'}, after {test[1] if test else 'its test'} had ended"
    path, number = (test[2] or "", test[3] or "") if test else ("", "")
    return Result("node --test", message=message, file=path, line=number)


def fields_of(yaml: list[str]) -> dict[str, str]:
    """The top level of a YAML block, with whatever is nested left as text."""
    fields = {}
    for key, first, rest in re.findall(r"(?m)^(\w+):(.*)((?:\n(?: .*|$))*)", textwrap.dedent("\n".join(yaml))):
        value = "" if re.fullmatch(r" *[|>][-+\d]*", first) else first.strip()
        fields[key] = f"{value}\n{textwrap.dedent(rest).strip()}".strip()
    return fields


def _unquoted(value: str) -> str:
    return value[1:-1] if value[:1] in ("'", '"', "`") and value[-1] == value[0] else value


def from_yaml(name: str, fields: dict[str, str]) -> Result:
    said = _unquoted(fields.get("error") or fields.get("message", ""))
    if re.match(BATS_STACK, said):
        return from_bats(name, said.split("\n"))
    if "operator" not in fields and "message" in (inner := fields_of(said.split("\n"))):
        fields, said = fields | inner, _unquoted(inner["message"])
    # Node leaves out the `at`, and tape repeats the test's name above the frames.
    stack = [line.strip().removeprefix("at ") for line in fields.get("stack", "").split("\n")]
    frames = [
        f"    at {line}" for line in [*stack, _unquoted(fields.get("at", ""))] if re.search(r":\d+:\d+\)?$", line)
    ]
    if fields.get("operator") in ("error", "fail") and re.match(ERROR_NAME, stack[0]):
        said = said or stack[0]
    elif "failureType" not in fields:
        values = [f"{key}: {fields[key]}" for key in ("expected", "wanted", "actual", "found") if key in fields]
        diff = re.sub(r"(?m)^(?:@@.*\n|([-+])\1\1(?= ))", r"\1", fields.get("diff", ""))
        said = "\n".join(filter(None, [said, *(values or [diff or fields.get("values", "")])]))
    kind = _unquoted(fields.get("name") or fields.get("type", ""))
    result = Result(name, message=said, trace="\n".join(dict.fromkeys(frames)))
    result.kind = kind if re.match(ERROR_NAME, kind) else ""
    at = fields_of(fields.get("at", "").split("\n"))
    result.file, result.line = at.get("fileName") or at.get("file", ""), at.get("lineNumber") or at.get("line", "")
    place = re.fullmatch(r"(?:file://)?(.+):(\d+):\d+", _unquoted(fields.get("location", "")))
    if place and CANCELLED not in said:
        result.file, result.line, result.runner = place[1], place[2], "jest"
    return result


def from_comments(name: str, comments: list[str]) -> Result:
    """The comments come without their `#`."""
    if any(re.match(rf" *{BATS_STACK}", line) for line in comments):
        return from_bats(name, comments)
    if comments and re.match(PERL_FAILURE, comments[0]):
        for index, line in enumerate(comments):
            if place := re.match(r"(?>.*?(?:at|in) )(.+) (?:at )?line (\d+)\.$", line):
                said = textwrap.dedent("\n".join(comments[index + 1 :]))
                return Result(name, message=said, file=place[1], line=place[2])
    return failure(name, comments)


def from_bats(name: str, lines: list[str]) -> Result:
    """Its place is the innermost that is not in an assertion's helper. The test's output follows the command."""
    frames = [found for line in lines if (found := re.match(rf" *\(?{_BATS_FRAME}", line))]
    own = [it for it in frames if not re.search(r"^(?:assert|refute|fail|flunk)|helper|bats-", f"{it[1]} {it['path']}")]
    said = [line.strip() for line in lines if line.strip(" -") and not re.match(rf" *\(?{_BATS_FRAME}", line)]
    result = Result(name, message="\n".join([f"{said[0]}:", *said[1:]]) if len(said) > 1 else "".join(said))
    if frames:
        place = own[0] if own else frames[-1]
        result.file, result.line = place["path"], place["line"]
    result.rerun = "^" + re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", name) + "$" if not name.endswith(" failed") else ""
    return result
