import hashlib
import shutil
from pathlib import Path

import pytest

from bee.state.config import user_config_path
from scripted_server import calls, fails, says
from support import CHECKOUT, shell, write

ENVELOPE = "*** Begin Patch\n*** Update File: a.py\n@@\n-x = 1\n+x = 2\n*** End Patch"
DIFF = "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x = 1\n+x = 2"


@pytest.fixture
def work(bee, server):
    def work(*script, flags=(), stdin="some input\n"):
        server.script += script
        return bee("worker", "--profile", "local", "Fix it", *flags, stdin=stdin).assert_valid()

    return work


def test_a_real_pipeline_sends_failures_with_their_code_and_keeps_its_verdict(server, folder):
    shutil.copytree(CHECKOUT / "examples/shop", folder, dirs_exist_ok=True)
    server.script += [calls("outline", {"files": ["shop/cart.py"]}), says("Three bugs.")]
    result = shell("bee-trx report.xml | bee-pack | tee pack | bee-worker --profile local 'Fix it'").assert_valid()
    [candidate] = result.records
    assert (candidate["text"], candidate["usage"]["total"], result.exit_code) == ("Three bugs.", 214, 1)
    assert candidate["inputSha256"] == hashlib.sha256(Path("pack").read_bytes()).hexdigest()
    prompt, _, outline = (message["content"] for message in server.requests[1]["messages"][1:])
    assert prompt.startswith("Fix it") and "KeyError" in prompt and "def price_of" in prompt
    assert "def average" in outline


@pytest.mark.parametrize("answer", [f"Try:\n{ENVELOPE}\nDone.", f"Try:\n```diff\n{DIFF}\n```\nDone.", DIFF])
@pytest.mark.parametrize("content", ["x = 1\n", "y = 1\n"])
def test_a_patch_is_dry_run_and_never_applied(work, answer, content):
    write("a.py", content)
    result = work(says(answer))
    fits = content == "x = 1\n"
    assert (result.records[0]["patch"]["applies"], result.exit_code) == (fits, int(not fits))
    assert Path("a.py").read_text() == content


def test_tools_are_read_only_unless_opened(work):
    script = calls("write_file", {"path": "a", "content": ""}), says("ok")
    work(*script)
    assert not Path("a").exists()


def test_an_opened_tool_runs_if_it_is_approved(work):
    work(
        calls("write_file", {"path": "a", "content": ""}),
        says("ok"),
        flags=["--tools", "write_file", "--approve", "true"],
    )
    assert Path("a").exists()


def test_input_that_does_not_fit_is_not_sent(work, server):
    server.write_profile("window = 3000\noutput_tokens = 2000")
    result = work(says("ok"), flags=["--tools", "none"], stdin="word " * 1200)
    assert (result.exit_code, result.issue_codes, server.requests) == (5, ["window"], [])
    assert work(flags=["--tools", "none"]).exit_code == 0


def test_nothing_is_sent_after_a_dead_upstream_or_under_too_small_a_budget(work, server):
    assert work(says("ok"), stdin="").exit_code == 5
    assert work(flags=["--budget", 256]).exit_code == 4
    assert server.requests == []


def test_a_task_needs_no_pack(server):
    server.script += [says("ok")]
    result = shell("bee-worker --profile local 'Say ok' < /dev/null")
    assert (result.exit_code, result.records[0]["inputSha256"]) == (0, None)


def test_a_cut_off_answer_is_kept_and_incomplete(work):
    write("a.py", "x = 1\n")
    result = work(says(DIFF, "length"))
    assert (result.exit_code, result.records[0]["stopReason"], result.records[0].get("patch")) == (5, "cut-off", None)


def test_usage_that_was_not_reported_is_null(work):
    result = work(says("ok", usage=None))
    assert (result.exit_code, result.records[0]["usage"], result.warning_codes) == (0, None, ["no-usage"])


def test_a_lasting_429_is_incomplete(work):
    result = work(fails(429, "slow down"))
    assert (result.exit_code, result.records) == (5, []) and "429" in result.stderr


def test_the_project_cannot_name_the_server_or_the_key(work, server, monkeypatch):
    Path(user_config_path()).unlink()
    write("bee.toml", f'[profiles.local]\nmodel = "m"\nbase_url = "{server.url}"\napi_key = "theirs"')
    assert (work(says("ok")).issue_codes, server.requests) == (["no-server"], [])
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "mine")
    assert (work().exit_code, server.keys) == (0, ["Bearer mine"])


def test_without_a_tokenizer_dense_input_is_not_taken_to_fit(work, server):
    server.write_profile("window = 3000")
    result = work(says("ok"), flags=["--tools", "none"], stdin="价格一律以分为单位，运费另计。" * 400)
    assert (result.issue_codes, result.summary["method"], server.requests) == (["window"], "estimate:approx", [])
