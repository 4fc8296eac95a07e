"""Bee sees the files that git sees, with git's help and without."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bee.files.tree import UntrustedPaths, walk
from bee.stream.problems import BeeError
from support import shell, write

FILES = [
    "a.log", "keep.log", "top.txt", "src/top.txt", "src/b.log", "src/gen/x.py", "build/keep.log", "build/a/b",
    "doc/a/b.md", "Icon/a", "src/Icon\r", ":a b", "é", "[a]/*", "a ", "lib/a.log", "lib/src/b",
]  # fmt: skip
PIECES = [
    "*", "?", "/", "/**/", "src", "build", "lib", "a", "b", ".log", "top", "[a-c]", "[!a]", "[c-a]", "[[:alpha:]]", "[",
    "\\a", " ", "\\ ", "\r", "Icon", "é",
]  # fmt: skip
lines = st.tuples(st.sampled_from(["", "", "!", "**/"]), st.lists(st.sampled_from(PIECES), min_size=1, max_size=3))
# Versions of git differ on two stars that are only part of a name.
rules = st.lists(lines.filter(lambda it: "**" not in "".join(it[1]).replace("/**/", "/")), max_size=4).map(
    lambda found: "\n".join(start + "".join(pieces) for start, pieces in found)
)
RULE_FILES = [".gitignore", "src/.gitignore", "lib/.gitignore", ".git/info/exclude", "../config/git/ignore"]
rule_files = st.tuples(*[rules] * len(RULE_FILES))


@pytest.fixture(autouse=True)
def own_configuration(folder, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder.parent / "config"))
    settings = "[user]\nname = t\nemail = t@example.com\n[protocol.file]\nallow = always\n"
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", write(folder.parent / "gitconfig", settings))


def git(*words):
    return os.fsdecode(subprocess.run(["git", *words], check=True, capture_output=True).stdout)


def seen_by_git(folder="."):
    found = []
    for path in git("-C", folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")[:-1]:
        path = os.path.normpath(os.path.join(folder, path))
        found += seen_by_git(path) if os.path.isdir(path) else [path]
    return sorted(found)


def seen_by_bee(folder="."):
    return sorted(os.path.relpath(entry.path) for entry in walk(folder, pytest.fail) if entry.is_file())


def opened(paths):
    untrusted, found = UntrustedPaths("."), []
    for path in paths:
        try:
            found.append(os.path.relpath(untrusted.resolve(path)))
        except BeeError as refusal:
            assert refusal.issue.code == "forbidden-path"
    return sorted(found)


def new_checkout(folder, contents, is_nested):
    shutil.rmtree(folder.parent / "config", ignore_errors=True)
    os.chdir(tempfile.mkdtemp(dir=folder.parent))
    git("init", "-q", "--template=")
    for name, content in [*dict.fromkeys(FILES, "").items(), *zip(RULE_FILES, contents, strict=True)]:
        write(name, content)
    if is_nested:
        git("init", "-q", "--template=", "lib")


@given(rule_files, st.booleans(), st.sets(st.sampled_from([it for it in FILES if "lib/" not in it]), max_size=4))
@example(("build/\n*.log", "!b.log", "", "", ""), True, {"build/keep.log", "a.log"})
def test_bee_sees_what_git_sees(folder, contents, is_nested, tracked):
    new_checkout(folder, contents, is_nested)
    git("update-index", "--add", "--", *tracked)
    expected = seen_by_git()
    assert seen_by_bee() == expected
    assert opened(FILES) == [path for path in expected if path in FILES]
    if below := [path for path in expected if path.startswith("build/")]:
        assert seen_by_bee("build") == below


@given(rule_files, st.booleans())
@example(("*.log\n!keep.log", "!b.log", "", "", ""), True)
@example(("/top.txt\nbuild/\n!build/keep.log", "", "", "doc/**\n!doc/a/", "*.py"), False)
@example(("\ufeff*.log\r\ngen\r\nIcon\r\r\n", "!b.log", "", "", ""), False)
@example(("*\n!*/\n!*.py", "!b.log", "", "", ""), False)
@example(("[[:[:alpha:]]*", "", "", "", ""), False)
@example(("??\na\rb", "", "", "", ""), False)
def test_without_git_the_ignore_files_mean_the_same(folder, contents, is_nested):
    new_checkout(folder, contents, is_nested)
    expected = seen_by_git()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(folder))
        assert seen_by_bee() == expected
        assert opened(FILES) == [path for path in expected if path in FILES]


def test_outside_a_checkout_gitignore_still_counts():
    for name, content in {".gitignore": "*.log", "a.log": "", "src/.gitignore": "!b.log", "src/b.log": ""}.items():
        write(name, content)
    assert seen_by_bee() == [".gitignore", "src/.gitignore", "src/b.log"]


@pytest.mark.parametrize(
    "script",
    [
        'git config --global core.excludesFile "$PWD/../mine"; echo .env > ../mine',
        "git config core.ignoreCase true; echo .ENV > .gitignore",
        "echo .env > ../linked; ln -s ../../linked src/.gitignore; touch src/.env; echo /.env > .gitignore",
        "mkdir src/.git; touch src/.env; echo .env > .gitignore",
        "git init -q ../m; touch ../m/.env; git -C ../m add .; git -C ../m commit -qm m; git submodule -q add ../m m;"
        "touch m/b.log m/c.tmp; printf '.env\\nm\\n*.log' > .gitignore; echo '*.tmp' > .git/modules/m/info/exclude",
        "git worktree add -q side; touch side/.env; echo .env >> .git/info/exclude",
    ],
)
def test_settings_submodules_and_worktrees(script, monkeypatch):
    start = "git init -q; mkdir src; touch src/a .env; git add src; git commit -qm a"
    subprocess.run(["sh", "-ec", f"{start}; {script}"], check=True)
    expected = seen_by_git()
    # As in a hook.
    monkeypatch.setenv("GIT_DIR", os.path.abspath(".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", os.path.abspath(".git/index"))
    assert seen_by_bee() == expected
    assert ".env" not in expected


def test_the_settings_hold_inside_an_ignored_folder_too():
    git("init", "-q")
    git("config", "core.ignoreCase", "true")
    git("config", "core.excludesFile", os.path.abspath(write("../mine", "out/\n.ENV")))
    write("out/.env")
    write("out/a")
    assert seen_by_bee("out") == ["out/a"]


def test_an_ignored_folder_that_is_named_is_searched(bee):
    git("init", "-q")
    for name, content in {
        ".gitignore": "vendor/\n*.log",
        "vendor/x/a.py": "needle",
        "vendor/x/a.log": "needle",
    }.items():
        write(name, content)
    assert [it["path"] for it in bee("grep", "needle", "vendor/x").of("match")] == ["vendor/x/a.py"]
    assert bee("grep", "needle").summary["skipped"] == [{"reason": "ignored", "count": 1, "paths": ["vendor"]}]
    assert {it["path"] for it in bee("ls").of("entry") if it.get("ignored")} == {"vendor"}


def test_a_folder_with_more_names_than_a_pipe_holds():
    git("init", "-q")
    write(".gitignore", "*[05]")
    for number in range(700):
        write(f"{number:0200}")
    assert seen_by_bee() == seen_by_git()


def test_a_checkout_that_git_cannot_read_keeps_its_ignore_files():
    git("init", "-q")
    git("config", "core.repositoryFormatVersion", "99")
    for name, content in {".gitignore": "a", ".git/info/exclude": "b", "a": "", "b": "", "c": ""}.items():
        write(name, content)
    assert seen_by_bee() == [".gitignore", "c"]


@pytest.mark.parametrize("start", ["true", "git init -q"])
def test_a_pattern_with_many_stars_ends(start):
    write(".gitignore", "*a" * 30 + "*b\n" + "**/a/" * 20 + "b\nsecret")
    write("secret")
    deep = write("a/" * 60 + "a" * 200)
    result = shell(f"{start}; ulimit -t 20; bee-find")
    assert [it["path"] for it in result.of("entry")] == [".gitignore", deep]


def test_a_checkout_s_configuration_runs_no_program(bee, folder):
    script = """
        git init -q; mkdir src far; touch src/a far/b; git add .; git commit -qm a
        git sparse-checkout set --sparse-index src; echo '* filter=x' > .gitattributes; touch new
        tree=$(git rev-parse HEAD:far); rm ".git/objects/$(echo "$tree" | sed 's|..|&/|')"
        git config remote.origin.url .; git config remote.origin.promisor true
        for key in core.fsmonitor core.pager pager.ls-files filter.x.clean remote.origin.uploadpack; do
            git config $key "touch '$PWD/ran'; false"
        done
    """
    subprocess.run(["sh", "-ec", script], check=True, capture_output=True)
    assert "src/a" in [it["path"] for it in bee("find").of("entry")]
    assert [bee("graph", "build").exit_code for _ in range(2)] == [0, 0]
    assert not Path("ran").exists()
    subprocess.run(["git", "ls-files"], capture_output=True)
    assert Path("ran").exists()
