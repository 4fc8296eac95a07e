import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given

from coverage_reports import cobertura, cobertura_class, diff_of, jacoco, jacoco_package, lcov, line, read, totals
from mutations import as_people_save_it, cut_off, damaged
from support import CHECKOUT, shell, spawn, write

GIT = "git -c user.name=bee -c user.email=bee@example.com -c commit.gpgsign=false"


def half(path):
    return lcov(path, "DA:1,1", "DA:2,0", "DA:3,0", "BRDA:3,0,0,0")


def gate(report, diff, *flags, name="report"):
    return read(write(name, report), "--diff", "-", "--fail-under", 50, *flags, stdin=diff)


def half_under(*sources, copies=1):
    return cobertura(cobertura_class("a.py", line(1, 1), line(2, 0)) * copies, sources=sources)


@pytest.mark.parametrize(
    ("report", "changed"),
    [
        (half("src/a.py"), "src/a.py"),
        (half("/ci/work/src/a.py"), "src/a.py"),
        (half(r"D:\Work\SRC\a.py"), "src/a.py"),
        (half(r"src\a.py"), "src/a.py"),
        (half("../src/a.py"), "src/a.py"),
        (half("src/a.py"), "web/src/a.py"),
        (half("a.py") + half("src/a.py") + half("/usr/lib/a.py"), "a.py"),
        (half_under("/ci/src"), "src/a.py"),
        (half_under("/ci/lib", r"C:\ci\src"), "src/a.py"),
        ("mode: set\nexample.com/m/p/a.go:1.1,1.5 1 1\nexample.com/m/p/a.go:2.1,4.5 1 0\n", "p/a.go"),
        (jacoco(jacoco_package('<line nr="1" ci="1"/><line nr="2" mi="1"/>')), "app/src/main/java/shop/Cart.java"),
    ],
    ids=lambda value: value[:24],
)
def test_a_report_path_finds_its_changed_file(report, changed):
    found = gate(report, diff_of(changed))
    assert (found.exit_code, totals(found)[0]) == (0, (1, 2))
    assert [(it["path"], it["uncovered"]) for it in found.of("coverage")] == [(changed, [[2, 2]])]


