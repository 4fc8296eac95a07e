"""The logs of services."""

import json
import uuid

import pytest

from support import run, units


def clock(n):
    return f"2026-03-04T{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}.250Z"


PINO_LEVELS = {"info": 30, "warn": 40, "error": 50, "fatal": 60}
STYLES = {
    "plain": lambda n, level, said: f"{clock(n)} {level.upper():5} [worker-{n % 7}] {said}",
    "lower case": lambda n, level, said: f"{clock(n).replace('T', ' ')} {level}: {said}",
    "logfmt": lambda n, level, said: f'time={clock(n)} level={level} msg="{said}" took={n}ms',
    "json": lambda n, level, said: json.dumps({"timestamp": clock(n), "level": level, "message": said}),
    "pino": lambda n, level, said: json.dumps(
        {"level": PINO_LEVELS[level], "time": 1772582400250 + n * 1000, "pid": 7, "msg": said}, separators=(",", ":")
    ),
    "glog": lambda n, level, said: f"{level[0].upper()}0304 {clock(n)[11:-1]}   7 main.go:{len(level)}] {said}",
    "compose": lambda n, level, said: f"api-1  | \x1b[2m{clock(n)}\x1b[0m \x1b[32m{level.upper()}\x1b[0m {said}",
}
every_style = pytest.mark.parametrize("style", STYLES)


def log_of(style, count, **special):
    """`at_7=("error", "...")` replaces a line."""
    entries = (
        special.get(f"at_{n}") or ("info", f"served {uuid.UUID(int=n * 0x9E3779B97F4A7C15F39 % 2**128)} for u{n}x")
        for n in range(count)
    )
    return "".join(STYLES[style](n, *entry) + "\n" for n, entry in enumerate(entries))


def events(result):
    return [(it["level"], it["count"], it["logLines"]) for it in result.of("event")]


@every_style
def test_lines_that_differ_in_ids_and_numbers_are_one_and_the_gravest_and_rarest_lead(style):
    many = {f"at_{n}": ("error", f"order {n} timed out") for n in range(100, 1100)}
    log = log_of(
        style,
        3000,
        **many,
        at_5=("warn", "slow"),
        at_1500=("error", "no such card"),
        at_2000=("fatal", "out of memory"),
    )
    result = run("log", stdin=log).assert_valid()
    assert events(result) == [
        ("fatal", 1, [2001, 2001]), ("error", 1, [1501, 1501]), ("error", 1000, [101, 1100]), ("warning", 1, [6, 6]),
        ("info", 1997, [1, 3000]),
    ]  # fmt: skip
    assert "out of memory" in result.records[0]["message"] and result.of("text") == []
    assert result.records[0]["example"].split()[-1] == log.splitlines()[2000].split()[-1]
    assert (result.exit_code, result.summary["counts"]["errors"], result.summary["counts"]["causes"]) == (1, 1002, 3)
    printed = run("truncate", "--as", "text", "--budget", 2048, stdin=log).stdout
    assert all(said in printed for said in ("out of memory", "no such card", "(1000 times"))


@pytest.mark.parametrize("style", ["json", "pino"])
def test_the_one_error_among_json_lines_is_kept_whole(style):
    log = log_of(style, 6000, at_4000=("error", "served 00000000-0000-0000-0000-000000000000 for u1x"))
    result = run("truncate", "--budget", 2048, stdin=log)
    assert log.splitlines()[4000] in result.stdout.splitlines() and units(result.stdout) <= 2048
    receipt = result.summary["output"]
    assert (result.exit_code, receipt["returnedItems"] + receipt["omittedItems"]) == (0, 6000)
    assert len(run("recall", receipt["recall"], "--omitted", "--match", "served").records) == receipt["omittedItems"]


def test_warnings_alone_are_exit_0_and_a_level_hides_no_failure():
    assert run("log", stdin=log_of("plain", 50, at_3=("warn", "slow"))).exit_code == 0
    log = log_of("plain", 50, at_3=("warn", "slow"), at_4=("error", "lost"))
    assert events(run("log", "--level", "warning", stdin=log)) == [("error", 1, [5, 5]), ("warning", 1, [4, 4])]
    result = run("log", "--level", "fatal", stdin=log)
    assert (result.records, result.exit_code) == ([], 1)


@every_style
@pytest.mark.parametrize("period", [("2026-03-04T00:01", "2026-03-04 00:02:00"), ("00:01", "00:02")])
def test_a_period_selects_lines(style, period):
    log = log_of(style, 200, at_10=("error", "early"), at_150=("error", "late"))
    result = run("log", "--since", period[0], "--until", period[1], stdin=log).assert_valid()
    assert (events(result), result.exit_code) == ([("info", 60, [61, 120])], 0)


def test_zones_count_and_a_trace_goes_with_the_line_above_it():
    trace = 'Traceback (most recent call last):\n  File "a.py", line 3, in f\nKeyError: 0\n'
    log = log_of("plain", 10) + trace
    assert run("log", "--since", "2026-03-04T01:00:05+01:00", stdin=log).exit_code == 1
    assert run("log", "--until", "2026-03-04T01:00:05+01:00", stdin=log).exit_code == 0


def test_a_date_includes_its_whole_day():
    log = log_of("plain", 200, at_150=("error", "late"))
    assert [run("log", "--until", day, stdin=log).exit_code for day in ("2026-03-03", "2026-03-04")] == [0, 1]


def test_a_period_needs_times():
    assert run("log", "--since", "10:00", stdin="no time here\n").issue_codes == ["no-times"]
    assert run("log", "--since", "yesterday", stdin="x\n").exit_code == 4


def test_a_server_error_is_not_one_with_the_requests_that_went_well():
    lines = [f'10.0.0.{n % 200} - - [04/Mar/2026:10:00:00 +0000] "GET /cart/{n} HTTP/1.1" 200 {n}' for n in range(900)]
    lines[500] = lines[500].replace('" 200', '" 502')
    assert events(run("log", stdin="\n".join(lines))) == [(None, 1, [501, 501]), (None, 899, [1, 900])]


def test_one_error_line_in_other_text_is_a_failure_and_a_runners_stamp_is_no_event():
    build = "".join(f"2026-03-04T10:11:12.1234567Z compiling unit {n}\n" for n in range(500))
    assert events(run("log", stdin=build)) == []
    assert run("log", stdin=f"{build}2026-03-04 10:11:13,5 ERROR the cache is gone\n").exit_code == 1
