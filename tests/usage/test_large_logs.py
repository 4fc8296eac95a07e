"""A large file is read on two cores, and must give what the same bytes give in a pipe."""

import hashlib

import pytest

from agent_logs import Rollout, Transcript
from bee.stream.context import Context
from bee.usage import formats
from bee.usage.formats import read_logs
from bee.usage.log import Interest
from support import spawn
from workspace_support import with_peak_megabytes

FILLER = "Größe 🐝\n" * 700_000


def codex():
    return Rollout().turn().shell("ls", FILLER).request(1000, 200, 30).compact(9).turn().request(900, 0, 10)


def claude():
    return Transcript().turn().tool("Bash", {"command": "ls"}, FILLER).request(10, 20, 30, 4)


def without_paths(records):
    return [{name: value for name, value in record.items() if name != "path"} for record in records]


@pytest.mark.parametrize("make", [codex, claude])
@pytest.mark.parametrize(
    ("change", "issues"),
    [
        (lambda data: data, []),
        (lambda data: data.replace(b"\n", b"\r\n\r\n"), []),
        (lambda data: data + b'{"timestamp":"2026', ["torn-line"]),
        (lambda data: data.replace(b"\n", b"\nnoise\n", 1), ["damaged-line"]),
        (lambda data: data.replace("ö".encode(), b"\xf6", 1), ["undecodable"]),
        (lambda data: data.replace(b"/srv/shop", b"/srv/sh\xf6p"), ["undecodable"]),
        (lambda data: data + "🐝".encode()[:2], ["undecodable", "torn-line"]),
    ],
    ids=["clean", "crlf", "torn", "damaged", "undecodable-output", "undecodable-folder", "torn-character"],
)
def test_a_large_file_gives_what_a_pipe_gives(tmp_path, make, change, issues):
    data = change(make().text.encode())
    (log := tmp_path / "log.jsonl").write_bytes(data)
    named, piped = spawn("bee-rollout", log, "--by", "tool"), spawn("bee-rollout", "--by", "tool", stdin=data)
    assert (named.issue_codes, named.exit_code) == (issues, 5 if issues else 0)
    assert without_paths(named.records) == without_paths(piped.records)
    assert named.summary["rawSha256"] == hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize("past_the_block", [-1, 0, 1, 2])
def test_a_line_may_end_where_a_block_does(tmp_path, past_the_block):
    first, *rest = codex().text.encode().splitlines()
    padded = first.ljust(formats._RAW_BLOCK_BYTES + past_the_block - 2)
    (log := tmp_path / "log.jsonl").write_bytes(b"\r\n".join([padded, *rest, b"noise", b""]))
    done = spawn("bee-rollout", log)
    assert (done.issue_codes, done.summary["issues"][0]["line"]) == (["damaged-line"], len(rest) + 2)
    assert done.summary["consumed"]["total"] == 1940


def test_a_line_over_the_limit_is_named_as_such(tmp_path):
    (log := tmp_path / "log.jsonl").write_text(codex().shell("ls", "x" * (65 << 20)).text)
    done = spawn("bee-rollout", log)
    assert (done.issue_codes, done.exit_code, done.summary["consumed"]["total"]) == (["line-too-long"], 5, 1940)


def test_a_run_of_long_lines_is_not_held_at_once(tmp_path):
    log = codex()
    for _ in range(40):
        log.shell("base64 screenshot.png", "x" * 2_000_000)
    (path := tmp_path / "log.jsonl").write_text(log.text)
    done, megabytes = with_peak_megabytes("bee-rollout", path)
    assert done.summary["consumed"]["total"] == 1940
    assert megabytes < 60


def peak_with_screenshots(path, count):
    log = Rollout().turn()
    for _ in range(count):
        log.shell("base64 screenshot.png", "x" * 2_000_000)
    path.write_text(log.request(1000, 200, 30).text)
    done, megabytes = with_peak_megabytes("bee-rollout", path)
    assert done.summary["consumed"]["total"] == 1030
    return megabytes


def test_memory_does_not_grow_with_the_log(tmp_path):
    few, many = (peak_with_screenshots(tmp_path / "log.jsonl", count) for count in (4, 40))
    assert many - few < 20, "the longer log has 144 MB more"


def test_a_large_log_keeps_to_max_bytes(tmp_path):
    (log := tmp_path / "log.jsonl").write_text(codex().text)
    done = spawn("bee-rollout", log, "--max-bytes", "9000000")
    assert (done.issue_codes, done.exit_code) == (["too-large"], 5)


def test_a_large_log_that_grows_while_it_is_counted_is_incomplete(tmp_path):
    (path := tmp_path / "log.jsonl").write_text(codex().text)
    pending = [b"\n"]

    def grow_at_the_last_request(data):
        if b'"input_tokens":900' in data and pending:
            with path.open("ab") as file:
                file.write(pending.pop())

    with Context().open(str(path)) as source:
        source.observers.append(grow_at_the_last_request)
        assert list(read_logs(source, None, Interest())[0].faults) == ["changed"]


def test_a_request_in_a_large_and_a_small_log_counts_once(tmp_path):
    log = claude()
    (tmp_path / "large.jsonl").write_text(log.text)
    (tmp_path / "small.jsonl").write_text(log.text.replace("Größe 🐝\\n", ""))
    alone, both = spawn("bee-rollout", tmp_path / "small.jsonl"), spawn("bee-rollout", tmp_path)
    assert (both.summary["counts"]["threads"], both.summary["consumed"]) == (2, alone.summary["consumed"])
