"""`make bench`: one table of Bee beside its peers.

Each bench_SUBJECT.py here has `rows(bench)`, which makes its inputs and yields Rows, or `table(bench)`, which yields
the lines of a table of its own, or both.
"""

import argparse
import compileall
import importlib
import shutil
import sys
from pathlib import Path

import accuracy_typescript
import characters
from harness import CHECKOUT, Bench, MissingPeer

SUBJECTS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def cells(row, scale):
    ratio = row.peer and row.bee.seconds / row.peer.seconds
    goals = {f"≤ {row.at_most:.2f}×": ratio <= row.at_most} if row.at_most else {}
    goals |= {f"< {row.under_mb} MB": row.bee.megabytes < row.under_mb} if row.under_mb else {}
    return [
        row.job,
        f"{scale}×",
        f"{row.bee.seconds:.3g} s, {row.bee.megabytes:.0f} MB",
        f"{row.peer_name}: {row.peer.seconds:.3g} s, {row.peer.megabytes:.0f} MB" if row.peer else "",
        f"{ratio:.2f}" if ratio else "",
        "; ".join(f"{goal} {'met' if met else '**missed**'}" for goal, met in goals.items()),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "subjects", nargs="*", help=f"characters, typescript, or some of {', '.join(SUBJECTS)} (default: all)"
    )
    parser.add_argument("--scale", type=int, action="append", help="default: 1 and 10")
    options = parser.parse_args()
    compileall.compile_dir(CHECKOUT / "lib", quiet=1)
    if options.subjects in ([], ["characters"]):
        print(*characters.table(Bench("characters", 1)), "", sep="\n")
    if options.subjects in ([], ["typescript"]):
        print(*accuracy_typescript.table(Bench("typescript", 1)), "", sep="\n")
    if options.subjects in (["characters"], ["typescript"]):
        return 0
    print("| Job | Size | Bee | Peer | Bee ÷ peer | Goal |\n|---|---|---|---|---|---|")
    complete = True
    for subject in options.subjects or SUBJECTS:
        for scale in options.scale or (1, 10):
            bench = Bench(subject, scale)
            try:
                for row in getattr(importlib.import_module(f"bench_{subject}"), "rows", lambda _: ())(bench):
                    print(f"| {' | '.join(cells(row, scale))} |", flush=True)
            except MissingPeer as error:
                complete = False
                print(f"| {subject} | {scale}× | not measured | {error} | | |", flush=True)
            finally:
                shutil.rmtree(bench.folder)
    for subject in options.subjects or SUBJECTS:
        if table := getattr(importlib.import_module(f"bench_{subject}"), "table", None):
            try:
                print()
                for line in table(Bench(subject, 1)):
                    print(line, flush=True)
            except MissingPeer as error:
                complete = False
                print(f"{subject} was not measured: {error}")
    return 0 if complete else 1


if __name__ == "__main__":
    sys.exit(main())
