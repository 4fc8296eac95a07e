import json

import pytest

from mutations import as_people_save_it
from reports import case, junit, pytest_failure, three_causes
from support import units, write


def numbered(count, prefix="compiling unit"):
    return "".join(f"{prefix} {n}\n" for n in range(1, count + 1))


def shown_text(result):
    return "\n".join(record["text"] for record in result.of("text"))


def test_all_three_causes_fit_into_2048_units(bee):
    result = bee("truncate", "--budget", 2048, stdin=bee("trx", stdin=three_causes(130)).raw)
    leading = [(it["path"], it["line"], it["message"].partition(":")[0]) for it in result.records if "causeSize" in it]
    assert leading == [
        ("shop/prices.py", 12, "KeyError"), ("shop/tax.py", 7, "ZeroDivisionError"), ("shop/notes.py", 31, "ValueError")
    ]  # fmt: skip
    assert (result.exit_code, result.summary["command"], result.summary["counts"]["failed"]) == (1, "bee-trx", 133)


def test_the_default_budget_is_16000(bee):
    assert 15000 < units(bee("truncate", stdin=numbered(9000)).stdout) <= 16000


def test_text_keeps_its_start_its_end_and_each_distinct_error(bee):
    alike = "".join(f"src/a.c:{n}: error: unknown type\n" for n in range(500))
    log = numbered(3000) + alike + numbered(3000) + "ld: undefined reference to `f'\n" + numbered(3000) + "the end\n"
    result = bee("truncate", "--budget", 1500, stdin=log)
    text = shown_text(result)
    assert text.startswith("compiling unit 1\n") and text.endswith("the end")
    assert "src/a.c:0: error" in text and "undefined reference" in text
    assert (result.summary["command"], result.summary["producerExitCode"]) == ("bee-truncate", None)


def test_repeats_and_redraws_are_folded(bee):
    result = bee("truncate", stdin="start\n" + "retrying\n" * 5000 + "1%\r50%\r100% done\n")
    assert [(it["line"], it["endLine"], it["text"], it.get("repeats")) for it in result.records] == [
        (1, 1, "start", None), (2, 5001, "retrying", 5000), (5002, 5002, "100% done", None)
    ]  # fmt: skip


def test_an_error_far_into_one_long_line_is_shown(bee):
    line = "x" * 50000 + " fatal error: out of memory " + "y" * 50000
    assert "fatal error: out of memory" in shown_text(bee("truncate", "--budget", 1000, stdin=line))


@pytest.mark.parametrize("saved", as_people_save_it("één\ntwo\n")[:4])
def test_text_reads_the_same_however_it_was_saved(bee, saved):
    assert shown_text(bee("truncate", stdin=saved)) == "één\ntwo"


def test_undecodable_text_is_shown_and_named(bee):
    result = bee("truncate", stdin=b"ok\ncaf\xe9\n")
    assert (result.exit_code, shown_text(result)) == (5, "ok\ncaf\ufffd")
    assert "byte 6" in result.stderr and "--encoding" in result.stderr
    assert shown_text(bee("truncate", "--encoding", "latin-1", stdin=b"caf\xe9\n")) == "café"


def test_other_json_lines_are_kept_or_dropped_whole(bee):
    lines = [{"id": 1, "body": "x" * 5000}, {"id": 2}, {"type": "test", "id": 3}]
    result = bee("truncate", "--budget", 800, stdin="\n".join(map(json.dumps, lines)))
    assert result.lines[:-1] == lines[1:]
    assert (result.exit_code, result.summary["output"]["omittedByType"]) == (0, {"other": 1})


def test_a_long_first_stream_does_not_starve_the_second(bee):
    many = junit(*(pytest_failure(f"t{n}", "KeyError", "k", "a.py", n + 1) for n in range(200)))
    one = junit(pytest_failure("last", "OSError", "o", "b.py", 1))
    result = bee("truncate", "--budget", 3000, stdin=bee("trx", stdin=many).raw + bee("trx", stdin=one).raw)
    assert result.records[-1]["name"] == "last"
    assert [line["command"] for line in result.of("summary")] == ["bee-trx", "bee-trx", "bee-truncate"]


def test_a_green_stream_does_not_hide_an_earlier_bad_one(bee):
    green = bee("trx", stdin=junit(case("a"))).raw
    assert bee("truncate", stdin=bee("trx", stdin=three_causes()).raw + green).exit_code == 1
    result = bee("truncate", stdin=bee("trx", "absent.xml").raw + green)
    assert (result.exit_code, result.summary["status"]) == (5, "incomplete")


def test_a_verdict_survives_among_plain_text(bee):
    stream = b"make: entering\n" + bee("trx", stdin=three_causes(1)).raw + b"make: leaving\n"
    assert bee("truncate", stdin=stream).exit_code == 1


@pytest.mark.parametrize("keep", [0, 2])
def test_a_dead_upstream_is_incomplete_unless_partial(bee, keep):
    stream = b"".join(bee("trx", stdin=three_causes()).raw.splitlines(keepends=True)[:keep])
    assert bee("truncate", stdin=stream).issue_codes == ["no-summary" if keep else "empty-input"]
    accepted = bee("truncate", "--partial", stdin=stream)
    assert (accepted.exit_code, accepted.summary["producerExitCode"]) == (0, None)


