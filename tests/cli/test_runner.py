import io
import subprocess
import sys

import pytest
from msgspec import structs

from bee.cli.definition import load_command
from bee.cli.runner import Streams, execute
from bee.stream.records import Text
from support import Result, shell, write


def crashes(_run, _options):
    yield Text(1, 1, "read before the fault")
    raise KeyError("oops")


def breaks_its_schema(_run, _options):
    yield Text(1, 1, "read before the fault")
    yield Text(0, 1, "no such line")


def forgets_its_summary(_run, _options):
    yield Text(1, 1, "read before the fault")


def outcome_of(handler):
    streams = Streams(io.BytesIO(), io.StringIO())
    exit_code = execute(structs.replace(load_command("trx"), run=handler), [], streams)
    return Result(exit_code, streams.stdout.getvalue(), streams.stderr.getvalue())


@pytest.mark.parametrize("handler", [crashes, breaks_its_schema, forgets_its_summary])
def test_a_fault_of_bee_s_own_ends_in_a_summary(handler):
    result = outcome_of(handler)
    assert (result.exit_code, result.issue_codes, len(result.records)) == (5, ["internal-error"], 1)
    assert result.stderr.count("\n") == 1


def test_bee_debug_shows_the_traceback(monkeypatch):
    monkeypatch.setenv("BEE_DEBUG", "1")
    assert "Traceback" in outcome_of(crashes).stderr


@pytest.mark.parametrize("redirection", ["> /dev/full", ">&-"])
def test_output_that_cannot_be_written_is_not_success(redirection):
    result = shell(f"bee-truncate {write('a.log', 'text')} {redirection}")
    assert result.exit_code == 5 and "cannot write" in result.stderr


def test_the_modules_that_a_launch_postpones_still_work():
    program = """
import sys
from bee.launch import ls
ls()
assert not {"platform", "textwrap", "argparse", "msgspec.inspect"} & set(sys.modules)
import msgspec, platform
assert msgspec.json.schema(msgspec.defstruct("A", [], namespace={"__doc__": " x"}))["$defs"]["A"]["description"] == "x"
assert msgspec.toml.decode("a = 1") == {"a": 1} and platform.python_version()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_program_that_calls_an_entry_point_keeps_its_own_exit_code():
    program = "import sys; from bee.launch import ls; sys.argv = ['bee-ls']; assert ls() == 0; sys.exit(7)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 7
