import pytest

from logs import causes, leaders, read
from support import run


@pytest.mark.parametrize("name", ["fails-errors", "fails-normal", "fails-terminal"])
def test_each_diagnostic_counts_once_and_without_its_project(name):
    result = read(f"msbuild/{name}")
    assert sorted(causes(result)) == [
        ("/srv/shop/App/Bad.cs:4", "'Cart' does not contain a definition for 'Totl'"),
        ("/srv/shop/App/Bad.cs:6", "The name 'cont' does not exist in the current context"),
        ("/srv/shop/App/Bad.cs:7", "Cannot implicitly convert type 'int' to 'bool'"),
    ]
    assert (result.summary["counts"]["errors"], result.summary["counts"]["warnings"]) == (4, 1)


@pytest.mark.parametrize(
    ("name", "rule", "path"),
    [("fails-restore", "NU1101", "/srv/shop/App/App.csproj"), ("fails-no-project", "MSB1003", None)],
)
def test_errors_without_a_line(name, rule, path):
    assert [(it["rule"], it.get("path")) for it in leaders(read(f"msbuild/{name}"))] == [(rule, path)]


def test_msvc_and_its_linker():
    log = rb"""2>C:\Program Files (x86)\shop\cart.cpp(7,5): error C2065: 'cont': undeclared identifier [shop.vcxproj]
2>C:\shop\cart.h(3,6): note: see declaration of 'total'
LINK : fatal error LNK1104: cannot open file 'tax.lib'
"""
    assert sorted(causes(run("log", stdin=log))) == [
        (r"C:\Program Files (x86)\shop\cart.cpp:7", "'cont': undeclared identifier"),
        ("None:None", "cannot open file 'tax.lib'"),
    ]


def test_a_failed_build_is_never_green():
    assert run("log", stdin=b"Build FAILED.\n    0 Warning(s)\n    0 Error(s)\n").exit_code == 1
    assert run("log", stdin=b"Build FAILED.\n").exit_code == 1
