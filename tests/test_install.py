"""Installed away from the checkout, every command works."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from bee.cli.definition import command_names
from support import CHECKOUT, sample_of, shell, spawn, write
from test_docs import copy_the_example, examples_in, is_shown_by


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A venv with Bee from a git URL, by way of a wheel. It borrows only Bee's dependencies."""
    home = tmp_path_factory.mktemp("install").resolve()
    for name in ("lib", "schemas", "man"):
        shutil.copytree(CHECKOUT / name, home / "source" / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, home / "source")
    commit = "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t"
    subprocess.run(commit, shell=True, cwd=home / "source", check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home / "venv"], check=True)
    write(next(home.glob("venv/lib/*/site-packages")) / "borrowed.pth", sysconfig.get_path("purelib"))
    pip = [home / "venv/bin/python", "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    subprocess.run([*pip, "--no-index", f"git+file://{home}/source"], check=True, capture_output=True)
    shutil.rmtree(home / "source")
    return home / "venv"


def test_every_command_runs_from_the_installed_package(installed, monkeypatch, folder):
    where = spawn(installed / "bin/python", "-c", "import bee; print(bee.__file__)").stdout
    assert where.startswith(str(installed))
    for name in command_names():
        assert (installed / f"share/man/man1/bee-{name}.1").is_file()
        os.mkdir(folder / name)
        monkeypatch.chdir(folder / name)
        sample = sample_of(name)
        result = spawn(installed / f"bin/bee-{name}", "--as", "jsonl", *sample.arguments, stdin=sample.stdin)
        assert (name, result.exit_code) == (name, sample.exit_code)


def test_the_readme_s_three_ways_work_from_the_installed_package(installed, monkeypatch, folder):
    monkeypatch.setenv("PATH", str(installed / "bin"), prepend=os.pathsep)
    copy_the_example(folder)
    for command, shown in examples_in(CHECKOUT / "README.md"):
        result = shell(command)
        assert is_shown_by(shown, result.stdout), f"$ {command}{result.stdout}{result.stderr}"
    assert str(installed) in (folder / ".claude/settings.json").read_text()
    assert shell("bee setup claude --check").exit_code == 0
