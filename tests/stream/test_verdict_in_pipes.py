import json
import os
from pathlib import Path

import pytest

from bee.stream.forms import FORMS
from reports import case, junit, three_causes
from support import shell, write

CONSUMERS = ["truncate", "show", "pack", "log", "estimate"]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("report", "exit_code"), [(three_causes(), 1), ("<testsuite>", 5)], ids=["failed", "cut off"])
def test_it_survives_every_form_and_consumer_and_standard_error(bee, form, report, exit_code):
    upstream = bee("trx", "--as", form, stdin=report)
    green = bee("trx", "--as", form, stdin=junit(case("a"))).raw
    for after in (b"", upstream.stderr.encode(), b"make: done\n", green):
        assert {name: bee(name, stdin=upstream.raw + after).exit_code for name in CONSUMERS} == dict.fromkeys(
            CONSUMERS, exit_code
        )


def test_a_line_that_only_mentions_a_verdict_carries_none(bee):
    assert (
        bee("truncate", stdin="it ended with bee-trx: failed (exit 1)\nbee-trx: passed (exit 1) is wrong\n").exit_code
        == 0
    )


def test_estimate_notices_an_upstream_that_died(bee):
    stream = bee("trx", stdin=three_causes()).raw
    for cut in (stream.rpartition(b'{"type":"summary"')[0], stream[:40]):
        result = bee("estimate", "--window", 10**6, stdin=cut).assert_valid()
        assert (result.exit_code, result.summary["fits"]) == (5, None)
    assert bee("estimate", "--partial", stdin=stream.partition(b"\n")[0]).exit_code == 0


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", "2>/dev/full >&-", "2>&- >/dev/full"])
@pytest.mark.parametrize("command", ["bee-read missing", "bee read missing"])
def test_a_broken_standard_error_changes_no_exit_code(command, redirection):
    assert shell(f"PYTHONUNBUFFERED= {command} {redirection}").exit_code == 5


@pytest.mark.parametrize("form", ["jsonl", "json"])
def test_json_holds_no_workflow_command_and_loses_nothing(bee, form):
    text = "a ##[error]b ###[group] ##vso[task.complete]"
    for sent in (text, json.dumps({"said": text})):
        result = bee("truncate", "--as", form, stdin=sent)
        assert "##[" not in result.stdout and "##vso[" not in result.stdout
        assert text in json.dumps(result.lines)


def test_the_cap_counts_all_of_the_cache(bee, monkeypatch):
    monkeypatch.setenv("BEE_CACHE_MAX_BYTES", "60000")
    for start in range(5):
        lines = write("in.jsonl", "".join(f'{{"a":{n}}}\n' for n in range(start, start + 2500)))
        recall = bee("truncate", lines, "--budget", 20000).summary["output"]["recall"]
        assert sum(path.stat().st_size for path in Path(os.environ["BEE_CACHE_DIR"], "cuts").iterdir()) <= 60000
        assert bee("recall", recall).raw == Path(lines).read_bytes()
