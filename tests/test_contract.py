"""What every command promises. A new command needs only its tests/samples/NAME.py.

Help, errors, lines, budgets and pipes are checked on the installed program. The many variations run in this process,
which is far quicker and prints the same bytes. script_runner's own in-process mode has no file descriptors to offer.
"""

import io
import json
import os
import re

import pytest

from bee.cli.definition import command_names, load_command
from bee.stream.forms import FORMS
from reports import three_causes
from support import TIMEOUT_SECONDS, Result, as_bytes, sample_of, units

NAMES = command_names()
# bee-mcp and bee-hook speak a protocol on standard output, in place of a stream.
every_command = pytest.mark.parametrize("name", NAMES)
every_stream = pytest.mark.parametrize("name", [name for name in NAMES if name not in ("hook", "mcp")])


@pytest.fixture
def installed(script_runner):
    """Like `bee`, but it starts the installed program, in the C locale."""
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": "7"}

    def start(name, *arguments, stdin=b"", **settings):
        settings |= {"env": os.environ | locale, "universal_newlines": False, "timeout": TIMEOUT_SECONDS}
        done = script_runner.run([f"bee-{name}", *map(str, arguments)], stdin=io.BytesIO(as_bytes(stdin)), **settings)
        return Result(done.returncode, done.stdout, done.stderr.decode())

    return start


def call(runner, name, *flags):
    """The command's sample. Flags go first, for a sample may end in `-- COMMAND`."""
    sample = sample_of(name)
    form = () if "--as" in flags or "--json" in flags else ("--as", "jsonl")
    return sample, runner(name, *form, *flags, *sample.arguments, stdin=sample.stdin)


def steady(result, sample):
    text = result.stdout
    for name in sample.varying:
        text = re.sub(rf'"{name}":(?:"[^"]*"|[\d.]+)', "", text)
    return text


@every_command
def test_help_has_an_example_and_the_exit_codes_in_80_columns(name, installed):
    result = installed(name, "--help")
    assert result.exit_code == 0
    examples, _, exits = result.stdout.partition("\nexamples:\n")[2].partition("\nexit codes:\n")
    assert f"bee-{name}" in examples
    assert {"0", "4", "5"} <= set(re.findall(r"(?m)^  (\d)  ", exits))
    assert [line for line in result.stdout.splitlines() if len(line) > 80] == []
    assert len(load_command(name).headline) <= 68


@every_command
def test_version(name, bee):
    assert re.fullmatch(rf"bee-{name} \d+\.\d+\.\d+\n", bee(name, "--version").stdout)


@every_command
def test_bad_flags_end_in_a_summary_and_one_line_of_standard_error(name, installed, bee):
    tried = [(installed, "--no-such-flag"), (bee, "--budg 4000"), (bee, "--budget 255"), (bee, "--limit -1")]
    for runner, flags in tried:
        result = runner(name, "--as", "jsonl", *flags.split()).assert_valid()
        assert (result.exit_code, result.summary["status"]) == (4, "invalid-usage"), flags
        assert result.stderr.count("\n") == 1, flags


@every_stream
def test_lines_are_compact_valid_closed_by_a_summary_and_the_same_in_any_process(name, installed, bee):
    sample, result = call(installed, name)
    assert (result.assert_valid().exit_code, result.stderr) == (sample.exit_code, "")
    for line, value in zip(result.stdout.split("\n")[:-1], result.lines, strict=True):
        assert line == json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        assert next(iter(value)) == "type"
        assert all(re.fullmatch(r"[a-z][A-Za-z0-9]*", key) for key in value)
    _, here = call(bee, name)
    assert (steady(here, sample), here.exit_code) == (steady(result, sample), result.exit_code)


@every_stream
@pytest.mark.parametrize("form", FORMS)
def test_no_form_exceeds_its_budget(name, form, installed, bee):
    for budget in (256, 700, 1500, 16000):
        runner = installed if (form, budget) == ("text", 700) else bee
        sample, result = call(runner, name, "--as", form, "--budget", budget)
        assert 0 < units(result.stdout) <= budget
        assert result.exit_code == sample.exit_code or (result.exit_code == 4 and "needs --budget" in result.stdout)
        assert "\x1b" not in result.stdout


@every_stream
def test_limit_zero_keeps_the_totals_and_counts_the_rest(name, bee):
    _, whole = call(bee, name)
    _, cut = call(bee, name, "--limit", 0)
    assert cut.assert_valid().records == []
    assert cut.exit_code == whole.exit_code
    assert cut.summary["counts"] == whole.summary["counts"]
    assert bool(cut.summary["output"]["omittedItems"]) == bool(whole.records)


@every_stream
def test_the_document_holds_what_the_lines_hold(name, bee):
    _, lines = call(bee, name)
    _, result = call(bee, name, "--json")
    document = result.document
    assert (document["exitCode"], document["counts"]) == (lines.exit_code, lines.summary["counts"])
    arrays = [value for key, value in document.items() if key != "summaries" and isinstance(value, list)]
    assert sum(isinstance(item, dict) and "type" in item for array in arrays for item in array) == len(lines.records)


@every_stream
def test_the_verdict_survives_a_pipe_in_every_form(name, bee):
    sample, result = call(bee, name)
    assert bee("truncate", stdin=result.raw).assert_valid().exit_code == sample.exit_code
    assert bee("validate", stdin=result.raw).summary["counts"]["invalid"] == 0
    for form in FORMS[2:]:
        shown = bee("show", "--as", form, stdin=result.raw)
        assert shown.exit_code == sample.exit_code
        assert f"exit {sample.exit_code}" in shown.stdout


@every_stream
def test_chain_carries_an_upstream_failure(name, installed, bee):
    upstream = bee("trx", stdin=three_causes(1))
    sample = sample_of(name)
    result = installed(name, "--as", "jsonl", "--chain", *sample.arguments, stdin=upstream.raw).assert_valid()
    if sample.stdin:
        assert result.exit_code == 4
    else:
        assert result.exit_code == max(1, sample.exit_code)
        assert result.records[: len(upstream.records)] == upstream.records


@every_stream
def test_a_closed_pipe_ends_it_quietly(name, installed):
    def lose_the_reader():
        reader, writer = os.pipe()
        os.dup2(writer, 1)
        os.close(reader)

    sample = sample_of(name)
    result = installed(name, *sample.arguments, stdin=sample.stdin, preexec_fn=lose_the_reader)
    assert (result.exit_code, result.stderr) == (141, "")