def test_a_stream_torn_at_any_byte_is_never_green(bee):
    stream = bee("trx", stdin=junit(pytest_failure("t", "E", "m", "a.py", 1))).raw
    assert {bee("truncate", stdin=stream[:length]).exit_code for length in range(len(stream) - 1)} == {5}


def test_summaries_that_do_not_fit_name_a_budget_that_does(bee):
    stream = bee("trx", stdin=three_causes()).raw
    refused = bee("truncate", "--budget", 256, stdin=stream).assert_valid()
    assert (refused.exit_code, refused.issue_codes) == (4, ["budget-too-small"])
    assert bee("truncate", "--budget", refused.summary["issues"][0]["message"].split()[-1], stdin=stream).exit_code == 1


def test_source_is_cut_between_lines_around_its_place(bee):
    lines = [f"statement {n}\n" for n in range(1, 401)]
    source = {"type": "source", "path": "a.py", "line": 1, "endLine": 400, "text": "".join(lines), "focusLine": 300}
    write("source.jsonl", json.dumps(source, separators=(",", ":")))
    [record] = bee("truncate", "source.jsonl", "--partial", "--budget", 900).records
    assert record["line"] < 300 < record["endLine"] < 400
    assert record["text"] == "".join(lines[record["line"] - 1 : record["endLine"]])


def test_plain_text_beside_failures_gets_its_share_and_no_more(bee):
    stream = bee("trx", "--chain", write("r.xml", three_causes()), stdin=numbered(9000)).raw
    result = bee("truncate", "--budget", 3000, stdin=stream)
    assert ["rerun" in it and "stack" in it for it in result.of("test")] == [True] * 3
    assert shown_text(result).endswith("unit 9000")


@pytest.mark.parametrize(("report", "exit_code"), [(three_causes(), 1), ("<testsuite>", 5), (junit(case("a")), 0)])
def test_a_verdict_in_text_form_is_carried_too(bee, report, exit_code):
    text = bee("trx", "--as", "text", stdin=report).raw
    assert bee("truncate", stdin=text).assert_valid().exit_code == exit_code
    assert bee("trx", "--chain", write("green.xml", junit(case("a"))), stdin=text).exit_code == exit_code


def test_a_json_document_is_cut_like_its_lines(bee):
    document, lines = (bee("trx", *flags, stdin=three_causes()).raw for flags in (["--json"], []))
    result = bee("truncate", "--budget", 2048, stdin=document).assert_valid()
    assert (result.exit_code, result.records[:3]) == (1, bee("truncate", "--budget", 2048, stdin=lines).records[:3])
    assert len(result.records) + result.summary["output"]["omittedItems"] == 44


def test_source_is_not_shown_in_place_of_its_finding(bee):
    finding, summary = bee("trx", stdin=junit(pytest_failure("t", "E", "m", "d/" * 900 + "a.py", 1))).raw.splitlines()
    source = b'{"type":"source","path":"a.py","line":1,"endLine":1,"text":"x"}'
    assert bee("truncate", "--budget", 1500, stdin=b"\n".join([finding, source, summary])).records == []


def test_text_keeps_a_quarter_of_the_room_beside_more_failures_than_fit(bee):
    many = junit(*(pytest_failure(f"t{n}", "KeyError", "k", "a.py", n + 1) for n in range(200)))
    stream = bee("trx", "--chain", write("r.xml", many), stdin=numbered(9000)).raw
    result = bee("truncate", "--budget", 4000, stdin=stream)
    assert 500 < len(shown_text(result)) < 1000 and result.summary["output"]["omittedByType"]["test"] > 100


def varied(count):
    """Lines of which none is like another, and none tells of an error."""
    return "".join(f"step {''.join('ghijklmnop'[int(digit)] for digit in str(n))}\n" for n in range(count))


def kept_of(bee, log, budget=1200):
    return shown_text(bee("truncate", "--plain", "--budget", budget, stdin=log))


@pytest.mark.parametrize("good_news", ["checked: 0 errors", "no failures", "errors: 0", "failed=0"])
def test_good_news_is_no_alarm(bee, good_news):
    def is_kept(line):
        return line in kept_of(bee, f"{varied(3000)}{line}\n{varied(3000)}")

    assert not is_kept(good_news) and is_kept(good_news.replace("0", "3").replace("no", "3"))


def test_an_error_comes_with_the_lines_around_it(bee):
    around = "two before\none before\nstep ERROR now\none after\ntwo after\nthree after"
    assert around in kept_of(bee, f"{varied(3000)}{around}\n{varied(3000)}", 1500)


def test_distinct_errors_come_before_the_start_and_the_end(bee):
    text = kept_of(bee, numbered(3000) + varied(300).replace("\n", " ERROR\n") + numbered(3000), 3000)
    assert text.count("ERROR") > 100 > 10 > text.count("compiling")
