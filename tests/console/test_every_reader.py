"""What holds for every captured log. A new reader needs only its files to come under these."""

import re
from itertools import chain, cycle

import pytest

from logs import CAPTURED, EXIT_CODES, captured, leaders, read
from support import run

NAMES = sorted(path.relative_to(CAPTURED).with_suffix("").as_posix() for path in CAPTURED.glob("*/*.txt"))
every_log = pytest.mark.parametrize("name", NAMES)
WRAPPINGS = {
    "crlf": b"%s\r",
    "colour": b"\x1b[1;31m%s\x1b[0m",
    "actions": b"2026-03-04T10:11:12.1234567Z %s",
    "buildkit": b"#14 3.217 %s",
    "compose": b"api-1  | %s",
    "turbo": b"@shop/api:test: %s",
}


def lines_of(name):
    return captured(name).replace(b"\r\n", b"\n").removesuffix(b"\n").split(b"\n")


def answer(result):
    findings = [{key: it[key] for key in it if key != "logLines"} for it in leaders(result)]
    return result.exit_code, findings, result.summary["tools"], result.summary["counts"] | {"lines": 0}


@every_log
def test_the_verdict_is_the_tools_own(name):
    result = read(name)
    assert result.exit_code == EXIT_CODES[re.search(r"/([a-z]+)", name)[1]]
    assert "reader-failed" not in result.issue_codes
    assert result.exit_code != 1 or leaders(result)


@every_log
def test_wrapping_changes_nothing(name):
    lines, plain = [line.rpartition(b"\r")[2] for line in lines_of(name)], answer(read(name))
    for how, wrapping in WRAPPINGS.items():
        wrapped = b"".join(wrapping % line + b"\n" for line in lines)
        assert (how, answer(run("log", stdin=wrapped))) == (how, plain)


@every_log
def test_a_parallel_programs_lines_change_nothing(name):
    lines = (b"[test] " + line.rpartition(b"\r")[2] for line in lines_of(name))
    mixed = chain.from_iterable(zip(lines, cycle([b"[web] ready in 12 ms", b"[web]     at port 80"])))
    assert answer(run("log", stdin=b"\n".join(mixed) + b"\n")) == answer(read(name))


@every_log
def test_a_log_cut_off_anywhere_breaks_no_reader(name):
    lines = lines_of(name)
    for count in range(1, len(lines), max(len(lines) // 12, 1)):
        result = run("log", "--no-save", stdin=b"\n".join(lines[:count]))
        assert not {"reader-failed", "internal-error"} & set(result.issue_codes), (count, result.summary["issues"])
