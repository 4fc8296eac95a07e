"""The counting rules for Gemini CLI's sessions."""

import hashlib

import pytest

from agent_logs import GeminiSession, as_line
from support import run, write


def read(text, *flags):
    return run("rollout", *flags, stdin=text).assert_valid()


def test_thoughts_are_output_and_a_message_that_is_written_again_counts_once():
    log = GeminiSession().turn().request(1000, 600, 30, thoughts=70, tool=5).shell("ls", "cart.py")
    figures = {"input": 1005, "cachedInput": 600, "uncachedInput": 405, "output": 100, "reasoning": 70, "total": 1105}
    for text in (log.text, log.document):
        result = read(text, "--by", "tool")
        thread = result.of("thread")[0]
        assert (thread["id"], thread["harness"], thread["usage"]) == (log.id, "gemini", figures)
        assert (result.of("attribution")[0]["calls"], result.summary["counts"]["unknownRecords"]) == (1, 0)


def test_usage_may_come_later_and_until_then_the_total_is_a_lower_bound():
    log = GeminiSession().request(10, 0, 1).add("gemini", content="Done.", model="small", tokens=None)
    assert read(log.text).summary["consumed"]["lowerBound"] is True
    consumed = read(log.update(tokens={"input": 20, "output": 2}).text).summary["consumed"]
    assert (consumed["total"], consumed["lowerBound"]) == (33, False)


def test_what_was_rewound_or_listed_again_was_spent_once():
    log = GeminiSession().turn().request(10, 0, 1)
    log.lines += [as_line({"$set": {"messages": log.messages}}), as_line({"$rewindTo": log.messages[0]["id"]})]
    parts = read(log.turn().request(20, 0, 2).text, "--by", "turn").of("breakdown")
    assert [(it["key"], it["consumed"]["total"]) for it in parts] == [("2", 22), ("1", 11)]


@pytest.mark.parametrize(
    "fields",
    [{"tokens": {"prompt": 5}}, {"tokens": {"input": 5, "output": 1, "audio": 9, "total": 15}},
     {"tokens": {"input": 5, "output": 1, "cached": 9}}, {"usageMetadata": {"promptTokenCount": 5}}],
)  # fmt: skip
def test_usage_of_unknown_shape_makes_it_incomplete(fields):
    result = read(GeminiSession().request(10, 0, 1).add("gemini", **fields).text)
    assert (result.issue_codes, result.summary["consumed"]["total"]) == (["unknown-usage"], 11)


def test_a_folder_with_a_migrated_session_and_a_sub_agent(folder):
    log = GeminiSession(projectHash=hashlib.sha256(bytes(folder)).hexdigest()).turn().request(10, 0, 1)
    write("tmp/shop/chats/session-2026-05-28T20-26-9e110000.json", log.document)
    write("tmp/shop/chats/session-2026-05-28T20-26-9e110000.jsonl", log.request(20, 0, 2).text)
    write(f"tmp/shop/chats/{log.id}/a1.jsonl", GeminiSession("a1", 500, kind="subagent").request(100, 0, 0).text)
    write("tmp/shop/logs.json", '[\n  {\n    "sessionId": "1",\n    "type": "user"\n  }\n]')
    result = run("rollout", "tmp").assert_valid()
    assert (result.exit_code, result.summary["consumed"]["total"]) == (0, 133)
    assert result.of("thread")[0]["parentId"] == log.id
    assert run("rollout", "tmp", "--latest").summary["consumed"]["total"] == 33


def test_a_document_that_is_cut_off_is_incomplete():
    assert read(GeminiSession().request(10, 0, 1).document[:-9]).issue_codes == ["damaged-document"]
