import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coverage_reports import (
    clover,
    clover_file,
    cobertura,
    cobertura_class,
    fraction,
    istanbul,
    jacoco,
    jacoco_package,
    lcov,
    line,
    opencover,
    opencover_module,
    read,
    totals,
)
from mutations import as_people_save_it, cut_off, damaged

POINTS = "<SequencePoint vc='3' sl='10' el='12' offset='0'/><SequencePoint vc='0' sl='11' offset='9'/>"
WAYS = "<BranchPoint vc='3' offset='4' path='0'/><BranchPoint vc='0' offset='4' path='1'/>"
JACOCO_LINES = '<line nr="10" mi="1" ci="2" mb="1" cb="1"/><line nr="11" mi="2" ci="0" mb="0" cb="0"/>'
CLOVER_LINES = '<line num="10" count="3" type="cond" truecount="1" falsecount="1"/><line num="11" count="0"/>'
# Line 10 ran and took one of its two branches; line 11 did not run.
REPORTS = {
    "lcov": lcov("shop/Cart.java", "DA:10,3", "DA:11,0", "BRDA:10,0,0,3", "BRDA:10,0,1,-"),
    "cobertura": cobertura(cobertura_class("shop/Cart.java", line(10, 3, "1/2"), line(11, 0))),
    "opencover": opencover(opencover_module("shop/Cart.java", POINTS, WAYS)),
    "jacoco": jacoco(jacoco_package(JACOCO_LINES)),
    "go": "mode: count\nshop/Cart.java:10.2,10.9 1 3\nshop/Cart.java:11.2,11.9 1 0\n",
    "clover": clover(clover_file("shop/Cart.java", CLOVER_LINES)),
    "istanbul": istanbul("shop/Cart.java", [(10, 3), (10, 0), (11, 0)], [(10, [3, 0])]),
}
every_format = pytest.mark.parametrize("name", REPORTS)


@every_format
def test_each_format_gives_the_same_answer(name):
    found = read("--detail", "--strict", stdin=REPORTS[name])
    (record,) = found.records
    assert (found.exit_code, found.warning_codes) == (0, [])
    assert totals(found) == ((1, 2), "unknown" if name == "go" else (1, 2))
    assert (record["path"], record["line"], record["uncovered"]) == ("shop/Cart.java", 11, [[11, 11]])
    assert record.get("partial") == (None if name == "go" else [10])
    assert record["lineData"] == [{"line": 10, "hits": None if name == "jacoco" else 3}, {"line": 11, "hits": 0}]


@every_format
def test_a_report_as_people_save_it(name):
    clean = read(stdin=REPORTS[name])
    for saved in as_people_save_it(REPORTS[name]):
        found = read("--format", name, stdin=saved)
        assert (found.records, found.exit_code) == (clean.records, 0)


@every_format
def test_the_wrong_format_is_refused(name):
    assert read("--format", "jacoco" if name == "lcov" else "lcov", stdin=REPORTS[name]).issue_codes == ["unsupported"]


@every_format
@given(data=st.data())
def test_damage_gives_a_valid_answer(name, data):
    found = read("--detail", stdin=data.draw(damaged(REPORTS[name].encode())))
    assert found.exit_code in (0, 5)


@pytest.mark.parametrize("name", ["lcov", "cobertura", "opencover", "jacoco", "clover", "istanbul"])
@given(data=st.data())
def test_any_cut_is_incomplete(name, data):
    assert read(stdin=data.draw(cut_off(REPORTS[name].encode()))).exit_code == 5


@pytest.mark.parametrize("text", ["<coverage><project/></coverage>", "<report><stats/></report>", "<html/>", "hello"])
def test_other_kinds_are_unsupported(text):
    assert read(stdin=text).issue_codes == ["unsupported"]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (["DA:1,1,c2hh", "DA:2,0,c2hh", "VER:7", "MCDC:1,1,t,0,0,a", "NEW:x", "# note"], ((1, 2), "unknown")),
        (["DA:1,01", "DA:2,00", "BRDA:1,0,0,00"], ((1, 2), (0, 1))),
        (["DA:1,0", "DA:1,2", "DA:16707566,0"], ((1, 1), "unknown")),
        (["da: 1, 3.6e+19 ", "DA:02,0.0", "FN:1,2,f(a,b)", "FNL:0,1", "FNA:0,1,f"], ((1, 2), "unknown")),
        (["DA:1,1", "BRDA:1,e0,f(a,1),1", "BRDA:1,0,f(a,1),-", "BRDA:1,U0,2,0", "BRDA:0,0,0,1"], ((1, 1), (2, 3))),
        (["BRDA:1,0,0,0", "DA:1,1", "BRDA:1,0,0,1", "DA:2,1"], ((2, 2), (1, 1))),
        (["LF:0", "LH:0", "BRF:0", "BRH:0"], ("not-applicable", "not-applicable")),
        ([], ("unknown", "unknown")),
    ],
)
def test_lcov_as_tools_write_it(entries, expected):
    found = read("--strict", stdin=lcov("a.c", *entries))
    assert (totals(found), found.exit_code) == (expected, 0)


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        *((it, "malformed") for it in ("DA:2", "DA:2,x", "DA:,1", "DA:2,1.5", "DA:9999999999,1", "LF:x", "noise")),
        *((it, "malformed") for it in ("BRDA:2,0,1", "BRDA:2,x,0,1", "BRDA:2,0,0,NaN", "FN:f", "DA:2,١")),
        *((it, "negative-count") for it in ("DA:2,-1", "DA:-2,1", "BRDA:2,0,0,-1", "FNDA:-1,f", "LH:-1")),
    ],
)
def test_an_unsound_line_is_named_and_the_others_are_kept(entry, code):
    found = read(stdin=lcov("a.c", "DA:1,1", entry, "DA:3,0"))
    assert [(it["code"], it["line"]) for it in found.summary["issues"]] == [(code, 3)]
    assert totals(found) == ((1, 2), "unknown")


