"""bee-log on long logs, beside the plain cut and beside the usual ways to group a service's lines."""

import json
import random
import shutil
import sys

from bench_stream import write_build_log
from harness import CHECKOUT, Row

_DRAIN = """
import sys
from drain3 import TemplateMiner
miner = TemplateMiner()
for line in open(sys.argv[1]):
    miner.add_log_message(line)
"""
_GROUPED = "sed -E 's/[0-9a-f]*[0-9][0-9a-f]*/#/g' {} | LC_ALL=C sort | uniq -c"


def _service_lines(count, as_json):
    numbers = random.Random(1)
    for n in range(count):
        level, said = "info", f"request {numbers.getrandbits(64):016x} served /orders/{numbers.randrange(10**5)}"
        if n % 1000 == 999:
            level, said = "error", f"order {numbers.randrange(10**5)} timed out after {numbers.randrange(900)} ms"
        time = f"2026-03-04T10:{n // 60000 % 60:02}:{n // 1000 % 60:02}.{n % 1000:03}Z"
        yield json.dumps({"time": time, "level": level, "msg": said}) if as_json else f"{time} {level.upper()} {said}"


def write_events(path, megabytes, as_json=False, ending=""):
    with path.open("w") as log:
        for line in _service_lines(10**12, as_json):
            if log.write(f"{line}\n") and line[-1] in 's"}' and log.tell() > megabytes * 10**6:
                break
        log.write(ending)


def rows(bench):
    megabytes, folder = 200, bench.folder
    shutil.copytree(CHECKOUT / "examples" / "shop", folder / "shop")
    failed_run = bench.output("cd shop && pytest")
    write_build_log(folder / "a.log", megabytes)
    assert "unknown type" in bench.output("bee-log a.log --limit 1")
    log, plain = bench.race("cat a.log | bee-log", "cat a.log | bee-truncate --plain", runs=3)
    yield Row(f"bee-log, {megabytes} MB of a build", log, "bee-truncate --plain", plain, at_most=2, under_mb=60)

    write_events(folder / "a.log", megabytes, ending=failed_run)
    assert "123 failed" in bench.output("bee log a.log --limit 1")
    log, plain = bench.race("cat a.log | bee-log", "cat a.log | bee-truncate --plain", runs=3)
    job = f"bee-log, {megabytes} MB of a service and a failed run"
    yield Row(job, log, "bee-truncate --plain", plain, at_most=2, under_mb=60)

    for as_json, kind in ((False, "plain"), (True, "JSON")):
        write_events(folder / "a.log", 40, as_json)
        assert bench.output("bee-log a.log").count('"type":"event"') == 2
        log, grouped = bench.race(["bee-log", "a.log"], _GROUPED.format("a.log"), runs=2)
        yield Row(f"bee-log, 40 MB of {kind} events", log, "sed, sort and uniq -c", grouped, under_mb=80)
    write_events(folder / "a.log", 20)
    log, drain = bench.race(["bee-log", "a.log"], [bench.pip("drain3") / "python", "-c", _DRAIN, "a.log"], runs=2)
    yield Row("bee-log, 20 MB of plain events", log, "drain3", drain, leads=True)
    (folder / "run.log").write_text(failed_run)
    cut, small, python = bench.race(
        ["bee-truncate", "run.log"], ["bee-exec", "--", "true"], [sys.executable, "-c", "pass"], runs=31
    )
    yield Row("bee-truncate, the example's failing run", cut, "python -c pass", python)
    yield Row("bee-exec -- true", small, "python -c pass", python, at_most=4, leads=True)
