"""bee-outline beside ctags, and a query beside a full build, on the standard library without its tests."""

import json
import shutil
import sysconfig
from pathlib import Path

from harness import Row

LEFT_OUT = {"site-packages", "test", "tests", "idle_test"}


def copy_library(home):
    library = Path(sysconfig.get_paths()["stdlib"])
    for path in library.rglob("*.py"):
        if not LEFT_OUT & set(path.relative_to(library).parts):
            copy = home / path.relative_to(library)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)


def check_agreement(bench, ctags):
    listed = bench.output([ctags, "-R", "-x", "--kinds-Python=cfm", "--_xformat=%F %n", "code/0"]).splitlines()
    records = map(json.loads, bench.output(["bee-outline", "code/0"]).splitlines())
    found = {f"{it['path']} {it['line']}" for it in records if it["type"] == "symbol"}
    # ctags also takes a named lambda for a function.
    assert len(found.intersection(listed)) > 0.99 * len(listed) > 10_000


def rows(bench):
    ctags = bench.apt("ctags", "universal-ctags")
    # Its own checkout, so that Bee's .gitignore does not hide it.
    (bench.folder / ".git").mkdir()
    copy_library(bench.folder / "code" / "0")
    check_agreement(bench, ctags)
    bee, peer = bench.race(["bee-outline", "code"], [ctags, "-R", "-f", "/dev/null", "code"])
    yield Row("outline of the standard library", bee, "ctags -R", peer, at_most=3.5, leads=True)

    build = bench.once(["bee-graph", "build"])
    query = ["bee-graph", "callers", "code/0/posixpath.py#normpath"]
    summary = json.loads(bench.output(query).splitlines()[-1])
    assert summary["counts"]["changed"] == 0 and summary["counts"]["resolved"] > 0
    yield Row("callers, on an unchanged graph", *bench.race(query), "full build", build, at_most=0.1)