def test_a_fault_deep_in_a_large_report_has_its_line_number():
    found = read(stdin=lcov("a.c", *(f"DA:{number},1" for number in range(1, 120_001)), "DA:x,1"))
    assert (found.summary["issues"][0]["line"], totals(found)[0]) == (120_002, (120_000, 120_000))


def test_records_that_are_cut_off_or_have_lost_their_start():
    found = read(stdin="SF:a.c\nDA:1,1\n" + lcov("b.c", "DA:1,0") + "DA:5,1\nend_of_record\n")
    assert (found.issue_codes, totals(found)[0]) == (["cut-off", "malformed"], (1, 2))


def test_files_joined_without_a_line_end_or_with_a_bom():
    found = read(stdin=lcov("a.c", "DA:1,1").rstrip() + lcov("b.c", "DA:1,0") + "\ufeff" + lcov("c.c", "DA:1,0"))
    assert (found.exit_code, totals(found)[0]) == (0, (1, 3))


def test_hits_beyond_a_json_number_are_digits():
    found = read("--detail", stdin=lcov("a.c", f"DA:1,{2**64}", f"DA:2,{2**53 - 1}"))
    assert [it["hits"] for it in found.records[0]["lineData"]] == [str(2**64), 2**53 - 1]


def declaring(name, covered, total):
    counter = f'<counter type="LINE" covered="{covered}" missed="{total - covered}"/>'
    summary = f'visitedSequencePoints="{covered}" numSequencePoints="{total}"'
    header = f'lines-covered="{covered}" lines-valid="{total}.0"'
    return {
        "lcov": lcov("a.c", "DA:1,1", "DA:2,0", f"LH:{covered}", f"LF:{total}"),
        "cobertura": cobertura(cobertura_class("a.c", line(1, 1), line(2, 0)), header=header),
        "opencover": opencover(opencover_module("a.c", POINTS), summary=summary),
        "jacoco": jacoco(jacoco_package(JACOCO_LINES, counter)),
        "clover": clover(
            clover_file("a.c", CLOVER_LINES, metrics=f'statements="{total}" coveredstatements="{covered}"')
        ),
    }[name]


@pytest.mark.parametrize("name", ["lcov", "cobertura", "opencover", "jacoco", "clover"])
def test_declared_totals_may_differ_but_not_be_impossible(name):
    assert read("--strict", stdin=declaring(name, 1, 2)).exit_code == 0
    differing, impossible = read(stdin=declaring(name, 2, 5)), read(stdin=declaring(name, 3, 2))
    assert (differing.exit_code, differing.warning_codes, totals(differing)[0]) == (0, ["totals-differ"], (1, 2))
    assert read("--strict", stdin=declaring(name, 2, 5)).issue_codes == ["totals-differ"]
    assert (impossible.exit_code, totals(impossible)[0]) == (5, (1, 2))


@pytest.mark.parametrize(
    "text",
    [
        lcov("a.c", "LF:7", "LH:4"),
        clover(clover_file("a.c", metrics='statements="7" coveredstatements="4"')),
        jacoco(jacoco_package('<line nr="1"/><counter type="LINE" missed="3" covered="4"/>')),
    ],
)
def test_totals_without_line_data_are_unknown(text):
    found = read(stdin=text)
    assert (totals(found)[0], found.summary["counts"], found.warning_codes) == (
        "unknown",
        {"files": 0},
        ["no-line-data"],
    )
    assert found.records[0]["declaredLines"] == {"total": 7, "covered": 4}


