import json

import pytest

from coverage_reports import (
    clover,
    clover_file,
    cobertura,
    cobertura_class,
    diff_of,
    istanbul,
    jacoco,
    jacoco_package,
    lcov,
    line,
    read,
    totals,
)
from support import write

PACKAGES = {"cart": 3, "mail": 0}
# Each takes a package and its hits, and speaks of line 1 of the package's src/shop/Cart.java.
WRITERS = {
    "relative": lambda _, hits: lcov("src/shop/Cart.java", f"DA:1,{hits}"),
    "from a build folder": lambda _, hits: lcov("../src/shop/Cart.java", f"DA:1,{hits}"),
    "from a container": lambda _, hits: lcov("/app/src/shop/Cart.java", f"DA:1,{hits}"),
    "source root": lambda name, hits: cobertura(
        cobertura_class("Cart.java", line(1, hits)), sources=[f"/ci/{name}/src/shop"]
    ),
    "relative source root": lambda _, hits: cobertura(
        cobertura_class("shop/Cart.java", line(1, hits)), sources=["src"]
    ),
    "package": lambda _, hits: jacoco(jacoco_package(f'<line nr="1" mi="1" ci="{hits}"/>')),
}
every_writer = pytest.mark.parametrize("writer", WRITERS.values(), ids=WRITERS)


def monorepo(writer, report="{}/out/report"):
    for name in PACKAGES:
        write(f"{name}/src/shop/Cart.java")
    return [write(report.format(name), writer(name, hits)) for name, hits in PACKAGES.items()]


@every_writer
def test_files_of_two_packages_stay_apart(writer):
    reports = monorepo(writer)
    found = read(*reports, "--fail-under", 90)
    assert (found.exit_code, totals(found)[0], found.warning_codes) == (1, (1, 2), [])
    assert [it["path"] for it in found.of("coverage")] == ["mail/src/shop/Cart.java", "cart/src/shop/Cart.java"]
    gates = [
        read(*reports, "--fail-under", 90, "--diff", "-", stdin=diff_of(f"{it}/src/shop/Cart.java")) for it in PACKAGES
    ]
    assert [it.exit_code for it in gates] == [0, 1]


@every_writer
def test_runs_of_one_package_merge(writer):
    write("cart/src/shop/Cart.java"), write("mail/src/shop/Cart.java")
    write("cart/unit/report", writer("cart", 1)), write("cart/browser/coverage/report", writer("cart", 0))
    found = read(".", "--fail-under", 100)
    assert (found.exit_code, totals(found)[0], found.warning_codes) == (0, (1, 1), [])


def test_a_report_beside_the_root_does_not_name_the_files_in_it():
    write(".git/HEAD")
    found = read(*monorepo(WRITERS["relative"]), "--root", "cart")
    assert [it["path"] for it in found.of("coverage")] == ["../mail/src/shop/Cart.java", "src/shop/Cart.java"]


def test_globs_match_the_path_as_written_and_as_found():
    reports = monorepo(WRITERS["relative"])
    assert [totals(read(*reports, "--include", glob))[0] for glob in ("src/shop", "cart/src")] == [(1, 2), (1, 1)]


@pytest.mark.parametrize("name", ["relative", "package"])
def test_reports_taken_from_their_packages_pass_only_what_they_pass_apart(name):
    reports = monorepo(WRITERS[name], "reports/{}")
    assert read(*reports).warning_codes == ["ambiguous-path"]
    assert [read(*reports, "--fail-under", least).exit_code for least in (50, 51)] == [0, 5]


def test_one_report_with_two_files_under_one_path():
    monorepo(WRITERS["relative"])
    joined = "".join(WRITERS["relative"](*it) for it in PACKAGES.items())
    modules = [jacoco_package(f'<line nr="1" ci="{hits}" mi="1"/>') for hits in PACKAGES.values()]
    for text in (joined, jacoco(*(f"<group>{it}</group>" for it in modules))):
        assert read("--fail-under", 90, stdin=text).issue_codes == ["ambiguous-path"]


@pytest.mark.parametrize(
    ("first", "second", "more", "exit_code"),
    [("runs/1", "runs/2", [], 0), ("runs/1", "runs/2", ["DA:2,1"], 5), ("cart/coverage", "mail/coverage", [], 5)],
)
def test_without_the_source_the_reports_themselves_may_show_two_files(first, second, more, exit_code):
    (
        write(f"{first}/lcov.info", lcov("index.ts", "DA:1,1", *more)),
        write(f"{second}/lcov.info", lcov("index.ts", "DA:1,0")),
    )
    assert read(".", "--fail-under", 90).exit_code == exit_code


def test_one_run_in_three_formats_counts_once():
    lines = '<line num="1" count="2" type="cond" truecount="1" falsecount="1"/>'
    write("coverage/clover.xml", clover(clover_file("/ci/src/a.js", lines)))
    write("coverage/coverage-final.json", istanbul("/ci/src/a.js", [(1, 2)], [(1, [2, 0])]))
    write(".nyc_output/1.json", istanbul("/ci/dist/a.js", [(1, 0)]))
    alone = read(write("coverage/lcov.info", lcov("src/a.js", "DA:1,2", "BRDA:1,0,0,2", "BRDA:1,0,1,0")), "--detail")
    found = read(".", "--detail", "--fail-under-branches", 51)
    assert (found.exit_code, found.of("coverage"), found.warning_codes) == (1, alone.records, [])


def test_a_folder_gives_every_report_or_says_why_not():
    write("out/a/lcov.info", lcov("a.c", "DA:1,1"))
    write("out/b/clover.xml", clover(clover_file("b.php", '<line num="1" type="stmt" count="0"/>')))
    write("out/c/report.json", istanbul("c.js", [(1, 0)]))
    write("out/c/package.json", '{"a.b": {"scripts": {}}}')
    assert totals(read("out"))[0] == (1, 3)
    other = json.dumps({"meta": {}, "files": {"d.py": {"executed_lines": [1]}}})
    write("out/a/coverage.json", other)
    beside = read("out", "--fail-under", 1)
    assert (beside.exit_code, beside.warning_codes) == (0, ["unread-report"])
    write("out/d/coverage.json", other)
    assert (read("out").exit_code, read("out", "--fail-under", 1).issue_codes) == (0, ["unread-report"])
