import pytest

from logs import captured, causes, leaders, read
from support import run


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (
            "npm/fails-eresolve",
            'ERESOLVE: could not resolve peer @shop/core@"^2" from @shop/plugin@1.0.0, but found @shop/core@1.0.0',
        ),
        ("npm/fails-no-version", "ETARGET: No matching version found for ms@^99."),
        ("npm/fails-missing-script", 'Missing script: "nope"'),
        ("npm/fails-install-script", "Error: no compiler"),
        ("npm/fails-script-6", "script build failed (2)"),
        ("npm/fails-workspace", "script build of web@1.0.0 failed (2)"),
        ("yarn/fails-script", "Command failed with exit code 2"),
        ("pnpm/fails-script", "Command failed with exit code 2."),
        ("pnpm/fails-missing-script", "Missing script: nope"),
    ],
)
def test_a_failure_is_one_error_that_names_its_cause(name, message):
    assert [said for _, said in causes(read(name))] == [message]


@pytest.mark.parametrize("name", ["npm/fails-script-6", "yarn/fails-script", "pnpm/fails-script"])
def test_a_failed_script_is_no_cause_where_its_tool_gave_one(name):
    result = run("log", stdin=captured("tsc/fails-no-config") + captured(name))
    assert [it["type"] for it in leaders(result)] == ["diagnostic"]