@pytest.mark.parametrize(
    ("report", "changed", "reason"),
    [
        (half("/ci/x/a.py") + half("/ci/y/a.py"), ["a.py"], "ambiguous"),
        (half("x/a.py") + half("y/a.py"), ["a.py"], "ambiguous"),
        (half("a.py"), ["x/a.py", "y/a.py"], "ambiguous"),
        (half_under("/ci/x", "/ci/y"), ["x/a.py", "y/a.py"], "ambiguous"),
        (half_under("/ci/x", "/ci/y", copies=2), ["x/a.py"], "ambiguous"),
        (half("lib/a.py"), ["a.py"], "not-in-report"),
        (half("src/data.py"), ["src/a.py"], "not-in-report"),
        (half_under("/ci/x"), ["y/a.py"], "not-in-report"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_match_is_never_guessed(report, changed, reason):
    found = gate(report, "".join(map(diff_of, changed)))
    assert (found.exit_code, totals(found)[0], found.of("coverage")) == (5, "unknown", [])
    assert [(it["path"], it["reason"]) for it in found.of("unmeasured")] == [(path, reason) for path in changed]


def test_files_that_exist_settle_a_match():
    for path in ("web/src/a.py", "api/src/a.py", "a.py"):
        write(path)
    assert gate(half("src/a.py"), diff_of("api/src/a.py"), name="web/out/lcov.info").issue_codes == ["unmeasured"]
    assert gate(half("src/a.py"), diff_of("web/src/a.py"), name="web/out/lcov.info").exit_code == 0
    assert gate(half("/ci/web/src/a.py"), diff_of("a.py")).issue_codes == ["unmeasured"]


def test_paths_of_git_start_at_the_top_of_the_checkout():
    for path in (".git/HEAD", "web/src/a.py", "api/src/a.py"):
        write(path)
    found = gate(half("/app/src/a.py"), diff_of("web/src/a.py") + diff_of("api/src/a.py"), "--root", "web")
    assert [it["path"] for it in found.records[:2]] == ["src/a.py", "../api/src/a.py"]


def test_a_change_with_nothing_to_cover_passes():
    for diff in (
        diff_of("README.md"),
        diff_of("a.py", first=7),
        diff_of("a.py").replace("-0,0 +1,2", "-1,2 +0,0").replace("+new", "-old"),
    ):
        found = gate(half("a.py"), diff, "--fail-under-branches", 100)
        assert (found.exit_code, totals(found)) == (0, ("not-applicable", "not-applicable"))
    assert gate("mode: set\n", diff_of("README.md")).issue_codes == ["no-lines"]


def test_a_changed_file_that_the_report_lacks_fails_a_gate_unless_it_is_excluded():
    diff = diff_of("a.py") + diff_of("tests/new.py") + diff_of("README.md")
    listed = read(write("report", half("a.py")), "--diff", write("change.diff", diff))
    assert [(it["path"], it.get("minor")) for it in listed.of("unmeasured")] == [
        ("tests/new.py", None),
        ("README.md", True),
    ]
    assert (listed.exit_code, listed.summary["counts"]) == (0, {"files": 1, "changedFiles": 3, "unmeasured": 2})
    assert [gate(half("a.py"), diff, *flags).exit_code for flags in ([], ["--exclude", "tests"])] == [5, 0]


def test_branches_and_statements_are_restricted_too():
    assert totals(gate(half("a.py"), diff_of("a.py", 3, 1))) == ((0, 1), (0, 1))
    found = gate(
        "mode: set\nm/a.go:1.1,3.5 2 1\nm/a.go:5.1,6.5 3 0\n", diff_of("a.go", 2, 1), "--fail-under-branches", 0
    )
    assert (found.summary["statements"]["total"], found.issue_codes) == (2, ["unknown-measure"])


@pytest.mark.parametrize(
    ("diff", "code"),
    [
        ("", "empty-input"),
        (" a.py | 2 ++\n", "unsupported"),
        (diff_of("a.py") * 2, "unsupported"),
        ("--- a/a.py\n+++ b/a.py\n@@ -1 +0,0 @@\n-old\n" + diff_of("a.py"), "unsupported"),
        (diff_of("a.py", 2) + diff_of("./a.py", 1, 1), "unsupported"),
        ("+tail of a hunk\n" + diff_of("a.py"), "unsupported"),
        (diff_of("a.py", 1, 1) + "+more than its header says\n", "damaged"),
        (diff_of("a.py") + "fatal: unable to read 1234567\n", "damaged"),
        (diff_of("a.py") + "Files old/b.py and new/b.py differ\n", "damaged"),
        ("Nur in new: b.py\ndiff -ru old/a.py new/a.py\n--- old/a.py\n+++ new/a.py\n@@ -0,0 +1 @@\n+a\n", "damaged"),
        ("* Unmerged path b.py\n" + diff_of("a.py"), "unsupported"),
        ("diff --cc a.py\n--- a/a.py\n+++ b/a.py\n@@@ -1 -1 +1 @@@\n++new\n", "unsupported"),
        (diff_of("a.py") + diff_of("b.py").partition("@@")[0], "cut-off"),
        ("diff --git a/a.py b/a.py\nindex 1..2 100644\nBinary files a/a.py and b/a.py differ\n", "unmeasured"),
    ],
)
def test_a_diff_that_does_not_show_the_change_is_incomplete(diff, code):
    assert gate(half("a.py"), diff).issue_codes == [code]


def test_partial_accepts_an_empty_diff_and_standard_input_is_used_once():
    assert gate(half("a.py"), "", "--partial").exit_code == 0
    assert read("--diff", "-", stdin=half("a.py")).exit_code == 4


def test_a_diff_as_people_save_it():
    plain = "--- old/a.py\t2026-01-01\n+++ new/a.py\t2026-01-02\n@@ -0,0 +1,2 @@\n+a\x0c\r+\n+\xe9\n".encode("latin-1")
    for saved in [*as_people_save_it(diff_of("a.py")), diff_of("a.py").replace("\n", " \n"), plain]:
        assert totals(gate(half("a.py"), saved))[0] == (1, 2)


UNCOVERED_CHANGE = diff_of("a.py", 2, 2).encode()


@given(cut_off(UNCOVERED_CHANGE))
def test_a_cut_diff_never_passes(diff):
    assert gate(half("a.py"), diff).exit_code in (1, 5)


@given(damaged(UNCOVERED_CHANGE))
def test_a_damaged_diff_gives_a_valid_answer(diff):
    assert gate(half("a.py"), diff).exit_code in (0, 1, 5)


@pytest.mark.parametrize(
    "setting", ["color.diff=always", "diff.noprefix=true", "diff.context=0", "diff.mnemonicPrefix=true"]
)
def test_what_git_really_prints(setting):
    names = ["b/plain b/x.py", "b/é x.py", "moved.py"]
    for name in ("b/é x.py", "b/plain b/x.py", "old.py", "gone.txt", "same.txt", "run.sh"):
        write(name, "".join(f"{name} {number}\n" for number in range(9)))
    shell(f"git init -q . && git add . && {GIT} commit -qm start && git mv old.py moved.py && git mv same.txt kept.txt")
    for name in names:
        write(name, "a\nb\n" + Path(name).read_text())
    write("empty.py"), write("logo.png", b"\0\1"), os.remove("gone.txt"), os.chmod("run.sh", 0o755)
    found = gate("".join(map(half, names)), shell(f"git add . && git -c {setting} diff HEAD").raw)
    assert (found.exit_code, [it["path"] for it in found.of("coverage")], totals(found)[0]) == (0, names, (3, 6))


def commit(*paths):
    for path in paths:
        write(path, "    a\n    b\n    c\n")
    assert shell(f"git init -q . && git add . && {GIT} commit -qm start").exit_code == 0


@pytest.mark.parametrize(
    ("command", "exit_code"),
    [
        *((f"diff HEAD~ {flag}", 5) for flag in ("--word-diff", "--word-diff=porcelain", "--color-words", "--stat")),
        *(
            (f"diff HEAD~ {flag}", 1)
            for flag in ("--stat -p", "--binary", "--raw -p", "--src-prefix=x/ --dst-prefix=y/")
        ),
        *((command, 1) for command in ("show", "show --oneline", "format-patch -1 --stdout")),
    ],
)
def test_no_form_of_git_passes_an_uncovered_change(command, exit_code):
    commit("a.py")
    write("a.py", "    a\n    b2\n    c\n"), write("logo.png", b"\0\1")
    shell(f"git add . && {GIT} commit -qm change -m '+ one more' -m '> a quote' -m '- a list'")
    assert gate(half("a.py"), shell(f"git {command}").raw).exit_code == exit_code


def test_all_of_a_copy_is_new():
    commit("a.py")
    shutil.copy("a.py", "b.py")
    found = gate(half("b.py"), shell("git add . && git diff HEAD -C -C").raw)
    assert (found.exit_code, found.records[0]["reason"]) == (5, "not-in-diff")


@pytest.mark.parametrize("form", ["short", "log"])
def test_a_submodule_counts_if_the_report_measures_it(form):
    commit("a.py")
    shell(f"git update-index --add --cacheinfo 160000,{'1' * 40},vendor/lib")
    diff = shell(f"git diff --cached --submodule={form}").raw
    assert [gate(half(path), diff).exit_code for path in ("a.py", "/ci/vendor/lib/b.py")] == [0, 5]


@pytest.mark.parametrize(
    ("extra", "unmeasured", "exit_code"),
    [
        ("new/n.py", ["n.py"], 5),
        ("new/src/n.py", ["src/n.py"], 5),
        ("new/package/n.py", ["package"], 5),
        ("new/NOTES.md", ["NOTES.md"], 0),
        ("old/src/n.py", [], 0),
    ],
)
def test_what_a_recursive_diff_only_names_is_not_measured(extra, unmeasured, exit_code):
    write("old/src/a.py"), write("new/src/a.py", "a\n"), write(extra, "n\n")
    found = gate(half("src/a.py") + half("n.py"), shell("LC_ALL=C diff -ru old new").raw)
    assert ([it["path"] for it in found.of("unmeasured")], found.exit_code) == (unmeasured, exit_code)


def test_a_recursive_diff_may_name_the_root_as_its_new_side():
    write("released/1.0/a.py"), write("work/a.py", "a\n")
    assert totals(gate(half("a.py"), shell("diff -ru released/1.0 work").raw, "--root", "work"))[0] == (1, 1)


@pytest.mark.parametrize(
    ("changed", "exit_code"),
    [("Badge.tsx", 5), ("App.vue", 5), ("main.go", 5), ("api.d.ts", 0), ("build.sh", 0), ("ci.yml", 0)],
)
def test_source_that_the_report_lacks_stops_a_gate_whatever_its_extension(changed, exit_code):
    assert gate(half("a.ts"), diff_of(changed)).exit_code == exit_code


@pytest.mark.parametrize(
    ("changed", "others", "exit_code"),
    [
        ("src/main/java/org.shop/Cart.java", [], 0),
        ("src/main/java/shop/Cart.java", [], 0),
        ("src/main/java/org/mail/Cart.java", [], 5),
        ("src/main/kotlin/model/Cart.kt", [], 0),
        ("src/main/kotlin/model/Cart.kt", ["src/main/kotlin/view/Cart.kt"], 5),
        ("src/main/kotlin/model/Cart.kt", ["src/main/kotlin/org/shop/Cart.kt"], 5),
        ("back/src/org/shop/Cart.java", ["front/src/org/shop/Cart.java"], 5),
        ("front/src/org/shop/Cart.java", ["back/src/org/shop/Cart.java"], 0),
    ],
)
def test_a_jvm_file_is_matched_if_only_one_fits(changed, others, exit_code):
    for path in (changed, *others):
        write(path)
    report = jacoco(jacoco_package('<line nr="1" ci="1"/>', name="org/shop")).replace("Cart.java", Path(changed).name)
    assert gate(report, diff_of(changed), name="front/target/jacoco.xml").exit_code == exit_code


def test_a_path_that_fits_two_files_of_the_checkout_is_ambiguous_though_only_one_changed():
    write("cart/src/a.py"), write("mail/src/a.py")
    assert gate(half("src/a.py"), diff_of("mail/src/a.py")).issue_codes == ["ambiguous-path"]


def test_many_files_with_one_name_each_find_their_own():
    report = "".join(lcov(f"/ci/p{number}/index.js", f"DA:1,{number % 2}") for number in range(3000))
    found = gate(report, "".join(diff_of(f"p{number}/index.js") for number in range(1, 3000, 2)))
    assert totals(found)[0] == (1500, 1500)


def test_changed_lines_agree_with_diff_cover_on_bee_itself(folder):
    """Bee's own source is committed with lines missing, restored, and then measured as it reads a report."""
    shutil.copytree(CHECKOUT / "lib/bee", "lib/bee", ignore=shutil.ignore_patterns("__pycache__"))
    sources = {path: path.read_bytes() for path in folder.glob("lib/bee/coverage/*.py")}
    for path, text in sources.items():
        path.write_bytes(b"".join(it for number, it in enumerate(text.splitlines(True)) if number % 7 > 2))
    shell(f"git init -qb main . && git add . && {GIT} commit -qm start")
    for path, text in sources.items():
        path.write_bytes(text)
    write(
        "main.py", f"import bee.launch, sys\nsys.argv[1:] = [{write('in.info', half('a.py'))!r}]\nbee.launch.lcov()\n"
    )
    measure = f"{sys.executable} -m coverage"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("COV")}
    script = f"{measure} run --branch --source=lib/bee/coverage main.py && {measure} xml && {measure} lcov"
    assert shell(script, env=environment | {"PYTHONPATH": "lib"}).exit_code == 0
    spawn("diff-cover", "coverage.xml", "--compare-branch", "main", "--format", "json:peer.json")
    peer = json.loads(Path("peer.json").read_text())
    expected = {path: it["violation_lines"] for path, it in peer["src_stats"].items()}
    assert 0 < peer["total_num_violations"] < peer["total_num_lines"]
    for report in ("coverage.xml", "coverage.lcov"):
        found = shell(f"git diff main | bee-lcov {report} --diff -").assert_valid()
        files = [it for it in found.of("coverage") if it["lines"]["total"]]
        assert {
            it["path"]: [n for a, b in it.get("uncovered", []) for n in range(a, b + 1)] for it in files
        } == expected
        assert totals(found)[0] == (peer["total_num_lines"] - peer["total_num_violations"], peer["total_num_lines"])


def test_changed_lines_that_the_report_does_not_know_pass_with_a_warning():
    result = gate(half("a.py"), "--- a/a.py\n+++ b/a.py\n@@ -8,0 +9 @@\n+new\n")
    assert (result.exit_code, result.warning_codes) == (0, ["no-changed-line-data"])
    os.utime(write("started"), (2**31, 2**31))
    assert read("report", "--newer-than", "started").issue_codes == ["no-reports"]


def test_a_mistyped_include_does_not_pass_the_gate():
    diff = "--- a/README\n+++ b/README\n@@ -1,0 +2 @@\n+new\n"
    assert gate(half("/ci/src/a.py"), diff, "--include", "src/*.py").exit_code == 0
    assert gate(half("/ci/src/a.py"), diff, "--include", "scr/*.py").exit_code == 5
