"""`make bench`: tables of Bee beside its peers.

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


def line_of(row):
    ratio = row.peer and row.bee.seconds / row.peer.seconds
    goals = {f"≤ {row.at_most:.3g}": ratio <= row.at_most} if row.at_most else {}
    goals |= {f"< {row.under_mb} MB": row.bee.megabytes < row.under_mb} if row.under_mb else {}
    cells = [
        row.job,
        f"{row.bee.seconds:.3g} s, {row.bee.megabytes:.0f} MB",
        f"{row.peer_name}: {row.peer.seconds:.3g} s, {row.peer.megabytes:.0f} MB" if row.peer else "",
        f"{ratio:.2f}" if ratio else "",
        "; ".join(f"{goal} {'met' if met else '**missed**'}" for goal, met in goals.items()),
    ]
    return f"| {' | '.join(cells)} |"


def measured(subjects, function_name, missing):
    """All that the function of this name gives in each subject. A peer that cannot be had is added to `missing`."""
    for subject in subjects:
        if function := getattr(importlib.import_module(f"bench_{subject}"), function_name, None):
            print(f"measuring {subject}", file=sys.stderr)
            bench = Bench(subject)
            try:
                yield list(function(bench))
            except MissingPeer as error:
                missing.append(f"{subject} was not measured: {error}")
            finally:
                shutil.rmtree(bench.folder)


def main():
    tables = {"characters": characters.table, "typescript": accuracy_typescript.table}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", help=f"some of {', '.join([*tables, *SUBJECTS])} (default: all)")
    parser.add_argument("--times-only", action="store_true", help="leave out the subjects' own tables")
    options = parser.parse_args()
    wanted, missing = options.subjects or [*tables, *SUBJECTS], []
    subjects = [name for name in wanted if name not in tables]
    compileall.compile_dir(CHECKOUT / "lib", quiet=1)
    rows = [row for found in measured(subjects, "rows", missing) for row in found]
    for leads in (True, False):
        if lines := [line_of(row) for row in rows if row.leads == leads]:
            print("| Job | Bee | Peer | Bee ÷ peer | Goal |\n|---|---|---|--:|---|", *lines, "", sep="\n", flush=True)
    if not options.times_only:
        for lines in measured(subjects, "table", missing):
            print(*lines, "", sep="\n", flush=True)
        for name in filter(tables.__contains__, wanted):
            print(*tables[name](Bench(name)), "", sep="\n", flush=True)
    return "\n".join(missing) or 0


if __name__ == "__main__":
    sys.exit(main())
