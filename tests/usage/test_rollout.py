"""bee-rollout: selecting logs, breaking them down, and what it does with damaged ones."""

import hashlib
import json
import os

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from agent_logs import GeminiSession, OpencodeSession, Rollout, Transcript
from mutations import as_people_save_it, cut_off, damaged
from support import run, shell, spawn, write

CODEX = Rollout().turn().shell("ls", "Größe 🐝\n").request(1000, 200, 30).compact(9).turn().request(900, 0, 10)
CLAUDE = Transcript().turn().tool("Bash", {"command": "ls"}, "Größe 🐝\n").request(10, 20, 30, 4)
GEMINI = GeminiSession().turn().request(1000, 200, 30).shell("ls", "Größe 🐝").request(900, 0, 10)
OPENCODE = OpencodeSession().turn().request(10, 20, 30, 4).shell("ls", "Größe 🐝\n")
each_log = pytest.mark.parametrize("log", [CODEX, CLAUDE, GEMINI], ids=["codex", "claude", "gemini"])
each_form = pytest.mark.parametrize(
    "text",
    [CODEX.text, CLAUDE.text, GEMINI.text, GEMINI.document, OPENCODE.text],
    ids=["codex", "claude", "gemini", "gemini-document", "opencode-export"],
)


def measured(*flags):
    return spawn("bee", "budget", "--measured", *flags, "--json")


@each_form
def test_a_log_as_people_save_it_gives_the_same_thread(text):
    clean = run("rollout", stdin=text).records
    for saved in as_people_save_it(text):
        result = run("rollout", stdin=saved)
        assert (result.exit_code, result.records) == (0, clean)


@pytest.mark.parametrize("text", [GEMINI.document, OPENCODE.text], ids=["gemini", "opencode"])
def test_a_document_may_have_its_keys_sorted(text):
    result = run("rollout", stdin=json.dumps(json.loads(text), indent=1, sort_keys=True))
    assert (result.exit_code, result.records) == (0, run("rollout", stdin=text).records)


def test_a_lone_surrogate_is_no_damage():
    text = CODEX.text.replace("🐝", "\\ud83d").replace("/srv/shop", "/srv/\\udc00")
    result = run("rollout", "--by", "tool", stdin=text).assert_valid()
    assert (result.exit_code, result.summary["consumed"]["total"]) == (0, 1940)


def test_a_torn_last_line_keeps_what_came_before():
    result = run("rollout", stdin=CODEX.text + '{"timestamp":"2026').assert_valid()
    assert (result.exit_code, result.issue_codes, result.of("thread")[0]["complete"]) == (5, ["torn-line"], False)
    assert (result.summary["consumed"]["total"], result.summary["consumed"]["lowerBound"]) == (1940, True)


@each_log
def test_lines_that_end_in_a_lone_cr_are_named_as_the_cause(log):
    result = run("rollout", stdin=log.text.replace("\n", "\r")).assert_valid()
    assert (result.exit_code, result.issue_codes, result.summary["consumed"]) == (5, ["damaged-line"], None)
    assert "lone CR" in result.summary["issues"][0]["message"]


@pytest.mark.parametrize("line", ["SECRET", "[1]", '{"type":"response_item","payload":{"a', '{"a":' + "[" * 99999])
def test_a_damaged_line_is_named_and_the_rest_is_read(line):
    result = run("rollout", stdin="".join([*CODEX.lines[:2], line + "\n", *CODEX.lines[2:]])).assert_valid()
    assert (result.issue_codes, result.summary["issues"][0]["line"]) == (["damaged-line"], 3)
    assert (result.summary["consumed"]["total"], "SECRET" in result.stdout) == (1940, False)


@each_form
@given(data=st.data())
def test_no_damage_crashes_it(text, data):
    flags = data.draw(st.sampled_from(["--by tool --replay", "--by source", "--by day --since 2026-01-01", "--latest"]))
    run("rollout", *flags.split(), stdin=data.draw(damaged(text.encode()))).assert_valid()


@each_log
@given(data=st.data())
def test_a_log_cut_within_a_line_is_never_complete(log, data):
    whole = log.text.encode()
    start = data.draw(cut_off(whole))
    between_lines = start and b"\n" in whole[len(start) - 1 : len(start) + 1]
    assert run("rollout", stdin=start).assert_valid().exit_code == (0 if between_lines else 5)


def test_zstd_is_read_across_frames_and_hashed_as_stored():
    packed = b"".join(zstandard.compress(line.encode()) for line in CODEX.lines)
    write("logs/rollout-1.jsonl.zst", packed)
    summary = run("rollout", "logs").assert_valid().summary
    assert (summary["exitCode"], summary["consumed"]["total"]) == (0, 1940)
    assert summary["rawSha256"] == hashlib.sha256(packed).hexdigest()


