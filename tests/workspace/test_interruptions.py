"""A patch is whole or not at all under any signal, and a file keeps who may read it."""

import itertools
import os
import shutil
import signal
import struct
import sys
from pathlib import Path

import pytest

from support import run, spawn, write
from workspace_support import content, edit, envelope, hear_signals, patch, tree, update

# Runs a command, and sends it a signal just before its Nth step on the file system, and before each later one.
SIGNALLING = """
import os, sys
number, steps, event = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
def count(name, arguments):
    global steps
    is_step = arguments[1] in ("x", "r+") if name == "open" else name in ("os.rename", "os.remove", "os.rmdir")
    if is_step and event in ("", name) and "locks" not in str(arguments[0]) and "__pycache__" not in str(arguments[0]):
        steps -= 1
        if steps < 0:
            print("signalled", file=sys.stderr, flush=True)
            os.kill(os.getpid(), number)
from bee.cli.definition import load_command
from bee.cli.runner import run_as_process
sys.addaudithook(count)
sys.exit(run_as_process(load_command(sys.argv[4]), sys.argv[5:]))
"""
PATCH = envelope(
    "*** Update File: a", "-old", "+new", "*** Update File: b", "*** Move to: new/deep/m", "-old", "+new",
    "*** Update File: linked", "-old", "+newer", "*** Delete File: d/e", "*** Add File: d", "+file",
    "*** Update File: z", "-old", "+new",
)  # fmt: skip
BEFORE = {f"w/{name}": b"old\n" for name in ("a", "b", "linked", "twin", "d/e", "z")} | {"w/d": None}
AFTER = {
    "w/a": b"new\n", "w/new": None, "w/new/deep": None, "w/new/deep/m": b"new\n", "w/linked": b"newer\n",
    "w/twin": b"newer\n", "w/d": b"file\n", "w/z": b"new\n",
}  # fmt: skip


def lay_out():
    shutil.rmtree("w", ignore_errors=True)
    for name in ("a", "b", "linked", "d/e", "z"):
        write(f"w/{name}", "old\n")
    os.link("w/linked", "w/twin")


def signalled(number, steps, *words, event=""):
    words = words or ("patch", "--root", "w")
    arguments = [int(number), steps, event, *words]
    return spawn(sys.executable, "-c", SIGNALLING, *arguments, stdin=PATCH, preexec_fn=hear_signals)


def killed_before_the_last_file():
    for renames in itertools.count(8):
        lay_out()
        signalled(signal.SIGKILL, renames, event="os.rename")
        if os.path.isfile("w/d"):
            assert (content("w/a"), content("w/z")) == (b"new\n", b"old\n")
            return
        next_write()


def next_write(*flags, root="w"):
    result = run("write", "next", "--root", root, *flags, stdin="x").assert_valid()
    Path(root, "next").unlink(missing_ok=True)
    return result


def journals():
    return list(Path(os.environ["BEE_CACHE_DIR"], "journals").iterdir())


def test_under_a_signal_at_any_step_what_is_said_is_what_happened():
    outcomes = set()
    numbers = itertools.cycle([signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1])
    for steps in itertools.count(0, 2):
        lay_out()
        result = signalled(next(numbers), steps).assert_valid()
        assert (result.issue_codes, result.summary["counts"]["files"], tree("w")) in [
            ([], 6, AFTER),
            (["interrupted"], 0, BEFORE),
        ]
        if "signalled" not in result.stderr:
            break
        outcomes.add(result.exit_code)
    assert (outcomes, journals()) == ({0, 5}, [])


def test_after_a_kill_at_any_step_the_next_write_clears_up_and_says_so():
    outcomes = set()
    for steps in itertools.count():
        lay_out()
        if signalled(signal.SIGKILL, steps).exit_code == 0:
            break
        left = tree("w")
        said = "".join(it["message"] for it in next_write().summary["warnings"]).rpartition(" ")[2]
        assert (said, tree("w")) in [("undone", BEFORE), ("completed", AFTER), ("", BEFORE)]
        assert (said or left == BEFORE) and not journals()
        outcomes.add(said)
    assert outcomes == {"", "undone", "completed"}


@pytest.mark.parametrize("steps", range(3, 12, 2))
def test_a_kill_while_clearing_up_is_cleared_up_too(steps):
    killed_before_the_last_file()
    assert signalled(signal.SIGKILL, steps, "write", "next", "--root", "w").exit_code == -signal.SIGKILL
    assert (next_write().warning_codes, tree("w")) == (["recovered"], BEFORE)


