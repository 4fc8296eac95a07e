import subprocess

import pytest

from logs import leaders
from support import run


@pytest.mark.parametrize(
    ("line", "place", "level", "message"),
    [
        ("src/a.zig:3:9: error: unused local", ("src/a.zig", 3), "error", "unused local"),
        ("boot.s:3: Error: no such instruction", ("boot.s", 3), "error", "no such instruction"),
        ("Cart.hs:3:1: error:\n    • Not in scope: x", ("Cart.hs", 3), "error", "Not in scope: x"),
        ("My Shop/a.c:3:1: error: no type", ("My Shop/a.c", 3), "error", "no type"),
        ("[build] x /a/b.zig:3:1: error: no type", ("/a/b.zig", 3), "error", "no type"),
        (r"C:\shop\a.nim:3:1: warning: shadowed", (r"C:\shop\a.nim", 3), "warning", "shadowed"),
        ("ci.yml:3:1: [warning] missing document start", ("ci.yml", 3), "warning", "missing document start"),
        ("src/a.erl:91: field tags undefined", ("src/a.erl", 91), "error", "field tags undefined"),
        ("README.md:3 MD012/no-multiple-blanks", ("README.md", 3), "error", "MD012/no-multiple-blanks"),
        ("Dockerfile:3 DL3008 warning: Pin", ("Dockerfile", 3), "error", "DL3008 warning: Pin"),
        ("./ship.sh: line 3: rsink: command not found", ("ship.sh", 3), "error", "rsink: command not found"),
        ("./ship.sh: 3: rsink: not found", ("ship.sh", 3), "error", "rsink: not found"),
    ],
)
def test_a_place_and_a_message(line, place, level, message):
    [found] = leaders(run("log", stdin=line.encode()))
    assert ((found["path"], found["line"]), found["level"], found["message"]) == (place, level, message)


@pytest.mark.parametrize(
    "line",
    [
        "sh: 1: vite: not found",
        "/bin/sh: vite: not found",
        "bash: vite: command not found",
        "zsh: command not found: vite",
        "sudo: vite: command not found",
        "cp: cannot create regular file '/a': Permission denied",
        "cat: a.txt: No such file or directory",
        "Segmentation fault (core dumped)",
        "Killed",
        "Aborted (core dumped)",
        "./ship.sh: line 3:   812 Killed                  ./pack",
        "error: pathspec 'x' did not match any file(s) known to git",
        "fatal: not a git repository",
        "E: Unable to locate package vite",
        "ship: error: unrecognized arguments: -x",
        "ship: error while loading shared libraries: libz.so.1: cannot open shared object file",
        "docker: Error response from daemon: no such image.",
        "##[error]Process completed with exit code 2.",
        "::error file=a.md,line=2::Broken link",
        'ERROR: failed to solve: process "/bin/sh -c ./ship" did not complete successfully: exit code: 1',
        'The command "./ship" exited with 1.',
    ],
)
def test_an_unknown_tools_failure_is_no_success(line):
    result = run("log", stdin=f"shipping\n{line}\n".encode())
    assert (result.exit_code, len(leaders(result))) == (1, 1)


@pytest.mark.parametrize(
    "line",
    [
        "cart.py:12:def total():",
        "cart.py:12:    raise Error('error: x')",
        "cart.h:12: * A comment",
        "12:error: in a file that grep -n searched",
        "10:11:12: started",
        "2026-03-04T10:11:12: started",
        "db.example.com:5432: connected",
        "localhost:8080: info: ready",
        "10.0.0.1:80: open",
        "https://example.com:443: 200",
        "error: 0",
        "errors: 3",
        "  ld: /usr/bin/ld",
        "main.go:12: INFO listening",
        "Killed 3 mutants",
        "warning: a.txt: No such file or directory",
        "bash: warning: setlocale: LC_ALL: cannot change locale (en_US.UTF-8): No such file or directory",
        "bash: cannot set terminal process group (-1): Inappropriate ioctl for device",
        "./ship.sh: line 9:   812 Terminated              ./server",
        'The command "./ship" exited with 0.',
    ],
)
def test_what_only_looks_like_a_finding(line):
    result = run("log", stdin=line.encode())
    assert (result.exit_code, leaders(result)) == (0, [])


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize(
    "script", ["no_such_program", "set -u; echo $nothing", "if then", "cd /no/such/folder", "/dev"]
)
def test_a_real_shells_failure(shell, script, tmp_path):
    (tmp_path / "ship.sh").write_text(f"{script}\n")
    for arguments in (["-c", script], ["ship.sh"]):
        done = subprocess.run([shell, *arguments], cwd=tmp_path, capture_output=True, check=False)
        assert (done.stderr, run("log", stdin=done.stderr).exit_code) == (done.stderr, 1)


def test_the_word_error_is_no_programs_name():
    [record] = run("log", stdin="error: unable to unlink old 'a': Permission denied\n").of("run-error")
    assert (record.get("name"), record["message"]) == (None, "unable to unlink old 'a': Permission denied")
