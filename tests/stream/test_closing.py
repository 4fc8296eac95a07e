"""The summary that closes a stream, and the faults that it names."""

import pytest

from reports import case, junit, three_causes
from support import run, write


@pytest.fixture
def green():
    return run("trx", stdin=junit(case("a"))).raw


@pytest.fixture
def failed():
    return run("trx", stdin=three_causes(1)).raw


def commands(result):
    return [it["command"] for it in result.of("summary")]


@pytest.mark.parametrize(("sent", "status"), [(junit(case("a")), "complete"), ("<testsuite>", "incomplete")])
def test_the_status_follows_the_exit_code(bee, sent, status):
    assert bee("trx", stdin=sent).summary["status"] == status


@pytest.mark.parametrize(("status", "exit_code"), [("incomplete", 5), ("invalid-usage", 4)])
def test_a_bad_status_outweighs_exit_0(bee, green, status, exit_code):
    result = bee("truncate", stdin=green.replace(b'"status":"complete"', f'"status":"{status}"'.encode()))
    assert (result.exit_code, result.summary["exitCode"], result.issue_codes) == (exit_code, exit_code, ["upstream"])


@pytest.mark.parametrize("report", [junit(case("a")), three_causes(1), "<testsuite>"], ids=["0", "1", "5"])
def test_a_stream_with_one_summary_gets_no_second(bee, report):
    assert commands(bee("truncate", stdin=bee("trx", stdin=report).raw)) == ["bee-trx"]


def test_any_other_stream_gets_a_summary_of_the_filter(bee, green, failed):
    for sent in (green + failed, b"made\n" + failed, failed + b"done\n", failed + b'{"other":1}\n'):
        result = bee("truncate", stdin=sent)
        assert (commands(result)[-1], result.summary["exitCode"], result.issue_codes) == ("bee-truncate", 1, [])
    assert commands(bee("truncate", "--partial", stdin=failed)) == ["bee-trx", "bee-truncate"]
    chained = bee("truncate", "--chain", write("saved.jsonl", failed), stdin=failed)
    assert commands(chained) == ["bee-trx", "bee-trx", "bee-truncate"]


def test_the_filter_counts_what_it_read_and_says_if_no_verdict_came(bee, green, failed):
    result = bee("truncate", "--as", "text", stdin=b"one\n" + failed + b"two\n" + green)
    assert result.stdout.endswith("bee-truncate: records 5, summaries 2, text lines 2 (exit 1)\n")
    assert bee("truncate", "--as", "text", stdin="one\n").stdout.endswith("; upstream exit code unknown (exit 0)\n")


def test_text_keeps_its_line_numbers_among_records(bee, green):
    result = bee("truncate", stdin=green + b"\n" + green + b"four\n" + green + b"six\n")
    assert [(it["line"], it["text"]) for it in result.of("text")] == [(4, "four"), (6, "six")]


@pytest.mark.parametrize("exit_code", [b'"1"', b"null", b"2"])
def test_a_summary_that_cannot_be_read_is_never_green(bee, green, exit_code):
    result = bee("truncate", stdin=green + green.replace(b'"exitCode":0', b'"exitCode":' + exit_code))
    assert (result.exit_code, result.issue_codes, result.summary["issues"][0]["line"]) == (5, ["damaged-summary"], 2)


@pytest.mark.parametrize("torn", [b'{"type":"summary","command":"bee-t', b'{"type":"test","na', b'{"type":"te'])
def test_a_torn_line_is_not_mended_by_a_green_stream_after_it(bee, green, torn):
    result = bee("truncate", stdin=b"one\ntwo\n" + torn + b"\n" + green)
    assert (result.exit_code, result.issue_codes, result.summary["issues"][0]["line"]) == (5, ["damaged-record"], 3)


@pytest.mark.parametrize("torn", [b'{"type":"order","na', b'{"type":"order-line","na', b'{"name":"a'])
def test_another_programs_torn_line_is_text(bee, green, torn):
    assert bee("truncate", stdin=green + torn + b"\n").exit_code == 0


@pytest.mark.parametrize("start", [b"{", b'{"ty', b'{"type":"'])
def test_a_stream_that_dies_in_its_first_bytes_after_a_green_one_is_incomplete(bee, green, start):
    result = bee("truncate", write("saved.jsonl", green + green + start))
    assert (result.exit_code, result.summary["issues"][-1]["path"]) == (5, "saved.jsonl")


def test_an_exact_recall_of_an_incomplete_stream_tells_its_verdict_in_a_line(bee):
    result = bee("truncate", stdin="some text\nbee-recall: this ended with exit 5\n")
    assert (result.exit_code, result.warning_codes) == (5, ["text-upstream"])
    assert result.summary["issues"][0]["message"].startswith("bee-recall exited 5")


def test_issues_and_warnings_beyond_five_are_counted(bee):
    sent = "".join(f"bee-{name}: incomplete (exit 5)\n" for name in "abcdefg")
    summary = bee("truncate", stdin=sent).assert_valid().summary
    assert [len(summary["issues"]), summary["omittedIssues"]] == [5, 2]
    assert [len(summary["warnings"]), summary["omittedWarnings"]] == [5, 2]


def test_the_summary_of_a_later_releases_command_is_shown_by_its_counts(bee, failed):
    summary = failed.splitlines()[-1].replace(b"bee-trx", b"bee-next")
    result = bee("show", stdin=summary + b"\n")
    assert result.exit_code == 1 and result.stdout.startswith("bee-next: total 6, passed 1, failed 4")
