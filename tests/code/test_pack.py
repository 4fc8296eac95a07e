import hashlib
import json
import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.stream.validation import faults_in
from mutations import cut_off, damaged
from reports import three_causes, trx, trx_result
from support import CHECKOUT, run, shell, spawn, units, write

CART = """\
import os


class Cart:
    @logged
    def add(self):
        first = 1
        return first

    def total(self):
        return 0
"""
SUMMARY = run("trx", stdin=three_causes(1)).summary


def failure(path, line, **more):
    return {"type": "test", "name": "t", "outcome": "failed", "path": path, "line": line} | more


def stream(*records):
    return "".join(json.dumps(it, separators=(",", ":")) + "\n" for it in (*records, SUMMARY))


def spans(result):
    assert [fault for line in [*result.of("source"), result.summary] for fault in faults_in(line)] == []
    return [(it["path"], it["line"], it["endLine"]) for it in result.of("source")]


def packed(*records):
    return run("pack", stdin=stream(*records))


@pytest.fixture(autouse=True)
def cart(folder):
    write("src/cart.py", CART)


@pytest.mark.parametrize(
    ("place", "lines"),
    [("", (1, 11)), (":7", (5, 8)), (":5", (5, 8)), (":7:3", (5, 8)), (":7-7", (7, 7)), (":9-99", (9, 11)),
     (":9-", (9, 11)), (":9", (4, 11)), (":1", (1, 11)), ("#Cart.total", (10, 11)), ("#total", (10, 11))],
)  # fmt: skip
def test_named_places(place, lines, bee):
    assert spans(bee("pack", f"src/cart.py{place}")) == [("src/cart.py", *lines)]


def test_text_is_exact_and_the_hash_is_the_files(bee):
    content = "\ufeffdef f():\r\n\treturn '🐝\x0c\u2028'  \r\nx = 1".encode()
    (source,) = bee("pack", write("a#b:1.py", content)).of("source")
    assert (source["text"], source["endLine"]) == (content[3:].decode(), 3)
    assert source["rawSha256"] == hashlib.sha256(content).hexdigest()
    assert spans(bee("pack", "a#b:1.py#f")) == [("a#b:1.py", 1, 2)]


def test_a_named_place_that_does_not_exist_is_incomplete_and_stops_no_other(bee):
    result = bee("pack", "gone.py:3", "src/cart.py:12", "src/cart.py#gone", "src", "src/cart.py:11")
    assert (result.issue_codes, result.exit_code) == (["not-found", "past-the-end", "not-found", "not-a-file"], 5)
    assert spans(result) == [("src/cart.py", 10, 11)]
    assert {bee("pack", f"src/cart.py:{lines}").exit_code for lines in ("0", "5-4")} == {4}


def test_records_pass_unchanged_and_each_main_one_is_followed():
    records = [failure("src/cart.py", 11, future=1), failure("src/cart.py", 7, minor=True), {"other": "json"}]
    result = packed(*records)
    assert [it.get("type") for it in result.lines] == ["test", "source", "test", None, "summary", "summary"]
    assert [it for it in result.lines[:-1] if it.get("type") != "source"] == [*records, SUMMARY]
    assert (result.lines[1]["focusLine"], result.exit_code) == (11, 1)


def test_no_line_comes_twice_even_after_a_second_pack(bee):
    result = packed(*(failure("src/cart.py", line) for line in (7, 8, 9, 11)), failure("/ci/src/cart.py", 7))
    assert spans(result) == [("src/cart.py", 5, 8), ("src/cart.py", 4, 4), ("src/cart.py", 9, 11)]
    assert spans(bee("pack", stdin=result.raw)) == spans(result)


def test_a_window_stands_in_for_a_huge_declaration_or_none():
    write("huge.py", "def f():\n" + "    x = 1\n" * 400)
    write("notes.txt", "line\n" * 100)
    write("min.js", "a();" * 9000)
    result = packed(failure("huge.py", 200), failure("notes.txt", 3), failure("min.js", 1))
    assert spans(result) == [("huge.py", 190, 210), ("notes.txt", 1, 13), ("min.js", 1, 1)]
    assert result.of("source")[2]["shortened"] == ["text"]


