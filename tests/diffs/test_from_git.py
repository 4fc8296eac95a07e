"""bee-diff on what git and diff really print."""

import os
from pathlib import Path

import pytest

from support import run, shell, write

LONG = "".join(f"line {number}\n" for number in range(40))


@pytest.fixture(autouse=True)
def _plain_git(monkeypatch):
    write("../gitconfig", "[user]\nname = Tést\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.path.abspath("../gitconfig"))
    monkeypatch.setenv("LC_ALL", "C")


def commit(message, files):
    for path, text in files.items():
        os.remove(path) if text is None else write(path, text)
    write("../message", message)
    assert shell("git init -q && git add -A && git commit -qF ../message --allow-empty").exit_code == 0


def summarized(command, *flags):
    return run("diff", *flags, stdin=shell(command).raw).assert_valid()


def files_of(result, *names):
    return {it["path"]: tuple(it.get(name) for name in names) for it in result.of("diff")}


def every_kind_of_change():
    names = ["two words", "größe/ü", 'q"uote', "tab\tname", "b/x b/y", "a/f"]
    old = dict.fromkeys(names, "a\n-- b\nc") | {"gone": "x\ny\n", "old": LONG, "same": LONG.upper(), "emptied": "e\n"}
    commit("old", old | {"run": "r\n", "logo": b"\0\1", "crlf": "a\r\nb\r\n", "latin": b"\xe4\n"})
    os.chmod("run", 0o755)
    os.symlink("run", "link")
    new = dict.fromkeys(names, "a\n++ b\n@@ -1 +1 @@\nc\n") | {"gone": None, "old": None, "same": None, "emptied": ""}
    new |= {"new name": f"{LONG}z\n", "kept": LONG.upper(), "empty": "", "logo": b"\0\2", "crlf": "a\r\nc\r\n"}
    commit("new\n\n- a list\n+ more\ncommit 1234567\n--- a line", new | {"latin": b"\xf6\n"})


def numstat():
    words = iter(shell("git diff --numstat -z HEAD~").stdout.split("\0")[:-1])
    for word in words:
        added, removed, path = word.split("\t", 2)
        yield path or (next(words), next(words))[1], tuple(int(it.strip("-") or 0) or None for it in (added, removed))


def test_counts_and_paths_are_those_of_numstat_in_every_form():
    every_kind_of_change()
    expected = dict(numstat())
    diffs = ["", "--no-prefix", "--color", "-U0", "-W", "--binary", "--stat --summary -p", "--raw --numstat -p"]
    commands = [f"diff HEAD~ {flags}" for flags in [*diffs, "--src-prefix=x/ --dst-prefix=y/"]]
    commands += ["-c diff.mnemonicPrefix -c core.quotePath=false diff HEAD~", "diff -R HEAD HEAD~"]
    commands += ["show", "show --oneline --color", "show --format=fuller --stat -p", "format-patch -1 --stdout"]
    for command in commands:
        result = summarized(f"git {command}")
        assert (result.summary["issues"], result.summary["warnings"]) == ([], []), command
        assert files_of(result, "added", "removed") == expected, command
        assert [it["subject"] for it in result.of("commit")] == ["new"] * ("diff" not in command), command


def test_what_happened_to_each_file():
    every_kind_of_change()
    write("copy", f"{LONG}z\nmore\n")
    shell(f"git add . && git update-index --add --cacheinfo 160000,{'1' * 40},vendor/lib")
    found = files_of(summarized("git diff --cached HEAD~ -C"), "status", "oldPath", "mode", "kind")
    assert {path: tuple(filter(None, facts)) for path, facts in found.items() if any(facts)} == {
        "copy": ("copied", "old"),
        "empty": ("added",),
        "gone": ("deleted",),
        "kept": ("renamed", "same"),
        "link": ("added", "link"),
        "logo": ("binary",),
        "new name": ("renamed", "old"),
        "run": ("100755",),
        "vendor/lib": ("added", "submodule"),
    }
    logged = summarized("git diff --cached --submodule=log")
    assert files_of(logged, "status", "kind")["vendor/lib"] == ("added", "submodule")


@pytest.mark.parametrize(
    "command", ["log -p --reverse", "log -p --reverse --oneline", "format-patch --root --stdout --always"]
)
def test_commits_keep_their_hash_subject_and_files(command):
    subjects = ["Größe " + "and a long subject " * 5 + "ends", "Nothing", "Second"]
    for subject, files in zip(subjects, [{"a": "1\n", "b": "1\n"}, {}, {"a": "2\n"}], strict=True):
        commit(f"{subject}\n\nWhy it is so.\n", files)
    result, hashes = summarized(f"git {command}"), shell("git log --reverse --format=%H").stdout.split()
    commits = result.of("commit")
    assert [(it["subject"], it["files"]) for it in commits] == list(zip(subjects, [2, 0, 1], strict=True))
    assert all(full.startswith(it["hash"]) for full, it in zip(hashes, commits, strict=True))
    assert [(it["path"], it["commit"][:7]) for it in result.of("diff")] == [
        ("a", hashes[0][:7]), ("b", hashes[0][:7]), ("a", hashes[2][:7])
    ]  # fmt: skip
    if "oneline" not in command:
        assert (commits[0]["author"], commits[0]["body"]) == ("Tést", "Why it is so.")
    assert (result.exit_code, result.summary["warnings"]) == (0, [])


def test_a_merge_and_its_conflict():
    commit("start", {"f": f"a\nb\n{LONG}", "g": "g\n"})
    shell("git checkout -qb side")
    commit("side", {"f": f"a\nside\n{LONG}", "g": None})
    shell("git checkout -q main")
    commit("main", {"f": f"a\nmain\n{LONG}", "g": "changed\n"})
    conflict = summarized("git merge -q side > /dev/null; git diff")
    assert (conflict.exit_code, files_of(conflict, "status")) == (0, {"f": (None,), "g": ("unmerged",)})
    assert "++<<<<<<< HEAD\n +main" in conflict.of("hunk")[0]["text"]
    commit("merge", {"f": f"a\nboth\n{LONG}"})
    for flags in ("", "-c --combined-all-paths", "-U0"):
        merged = summarized(f"git show {flags} -- f")
        [hunk] = merged.of("hunk")
        assert [merged.exit_code, *map(hunk.get, ["line", "endLine", "added", "removed", "parents"])] == [
            0,
            2,
            2,
            1,
            2,
            2,
        ]
    assert summarized("git log -p --cc").summary["counts"]["commits"] == 4
    assert summarized("git show -- f | sed '$d'").issue_codes == ["cut-off"]


@pytest.mark.parametrize("flags", ["-ru", "-ruN", "-rq"])
def test_two_folders(flags):
    for path, text in {"old/src/a": "1\n", "new/src/a": "2\n", "old/gone": "x\n", "new/src/come": "y\n"}.items():
        write(path, text)
    write("old/logo", b"\0\1"), write("new/logo", b"\0\2")
    result = summarized(f"diff {flags} old new")
    unshown = None if "N" in flags else "not-in-diff"
    assert (result.exit_code, files_of(result, "status", "kind")) == (
        0,
        {
            "gone": ("deleted", unshown),
            "src/come": ("added", unshown),
            "src/a": (None, unshown if "q" in flags else None),
            "logo": (None, unshown if "q" in flags else "binary"),
        },
    )
    assert summarized("diff -r old new").issue_codes == ["unsupported"]


def test_what_shows_no_lines_is_incomplete():
    commit("old", {"f": "    a\n    b c\n"})
    commit("new", {"f": "    a\n    b d\n"})
    for command in ("diff HEAD~ --stat", "diff HEAD~ --word-diff", "diff HEAD~ --color-words", "log -p --graph"):
        assert summarized(f"git {command}").exit_code == 5, command
    custom = summarized("git log -p --format='by %an'")
    assert (custom.exit_code, custom.summary["counts"]["files"], custom.warning_codes) == (0, 2, ["other-text"])


def test_it_feeds_pack_and_estimate_from_a_folder_of_the_checkout(monkeypatch):
    source = "def one():\n    return 1\n\n\ndef two():\n    a = 1\n    return 2\n\n\ndef three():\n    return 3\n"
    commit("old", {"app/a.py": source, "app/gone.py": "x = 1\n", "app/deep/gone.py": "y = 1\n"})
    commit("new", {"app/a.py": source.replace("a = 1", "a = 2"), "app/gone.py": None})
    monkeypatch.chdir("app")
    stream = summarized("git show").raw
    packed = run("pack", stdin=stream).assert_valid()
    assert [(it["path"], it["line"], it["endLine"]) for it in packed.of("source")] == [("a.py", 5, 7)]
    assert (packed.exit_code, packed.warning_codes) == (0, [])
    sized = run("estimate", "--paths", stdin=stream).assert_valid()
    assert (sized.exit_code, [it["bytes"] for it in sized.of("estimate")]) == (0, [Path("a.py").stat().st_size])
