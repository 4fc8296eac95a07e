"""`make bench BENCH=typescript`: how far bee-graph's callers agree with TypeScript's language service.

python tests/bench/accuracy_typescript.py [PACKAGE ...] lists the calls on which they differ, too.
"""

import json
import shutil
import sys
from pathlib import Path

from accuracy_code import agreement, ask_bee, table_head
from harness import Bench

TYPESCRIPT = "typescript@5.9.3"
# These packages ship their sources.
PROJECTS = (
    "rxjs@7.8.2",
    "zod@3.25.76",
    "@tanstack/query-core@5.90.2",
    "mobx@6.13.7",
    "@trpc/server@11.4.3",
    "immer@10.1.1",
    "@reduxjs/toolkit@2.8.2",
)


def unpack(bench, package):
    """Its `src`, as a checkout of its own."""
    archive = bench.output(["npm", "pack", "--silent", "--ignore-scripts", package], (0,)).split()[-1]
    root = bench.folder / archive.removesuffix(".tgz")
    (root / ".git").mkdir(parents=True)
    bench.output(["tar", "xzf", archive, "-C", root, "--strip-components=1", "package/src"], (0,))
    return root


def table(bench, packages=PROJECTS, show_differences=False):
    typescript = bench.npm(TYPESCRIPT) / "typescript"
    yield from table_head("TypeScript")
    for package in packages:
        root = unpack(bench, package)
        asked = bench.output(["node", Path(__file__).with_name("typescript_calls.cjs"), typescript, root], (0,))
        places, unanswered = ({tuple(it) for it in part} for part in json.loads(asked))
        ids, calls = ask_bee(root)
        known = (it for it in places if ids.get(it[2:4], "").endswith(it[4] or "default"))
        truth = {(path, line, ids[home, start]) for path, line, home, start, _ in known}
        yield agreement(package, root, truth, calls, unanswered, show_differences)
    shutil.rmtree(bench.folder)


if __name__ == "__main__":
    print(*table(Bench("typescript"), sys.argv[1:] or PROJECTS, True), sep="\n")
