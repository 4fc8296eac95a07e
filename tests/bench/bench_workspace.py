"""bee-grep and bee-find beside ripgrep, and the memory of bee-exec."""

import json
import random

from bench_code import copy_library
from harness import Row

_FILES = 3000
_WORDS = "order price cart total item stock ledger invoice parcel route customer refund batch window cursor limit"
_IGNORED = "__pycache__/\n*.py[cod]\n/build/\ndist/\n.venv/\nnode_modules/\n*.log\n.coverage\n*.egg-info/\ntarget/\n"
# Bee searches hidden files, and honours .gitignore outside a checkout too.
_RIPGREP = ("--hidden", "--no-require-git", "--no-config")
_SEARCHES = {
    "a rare word": ["reconcile_ledger"],
    "a word in any case": ["-i", "RECONCILE_LEDGER"],
    "a regular expression": [r"def \w+_refund\(cursor"],
    "a common word": ["raise"],
}


def _functions(chance):
    words = _WORDS.split()
    for _ in range(2000):
        a, b, c, d = chance.sample(words, 4)
        lines = [f"def {a}_{b}({c}, {d}=None):", f'    """The {a} of each {c}, within the {d}."""']
        for _ in range(chance.randint(4, 16)):
            e, f, g = chance.sample(words, 3)
            lines.append(f"    {e}_{f} = {c}.{g}({chance.randint(0, 999)}, {e}={d})")
        lines += [f"    raise ValueError({c})"] * (chance.random() < 0.1)
        lines += [f"    reconcile_ledger({c})"] * (chance.random() < 0.002)
        yield "\n".join([*lines, f"    return {c}\n\n\n"])


def make_tree(top, files):
    chance = random.Random(7)
    functions = list(_functions(chance))
    for number in range(files):
        part = "build" if number % 20 == 0 else "src"
        path = top / part / f"area{number % 23}" / f"part{number % (files // 230)}" / f"module{number}"
        path.parent.mkdir(parents=True, exist_ok=True)
        suffix = chance.choice([".py"] * 8 + [".md", ".log"])
        path.with_suffix(suffix).write_text("".join(chance.choices(functions, k=chance.randint(2, 36))))
    (top / ".gitignore").write_text(_IGNORED)


def _records(bench, command):
    return [json.loads(line) for line in bench.output(command).split("\n")[:-2]]


def _beside_ripgrep(bench, job, ours, theirs, start_up):
    bee, peer, idle = bench.race(ours, theirs, start_up, runs=9)
    return Row(job, bee, "ripgrep", peer, at_most=5 + idle.seconds / peer.seconds)


def _front_door_on_the_library(bench, ripgrep):
    """As an agent calls it: as text, within the default budget, with the rest saved for a recall."""
    for number in range(16):
        copy_library(bench.folder / "library" / str(number))
    ours, theirs = ["bee", "grep", "import", "library"], [ripgrep, "--no-config", "-n", "import", "library"]
    expected = bench.output(theirs).split("\n")[:-1]
    *shown, cut, verdict = bench.output(ours).split("\n")[:-1]
    files = len({line.partition(":")[0] for line in expected})
    assert verdict.startswith(f"bee-grep: {len(expected)} matches in {files} of ")
    assert cut.startswith(f"cut: left out {len(expected) - len(shown)} match records; see bee-recall ")
    recalled = _records(bench, cut.split()[-3:-1])
    assert {f"{it['path']}:{it['line']}" for it in recalled} == {":".join(it.split(":")[:2]) for it in expected}
    bee, peer = bench.race(ours, theirs, runs=15)
    return Row("bee grep import, 16 copies of the standard library", bee, "rg -n", peer, at_most=4, leads=True)


def rows(bench):
    ripgrep = [bench.apt("rg", "ripgrep"), *_RIPGREP]
    files = _FILES
    make_tree(bench.folder / "tree", files)
    # Start-up is the same call on a tree that has only the ignore file.
    (bench.folder / "empty").mkdir()
    (bench.folder / "empty" / ".gitignore").write_text(_IGNORED)

    for name, words in _SEARCHES.items():
        ours, theirs = ["bee-grep", *words, "tree"], [*ripgrep, "-n", *words, "tree"]
        found = sorted(f"{it['path']}:{it['line']}:{it['text']}" for it in _records(bench, ours))
        assert found and found == sorted(bench.output(theirs).splitlines()), name
        job = f"bee-grep, {name} in {files:,} files"
        yield _beside_ripgrep(bench, job, ours, theirs, ["bee-grep", *words, "empty"])

    ours, theirs = ["bee-find", "*.py", "tree"], [*ripgrep, "--files", "--type-add", "it:*.py", "--type", "it", "tree"]
    found = sorted(it["path"] for it in _records(bench, ours))
    assert found and found == sorted(bench.output(theirs).splitlines())
    yield _beside_ripgrep(bench, f"bee-find, {files:,} files", ours, theirs, ["bee-find", "*.py", "empty"])

    yield _front_door_on_the_library(bench, ripgrep[0])

    size = 200_000_000
    command = ["bee-exec", "--timeout", "0", "--", f"yes 'compiled one more unit of the build' | head -c {size}"]
    assert json.loads(bench.output(command).splitlines()[-1])["counts"]["bytes"] == size
    yield Row(f"bee-exec, {size // 10**6:,} MB of output", bench.once(command), under_mb=60)
