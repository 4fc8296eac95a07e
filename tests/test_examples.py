"""The files in examples/ do what they say."""

import os
import re
import shutil
from pathlib import Path

import pytest
import yaml

from support import CHECKOUT, shell, spawn, write

EXAMPLES = CHECKOUT / "examples"
COMMIT = "git add -A && git -c user.name=t -c user.email=t@example.com commit -qm t"


@pytest.fixture(autouse=True)
def shop(folder):
    shutil.copytree(EXAMPLES / "shop", folder, dirs_exist_ok=True)
    shutil.copy(EXAMPLES / "Makefile", folder)
    shell(f"git init -q -b main && {COMMIT}")


def edit(path, old, new):
    write(path, Path(path).read_text().replace(old, new))


def test_the_makefile_gates_on_tests_and_on_changed_lines():
    edit("shop/prices.py", "sku.upper()", "sku")
    failing = spawn("make", "check")
    assert failing.exit_code == 2 and "3 failed from 2 causes" in failing.stdout
    edit("shop/shipping.py", "postcode[:2]", 'postcode.removeprefix("D-")[:2]')
    edit("shop/cart.py", "// len(self.lines)", "// max(len(self.lines), 1)")
    assert spawn("make", "check").exit_code == 0
    edit("shop/shipping.py", "return 900", "cents = 900\n        return cents")
    uncovered = spawn("make", "check")
    assert uncovered.exit_code == 2 and "shop/shipping.py" in uncovered.stdout


def test_the_workflow_s_script_fails_only_on_what_the_last_commit_broke():
    steps = yaml.safe_load((EXAMPLES / "github-actions.yml").read_text())["jobs"]["test"]["steps"]

    def workflow():
        shell(COMMIT.replace("add -A", "add -u"))
        write("summary.md")
        runner = os.environ | {"GITHUB_STEP_SUMMARY": "summary.md", "RUNNER_TEMP": "..", "PYTHONDONTWRITEBYTECODE": "1"}
        *_, last = (spawn("bash", "-e", "-c", step["run"], env=runner) for step in steps[-2:])
        return last.exit_code, last.stdout.count("::error file=shop/"), Path("summary.md").read_text().split("\n")[0]

    write("ruff.toml", 'lint.select = ["F"]')
    edit("shop/prices.py", "sku.upper()", "sku")
    assert workflow() == (0, 0, "## bee: nothing new, 120 fixed, 3 known (exit 0)")
    edit("shop/shipping.py", "def zone_of", "import os\ndef zone_of")
    assert workflow() == (1, 1, "## bee: failed; 1 new, 3 known (exit 1)")


def test_the_commands_that_the_agents_file_teaches():
    edit("shop/prices.py", "sku.upper()", "sku")
    recall = spawn("bee-trx", "report.xml", "--limit", 1).summary["output"]["recall"]
    commands = re.findall(r"(?m)^\| [^|]+ \| `([^`]+)`", (EXAMPLES / "AGENTS.md").read_text())
    assert len(commands) > 5
    for command in commands:
        result = shell(command.replace("\\|", "|").replace("src/", "shop/").replace("ID", recall))
        assert result.exit_code in (0, 1), command + result.stderr


def test_the_shipped_report_is_what_the_shop_gives_today():
    spawn("pytest", "--junitxml=new.xml")
    shipped, today = (spawn("bee", "trx", name, "--no-save").stdout for name in ("report.xml", "new.xml"))
    # Python 3.14 words this error anew.
    assert today in (shipped, shipped.replace("integer division or modulo", "division"))
