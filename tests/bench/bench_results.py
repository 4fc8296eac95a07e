"""bee-trx beside junitparser and a bare expat pass, and its start-up."""

import json
import sys

from harness import CHECKOUT, Row

JUNITPARSER = """
import sys
from junitparser import JUnitXml
print(sum(not case.is_passed for suite in JUnitXml.fromfile(sys.argv[1]) for case in suite))
"""
# The least that any reader in Python does: it is told of each element's start and end.
EXPAT = """
import sys
from xml.parsers import expat
parser = expat.ParserCreate()
parser.StartElementHandler = lambda name, attributes: None
parser.EndElementHandler = lambda name: None
with open(sys.argv[1], "rb") as file:
    while data := file.read(1 << 20):
        parser.Parse(data)
"""


def junit_case(number):
    start = f'<testcase classname="tests.unit.test_module_{number // 500}" name="test_case[{number}]" time="0.003"'
    if number % 5000:
        return f"{start}/>\n"
    return f'{start}><failure message="KeyError: {number}">shop/p{number % 7}.py:12: KeyError</failure></testcase>\n'


def trx_result(number):
    identity = f"{number:08x}-1111-2222-3333-444444444444"
    start = (
        f'<UnitTestResult executionId="{identity}" testId="{identity}" testName="Shop.Tests.Case{number}"'
        ' computerName="build" duration="00:00:00.0031" startTime="2026-01-01T10:00:00.0000000+00:00"'
    )
    if number % 5000:
        return f'{start} outcome="Passed"/>\n'
    error = "<Message>no</Message><StackTrace>at Shop.Cart.Total() in /s/Cart.cs:line 9</StackTrace>"
    return f'{start} outcome="Failed"><Output><ErrorInfo>{error}</ErrorInfo></Output></UnitTestResult>\n'


def write_report(path, start, element, end, size):
    with path.open("w") as file:
        written, number = file.write(start), 0
        while written < size:
            written += file.write(element(number))
            number += 1
        file.write(end)


def rows(bench):
    megabytes = 50
    junit = ('<testsuites><testsuite name="pytest">', junit_case, "</testsuite></testsuites>")
    trx = ('<TestRun id="1"><Results>', trx_result, '</Results><ResultSummary outcome="Failed"/></TestRun>')
    write_report(bench.folder / "r.xml", *junit, megabytes * 10**6)
    write_report(bench.folder / "r.trx", *trx, megabytes * 10**6)
    peer = [bench.pip("junitparser") / "python", "-c", JUNITPARSER, "r.xml"]
    assert json.loads(bench.output("bee-trx r.xml --limit 0"))["counts"]["failed"] == int(bench.output(peer))
    bee, junitparser, expat = bench.race(["bee-trx", "r.xml"], peer, [sys.executable, "-c", EXPAT, "r.xml"])
    yield Row(f"bee-trx, {megabytes} MB of JUnit", bee, "junitparser", junitparser, 1 / 1.5, 60, leads=True)
    yield Row(f"bee-trx, {megabytes} MB of JUnit", bee, "bare expat", expat, 1.3)
    bee, expat = bench.race(["bee-trx", "r.trx"], [sys.executable, "-c", EXPAT, "r.trx"])
    yield Row(f"bee-trx, {megabytes} MB of TRX", bee, "bare expat", expat, 1.3, 60)
    write_report(bench.folder / "small.xml", *junit, 5000)
    shop = CHECKOUT / "examples" / "shop" / "report.xml"
    small, failing, python = bench.race(
        ["bee-trx", "small.xml"], ["bee-trx", shop], [sys.executable, "-c", "pass"], runs=31
    )
    yield Row("bee-trx, a 5 kB report", small, "python -c pass", python, 3.5, leads=True)
    yield Row("bee-trx, the example's 123 failures", failing, "python -c pass", python)
