"""How often the one faulty edit among eleven is the first suspect, and whether `affected` lists the tests it fails."""

import json
import re
from itertools import islice
from statistics import fmean

from faults import changes
from projects import PROJECTS, checkout, install_runner

NAMES = ("sqlparse", "mux", "click", "cobra")
TRIALS = 20
_SECONDS = 40


def _records(bench, home, command):
    return [json.loads(line) for line in bench.output(f"cd {home} && {command}", exits=(0, 1, 5)).splitlines()]


def _run_tests(bench, project, home):
    """Their exit code. A fault may make them loop or grow without end."""
    (bench.folder / "tests.sh").write_text(f"ulimit -t 15; ulimit -d 3000000; {project.command}")
    command = f"cd {home} && timeout -s KILL {_SECONDS} sh ../tests.sh > ../run.log 2>&1 < /dev/null; echo $?"
    return int(bench.output(command))


def _chances_by_name(sites, printed):
    """Of being first and among the first three, if edits are ranked by their function's name in the output."""
    counts = [len(re.findall(rf"(?<![A-Za-z]){re.escape(it.function)}(?![a-z])", printed)) for it in sites]
    ahead, tied = sum(it > counts[0] for it in counts), counts.count(counts[0])
    return [min(max(places - ahead, 0) / tied, 1) for places in (1, 3)]


def _selection(bench, home, path, fault, failed):
    """For the faulty edit alone: whether it lists every failed test or cannot tell, and the share to run."""
    line = fault.path.read_text().split("\n")[fault.line - 1]
    old = bench.output(["git", "-C", home, "show", f"HEAD:{path}"]).split("\n")[fault.line - 1]
    hunk = f"@@ -{fault.line} +{fault.line} @@\n-{old}\n+{line}\n"
    (bench.folder / "fault.diff").write_text(f"--- a/{path}\n+++ b/{path}\n{hunk}")
    *affected, summary = _records(bench, home, "bee-graph affected --diff ../fault.diff")
    if summary["exitCode"]:
        return True, 1
    listed = {it["name"].rpartition(".")[2] for it in affected}
    return {re.split(r"[\[/]", it)[0] for it in failed} <= listed, len(affected) / summary["counts"]["tests"]


def _trials(bench, project):
    home = checkout(project, bench.folder / project.name)
    install_runner(bench, project, home)
    # It passes as released. This also fills the compiler's cache.
    bench.output(f"cd {home} && {project.command}", exits=(0,))
    for sites in changes(project, home, "bench"):
        if _run_tests(bench, project, home) != 1 or "[build failed]" in (printed := _printed(bench)):
            continue
        records = _records(bench, home, "bee-log ../run.log | bee-suspect")
        path, line = str(sites[0].path.relative_to(home)), sites[0].line
        hits = [it["path"] == path and it["line"] <= line <= it["endLine"] for it in records if it["type"] == "suspect"]
        failed = [it["name"] for it in records if it["type"] == "test" and it["outcome"] == "failed"]
        yield (
            any(hits[:1]),
            any(hits[:3]),
            *_chances_by_name(sites, printed),
            *_selection(bench, home, path, sites[0], failed),
        )


def _printed(bench):
    return (bench.folder / "run.log").read_text(errors="replace")


def table(bench):
    yield "| Project | Trials | First | In three | By name: first | in three | Affected: all failed | share of tests |"
    yield f"|---|{'--:|' * 7}"
    for project in map(PROJECTS.get, NAMES):
        shares = (f"{fmean(column):.0%}" for column in zip(*islice(_trials(bench, project), TRIALS), strict=True))
        yield f"| {project.name} ({project.language}) | {TRIALS} | {' | '.join(shares)} |"
