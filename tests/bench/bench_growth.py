"""Each job on one input, and on ten times as much. A job makes its input, and gives a command and what that says."""

import shutil

import bench_analysis
import bench_comparison
import bench_console
import bench_context
import bench_coverage
import bench_diff
import bench_json
import bench_results
import bench_store
import bench_usage
import bench_workspace
from bench_code import copy_library
from service_log import write_service_log

MB = 10**6


def truncate(bench, megabytes):
    write_service_log(bench.folder / "in", megabytes, ending="")
    return "bee-truncate in", "deadlock"


def log(bench, megabytes):
    bench_console.write_events(bench.folder / "in", megabytes)
    return "bee-log in", "timed out after"


def run(bench, megabytes):
    return f"bee-exec --timeout 0 -- 'yes compiled one more unit | head -c {megabytes * MB}'", f":{megabytes * MB}}}"


def trx(bench, megabytes):
    bench_results.write_report(
        bench.folder / "in", "<testsuite>", bench_results.junit_case, "</testsuite>", megabytes * MB
    )
    return "bee-trx in", '"testVerdict":"failed"'


def compare(bench, tests):
    for name, every in (("old", 1000), ("new", 500)):
        bench_comparison.write_run(bench.folder / name, tests, lambda number, every=every: number % every == 0)
    return "bee-compare old new", f'"new":{tests // 1000},'


def lcov(bench, megabytes):
    bench_coverage.write_report(bench.folder / "in", megabytes * MB, bench_coverage.lcov_record)
    return "bee-lcov in", '"status":"complete"'


def sarif(bench, megabytes):
    return "bee-sarif in", f'"diagnostics":{bench_analysis.write_log(bench.folder / "in", megabytes * MB)},'


def json(bench, megabytes):
    items = bench_json.write_items(bench.folder / "in", megabytes * MB, bench_json.order)
    return "bee json in", f"<{items} items at /items>"


def diff(bench, files):
    (bench.folder / "in").write_text("".join(map(bench_diff.file_diff, range(files))))
    return "bee-diff in", f'"files":{files},'


def rollout(bench, megabytes):
    bench_usage.write_log(bench.folder / "in", bench_usage.Rollout(), bench_usage.codex_step, megabytes * MB)
    return "bee-rollout in", '"status":"complete"'


def estimate(bench, megabytes):
    bench_context.write_mixed_text(bench.folder / "in", megabytes * MB)
    return "bee-estimate in", '"status":"complete"'


def audit(bench, files):
    bench_context.write_pages(bench.folder / "docs", files, bench_context.write_rules(bench.folder))
    return "bee-audit AGENTS.md --against docs --near", '"totalFindings":50'


def grep(bench, files):
    bench_workspace.make_tree(bench.folder / "tree", files)
    return "bee grep return tree", "return"


def outline(bench, copies):
    for number in range(copies):
        copy_library(bench.folder / "code" / str(number))
    return "bee-outline code", f"code/{copies - 1}/posixpath.py#normpath"


def preview(bench, items):
    root = bench_store.fill(bench, "sqlite", items)
    return bench_store.preview(root, bench_store.QUERIES["every memory matches"]), '"status":"complete"'


JOBS = [
    ("bee-truncate", truncate, 20, "MB of a service's log"),
    ("bee-log", log, 20, "MB of a service's log"),
    ("bee-exec", run, 50, "MB of output"),
    ("bee-trx", trx, 20, "MB of JUnit"),
    ("bee-compare", compare, 100_000, "tests"),
    ("bee-lcov", lcov, 10, "MB of LCOV"),
    ("bee-sarif", sarif, 10, "MB"),
    ("bee json", json, 5, "MB of objects"),
    ("bee-diff", diff, 2000, "files"),
    ("bee-rollout", rollout, 100, "MB of a Codex log"),
    ("bee-estimate", estimate, 100, "MB of text"),
    ("bee-audit --near", audit, 2000, "files"),
    ("bee grep", grep, 3000, "files"),
    ("bee-outline", outline, 1, "standard library"),
    ("bee-budget", preview, 10_000, "items that all match"),
]


def measured(bench, job, size):
    shutil.rmtree(bench.folder)
    # Its own checkout, so that Bee's .gitignore does not hide it.
    (bench.folder / ".git").mkdir(parents=True)
    command, expected = job(bench, size)
    assert expected in bench.output(command), command
    return bench.once(command)


def table(bench):
    yield "| Job | Input | CPU time | With ten times the input | Memory |\n|---|---|--:|--:|--:|"
    for name, job, size, unit in JOBS:
        small, large = measured(bench, job, size), measured(bench, job, size * 10)
        time = f"{small.cpu_seconds:.2g} s | {large.cpu_seconds / small.cpu_seconds:.1f} times as long"
        yield f"| `{name}` | {size:,} {unit} | {time} | {small.megabytes:.0f} MB, then {large.megabytes:.0f} |"
