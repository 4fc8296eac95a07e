import asyncio
import json
import os
import time
from pathlib import Path

import pytest

import bee
from scripted_server import calls, fails, says
from support import write


def run(server, *script, tools=(), **settings):
    async def session():
        arguments = bee.RuntimeArguments(model="small", api_key="secret", base_url=server.url, **settings)
        async with bee.Runtime(arguments) as runtime:
            for tool in tools:
                runtime.tools.register(tool)
            return await runtime.run("the task")

    server.script += script
    return asyncio.run(session())


def offered(request):
    return [tool["function"]["name"] for tool in request.get("tools", ())]


def test_a_tool_s_result_goes_back_to_the_model(server):
    write("project/a.txt", "needle\n")
    script = calls("read_file", {"path": "a.txt"}), says("found")
    result = run(server, *script, workspace="project", tool_names=["read_file"])
    assert (result.content, result.stop_reason, result.error, result.turns) == ("found", "completed", None, 2)
    assert (result.usage.input, result.usage.cached_input, result.usage.reasoning, result.usage.total) == (
        200,
        80,
        None,
        214,
    )
    answer = server.requests[1]["messages"][-1]
    assert answer["tool_call_id"] == "call-1" and "needle" in answer["content"]
    assert (offered(server.requests[0]), server.keys[0]) == (["read_file"], "Bearer secret")


@pytest.mark.parametrize("tool_names", [None, [], ["read_file"]])
def test_a_tool_that_was_not_offered_does_not_run(server, tool_names):
    result = run(server, calls("write_file", {"path": "a", "content": ""}), says("ok"), tool_names=tool_names)
    assert "write_file" not in offered(server.requests[0])
    assert result.tool_results[0].error and not os.path.exists("a")


@pytest.mark.parametrize("verdict", [True, False])
def test_approval_applies(server, verdict):
    script = calls("write_file", {"path": "a", "content": ""}), says("ok")
    run(server, *script, tool_names=["write_file"], approve=lambda call: verdict)
    assert os.path.exists("a") == verdict


def test_a_tool_of_one_s_own(server):
    tool = bee.Tool("clock", "The time.", {"type": "object"}, lambda arguments, run: "noon")
    assert (
        run(server, calls("clock", {}), says("ok"), tools=[tool], tool_names=["clock"]).tool_results[0].content
        == "noon"
    )


def test_arguments_that_are_not_json_are_told_to_the_model(server):
    assert run(server, calls("read_file", '{"path": '), says("ok")).content == "ok"
    assert "not JSON" in server.requests[1]["messages"][-1]["content"]


def test_turns_are_capped(server):
    result = run(server, calls("list_dir", {}), max_turns=3)
    assert (result.stop_reason, len(server.requests), len(result.tool_results)) == ("max-turns", 3, 2)


@pytest.mark.parametrize("usage", [{"prompt_tokens": 400, "completion_tokens": 10}, None])
def test_tokens_are_capped_whether_or_not_the_server_counts(server, usage):
    result = run(server, calls("list_dir", {}, usage=usage), tool_names=["list_dir"], max_tokens=1000)
    assert result.stop_reason == "max-tokens" and 1 < len(server.requests) < 8
    assert all(request["max_tokens"] < 1000 for request in server.requests)
    assert result.usage is None if usage is None else result.usage.total <= 1000


def test_a_conversation_that_outgrows_the_window_stops(server):
    write("long.txt", "some words\n" * 900)
    result = run(server, calls("read_file", {"path": "long.txt"}), tool_names=["read_file"], window=1000)
    assert (result.stop_reason, len(server.requests)) == ("window", 1)


def test_a_429_is_retried(server):
    assert run(server, fails(429, "slow down"), says("ok")).content == "ok"


@pytest.mark.parametrize(
    "reply", [fails(429, "no secret"), (200, '{"choices":[{"mess'), (200, '{"choices":[]}'), (200, "1")]
)
def test_a_fault_of_the_server_is_an_error_without_the_key(server, reply):
    result = run(server, reply)
    assert result.stop_reason == "server-error" and "secret" not in result.error


def test_the_calls_of_a_cut_off_reply_do_not_run(server):
    result = run(server, calls("write_file", {"path": "a", "content": ""}, "length"), tool_names=["write_file"])
    assert (result.stop_reason, os.path.exists("a")) == ("cut-off", False)


