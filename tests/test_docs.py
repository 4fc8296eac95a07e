"""Runs every `console` and `python` block of the README and the docs.

A page's commands run in order, in /bin/sh, in one fresh copy of examples/shop. What a page shows
below a command must be what it prints, where `...` stands for any text, line ends included. A command
with nothing below it must only end with 0 or 1. A line that starts with `> ` continues a command.
"""

import os
import re
import shutil
import sys

import pytest

from scripted_server import ScriptedServer, says
from support import CHECKOUT, shell, spawn

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def copy_the_example(folder):
    caches = shutil.ignore_patterns(".pytest_cache", "__pycache__")
    shutil.copytree(CHECKOUT / "examples" / "shop", folder, ignore=caches, dirs_exist_ok=True)


def examples_in(page):
    for block in re.findall(r"(?ms)^```console\n(.*?)^```$", page.read_text(encoding="utf-8")):
        for command, shown in re.findall(r"(?m)^\$ (.*\n(?:>(?: .*)?\n)*)((?:(?!\$ ).*\n)*)", block):
            yield re.sub(r"(?m)^> ?", "", command), shown


def programs_in(page):
    return re.findall(r"(?ms)^```python\n(.*?)^```$", page.read_text(encoding="utf-8"))


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_shown_by(shown, printed):
    return re.fullmatch(".*?".join(map(re.escape, shown.strip().split("..."))), printed.strip(), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples_in(page))], ids=lambda page: page.name)
def test_examples_print_what_the_page_shows(page, folder):
    copy_the_example(folder)
    for command, shown in examples_in(page):
        result = shell(command)
        if shown:
            assert is_shown_by(shown, result.stdout), f"$ {command}{result.stdout}{result.stderr}"
        else:
            assert result.exit_code in (0, 1), f"$ {command}{result.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", [page for page in PAGES if programs_in(page)], ids=lambda page: page.name)
def test_python_examples_run(page, folder):
    copy_the_example(folder)
    with ScriptedServer(says("An answer.")) as server:
        for program in programs_in(page):
            result = spawn(sys.executable, "-c", program, env=os.environ | {"OPENAI_BASE_URL": server.url})
            assert result.exit_code == 0, program + result.stderr
        server.shutdown()