def test_every_uncovered_line_is_shown_however_long_its_range(bee):
    write("huge.py", "def f():\n" + "    x = 1\n" * 400 + "def g():\n    pass\n")
    hits = "".join(f"DA:{line},{int(not (20 <= line <= 300 or line == 403))}\n" for line in range(1, 404))
    coverage = bee("lcov", stdin=f"SF:huge.py\n{hits}end_of_record\n")
    assert spans(bee("pack", stdin=coverage.raw)) == [("huge.py", 10, 310), ("huge.py", 402, 403)]


@pytest.mark.parametrize(
    ("reported", "meant"),
    [
        ("/home/ci/work/shop/src/cart.py", "src/cart.py"),
        ("D:\\a\\Shop\\SRC\\Cart.py", "src/cart.py"),
        ("example.com/shop/src/cart.py", "src/cart.py"),
        ("/ci/src/util.py", "src/util.py"),
        ("/ci/util.py", "util.py"),
        ("Only.java", "main/p/Only.java"),
        ("q/Twice.java", "main/q/Twice.java"),
        ("/app/p/Twice.java", "main/p/Twice.java"),
        ("Twice.java", None),
        ("/ci/other/cart.py", None),
        ("/usr/lib/site-packages/other/util.py", None),
        ("gone.py", None),
        ("a\0.py", None),
    ],
)
def test_paths_resolve_when_exactly_one_file_fits(reported, meant):
    for path in ("util.py", "src/util.py", "main/p/Only.java", "main/p/Twice.java", "main/q/Twice.java"):
        write(path, "\n")
    result = packed(failure(reported, 1))
    assert [path for path, _, _ in spans(result)] == [meant] * bool(meant)
    assert (result.summary["counts"]["unresolved"], result.exit_code) == (int(not meant), 1)


def test_what_the_contract_forbids_is_counted_and_not_opened(folder):
    outside = write(folder.parent / "secret.py", "SECRET\n")
    write("secret.py", "a namesake\n")
    write(".gitignore", "private/\n")
    for path in ("private/secret.py", ".git/config", ".bee/notes"):
        write(path, "SECRET\n")
    os.symlink(outside, "link.py")
    os.mkfifo("pipe.py")
    paths = [outside, "../secret.py", "private/secret.py", "/ci/private/secret.py", ".git/config", ".bee/notes"]
    result = packed(*(failure(path, 1) for path in [*paths, "link.py", "pipe.py"]))
    assert (spans(result), result.summary["counts"]["forbidden"], result.exit_code) == ([], 8, 1)


def test_a_line_beyond_the_end_and_a_binary_file_are_unresolved():
    result = packed(failure("src/cart.py", 500), failure(write("a.bin", b"\0\xff"), 1))
    assert (result.warning_codes, result.summary["counts"]["unresolved"]) == (["past-the-end", "not-text"], 2)


def test_an_upstream_that_died_is_incomplete(bee):
    unclosed = stream(failure("src/cart.py", 7)).split("\n")[0]
    assert [bee("pack", stdin=text).exit_code for text in ("", unclosed)] == [5, 5]
    assert spans(bee("pack", "--partial", stdin='{"path":"src/cart.py","line":11}')) == [("src/cart.py", 10, 11)]
    assert bee("pack", stdin="plain text\n").warning_codes == ["no-verdict"]


FAILING = stream(failure("src/cart.py", 7), failure("src/cart.py", 11, endLine=400)).encode()


@given(cut_off(FAILING))
def test_a_failing_stream_that_is_cut_off_is_never_green(data):
    result = run("pack", stdin=data)
    # Less than the start of a record is plain text, which has no verdict.
    assert result.exit_code == 5 or (len(data) < len('{"type":"') and result.warning_codes == ["no-verdict"])


@given(st.data())
def test_a_damaged_stream_keeps_its_verdict(data):
    records, summary = FAILING.rstrip().rsplit(b"\n", 1)
    result = run("pack", stdin=data.draw(damaged(records)) + b"\n" + summary + b"\n")
    assert result.exit_code in (1, 5)
    assert "internal-error" not in result.issue_codes


@pytest.mark.parametrize("form", ["jsonl", "text"])
def test_a_budget_keeps_every_failure_before_any_source(form, bee):
    write("many.py", "".join(f"def f{n}():\n" + "    step()\n" * 59 for n in range(8)))
    whole = packed(*(failure("many.py", 60 * n + 30, message=f"reason {n}") for n in range(8)))
    kept = set()
    for budget in range(300, 4000, 100):
        text = bee("truncate", "--as", form, "--budget", budget, stdin=whole.raw).stdout
        assert units(text) <= budget
        assert text.count("reason") == 8 or "step()" not in text
        kept.add((text.count("reason"), "step()" in text))
    assert (8, True) in kept and any(causes < 8 for causes, _ in kept)


