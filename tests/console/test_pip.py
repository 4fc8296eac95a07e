import pytest

from logs import causes, read
from support import run


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("no-version", "satisfies the requirement till==9"),
        ("conflict", "The user requested pluggy==0.6.0; pytest 7.4.4 depends on pluggy<2.0 and >=0.12"),
        ("setup", "NameError: name 'VERSION' is not defined"),
        ("no-file", "No such file or directory: 'nope.txt'"),
        ("requirement", "Invalid requirement: 'till=1'"),
        ("managed", "This environment is externally managed"),
    ],
)
def test_one_failure_is_one_cause(name, said):
    ((_, message),) = causes(read(f"pip/fails-{name}"))
    assert said in message


def test_a_conflict_that_pip_installs_anyway_is_a_warning():
    log = (
        b"ERROR: pip's dependency resolver does not currently take into account all the packages that are installed.\n"
        b"pytest 7.4.4 requires pluggy<2.0,>=0.12, but you have pluggy 0.6.0 which is incompatible.\n"
        b"Successfully installed pluggy-0.6.0\n"
    )
    result = run("log", stdin=log)
    assert (result.exit_code, result.summary["counts"]["warnings"]) == (0, 1)
