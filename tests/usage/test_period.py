"""bee-rollout --since and --until."""

import pytest

from agent_logs import Rollout, Transcript
from support import run, write


def three_days(records=True):
    """Requests at about 20:26 UTC on 28, 29 and 30 May."""
    log = Rollout(records=records).turn()
    for size in (1, 10, 100):
        log.shell(f"echo {size}", "x" * size).request(size, 0, 0).wait(24)
    return log


@pytest.mark.parametrize("records", [True, False])
@pytest.mark.parametrize(
    ("flags", "total"),
    [
        ("--since 2026-05-29", 110),
        ("--until 2026-05-29", 11),
        ("--since 20260529 --until 20260529", 10),
        ("--since 2026-05-29T20:27", 100),
        ("--since 2026-05-29T22:00+02:00 --until 2026-05-29T20:30Z", 10),
        ("--since 2026-06-01", 0),
    ],
)
def test_only_the_requests_of_the_period_count(records, flags, total):
    result = run("rollout", *flags.split(), "--by", "tool", stdin=three_days(records).text).assert_valid()
    assert (result.exit_code, result.summary["consumed"]["total"]) == (0, total)
    assert (result.summary["consumed"]["lowerBound"], len(result.of("thread"))) == (False, bool(total))
    assert sum(int(it["command"][5:]) for it in result.of("attribution") if it["kind"] == "command") == total


def test_the_answer_names_its_period_and_the_requests_in_it():
    result = run("rollout", "--until", "2026-05-29", stdin=three_days().text)
    assert (result.summary["until"], result.of("thread")[0]["requestCount"]) == ("2026-05-29T23:59:59Z", 2)


def test_a_log_without_usage_clouds_only_the_period_that_it_reaches():
    write("logs/a.jsonl", three_days().text)
    write("logs/b.jsonl", Rollout(5).turn().wait(24).turn().text)
    for since, is_unknown in (("2026-05-29", True), ("2026-05-30", False)):
        assert run("rollout", "logs", "--since", since).summary["consumed"]["lowerBound"] is is_unknown


def test_a_request_without_a_time_is_left_out_and_told():
    log = Transcript().request(10, 0, 0, 1).request(500, 0, 0, 1, timestamp=None)
    result = run("rollout", "--since", "2026-01-01", stdin=log.text)
    assert (result.summary["consumed"]["total"], result.summary["consumed"]["lowerBound"]) == (11, True)
    assert result.warning_codes == ["no-times"]


@pytest.mark.parametrize(
    "flags",
    ["--since yesterday", "--since 10:15", "--since 2026-05-30 --until 2026-05-29", "--since 0001-01-01T00:00+01"],
)
def test_what_is_no_period_is_refused(flags):
    assert run("rollout", *flags.split(), stdin=three_days().text).assert_valid().exit_code == 4
