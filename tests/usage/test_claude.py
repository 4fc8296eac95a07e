"""The counting rules for Claude Code transcripts."""

import pytest

from agent_logs import Transcript
from support import run, write


def read(log, *flags):
    return run("rollout", *flags, stdin=log.text).assert_valid()


def test_input_holds_both_kinds_of_cache_and_reasoning_is_unknown():
    log = Transcript().turn().request(10, 100, 1000, 5)
    thread = read(log).of("thread")[0]
    figures = {"input": 1110, "cachedInput": 1000, "uncachedInput": 110, "output": 5, "reasoning": None, "total": 1115}
    assert (thread["id"], thread["harness"], thread["cwd"]) == (log.id, "claude", "/srv/shop")
    assert (thread["usage"], thread["requestCount"], thread["history"]["latest"]) == (figures, 1, None)
    assert thread["context"] == {"tokens": 1115, "window": None, "percent": None, "estimated": False}


def test_a_response_over_several_lines_counts_once_with_its_largest_output():
    log = Transcript()
    for output in (2, 90, 40):
        log.request(10, 0, 0, output, id="msg_a")
    assert read(log).summary["consumed"]["total"] == 100


def test_an_advisor_is_added_under_its_own_model():
    steps = [
        {"type": "message", "input_tokens": 10, "output_tokens": 5},
        {"type": "advisor_message", "model": "large", "input_tokens": 500, "output_tokens": 40},
    ]
    log = Transcript().request(10, 0, 0, 5, id="m", iterations=steps).request(10, 0, 0, 5, id="m", iterations=steps)
    result = read(log, "--by", "model")
    assert {it["key"]: it["consumed"]["total"] for it in result.of("breakdown")} == {"large": 540, "small": 15}
    assert result.of("thread")[0]["requestCount"] == 1


def test_a_sub_agent_counts_but_not_what_it_replays():
    main = Transcript().turn().tool("Bash", {"command": "ls"}, "cart.py", (100, 0, 0, 10), id="msg_a")
    side = Transcript(isSidechain=True, agentId="a1").turn()
    side.tool("Bash", {"command": "ls"}, "cart.py", (100, 0, 0, 10), id="msg_a").request(50, 0, 0, 5)
    write(f"project/{main.id}.jsonl", main.text)
    write(f"project/{main.id}/subagents/agent-a1.jsonl", side.text)
    result = run("rollout", "project", "--session", main.id, "--by", "tool").assert_valid()
    assert [(it.get("agentId"), it["consumed"]["total"]) for it in result.of("thread")] == [(None, 110), ("a1", 55)]
    assert result.summary["consumed"]["total"] == 165
    assert result.of("attribution")[0]["calls"] == 1


def test_a_resumed_session_does_not_count_its_copy_of_the_first():
    write("p/b.jsonl", Transcript("first").request(100, 0, 0, 10, id="msg_a").text)
    write("p/a.jsonl", Transcript("second", at=9000).request(100, 0, 0, 10, id="msg_a").request(7, 0, 0, 1).text)
    assert {it["id"]: it["consumed"]["total"] for it in run("rollout", "p").of("thread")} == {"first": 110, "second": 8}


def test_missing_output_is_unknown_unless_a_later_line_has_it():
    log = Transcript().add("assistant", message={"id": "m", "usage": {"input_tokens": 10}})
    result = read(log)
    assert (result.issue_codes, result.summary["consumed"]["output"]) == (["unknown-usage"], None)
    assert read(log.request(10, 0, 0, 3, id="m")).exit_code == 0


def test_notices_and_copies_of_usage_are_not_requests():
    log = Transcript().request(10, 0, 0, 1).request(0, 0, 0, 0, model="<synthetic>")
    log.add("progress", data={"message": {"usage": {"input_tokens": 99}}})
    result = read(log)
    thread = result.of("thread")[0]
    assert (result.exit_code, thread["requestCount"], thread["model"]) == (0, 1, "small")


def test_after_a_compaction_the_spend_is_a_lower_bound_and_the_fill_unknown():
    thread = read(Transcript().request(10, 0, 0, 1).add("system", subtype="compact_boundary")).of("thread")[0]
    assert (thread["consumed"]["lowerBound"], thread["context"], thread["compactions"]) == (True, None, 1)


def test_a_tool_result_starts_no_turn():
    log = Transcript().turn().tool("Read", {"file_path": "a.py"}, "x").request(5, 0, 0, 5).turn().request(1, 0, 0, 0)
    assert [(it["key"], it["requests"]) for it in read(log, "--by", "turn").of("breakdown")] == [("1", 2), ("2", 1)]