def test_after_a_real_failing_run():
    shutil.copytree(CHECKOUT / "examples" / "shop", ".", dirs_exist_ok=True)
    result = shell("pytest -q --junitxml=run.xml >/dev/null; bee-trx run.xml | bee-pack | bee-truncate --budget 4000")
    assert [it["type"] for it in result.records[:6]] == ["test", "source"] * 3
    assert [it["text"].split()[1].partition("(")[0] for it in result.of("source")] == ["price_of", "zone_of", "average"]
    assert result.exit_code == 1


PROGRAM = """\
try { new Shop.Cart().Average(); } catch (System.Exception error) { System.Console.Write(error.StackTrace); }
"""
CSHARP_CART = """\
namespace Shop;
public class Cart
{
    private int _count = 0;
    public int Average() => Average(100);

    private int Average(int total)
    {
        return total / _count;
    }
}
"""


@pytest.mark.skipif(not shutil.which("dotnet"), reason="needs the .NET SDK's dotnet on PATH")
def test_after_a_real_stack_trace_from_a_build_elsewhere(monkeypatch, folder):
    monkeypatch.setenv("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
    framework = f"net{spawn('dotnet', '--version').stdout.partition('.')[0]}.0"
    settings = f"<TargetFramework>{framework}</TargetFramework><OutputType>Exe</OutputType>"
    settings += f"<UseAppHost>false</UseAppHost><PathMap>{folder}=D:\\agent\\work</PathMap>"
    write("Shop/Shop.csproj", f'<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>{settings}</PropertyGroup></Project>')
    write("nuget.config", "<configuration><packageSources><clear /></packageSources></configuration>")
    write("Shop/Program.cs", PROGRAM)
    write("Shop/Cart.cs", CSHARP_CART)
    built = spawn("dotnet", "build", "Shop", "--output", "out", "--disable-build-servers")
    assert built.exit_code == 0, built.stdout
    trace = spawn("dotnet", "out/Shop.dll").stdout
    assert "agent" in trace
    write("r.trx", trx(trx_result("Averages", "Failed", "System.DivideByZeroException", trace), outcome="Failed"))
    result = shell("bee-trx r.trx | bee-pack | bee-truncate")
    assert (spans(result), result.of("source")[0]["focusLine"], result.exit_code) == ([("Shop/Cart.cs", 7, 10)], 9, 1)


@pytest.mark.parametrize("producer", ["bee-graph callers total", "bee-grep 'total[(][)]'", "bee-sarif r.sarif"])
def test_after_other_commands(producer):
    write("use.py", "from src.cart import Cart\n\n\ndef use():\n    return Cart().total()\n")
    place = {"physicalLocation": {"artifactLocation": {"uri": "use.py"}, "region": {"startLine": 5}}}
    results = [{"ruleId": "R1", "level": "error", "message": {"text": "no"}, "locations": [place]}]
    write(
        "r.sarif", json.dumps({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "x"}}, "results": results}]})
    )
    assert spans(shell(f"{producer} | bee-pack")) == [("use.py", 4, 5)]


def test_compact_rows_point_at_source_like_any_record(bee):
    rows = bee("outline", write("a.py", "def f():\n    pass\n"), "--compact").raw
    assert [source["endLine"] for source in bee("pack", stdin=rows).of("source")] == [2]
    assert [estimate["path"] for estimate in bee("estimate", "--paths", stdin=rows).of("estimate")] == ["a.py"]


@pytest.mark.parametrize("cases", [70, 300])
def test_the_body_of_a_test_comes_before_its_parameters(cases, bee):
    write("t.py", "@parametrize('n', [\n" + "    'one of many cases',\n" * cases + "])\ndef test(n):\n    assert n\n")
    for place in ("t.py#test", "t.py:1", f"t.py:{cases + 4}"):
        assert bee("pack", place).of("source")[0]["text"] == "def test(n):\n    assert n\n"
        assert "assert n" in bee("pack", place, "--as", "text", "--budget", 400).stdout
    assert [(it["line"], it["endLine"]) for it in bee("pack", "t.py#test").of("source")][1:] == [(1, cases + 2)]
    assert bee("pack", "t.py:30").of("source")[0]["focusLine"] == 30
