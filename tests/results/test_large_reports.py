"""Runs of passing results are counted in bulk, which must change no answer."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.files import xml
from reports import case, failure, junit, trx, trx_result
from support import run

DEFINITION = '<UnitTest name="n" id="{id}"><Execution id="e"/><TestMethod className="C{id}" name="m"/></UnitTest>'
FORMATS = {
    "junit": (junit, case("p{id}", time=1), case("f{id}", failure("no"))),
    "junit-output": (junit, case("p{id}", "<system-out>x</system-out>"), case("s", status="disabled")),
    "trx": (
        lambda body: trx(body, rest="".join(DEFINITION.format(id=f"T-{n}") for n in range(-9, 9))),
        '<UnitTestResult testId="t-0" testName="p{id}" outcome="Passed" />',
        trx_result("f{id}", "Failed", "no"),
    ),
    "nunit": ("<test-run>{}</test-run>".format, '<test-case name="p{id}" result="Passed"/>', '<test-case name="f"/>'),
    "xunit": ("<assemblies>{}</assemblies>".format, '<test name="p{id}" result="Pass"/>', '<test result="Fail"/>'),
}
WRAPPINGS = ["{}", "{}", "{}\r\n", "<![CDATA[{}]]>", "<!--{}-->", "<?x {}?>", "<InnerResults>{}</InnerResults>"]


@pytest.mark.parametrize("name", FORMATS)
@given(
    runs=st.lists(
        st.tuples(st.sampled_from(WRAPPINGS), st.lists(st.integers(0, 9), min_size=6, max_size=20), st.booleans()),
        max_size=6,
    )
)
def test_bulk_counting_gives_the_same_bytes(name, runs):
    document, passing, other = FORMATS[name]
    body = "".join(
        wrapping.format("\n".join(passing.format(id=n) for n in numbers)) + other.format(id=0) * interrupted
        for wrapping, numbers, interrupted in runs
    )
    one_by_one = run("trx", stdin=document(body))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(xml, "_ROUTINE_FROM_BYTES", 0)
        assert run("trx", stdin=document(body)) == one_by_one


def test_damage_within_a_run_is_still_found_at_its_line(bee):
    cases = [case(f"t{n}") for n in range(5000)]
    cases[3000] = cases[3000].replace("t3000", "t&3000")
    result = bee("trx", stdin=junit(*cases))
    assert (result.exit_code, result.summary["issues"][0]["line"]) == (5, 3003)