def test_thinking_tokens_lie_inside_the_output_and_may_come_with_a_later_line():
    log = Transcript().request(10, 0, 0, 50, id="m")
    usage = {"input_tokens": 10, "output_tokens": 50, "output_tokens_details": {"thinking_tokens": 20}}
    consumed = read(log.add("assistant", message={"id": "m", "usage": usage})).summary["consumed"]
    assert (consumed["output"], consumed["reasoning"], consumed["total"]) == (50, 20, 60)


def model_calls(**came):
    log = Transcript(isSidechain=True, agentId="model-calls")
    log.add("attachment", attachment={"type": "model_call", "source": "compact", "sent": {"model": "large"}})
    return log.add("attachment", attachment={"type": "model_call", "source": "compact", "came": came})


def test_a_compaction_is_exact_with_the_log_of_its_request():
    main = (
        Transcript().request(10, 0, 0, 1).add("system", subtype="compact_boundary", compactMetadata={"postTokens": 7})
    )
    write(f"p/{main.id}.jsonl", main.text)
    calls = f"p/{main.id}/subagents/model-calls/calls.jsonl.record"
    write(calls, model_calls(usage={"input_tokens": 100, "output_tokens": 9}).text)
    result = run("rollout", "p", "--session", main.id, "--by", "model").assert_valid()
    assert {it["key"]: it["consumed"]["total"] for it in result.of("breakdown")} == {"large": 109, "small": 11}
    assert result.summary["consumed"]["lowerBound"] is False
    assert result.of("thread")[1]["context"] == {"tokens": 7, "window": None, "percent": None, "estimated": True}
    write(calls, model_calls(isAnswered=False, usage=None).text)
    assert run("rollout", "p").summary["consumed"]["lowerBound"] is True
    write(calls, model_calls(spent={"prompt_tokens": 100}).text)
    assert run("rollout", "p").issue_codes == ["unknown-usage"]


@pytest.mark.parametrize(("own_total", "is_short"), [(10, False), (4, False), (500, True)])
def test_the_clients_running_total_is_a_check_and_never_added(own_total, is_short):
    totals = {"small": {"inputTokens": own_total, "outputTokens": 1}}
    result = read(Transcript().request(10, 0, 0, 1).add("cost-state", modelUsage=totals))
    assert (result.exit_code, result.summary["consumed"]["total"]) == (0, 11)
    assert (result.summary["consumed"]["lowerBound"], result.warning_codes) == (is_short, ["more-usage"] * is_short)


@pytest.mark.parametrize(
    "fields",
    [
        {"params": {"max_tokens": 9000, "thinking": {"budget_tokens": 100}, "maxOutputTokens": 5}},
        {"preTokens": 900, "tokensRemaining": 5, "original_token_count": 7, "estimated_input_tokens": 3},
        {"limits": {"input_tokens": 9000}, "pricing": {"output_tokens": 1.5}},
        {"contextUsage": {"totalTokens": 900}, "memoryUsage": {"rss": 9}, "usage": {"used_percent": 12}},
        {"usage": {"input_tokens": 0, "output_tokens": 0}},
        {"text": '{"usage":{"input_tokens":5}}', "usage": "ls [FILE]"},
    ],
)
def test_a_new_record_that_only_mentions_tokens_is_no_fault(fields):
    result = read(Transcript().request(10, 0, 0, 1).add("novelty", **fields))
    assert (result.exit_code, result.summary["counts"]["unknownRecords"]) == (0, 1)


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("novelty", {"params": {"max_tokens": 9}, "calls": [{"promptTokenCount": 5}]}),
        ("novelty", {"tokens": {"in": 5, "out": 1}}),
        ("novelty", {"usageMetadata": {"units": 5}}),
        ("novelty", {"billed_tokens": "12"}),
        ("attachment", {"attachment": {"type": "novelty", "usage": {"input_tokens": 5, "output_tokens": 1}}}),
        ("api-request", {"came": {"inputTokens": 5, "outputTokens": 1}}),
        ("assistant", {"message": {"id": "m", "spent": {"inputTokens": 5}}}),
    ],
)
def test_a_new_record_with_usage_is_one(kind, fields):
    result = read(Transcript().request(10, 0, 0, 1).add(kind, **fields))
    assert (result.issue_codes, result.summary["consumed"]["lowerBound"]) == (["unknown-usage"], True)