def test_the_same_patch_can_be_given_again_after_a_kill():
    killed_before_the_last_file()
    result = run("patch", "--root", "w", stdin=PATCH)
    assert (result.exit_code, result.warning_codes, tree("w")) == (0, ["recovered"], AFTER)


def test_a_file_that_has_changed_since_the_kill_is_left_alone_and_named():
    killed_before_the_last_file()
    theirs = {write(f"w/{name}", "theirs\n"): b"theirs\n" for name in ("a", "linked", "z")} | {"w/twin": b"theirs\n"}
    assert "but for a, linked, z," in next_write().summary["warnings"][0]["message"]
    assert tree("w") == BEFORE | theirs


def test_a_moved_file_stays_if_its_old_name_is_taken():
    killed_before_the_last_file()
    write("w/b", "theirs\n")
    next_write()
    assert (content("w/a"), content("w/b"), content("w/new/deep/m")) == (b"old\n", b"theirs\n", b"new\n")


def test_undoing_needs_none_of_the_temporary_files():
    killed_before_the_last_file()
    for path in Path("w").rglob(".bee-*.tmp"):
        path.unlink()
    assert (next_write().warning_codes, tree("w")) == (["recovered"], BEFORE)


def test_a_file_that_was_being_written_in_place_is_restored():
    lay_out()
    signalled(signal.SIGKILL, 7, event="open")
    assert (content("w/a"), content("w/linked")) == (b"new\n", b"old\n")
    write("w/linked", "ned\n")
    assert (next_write().warning_codes, tree("w")) == (["recovered"], BEFORE)


def test_only_a_write_there_that_can_say_so_clears_up():
    killed_before_the_last_file()
    left = tree("w")
    os.mkdir("other")
    assert next_write(root="other").warning_codes == edit("w/z", "old", "x", "--dry-run").warning_codes == []
    assert run("write", "next", "--root", "w", "--budget", 400, stdin="x").exit_code == 4
    assert tree("w") == left
    assert edit("../w/a", "old", "x", "--root", "other").warning_codes == ["recovered"]


def test_a_newer_journal_is_refused_and_a_damaged_one_is_told():
    killed_before_the_last_file()
    [journal] = journals()
    assert journal.stat().st_mode & 0o77 == 0
    write(journal, content(journal).replace(b'"version": 1', b'"version": 2'))
    assert next_write().issue_codes == ["newer-format"]
    write(journal, content(journal)[:50])
    assert (next_write().warning_codes, journals()) == (["damaged-journal"], [])


def test_within_another_program_a_signal_takes_effect_afterwards():
    calling = SIGNALLING.partition("from bee")[0] + (
        "from bee.stream.context import Context\nfrom bee.workspace.patches.apply import apply_patch\n"
        "sys.addaudithook(count)\nlist(apply_patch(Context('w'), sys.stdin.read()))"
    )
    lay_out()
    result = spawn(sys.executable, "-c", calling, int(signal.SIGTERM), 3, "os.rename", stdin=PATCH)
    assert (result.exit_code, tree("w")) == (-signal.SIGTERM, AFTER)


linux = pytest.mark.skipif(sys.platform != "linux", reason="extended attributes are kept on Linux")
NOBODY = 2**32 - 1
# As setfacl -m u:1234:rw gives it to a private file.
ACL = struct.pack("<I" + "HHI" * 5, 2, 1, 6, NOBODY, 2, 6, 1234, 4, 0, NOBODY, 16, 6, NOBODY, 32, 0, NOBODY)


def access(path):
    status = os.stat(path)
    return status.st_mode, status.st_uid, status.st_gid, {name: os.getxattr(path, name) for name in os.listxattr(path)}


@linux
def test_the_acl_and_attributes_stay_through_a_write_an_edit_a_move_and_a_fault():
    os.setxattr(write("f", "0\n"), "system.posix_acl_access", ACL)
    os.setxattr("f", "user.origin", b"here")
    before = access("f")
    run("write", "f", stdin="1\n")
    edit("f", "1", "2")
    update("f", "*** Move to: g", "-2", "+3")
    assert patch("*** Update File: g", "-3", "+4", f"*** Add File: new/{'n' * 300}", "+x").issue_codes == ["unwritable"]
    assert (tree(), access("g")) == ({"g": b"3\n"}, before)


@linux
def test_an_edit_does_not_bring_the_folders_default_acl():
    before = access(write("d/f", "1\n"))
    os.setxattr("d", "system.posix_acl_default", ACL)
    assert (edit("d/f", "1", "2").exit_code, access("d/f")) == (0, before)
