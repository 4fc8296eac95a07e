import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.files.globs import Globs
from bee.files.tree import UntrustedPaths, walk
from bee.stream.problems import BeeError
from support import write

FILES = ["a.log", "keep.log", "top.txt", "src/top.txt", "src/b.log", "src/gen/x.py", "build/keep.log", "doc/a/b.md"]


@pytest.mark.parametrize(
    "rules", ["*.log\n!keep.log", "/top.txt\nbuild/", "doc/**\n!doc/a/", "\ufeff*.log\r\ngen\r\n", "*\n!*/\n!*.py"]
)
def test_a_walk_finds_what_git_finds(rules):
    assert_agrees_with_git(rules)


PIECES = ["*", "?", "/", "/**/", "src", "a", "b", ".log", "top", "[a-c]", "[!a]", "[[:alpha:]]", "[", "\\a", " "]
patterns = st.tuples(st.sampled_from(["", "", "!", "**/"]), st.lists(st.sampled_from(PIECES), min_size=1, max_size=4))


@given(st.lists(patterns, max_size=5))
def test_generated_rules_mean_what_they_mean_to_git(rules):
    assert_agrees_with_git("\n".join(start + "".join(pieces) for start, pieces in rules).replace("**/**", "**"))


def assert_agrees_with_git(rules):
    subprocess.run(["git", "init", "-q"], check=True)
    for name in FILES:
        write(name)
    write(".gitignore", rules)
    write("src/.gitignore", "!b.log")
    by_git = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], text=True).split()
    assert sorted(os.path.relpath(entry.path) for entry in walk(".", print) if entry.is_file()) == sorted(by_git)


@pytest.mark.parametrize("path", ["../outside.txt", "link.txt", ".git/config", ".bee/x", "secret/key", "src"])
def test_a_reported_path_opens_only_an_ordinary_file_of_the_project(path):
    for name in ("../outside.txt", ".git/config", ".bee/x", "secret/key", "src/a.py"):
        write(name)
    write(".gitignore", "secret/")
    os.symlink("../outside.txt", "link.txt")
    assert UntrustedPaths(".").resolve("src/a.py") == os.path.abspath("src/a.py")
    with pytest.raises(BeeError) as refusal:
        UntrustedPaths(".").resolve(path)
    assert refusal.value.issue.code == "forbidden-path"


@pytest.mark.parametrize(
    ("glob", "matched"),
    [("*.{py,md}", ["src/gen/x.py", "doc/a/b.md"]), ("./top.txt", ["top.txt"]), ("src/**/*.py", ["src/gen/x.py"])],
)
def test_globs(glob, matched):
    assert [name for name in FILES if Globs([glob]).matches(name)] == matched