@given(st.data())
def test_zstd_that_is_cut_off_is_never_complete(data):
    packed = zstandard.ZstdCompressor(write_checksum=True).compress(CODEX.text.encode())
    assert run("rollout", stdin=packed[: data.draw(st.integers(0, len(packed) - 1))]).assert_valid().exit_code == 5
    run("rollout", stdin=data.draw(damaged(packed))).assert_valid()


def test_the_size_limit_holds_after_unpacking():
    packed = zstandard.compress(CODEX.text.encode() + b"\n" * 10**6)
    assert run("rollout", "--max-bytes", 10**5, stdin=packed).issue_codes == ["too-large"]


@pytest.mark.parametrize(
    ("text", "code"),
    [("", "empty-input"), ("hello\n", "unsupported"), ('{"type":"thread.started"}\n', "unsupported"),
     ("".join(CODEX.lines[1:]), "no-thread-id")],
)  # fmt: skip
def test_what_is_no_whole_log_is_refused(text, code):
    assert run("rollout", stdin=text).assert_valid().issue_codes == [code]


def test_a_folder_gives_its_logs_largest_first_and_each_request_once():
    write("home/b.jsonl", CODEX.text)
    write("home/archive/b.jsonl.zst", zstandard.compress(CODEX.text.encode()))
    write("home/a.jsonl", CLAUDE.text)
    write("home/history.jsonl", '{"display":"hi","sessionId":"1"}\n')
    write("home/settings.json", '{\n  "provider": {"type": "gemini"}\n}\n')
    write("home/notes.md", 'A line has "type":"session_meta".\n')
    result = run("rollout", "home").assert_valid()
    assert [it["consumed"]["total"] for it in result.of("thread")] == [1940, 66, 0]
    assert (result.exit_code, result.summary["consumed"]["total"]) == (0, 2006)
    assert [it["harness"] for it in run("rollout", "home", "--harness", "claude").of("thread")] == ["claude"]
    write("home/rollout-2.jsonl")
    assert run("rollout", "home").issue_codes == ["empty-input"]


def test_a_log_that_is_missing_or_silent_makes_the_total_a_lower_bound():
    for other in ("missing.jsonl", write("silent.jsonl", Rollout(5).text)):
        assert run("rollout", write("a.jsonl", CODEX.text), other).summary["consumed"]["lowerBound"] is True


def test_latest_is_the_newest_thread_of_the_root_and_no_sub_agent(folder):
    logs = {
        "older": Rollout(0, cwd=str(folder)),
        "wanted": Rollout(1000, cwd=str(folder / "shop")),
        "agent": Rollout(2000, cwd=str(folder), source={"subagent": "review"}),
        "elsewhere": Rollout(3000, cwd=f"{folder}-2"),
    }
    for name, log in logs.items():
        write(f"logs/{name}.jsonl", log.request(1, 0, 1).text + "torn" * (name == "elsewhere"))
    result = run("rollout", "logs", "--latest").assert_valid()
    assert (result.exit_code, [it["path"] for it in result.records]) == (0, ["logs/wanted.jsonl"])
    assert result.summary["rawSha256"] == hashlib.sha256(logs["wanted"].text.encode()).hexdigest()
    assert run("rollout", "logs", "--latest", "--root", "logs").issue_codes == ["no-thread"]
    assert run("rollout", "logs", "--session", logs["older"].id.upper()).records[0]["path"] == "logs/older.jsonl"
    assert run("rollout", "logs", "--session", "other").issue_codes == ["wrong-session"]
    assert run("rollout", "logs", "--session", "other", "--latest").exit_code == 4


def test_a_pipe_can_be_selected_from():
    write("a.jsonl", CODEX.text)
    assert shell(f"cat a.jsonl | bee-rollout --session {CODEX.id}").summary["consumed"]["total"] == 1940


@pytest.mark.parametrize(
    ("by", "expected"), [("turn", [220, 110]), ("model", [220, 110]), ("day", [110, 220])]
)  # fmt: skip
def test_a_breakdown_adds_up_to_the_whole(by, expected):
    log = Rollout().turn("small").request(100, 0, 10).wait(5).turn("large").request(100, 0, 10).request(100, 0, 10)
    parts = run("rollout", "--by", by, stdin=log.text).assert_valid().of("breakdown")
    assert [it["consumed"]["total"] for it in parts] == expected
    keys = {"turn": log.turn_id, "model": "large", "day": "2026-05-29"}
    assert parts[expected.index(220)]["key"] == keys[by]


