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


def test_measurements_with_times_stay_lines():
    write("heat.csv", "time,heat\n" + "".join(f"2026-03-04 10:{n // 60:02}:{n % 60:02},{n}\n" for n in range(3000)))
    printed = shell("bee truncate --budget 1000 heat.csv").stdout
    assert printed.startswith("time,heat\n2026-03-04 10:00:00,0\n2026-03-04 10:00:01,1\n") and ",2999\n" in printed


def test_a_services_last_line_is_shown_beside_its_events():
    epochs = [f"2026-03-04 10:00:{n % 60:02} INFO epoch {n} loss {1 / (n + 1):.4f}\n" for n in range(3000)]
    write("train.log", "".join([*epochs[:5], "2026-03-04 10:00:05 WARNING the data is short\n", *epochs[5:]]))
    printed = shell("bee truncate --budget 1000 train.log").stdout
    assert "the data is short" in printed and "epoch 2999 loss 0.0003" in printed


def test_a_file_that_quotes_errors_is_shown_from_its_start():
    prose = [f"Paragraph {'abcdefghij'[n % 10]}{n} of the manual explains an option.\n" for n in range(300)]
    quoted = [f"cart.c:{n}:5: error: use of undeclared identifier 'total{n}'\n" for n in range(1, 13)]
    write("manual.txt", "".join([*prose[:295], *quoted, *prose[295:]]))
    printed = shell("bee exec --budget 1200 -- cat manual.txt").stdout
    assert printed.startswith("".join(prose[:8])) and "distinct failure" not in printed
    assert "12 errors" in shell("bee exec --budget 1200 -- 'cat manual.txt; exit 1'").stdout


def test_weak_words_of_error_leave_room_for_the_start(bee):
    options = [f"  --{word}{n}  do not fail on {word} input\n" for n in range(9) for word in ("odd", "empty", "late")]
    text = "usage: shop [OPTIONS]\n\nSells things.\nKeeps a ledger.\nPrints receipts.\n" + "".join(options) * 5
    assert bee("truncate", "--budget", 800, "--as", "text", stdin=text).stdout.startswith(text[:70])


@pytest.mark.parametrize(
    ("command", "wanted"),
    [("pytest -v; seq -f 'later %g' 25", "later 1\n"), ("pytest --collect-only", "test_it[7]")],
    ids=["after the run", "a list of tests"],
)
def test_a_green_run_does_not_hide_what_else_was_asked_for(command, wanted):
    write("test_many.py", "import pytest\n@pytest.mark.parametrize('n', range(400))\ndef test_it(n): pass\n")
    assert wanted in shell(f'bee exec --budget 3000 -- "{command}"').stdout


def test_two_long_values_that_start_alike_each_keep_their_line(bee):
    start = " ".join(f"w{n}" for n in range(30))
    details = (
        f"  ---\n    operator: equal\n    expected: |-\n      {start} EUR\n    actual: |-\n      {start} USD\n  ...\n"
    )
    log = "TAP version 13\n" + "".join(f"ok {n} adds\n" for n in range(1, 400)) + f"not ok 400 pays\n{details}1..400\n"
    printed = bee("truncate", "--budget", 1100, stdin=log).stdout
    assert "EUR" in printed and "USD" in printed
