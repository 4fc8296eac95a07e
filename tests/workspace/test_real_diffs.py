"""What git and diff write gives the files that git apply and patch give."""

import os
import random
import shutil
from pathlib import Path

import pytest

from support import run, shell, spawn, write
from workspace_support import content, tree

pytestmark = pytest.mark.skipif(not all(map(shutil.which, ["git", "diff", "patch"])), reason="no git, diff or patch")
NAMES = ["f", "g.txt", "a/f", "b/f", "b/a/x", "new/n", "two words", "größe/ü", 'q"uote', "d", "d/in/e", "tab\tname"]
LINES = ["a\n", "b\n", "\n", " a\n", "-- a\n", "++ b\n", "@@ -1 +1 @@\n", "\\ c\n", "x\r\n", "ü\n", "a \n", "\fz\n"]
GIT_DIFFS = [
    "diff HEAD~", "diff -R HEAD HEAD~", "diff HEAD~ --no-prefix", "diff HEAD~ -U0", "diff HEAD~ -U1 --no-renames",
    "diff HEAD~ -C --find-copies-harder", "diff HEAD~ --src-prefix=x/ --dst-prefix=other/", "show -W",
    "-c diff.mnemonicPrefix -c core.quotePath=false diff HEAD~", "format-patch -1 --stdout", "diff HEAD~ -B",
]  # fmt: skip


@pytest.fixture(autouse=True)
def _plain_git(monkeypatch):
    write("../gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.path.abspath("../gitconfig"))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", os.getcwd())


def some_lines(chance, most):
    return [chance.choice([*LINES, f"{chance.random()}\n"]) for _ in range(chance.randint(0, most))]


def two_trees(chance):
    """Names with their text and whether they are programs, before and after."""

    def saved(lines):
        text = "\ufeff" * (chance.random() < 0.15) + "".join(lines)
        return text.removesuffix("\n") if chance.random() < 0.25 else text, chance.random() < 0.2

    old = {name: some_lines(chance, 30) for name in chance.sample(NAMES, 6)}
    new = {name: some_lines(chance, 5) for name in chance.sample(NAMES, 2)}
    for name, lines in old.items():
        lines = list(lines)
        for _ in range(chance.randint(0, 3)):
            at = chance.randint(0, len(lines))
            lines[at : at + chance.randint(0, 2)] = some_lines(chance, 2)
        for place in chance.choice([[name]] * 4 + [[], [chance.choice(NAMES)], [name, chance.choice(NAMES)]]):
            new[place] = lines
    for files in (old, new):
        if "d" in files:
            files.pop("d/in/e", None)
    return [{name: saved(lines) for name, lines in files.items()} for files in (old, new)]


def lay_out(top, files):
    os.makedirs(top, exist_ok=True)
    for name, (text, is_program) in files.items():
        os.chmod(write(f"{top}/{name}", text), 0o755 if is_program else 0o644)


def state(top):
    return {
        path.relative_to(top): path.is_file() and (path.read_bytes(), path.stat().st_mode & 0o100)
        for path in Path(top).rglob("*")
    }


def git_diff(making, *trees):
    shell("git init -q --bare repo")
    for number, files in enumerate(trees):
        lay_out(f"tree{number}", files)
        git = f"git -C tree{number} --git-dir ../repo --work-tree ."
        assert shell(f"{git} add -A && {git} commit -qm '- a change' --allow-empty").exit_code == 0
    return shell(f"{git} {making}").raw


def applied(diff, root="ours"):
    return run("patch", "--root", root, stdin=diff).assert_valid()


@pytest.mark.parametrize("seed", range(int(os.environ.get("BEE_TEST_DIFFS", 33))))
def test_the_result_is_that_of_git_apply(seed):
    making = GIT_DIFFS[seed % len(GIT_DIFFS)]
    old, new = two_trees(random.Random(seed))
    diff = git_diff(making, old, new)
    lay_out("ours", old)
    lay_out("theirs", old)
    result = applied(diff)
    assert (result.summary["issues"], result.summary["warnings"], state("ours")) == ([], [], state("tree1"))
    flags = ["-p0"] * ("--no-prefix" in making) + ["--unidiff-zero"] * ("-U0" in making)
    # Without context git may itself take the wrong place.
    if spawn("git", "-C", "theirs", "apply", *flags, stdin=diff).exit_code == 0 and "-U0" not in making:
        assert state("ours") == state("theirs")


