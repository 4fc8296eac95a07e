"""How findings, their source and minor records share a budget, and how they are counted."""

import pytest

from reports import case, failure, junit, pytest_failure
from runs_to_compare import pytest_log
from support import run, write

TREES = ["ash", "birch", "elm", "fir", "holly", "larch", "oak", "pine", "rowan", "yew"]


def failures(count, message="no price"):
    return [pytest_failure(f"test_{n}", "KeyError", message, f"shop/p{n}.py", 2) for n in range(count)]


def with_source(count):
    for n in range(count):
        write(f"shop/p{n}.py", "def price():\n" + "    return PRICES[key] * RATE + SURCHARGE\n" * 12)
    return run("pack", stdin=run("trx", stdin=junit(*failures(count))).raw).raw


def kinds(result):
    return [it["type"] for it in result.assert_valid().records]


def test_room_that_cannot_lengthen_all_findings_goes_to_the_first(bee):
    report = junit(*failures(10, "no price for " + "tea, " * 200))
    lengths = [len(it["message"]) for it in bee("trx", "--budget", 4500, stdin=report).records]
    assert len(lengths) == 10 and lengths == sorted(lengths, reverse=True)
    assert lengths[0] > 200 and lengths[-1] < 150


def test_among_few_findings_each_gets_its_line_before_any_gets_source(bee):
    assert kinds(bee("truncate", "--budget", 3400, stdin=with_source(10))).count("test") == 10


@pytest.mark.parametrize("budget", [1500, 2500, 4000])
def test_among_many_findings_source_takes_less_than_half_of_the_room(bee, budget):
    result = bee("truncate", "--budget", budget, stdin=with_source(30))
    source = [line for line in result.stdout.splitlines() if '"type":"test"' not in line and '"summary"' not in line]
    assert len(source) <= 3 and sum(map(len, source)) < 0.45 * budget
    assert len(result.stdout) > budget - 300


@pytest.mark.parametrize("limit", [1, 2, 5])
def test_source_does_not_break_a_limit(bee, limit):
    assert kinds(bee("truncate", "--limit", limit, stdin=with_source(30))) == ["test"] * limit


def test_minor_records_are_printed_only_if_nothing_else_is_lost(bee):
    skips = [case(f"s{n}", "<skipped/>") for n in range(40)]

    def outcomes(*cases):
        return {it["outcome"] for it in bee("trx", "--budget", 1500, stdin=junit(*cases, *skips)).records}

    assert outcomes(case("a", failure("no"))) == {"failed", "skipped"}
    assert outcomes(*(case(f"{it}_{'x' * 330}", failure(it)) for it in TREES)) == {"failed"}


def test_findings_that_a_cut_reads_out_of_text_are_counted(bee):
    names = [f"test_{one}_{other}" for one in TREES[:3] for other in TREES]
    text = bee("truncate", "--as", "text", "--budget", 700, stdin=pytest_log(1, *names)).stdout
    shown = sum(f"assert {name}" in text for name in names)
    assert 1 < shown < 30 and f"left out {30 - shown} test records" in text


def test_a_second_cut_counts_all_that_is_shortened(bee):
    first = bee("truncate", "--budget", 2500, stdin=bee("trx", stdin=junit(*failures(3, "tea, " * 150))).raw)
    lines = bee("truncate", "--budget", 3000, stdin="".join(f"{it} " * 900 + "\n" for it in TREES[:3]))
    for stream in (first, lines):
        for budget in (2000, 16000):
            result = bee("truncate", "--budget", budget, stdin=stream.raw)
            shortened = sum("shortened" in it for it in result.records)
            assert result.summary["output"]["shortenedItems"] == shortened > 0
