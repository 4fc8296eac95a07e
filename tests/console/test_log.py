"""bee-log, whatever the tool."""

import os

import pytest

from bee.console import scanner
from bee.console.tools.python_traces import READER as PythonTraces
from logs import captured, causes, totals
from mutations import as_people_save_it
from support import shell, write

TRACE = 'Traceback (most recent call last):\n  File "shop/till.py", line 3, in pay\n    cents[0]\nKeyError: 0\n'
RUNNER = r"""
[[line]]
kind = "start"
pattern = 'checking \d+ recipes'
[[line]]
kind = "test"
pattern = 'burnt (?P<name>\w+)$'
continues = '  (?P<path>\S+) line (?P<line>\d+): (?P<message>.+)'
[[line]]
kind = "totals"
pattern = '(?P<passed>\d+) tasty(?:, (?P<failed>\d+) burnt)?'
"""


def noise(count):
    return "".join(f"copying sheet {n}\n" for n in range(count))


@pytest.fixture
def oven():
    write("bee-readers/oven.toml", RUNNER)


def test_from_a_real_build_to_the_faulty_source():
    write("till.c", "int pay(void) {\n    return cents;\n}\n")
    write("Makefile", "all:\n\t@seq 20000\n\t-@$(CC) -c till.c\n\t@seq 20000; exit 3\n")
    result = shell("bee-exec --budget 900 --plain -- make | bee-log | bee-pack").assert_valid()
    [diagnostic], [source] = [it for it in result.of("diagnostic") if not it.get("minor")], result.of("source")
    assert (result.exit_code, diagnostic["path"], diagnostic["line"]) == (1, "till.c", 2)
    assert "return cents;" in source["text"]
    run, log, _ = result.of("summary")
    assert (run["producerExitCode"], run["output"], log["counts"]["lines"] > 40000) == (2, None, True)


def test_a_finding_names_its_lines_and_a_piped_log_can_be_recalled(bee):
    log = noise(30000) + TRACE + noise(30000)
    result = bee("log", stdin=log).assert_valid()
    assert result.records[0]["logLines"] == [30001, 30004]
    assert bee("recall", result.summary["logRecall"], "--range", "30001-30004").records[0]["text"] + "\n" == TRACE
    assert bee("recall", result.summary["logRecall"]).stdout == log
    assert (
        bee("log", write("a.log", log)).summary["logRecall"]
        is bee("log", "--no-save", stdin=log).summary["logRecall"]
        is None
    )


def test_a_block_is_read_whole_wherever_a_page_ends(bee, monkeypatch):
    monkeypatch.setattr(scanner, "_PAGE_BYTES", 200)
    monkeypatch.setattr("bee.stream.reading._BLOCK_BYTES", 37)
    result = bee("log", stdin="".join(noise(count) + TRACE for count in range(40)))
    assert (causes(result), result.records[0]["causeSize"]) == ([("shop/till.py:3", "KeyError: 0")], 40)


@pytest.mark.parametrize("saved", as_people_save_it(TRACE)[:4])
def test_a_log_reads_the_same_however_it_was_saved(bee, saved):
    assert causes(bee("log", stdin=saved)) == [("shop/till.py:3", "KeyError: 0")]


def test_exit_0_says_only_that_no_failure_was_seen(bee):
    assert "no failure seen (exit 0)" in bee("log", "--as", "text", stdin="all quiet\n").stdout
    result = bee("log", stdin="a.c:1:2: warning: unused\n")
    assert (result.exit_code, totals(result), causes(result)) == (0, (None, None), [("a.c:1", "unused")])
    assert bee("log", stdin="").issue_codes == ["empty-input"]


def test_it_never_improves_an_upstream_verdict(oven):
    result = shell("bee-exec -- 'echo 3 tasty; echo no space; exit 7' | bee log")
    assert result.exit_code == 1 and "no space" in result.stdout and "a command upstream failed" in result.stdout


def test_a_cut_that_cannot_be_undone_is_incomplete():
    assert shell("bee-exec --no-save --budget 900 -- seq 9000 | bee-log").issue_codes == ["cut-upstream"]
    assert shell("bee-exec -- seq 9000 | bee-truncate --budget 1500 | bee-log").summary["counts"]["lines"] == 9000