@pytest.mark.parametrize("seed", range(int(os.environ.get("BEE_TEST_DIFFS", 24))))
def test_the_result_is_that_of_patch(seed, folder):
    chance = random.Random(seed)
    old, new = ({name: it for name, it in files.items() if name != "d"} for files in two_trees(chance))
    tops = [("a", "b"), ("b", "a"), ("v1", "v2"), ("p.orig", "p"), (f"{folder}/x", f"{folder}/y")][seed % 5]
    for top, files in [(tops[0], old), (tops[1], new), ("ours", old), ("theirs", old)]:
        lay_out(top, files)
    zone = chance.choice(["UTC0", "PST8", "IST-5:30"])
    diff = shell(f"TZ={zone} diff -rN -U{chance.choice('133')} {tops[0]} {tops[1]}").raw
    assert spawn("patch", "-d", "theirs", "--binary", f"-p{tops[0].count('/') + 1}", stdin=diff).exit_code == 0
    assert (applied(diff).summary["issues"], state("ours")) == ([], state("theirs"))


def plain(**texts):
    return {name: (text, False) for name, text in texts.items()}


LONG = "".join(f"line {number}\n" for number in range(30))


def test_no_cut_within_a_line_is_applied_in_silence():
    old = plain(f=LONG, g="g\n", old=LONG.upper())
    new = plain(f=LONG.replace(" 2\n", " two\n").replace(" 29\n", " end"), h="h\n", new=f"{LONG.upper()}more\n")
    diff = git_diff("diff HEAD~", old, new)
    lay_out("ours", old)
    for length in range(1, len(diff)):
        result = run("patch", "--root", "ours", "--dry-run", stdin=diff[:length])
        if result.exit_code == 0 and diff[length - 1 : length] != b"\n":
            assert diff[:length].endswith(b"\\ No newline at end of file"), diff[:length]
    between_hunks = diff[: diff.index(b"@@ -27")]
    assert applied(between_hunks).warning_codes == ["other-result"]


@pytest.mark.parametrize("after", [f"{LONG}last\n", f"first\n{LONG}"])
def test_a_diff_at_the_edge_of_a_file_fits_only_once(after):
    diff = git_diff("diff HEAD~", plain(f=LONG), plain(f=after))
    write("ours/f", LONG)
    assert ([applied(diff).exit_code for _ in range(2)], content("ours/f").decode()) == ([0, 5], after)


@pytest.mark.parametrize(
    "making", ["format-patch -2 --stdout --signature=Bye -C -C", "log -2 -p --reverse", "log -2 -p --reverse --format="]
)
def test_each_commit_of_a_series_sees_the_one_before(making):
    trees = [plain(f=LONG, g="g\n"), plain(f=f"{LONG}1\n", h="h\n"), plain(moved=f"{LONG}1\n", h="h\n2\n", g="again\n")]
    lay_out("ours", trees[0])
    assert (applied(git_diff(making, *trees)).exit_code, state("ours")) == (0, state("tree2"))


def test_two_files_can_swap_names():
    one, other = LONG * 3, LONG.upper() * 3
    diff = git_diff("diff HEAD~ -B -M", plain(f=one, g=other), plain(f=other, g=one))
    lay_out("ours", plain(f=one, g=other))
    assert (b"rename from" in diff, applied(diff).exit_code, state("ours")) == (True, 0, state("tree1"))


@pytest.mark.parametrize("making", ["diff -ruN old new", "git diff --no-index --no-renames old new"])
@pytest.mark.parametrize(("root", "top"), [("copy", "copy"), ("beside", "beside/old")])
def test_new_files_go_where_the_others_are(making, root, top):
    lay_out("new", plain(kept="2\n", added="new\n"))
    for folder in ("old", top):
        lay_out(folder, plain(kept="1\n", gone="gone\n"))
    assert (applied(shell(making).raw, root).exit_code, state(top)) == (0, state("new"))


def test_a_file_with_the_time_0_is_not_taken_for_missing():
    for top, text in [("a", "1\n"), ("b", "2\n"), ("ours", "1\n")]:
        os.utime(write(f"{top}/f", text), (0, 0))
    assert (applied(shell("diff -ruN a b").raw).exit_code, tree("ours")) == (0, {"ours/f": b"2\n"})


def test_a_file_that_the_diff_only_names_is_a_warning():
    lay_out("a", plain(f="1\n"))
    lay_out("b", plain(f="2\n", only="x\n"))
    assert applied(shell("LC_ALL=C diff -ru a b").raw, "a").warning_codes == ["not-in-diff"]


def test_a_renamed_link_is_refused_and_a_new_program_obeys_the_umask():
    os.symlink(write("f", "x\n"), "link")
    diff = "diff --git a/link b/new\nsimilarity index 100%\nrename from link\nrename to new\n"
    assert applied(diff, ".").issue_codes == ["unsupported"]
    shell("umask 077; bee-patch", stdin="diff --git a/p b/p\nnew file mode 100755\nindex 0000000..e69de29\n")
    assert os.stat("p").st_mode & 0o777 == 0o700