def test_by_tool_finds_repeats_and_large_outputs_without_echoing_them():
    log = Rollout().turn(prompt="SECRET prompt")
    for output in ("SECRET" * 100, "SECRET" * 100, "changed"):
        log.shell("cat a.py", output)
    log.shell("cat > b.py <<EOF\nSECRET\nEOF", "x" * 5000)
    result = run("rollout", "--by", "tool", stdin=log.text).assert_valid()
    kinds = {it["kind"]: it for it in reversed(result.of("attribution"))}
    assert (kinds["tool"]["calls"], kinds["output"]["command"]) == (4, "cat > b.py <<EOF…")
    assert (kinds["repeat"]["command"], kinds["repeat"]["calls"], kinds["repeat"]["line"]) == ("cat a.py", 2, 7)
    assert 600 < kinds["repeat"]["characters"] < 700
    assert "SECRET" not in result.stdout


def test_prices_give_an_estimate_and_never_a_cost():
    prices = "input = 2\noutput = 10\ncached_input = 0.5\ncache_write = 4\n"
    write(
        "bee.toml", f"[profiles.bare]\n[profiles.p]\nmodel = 'large'\nwindow = 8000000\n[profiles.p.prices]\n{prices}"
    )
    text = Transcript().request(10**6, 10**6, 10**6, 10**6).text
    result = run("rollout", "--profile", "p", stdin=text).assert_valid()
    assert (result.summary["estimatedCost"], result.summary["cost"], result.summary["currency"]) == (16.5, None, "USD")
    assert (result.records[0]["estimatedCost"], result.records[0]["context"]["percent"]) == (16.5, 50)
    assert result.warning_codes == ["other-model"]
    assert run("rollout", "--profile", "bare", stdin=text).warning_codes == ["no-prices"]
    assert run("rollout", "--profile", "none", stdin=text).exit_code == 4


def test_each_model_has_the_prices_of_the_profile_that_names_it():
    profiles = {"family": ("large-*", 2), "exact": ("large-2", 3), "rest": ("other", 100)}
    tables = (
        f"[profiles.{name}]\nmodel = '{model}'\nprices = {{ input = {price}, output = 0 }}\n"
        for name, (model, price) in profiles.items()
    )
    write("bee.toml", "".join(tables))
    log = Transcript().request(10**6, 0, 0, 1, model="large-1").request(10**6, 0, 0, 1, model="large-2")
    result = run("rollout", "--prices", stdin=log.text).assert_valid()
    assert (result.summary["estimatedCost"], result.summary["currency"], result.warning_codes) == (5, "USD", [])

    log.request(10**6, 0, 0, 1, model="small")
    result = run("rollout", "--prices", "--by", "model", stdin=log.text).assert_valid()
    costs = {it["key"]: it.get("estimatedCost") for it in result.of("breakdown")}
    assert costs == {"large-1": 2, "large-2": 3, "small": None}
    assert (result.summary["estimatedCost"], result.warning_codes) == (None, ["no-prices"])
    result = run("rollout", "--prices", "--profile", "rest", stdin=log.text)
    assert (result.summary["estimatedCost"], result.warning_codes) == (105, ["other-model"])
    assert run("rollout", "--profile", "exact", stdin=log.text).summary["estimatedCost"] == 9


def test_prices_in_two_currencies_are_not_added():
    table = "[profiles.{0}]\nmodel = '{0}'\nprices = {{ input = 1, output = 1, currency = '{1}' }}\n"
    write("bee.toml", table.format("small", "EUR") + table.format("large", "USD"))
    log = Transcript().request(1, 0, 0, 1, model="large")
    assert run("rollout", "--prices", stdin=log.text).summary["currency"] == "USD"
    assert run("rollout", "--prices", stdin=log.request(1, 0, 0, 1).text).exit_code == 4


def test_the_long_spelling_has_the_thread_at_the_top():
    log = Rollout(records=False).request(100, 40, 5)
    result = measured("--harness", "codex", "--session", log.id, "--log", write("a.jsonl", log.text))
    document = result.document
    assert (result.exit_code, document["schemaVersion"], document["complete"]) == (0, 2, True)
    assert (document["id"], document["response"], document["usage"], document["cost"]) == (log.id, {}, None, None)
    assert document["history"]["latest"]["cumulative"]["total"] == 105


@pytest.mark.parametrize(
    ("changes", "exit_code"),
    [({"--harness": None}, 4), ({"--session": None}, 4), ({"--log": None}, 4), ({"--harness": "abacus"}, 5),
     ({"--harness": "claude"}, 5), ({"--session": "other"}, 5), ({"--log": os.devnull}, 5)],
)  # fmt: skip
def test_the_long_spelling_needs_all_three_and_the_right_ones(changes, exit_code):
    flags = {"--harness": "codex", "--session": CODEX.id, "--log": write("a.jsonl", CODEX.text)} | changes
    result = measured(*(word for flag in flags.items() if flag[1] for word in flag))
    assert (result.exit_code, result.document["consumed"], result.document["threads"]) == (exit_code, None, [])
    assert not result.document.get("complete")
