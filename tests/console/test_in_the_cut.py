"""bee-truncate and bee-exec use the readers when they have to cut."""

import asyncio
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee import ToolCall, ToolManager
from bee.budget import stream_text
from bee.stream.forms import FORMS
from logs import CAPTURED
from support import CHECKOUT, run, shell, spawn, units, write

CAUSES = ["shop/prices.py:5", "shop/shipping.py:8", "shop/cart.py:19"]


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    shop = shutil.copytree(CHECKOUT / "examples" / "shop", tmp_path_factory.mktemp("cut") / "shop")
    return spawn(sys.executable, "-m", "pytest", cwd=shop).stdout


@pytest.mark.parametrize("form", ["text", "markdown", "github"])
def test_the_reading_forms_show_the_findings_and_the_totals(bee, failing, form):
    result = bee("truncate", "--budget", 1500, "--as", form, stdin=failing)
    printed = result.stdout.replace(",line=", ":")
    assert [place for place in CAUSES if place not in printed] == []
    assert "pytest: 123 failed, 6 passed" in printed and result.exit_code == 0


def test_json_gives_the_lines_that_the_findings_came_from(bee, failing):
    result = bee("truncate", "--budget", 2048, stdin=failing).assert_valid()
    text = "\n".join(it["text"] for it in result.records)
    assert {it["type"] for it in result.records} == {"text"}
    assert all(said in text for said in [*CAUSES, "KeyError: 'SKU-0'", "123 failed, 6 passed"])
    assert bee("recall", result.summary["output"]["recall"]).stdout == failing


def test_plain_turns_the_readers_off_and_what_fits_stays_as_it_is(bee, failing):
    assert "pytest: " not in bee("truncate", "--plain", "--as", "text", stdin=failing).stdout
    assert bee("truncate", "--budget", 200_000, "--as", "text", stdin=failing).stdout.startswith(failing)


def test_a_second_cut_reads_what_the_first_left_out(failing):
    write("run.log", failing)
    result = shell("bee-exec --plain --budget 1000 -- 'cat run.log; exit 1' | bee-truncate --budget 600 --as text")
    assert [place for place in CAUSES if place not in result.stdout] == [] and result.exit_code == 1


def test_the_exec_tool_uses_them_too(failing):
    write("run.log", failing)
    manager = ToolManager()
    manager.register_builtin_tools()
    result = asyncio.run(manager.execute(ToolCall("1", "exec", {"command": "cat run.log"}), budget=1500))
    assert [place for place in CAUSES if place not in result.content] == []


@pytest.mark.parametrize("form", ["text", "jsonl"])
def test_a_green_run_takes_a_few_lines_unless_its_command_failed(form):
    write("test_many.py", "import pytest\n@pytest.mark.parametrize('n', range(400))\ndef test_error(n): pass\n")
    write("run.log", shell("pytest -v").stdout)
    green = shell(f"bee-exec --as {form} -- cat run.log")
    assert "400 passed" in green.stdout and units(green.stdout) < 600
    assert units(shell(f"bee-exec --as {form} -- 'cat run.log; exit 2'").stdout) > 10_000


def test_an_error_that_no_reader_knows_is_shown_beside_the_findings(bee, failing):
    log = "".join(f"step {n}\n" for n in range(500)) + "upload FAILED for good\n" + "step\nnext\n" * 50 + failing
    assert "upload FAILED for good" in bee("truncate", "--budget", 1500, "--as", "text", stdin=log).stdout


def test_a_long_text_is_read_as_it_comes(bee, failing, monkeypatch):
    held = bee("truncate", "--budget", 2048, "--as", "text", stdin=failing * 3)
    monkeypatch.setattr(stream_text, "_HELD_BYTES", 0)
    assert bee("truncate", "--budget", 2048, "--as", "text", stdin=failing * 3) == held


def test_the_readers_stop_in_a_flood_and_say_so(bee, monkeypatch):
    monkeypatch.setattr(stream_text, "_MOST_FINDINGS", 100)
    flood = "".join(f"a.c:{n}:1: warning: {'long ' * 200}\n" for n in range(4000)) + "b.c:2:2: error: at last\n"
    printed = bee("truncate", "--as", "text", stdin=flood).stdout
    assert (
        "only the start and the end were read" in printed
        and "b.c:2: error: at last" in printed
        and "no failure seen" not in printed
    )


logs = st.lists(st.sampled_from(sorted(CAPTURED.glob("*/*.txt"))), min_size=1, max_size=3).map(
    lambda paths: b"".join(path.read_bytes().rstrip(b"\n") + b"\n" for path in paths)
)


@given(logs, st.integers(700, 3000), st.sampled_from(FORMS))
def test_the_budget_holds_and_every_line_is_printed_or_recalled(log, budget, form):
    result = run("truncate", "--budget", budget, "--as", form, stdin=b"start\n" + log)
    assert units(result.stdout) <= budget and result.exit_code == 0
    if form == "jsonl" and (recall := result.summary["output"]["recall"]):
        lines = (b"start\n" + log).decode().split("\n")[:-1]
        shown = {n for it in result.records for n in range(it["line"], it["endLine"] + 1)}
        recalled = {
            n for it in run("recall", recall, "--omitted").records for n in range(it["line"], it["endLine"] + 1)
        }
        assert len(shown) + result.summary["output"].get("omittedLines", 0) == len(lines) == len(shown | recalled)