def test_an_empty_answer_is_no_success(server):
    assert run(server, says(" ")).stop_reason == "no-answer"


def test_one_reply_without_usage_makes_the_total_unknown(server):
    assert run(server, calls("list_dir", {}, usage=None), says("ok")).usage is None


def test_closing_ends_the_model_s_commands(server):
    start = calls("exec", {"command": "echo $$ > pid; exec sleep 100", "yield_time_ms": 1500})
    assert run(server, start, says("ok"), tool_names=["exec"]).tool_results[0].summary.running
    with pytest.raises(ProcessLookupError):
        for _ in range(100):
            os.kill(int(Path("pid").read_text()), 0)
            time.sleep(0.05)


@pytest.mark.parametrize(
    "reply",
    [
        fails(400, "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens."),
        fails(400, "prompt is too long: 213462 tokens > 200000 maximum"),
        fails(400, "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)."),
        fails(500, "the request exceeds the available context size, try increasing it"),
        fails(200, "Your input exceeds the context window of this model."),
        (400, '{"error":{"message":"Too much.","code":"context_length_exceeded"}}'),
        says("The first half", "model_length"),
    ],
)
def test_a_full_context_is_the_window_in_any_server_s_words(server, reply):
    assert run(server, reply, max_retries=0).stop_reason == "window"


@pytest.mark.parametrize(
    "reply",
    [
        fails(429, "Too many tokens a minute for this context length"),
        fails(400, "max_tokens must be at least 1"),
        fails(200, "The provider is down"),
    ],
)
def test_other_faults_are_the_server_s_and_are_quoted(server, reply):
    result = run(server, reply, max_retries=0)
    assert result.stop_reason == "server-error" and json.loads(reply[1])["error"]["message"] in result.error


def test_reasoning_and_its_signatures_go_back_and_other_fields_do_not(server):
    signed = {"id": "c", "type": "function", "function": {"name": "list_dir", "arguments": "{}"}}
    signed["extra_content"] = {"google": {"thought_signature": "abc"}}
    reasoning = {"reasoning_content": "", "reasoning_details": [{"signature": "def"}]}
    content = [{"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]}]
    run(
        server, says(content, "tool_calls", tool_calls=[signed | {"index": 0}], annotations=[], **reasoning), says("ok")
    )
    expected = {"role": "assistant", "content": content, "tool_calls": [signed]} | reasoning
    assert server.requests[1]["messages"][2] == expected


def test_reasoning_that_goes_back_counts_towards_the_window(server):
    call = {"id": "c", "function": {"name": "list_dir"}}
    reply = says(None, "tool_calls", tool_calls=[call], reasoning_content="some words " * 900)
    assert run(server, reply, says("ok"), tool_names=["list_dir"], window=1000).stop_reason == "window"


@pytest.mark.parametrize(
    "content",
    [
        [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Two "}, {"type": "text", "text": "bugs"}],
        "<think>\nOne, or two?\n</think>\n\nTwo bugs",
    ],
)
def test_the_answer_is_the_text_without_the_thinking(server, content):
    result = run(server, says(content, "STOP"))
    assert (result.content, result.error) == ("Two bugs", None)


@pytest.mark.parametrize(
    ("reply", "reason", "told"),
    [
        (says("Let me look.", "tool_calls"), "server-error", "no call arrived"),
        (says('Let me look.\n<tool_call>{"name": "list_dir"}</tool_call>'), "server-error", "no call arrived"),
        (says(None, refusal="Not that"), "no-answer", "refused: Not that"),
        (says([{"type": "refusal", "refusal": "Not that"}]), "no-answer", "refused: Not that"),
        (says("<think>Hm"), "no-answer", "no answer"),
        (says("The first half", "content_filter"), "cut-off", "content filter"),
        (says("The first half", "recitation"), "cut-off", "'recitation'"),
        (says("The first half", None), "cut-off", "how it ended"),
    ],
)
def test_a_reply_that_is_no_answer_names_its_cause(server, reply, reason, told):
    result = run(server, reply)
    assert result.stop_reason == reason and told in result.error and "output tokens" not in result.error
