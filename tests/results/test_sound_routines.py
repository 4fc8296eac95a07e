"""Expat never sees the runs of a sound routine, so its pattern must match nothing that expat would refuse."""

import re
from xml.parsers import expat

import pytest

from bee.coverage import cobertura
from bee.files import xml
from bee.results.trx import TrxReader
from support import run

LINE = '<line number="1" hits="2" branch="true" condition-coverage="50% (1/2)" missing-branches="7,exit"'
CONDITIONS = '<conditions><condition number="0" type="jump" coverage="50%"/></conditions>'
PASSED = '<UnitTestResult testId="1" testName="a(&quot;b&#xD;&quot;)" outcome="Passed" testListId="2"'
ELEMENTS = {
    f"{PASSED}><Output><StdOut>[a] &lt; b</StdOut></Output></UnitTestResult>": TrxReader,
    '<UnitTest name="a" id="1"><Execution id="2"/><TestMethod className="C" name="a" /></UnitTest>': TrxReader,
    '<TestEntry testId="1" executionId="2" />': TrxReader,
    f'<method name="&lt;Main&gt;" signature="()"><lines>{LINE}/></lines></method>': cobertura._CoberturaReader,
    f"{LINE}>{CONDITIONS}</line>": cobertura._CoberturaReader,
}
DAMAGE = ["", *"<>&\"'=/ ", "]]>", "&x;", "&#;", "&#x110000;", "&#1114112;", "<a>", "</a>"]


@pytest.mark.parametrize("element", ELEMENTS)
def test_no_damaged_element_is_routine(element):
    reader = ELEMENTS[element]
    is_routine = re.compile(b"<(?:%s)" % reader.routine).fullmatch
    assert reader.is_routine_sound and is_routine(element.encode())
    pieces = DAMAGE + re.findall(r' [\w-]+="[^"]*"', element)
    places = [(at, at + dropped) for at in range(len(element)) for dropped in (0, 1)]
    damaged = {(element[:start] + piece + element[end:]).encode() for start, end in places for piece in pieces}
    accepted = list(filter(is_routine, damaged))
    assert 0 < len(accepted) < len(damaged) / 2
    for text in accepted:
        expat.ParserCreate().Parse(text, True)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("name", "is_damage"), [("a&b", True), ("a&#0;&#xFFFF;&#55296;\x01", False)])
def test_lines_are_still_counted_and_forbidden_characters_pass(monkeypatch, line_end, name, is_damage):
    results = [f"{PASSED}/>"] * 600
    results[500] = results[500].replace("a(", name)
    text = line_end.join(
        ['<TestRun id="1"><Results>', *results, '</Results><ResultSummary outcome="Completed"/></TestRun>']
    )
    one_by_one = run("trx", stdin=text)
    monkeypatch.setattr(xml, "_ROUTINE_FROM_BYTES", 0)
    assert run("trx", stdin=text) == one_by_one
    assert [it.get("line") for it in one_by_one.summary["issues"]] == [502] * is_damage
