import pytest

from logs import causes, leaders, read

TILL = {
    ("lint/till.py:1", "`os` imported but unused"),
    ("lint/till.py:5", "Local variable `rest` is assigned to but never used"),
    ("lint/till.py:5", "Undefined name `deu`"),
}


@pytest.mark.parametrize("form", ["full", "concise", "grouped", "github", "version-0-11"])
def test_every_form_gives_the_same_findings(form):
    result = read(f"ruff/fails-{form}")
    assert set(causes(result)) > TILL | {("broken.py:1", "Expected a parameter or the end of the parameter list")}
    assert {it["rule"] for it in leaders(result)} > {"F401", "F821", "F841"}
    assert (result.summary["tools"], result.summary["counts"]["errors"]) == (["ruff"], 5)
    assert "text" not in {it["type"] for it in result.records}


@pytest.mark.parametrize("form", ["preview", "preview-concise"])
def test_rules_with_names(form):
    result = read(f"ruff/fails-{form}")
    assert set(causes(result)) == TILL
    assert {it["rule"] for it in leaders(result)} == {"unused-import", "unused-variable", "undefined-name"}


@pytest.mark.parametrize("form", ["format", "format-version-0-11"])
def test_a_file_that_is_not_formatted(form):
    assert ("ugly.py", "unformatted") in [(it["path"], it["rule"]) for it in leaders(read(f"ruff/fails-{form}"))]


def test_a_bad_configuration():
    assert "pytest.ini: TOML parse error at line 2" in causes(read("ruff/fails-config"))[0][1]


@pytest.mark.parametrize("form", ["flake8", "flake8-source"])
def test_flake8(form):
    result = read(f"ruff/fails-{form}")
    assert ("lint/till.py:5", "undefined name 'deu'") in causes(result)
    assert result.summary["tools"] == ["flake8"]
