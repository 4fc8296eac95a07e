import os
import pty
import re
import subprocess

import pytest
from markdown_it import MarkdownIt

from bee.stream.forms import FORMS, bar
from reports import case, failure, junit, three_causes
from support import write

MARKUP = "<img src=x> [a](http://example.com) **b** `c` | # d\n::error::forged\n```\n<b>e</b> ##[error]f"


@pytest.fixture
def stream(bee):
    trace = f"{MARKUP}\na,b.py:3: in f"
    return bee("trx", stdin=junit(case(MARKUP, failure(MARKUP + "\x9b2J", trace).replace("2J", "2J&#27;]0;t&#7;")))).raw


@pytest.mark.parametrize("form", FORMS)
def test_no_terminal_escape_gets_through(bee, stream, form):
    assert not {"\x1b", "\x07", "\x9b"} & set(bee("show", "--as", form, stdin=stream).stdout)


@pytest.mark.parametrize("plain", [False, True])
def test_markdown_holds_no_markup_of_the_input(bee, stream, plain):
    html = MarkdownIt().render(bee("show", "--as", "markdown", stdin=MARKUP if plain else stream).stdout)
    assert "&lt;img src=x&gt;" in html
    assert not [tag for tag in ("<img", "<a ", "<b>", "<h1", "<strong>b<") if tag in html]


@pytest.mark.parametrize("form", ["text", "markdown", "github"])
def test_no_workflow_command_gets_through(bee, stream, form):
    for source in (stream, MARKUP):
        printed = bee("show", "--as", form, stdin=source).stdout
        assert not [line for line in printed.split("\n") if line.strip().startswith("::error::forged")]
        assert "##[" not in printed


def test_an_annotation_has_its_place(bee, stream):
    assert bee("show", "--as", "github", stdin=stream).stdout.startswith("::error file=a%2Cb.py,line=3::<img")


@pytest.mark.parametrize("form", ["text", "markdown", "github"])
def test_every_form_shows_verdict_issues_and_cut(bee, form):
    printed = bee("trx", write("r.xml", three_causes()), "absent.xml", "--as", form, "--limit", 1).stdout
    assert all(part in printed for part in ("exit 5", "absent.xml", "left out", "bee-recall"))


def test_the_document_has_empty_arrays_and_earlier_summaries(bee):
    green = bee("trx", stdin=junit(case("a"))).raw
    document = bee("truncate", "--json", stdin=green * 2).document
    assert (document["command"], document["tests"], len(document["summaries"])) == ("bee-truncate", [], 2)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_only_on_a_terminal_that_wants_it(no_color):
    screen, terminal = pty.openpty()
    words = ["bee", "trx", write("r.xml", three_causes(1))]
    subprocess.run(words, stdout=terminal, env=os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}, timeout=60)
    assert (b"\x1b[31m" in os.read(screen, 1 << 16)) == (not no_color)
    os.close(screen), os.close(terminal)


def test_a_bar_is_full_or_empty_only_when_its_share_is():
    assert [bar(share, 4) for share in (0, 0.01, 0.5, 0.99, 1)] == ["....", "#...", "##..", "###.", "####"]


def test_the_verdict_is_among_the_ten_annotations_and_no_finding_is_lost(bee):
    report = write("r.xml", junit(*(case(name, failure(f"bug {name * 3}")) for name in "abcdefghijkl")))
    printed = bee("trx", "--chain", report, "--as", "github", stdin=bee("exec", "--", "false").raw).stdout
    errors = [line for line in printed.split("\n") if line.startswith("::error")]
    assert (len(errors), printed.count("bug ")) == (10, 12)
    assert errors[-1].startswith("::error::bee-trx: failed") and "bee-exec: the command exited 1" in errors[-1]


def test_a_report_opens_with_the_verdict_and_one_table(bee):
    command = bee("exec", "--", "echo '..FFF..    [100%]'; echo a remark; exit 1").raw
    tests = bee("trx", "--chain", write("r.xml", three_causes()), stdin=command).raw
    chained = bee("lcov", "--chain", write("c.info", "SF:a.py\nDA:1,1\nend_of_record\n"), stdin=tests).raw
    report = bee("show", "--as", "markdown", stdin=chained).stdout
    html = MarkdownIt().enable("table").render(report)
    assert html.startswith("<h2>bee: failed (exit 1)</h2>\n<table>")
    assert re.findall(r"<td>(.)</td>\n<td>(\w+)", html) == [("❌", "command"), ("❌", "tests"), ("✅", "coverage")]
    assert (html.count("<li>"), html.count("<details><summary><code>")) == (3, 3)
    assert "a remark" in report and "FFF" not in report and "test_price[1]" not in report
    assert bee("truncate", stdin=report).exit_code == 1


def test_a_report_of_a_comparison_has_the_new_first_and_the_known_folded(bee):
    old = write("old.xml", junit(case("a", failure("old bug")), case("b", failure("mended"))))
    cases = case("a", failure("old bug")), case("b"), case("c", failure("new bug"))
    new = bee("trx", "--include-passed", stdin=junit(*cases)).raw
    report = bee("compare", old, "--as", "markdown", stdin=new).stdout
    assert re.findall(r"(?m)^\| . \| tests .*", report) == ["| ❌ | tests | 2 failed in 2 ways, 1 passed | 1 | 1 | 1 |"]
    assert re.search(r"(?s)### New.*new bug.*mended.*<summary>Known</summary>.*old bug", report)


def test_an_incomplete_report_shows_no_tick(bee):
    report = bee("sarif", "absent.sarif", "--as", "markdown").stdout
    assert report.startswith("## bee: incomplete (exit 5)") and "✅" not in report