def test_cobertura_methods_are_never_added_but_a_hit_wins():
    both = cobertura_class("a.c", line(2, 1), line(3, 0), methods=line(1, 0) + line(2, 1) + line(3, 4))
    found = read("--detail", stdin=cobertura(both, cobertura_class("b.swift", methods=line(5, 0))))
    assert [[tuple(it.values()) for it in file["lineData"]] for file in found.records] == [[(5, 0)], [(2, 1), (3, 4)]]


@pytest.mark.parametrize("bad", [line(2, -1), line(2, "1,1"), line("x", 1), '<line number="2"/>', line(1, 1, "3/2")])
def test_an_unsound_cobertura_line_is_an_issue(bad):
    found = read(stdin=cobertura(cobertura_class("a.c", line(1, 1), bad)))
    assert (found.exit_code, totals(found)) == (5, ((1, 1), "unknown"))


def test_cobertura_branches_that_only_the_header_has_are_unknown():
    file = cobertura_class("a.js", line(1, 1))
    assert totals(read(stdin=cobertura(file, header='branches-valid="9"')))[1] == "unknown"
    assert totals(read(stdin=cobertura(file, header='branches-valid="0"')))[1] == "not-applicable"


def test_a_single_source_root_below_the_root_is_joined(folder):
    file = cobertura_class("a.py", line(1, 0))
    for sources, path in [([folder / "src"], "src/a.py"), (["/ci/src"], "a.py"), (["src", "lib"], "a.py")]:
        found = read(stdin=cobertura(file, sources=sources))
        assert (found.records[0]["path"], found.summary["sourceRoots"]) == (path, list(map(str, sources)))


def test_one_name_for_two_files_is_said():
    twice = [cobertura_class("util.py", line(1, hits)) for hits in (0, 1)]
    assert read(stdin=cobertura(*twice, sources=["/a", "/b"])).warning_codes == ["ambiguous-path"]
    groups = f"<group><group>{jacoco_package(JACOCO_LINES)}</group></group>" * 2
    assert "ambiguous-path" in read(stdin=jacoco(groups)).warning_codes


def test_the_lines_of_a_class_that_is_cut_off_are_kept():
    text = REPORTS["cobertura"]
    found = read(stdin=text[: text.index('<line number="11"')])
    assert (found.issue_codes, totals(found)) == (["cut-off"], ((1, 1), (1, 2)))


def test_opencover_file_ids_belong_to_their_module():
    hidden = "<SequencePoint vc='0' sl='16707566' fileid='1'/>"
    skipped = "<Module skippedDueTo='Filter'/>"
    found = read(stdin=opencover(opencover_module("A.cs", POINTS + hidden), skipped, opencover_module("B.cs", POINTS)))
    assert [(it["path"], fraction(it["lines"])) for it in found.records] == [("A.cs", (1, 2)), ("B.cs", (1, 2))]
    assert (
        read(stdin=opencover(opencover_module("A.cs", hidden.replace("16707566' fileid='1", "4' fileid='9")))).exit_code
        == 5
    )


def test_go_folds_repeated_blocks_and_counts_statements():
    blocks = ["m/a.go:1.1,3.5 2 0", "m/a.go:3.5,5.2 3 0", "mode: set", "m/a.go:1.1,3.5 2 1"]
    found = read(stdin="\n".join(["mode: set", *blocks]))
    assert (fraction(found.summary["statements"]), found.records[0]["uncovered"]) == ((2, 5), [[4, 5]])


@pytest.mark.parametrize(
    "bad", ["m/a.go:4.1,5", "m/a.go:4.1,5.2 1 -1", "m/a.go:4.1,999999999.2 1 1", "m/a.go:1.1,1.5 3 1"]
)
def test_an_unsound_go_block_is_an_issue(bad):
    found = read(stdin=f"mode: set\nm/a.go:1.1,1.5 2 1\n{bad}\n")
    assert (found.exit_code, fraction(found.summary["statements"])) == (5, (2, 2))


def test_long_go_blocks_share_one_limit():
    found = read(stdin="mode: set\n" + "".join(f"m/{name}.go:1.1,600000.2 1 1\n" for name in "abc"))
    assert ([(it["code"], it["line"]) for it in found.summary["issues"]], totals(found)[0][1]) == (
        [("malformed", 3)],
        600_000,
    )


def test_phpunit_lists_a_method_on_one_line_in_place_of_its_statement():
    rows = [(5, "method", 1), (6, "method", 0), (8, "method", 0), (10, "stmt", 0), (11, "stmt", 0)]
    lines = [f'<line num="{number}" type="{kind}" count="{hits}"/>' for number, kind, hits in rows]
    metrics = 'statements="4" coveredstatements="1" conditionals="0" coveredconditionals="0"'
    found = read("--strict", stdin=clover(clover_file("a.php", *lines, metrics=metrics)))
    assert (found.exit_code, totals(found), found.records[0]["uncovered"]) == (
        0,
        ((1, 4), "unknown"),
        [[6, 6], [10, 11]],
    )