def test_an_echo_leads_only_if_nothing_explains_it(bee):
    unknown = bee("log", stdin=noise(3000).encode() + captured("make/fails-unknown-tool") + noise(3000).encode())
    assert [it["type"] for it in unknown.records if it["type"] != "text"] == ["run-error"]
    assert any("the schema is out of date" in it["text"] for it in unknown.of("text"))
    explained = bee("log", stdin=f"{TRACE}make: *** [Makefile:2: all] Error 1\n")
    assert [(it["type"], it.get("minor")) for it in explained.records] == [("exception", None), ("run-error", True)]


def test_totals_add_up_over_runs_and_one_that_never_ends_is_incomplete(bee, oven):
    failing = "checking 3 recipes\nburnt pie\n  pie.txt line 4: too hot\n2 tasty, 1 burnt\n"
    result = bee("log", stdin=f"{failing}checking 5 recipes\n5 tasty\n").assert_valid()
    assert (result.exit_code, totals(result), result.summary["tools"]) == (1, (7, 1), ["oven"])
    assert causes(result) == [("pie.txt:4", "too hot")]
    killed = bee("log", stdin=f"checking 5 recipes\n{failing}")
    assert (killed.exit_code, killed.issue_codes, totals(killed)) == (5, ["unfinished-run"], (None, None))


def test_a_trace_is_noise_only_within_a_run_that_passes(bee, oven):
    assert bee("log", stdin=f"checking 1 recipes\n{TRACE}1 tasty\n").exit_code == 0
    assert bee("log", stdin=f"{TRACE}checking 1 recipes\n1 tasty\n").exit_code == 1
    assert causes(bee("log", stdin=f"checking 1 recipes\n{TRACE}")) == [("shop/till.py:3", "KeyError: 0")]


def test_totals_that_no_finding_explains_are_a_finding(bee, oven):
    result = bee("log", stdin="checking 3 recipes\nsomething new\n2 tasty, 1 burnt\n")
    assert (result.exit_code, result.records[0]["message"]) == (1, "2 tasty, 1 burnt")
    assert "something new" in result.of("text")[0]["text"]


def test_a_reader_that_goes_wrong_leaves_its_lines_as_text(bee, monkeypatch):
    monkeypatch.setattr(PythonTraces, "exception", lambda *_, **__: 1 / 0)
    result = bee("log", stdin=TRACE).assert_valid()
    assert (result.exit_code, set(result.issue_codes), result.records[0]["text"] + "\n") == (
        5,
        {"reader-failed"},
        TRACE,
    )


def test_a_heading_gives_its_file_to_the_lines_below(bee):
    patterns = "[[line]]\nkind = 'heading'\npattern = '== (?P<path>.+)'\n"
    patterns += "[[line]]\npattern = 'L1(?P<line>\\d+) (?P<level>\\w+) (?P<message>.+)'"
    write(os.path.join(os.environ["BEE_CONFIG_DIR"], "readers", "mine.TOML"), "\ufeff" + patterns.replace("\n", "\r\n"))
    result = bee("log", stdin="== a.txt\nL13 WARN loose\n== b.txt\nL14 style dull\n")
    assert [(it["path"], it["line"], it["level"]) for it in result.of("diagnostic")] == [
        ("a.txt", 3, "warning"),
        ("b.txt", 4, "note"),
    ]


@pytest.mark.parametrize(
    ("patterns", "code"),
    [
        ("[[line]]\npattern = '('", "invalid-reader"),
        ("[[line]]\npattern = '(?P<file>.+)'", "invalid-reader"),
        ("[[line]]\npatern = 'x'", "invalid-reader"),
        ("not toml", "invalid-reader"),
        ("version = 2", "newer-format"),
        ("[[line]]\npattern = '(a|aa)+$'", "pattern-timeout"),
    ],
)
def test_a_bad_file_of_patterns_is_named_and_hides_nothing(bee, patterns, code):
    result = bee("log", "--reader", write("bad.toml", patterns), stdin=f"{'a' * 80}b\n" * 5 + TRACE).assert_valid()
    assert (result.exit_code, result.issue_codes, result.summary["issues"][0]["path"]) == (5, [code], "bad.toml")
    assert causes(result) == [("shop/till.py:3", "KeyError: 0")]


def test_a_users_reader_cannot_hide_a_known_tools_failure(bee):
    write("bee-readers/all.toml", "[[line]]\nkind = 'skip'\npattern = '.*'")
    assert bee("log", stdin=captured("make/fails-no-rule")).exit_code == 1
    assert bee("log", stdin="notes.txt:3: loose end\n").exit_code == 0


def test_carriage_returns_alone_end_lines_too(bee):
    assert causes(bee("log", stdin=TRACE.replace("\n", "\r"))) == [("shop/till.py:3", "KeyError: 0")]