def test_clover_itself_counts_outcomes_where_istanbul_counts_branches():
    def branches(*lines, metrics=""):
        text = clover(clover_file("a", *lines, metrics=metrics), tests=clover_file("test", CLOVER_LINES))
        found = read("--fail-under-branches", 50, stdin=text)
        return found.exit_code, *totals(found)

    own = '<line num="1" type="cond" truecount="4" falsecount="2"/>'
    by_istanbul = own.replace("type", 'count="1" type')
    assert branches('<line num="1" type="stmt" count="6"/>', own, own.replace('"2"', '"0"')) == (0, (1, 1), (3, 4))
    assert branches(by_istanbul) == (0, (1, 1), (4, 6))
    assert branches(by_istanbul, metrics='conditionals="20" coveredconditionals="4"')[0] == 5


def test_istanbul_entries_may_be_wrapped_or_skipped():
    entry = json.loads(istanbul("a.js", [(1, 1), (2, 0), (3, 0)], [(1, [0, 1])]))["a.js"]
    entry["statementMap"]["2"]["skip"] = entry["branchMap"]["0"]["locations"][0]["skip"] = True
    assert totals(read(stdin=json.dumps({"a.js": {"data": entry}}))) == ((1, 2), (1, 1))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (istanbul("a.js", [(1, 1), (2, None)]), "malformed"),
        (istanbul("a.js", [(1, 1)], s={"0": 1, "1": 0}), "malformed"),
        (istanbul("a.js", [(1, 1)], [(1, [0])], b={}), "malformed"),
        (istanbul("a.js", [(1, 1)], [(1, [2, -1])]), "negative-count"),
        (istanbul("a.ts", [(1, 1)], inputSourceMap={"version": 3}), "no-lines"),
        ("{}", "empty-input"),
    ],
    ids=lambda value: value if "{" not in value else "",
)
def test_istanbul_json_that_does_not_give_the_source_lines_meets_no_threshold(text, code):
    found = read("--fail-under", 0, stdin=text)
    assert (found.exit_code, found.issue_codes[0]) == (5, code)


def large_report(name):
    numbers = range(1, 4001)
    if name == "clover":
        forms = ['<line num="{}" count="{}" type="stmt"/>\n', '<line num="{}" type="stmt" count="{}"/>\n']
        return clover(clover_file("a.c", *(forms[n % 2].format(n, n % 3) for n in numbers)))
    if name == "jacoco":
        lines = (f'<line nr="{n}" mi="1" ci="{n % 3}" mb="{n % 2}" cb="{n % 5}"/>' for n in numbers)
        counter = '<counter type="LINE" missed="1" covered="0"/>'
        classes = f'<class name="C"><method name="&lt;init&gt;">{counter}</method>{counter}</class>' * 9
        return jacoco(f'<package name="p">{classes}</package>', jacoco_package(*lines))
    if name == "opencover":
        point = '<SequencePoint vc="{}" uspid="1" ordinal="0" offset="0" sl="{}" el="9" fileid="1" />\n'
        return opencover(opencover_module("A.cs", "".join(point.format(n % 3, n) for n in numbers)))
    lines = [line(n, n % 3, f"{n % 2}/2" if n % 7 == 0 else None) + "\n" for n in numbers]
    lines[13] = lines[13].replace("/>", '><conditions><condition number="0"/></conditions></line>')
    lines[15] = lines[15].replace("/>", ' branch="true"/>')
    lines[99] += "<!--{0}--><![CDATA[{0}]]>".format(line(9999, 1) * 9)
    methods = '</lines></method><method name="m"><lines>'.join(line(n, 0) for n in range(1, 20))
    return cobertura(cobertura_class("a.c", *lines, methods=methods))


@pytest.mark.parametrize("name", ["clover", "cobertura", "jacoco", "opencover"])
def test_runs_of_lines_read_in_bulk_give_what_single_elements_give(name):
    text = large_report(name)
    in_bulk, one_by_one = read("--detail", stdin=text), read("--detail", stdin=text.replace('"', "'"))
    assert (in_bulk.records, totals(in_bulk)[0]) == (one_by_one.records, (2667, 4000))


def test_opencover_sessions_in_one_root_merge_their_branches_exactly():
    other_way = WAYS.replace("vc='3'", "vc='0'", 1).replace("vc='0' offset='4' path='1'", "vc='1' offset='4' path='1'")
    second = opencover(opencover_module("shop/Cart.java", POINTS, other_way))
    found = read(stdin=f"<root>{REPORTS['opencover']}{second}</root>")
    assert (totals(found), found.warning_codes) == (((1, 2), (2, 2)), [])
