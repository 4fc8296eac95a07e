"""bee-truncate on long logs, beside the pipeline that it replaces."""

import json
import shutil
import sysconfig
from pathlib import Path

from harness import CHECKOUT, Row
from service_log import write_service_log


def write_build_log(path, megabytes):
    with path.open("w") as log:
        for block in range(megabytes):
            lines = (f"[{block}/{n:05}] compiling src/module_{n % 97}/unit.c -> unit.o\n" for n in range(19500))
            log.write(f"{''.join(lines)}src/module_{block}/unit.c:7: error: unknown type\n"[-(10**6) :])


def rows(bench):
    yield from _service_with_a_failed_run(bench)
    yield from _build(bench)
    yield from _lines_that_all_differ(bench)


def _service_with_a_failed_run(bench):
    megabytes, log = 100, bench.folder / "service.log"
    shutil.copytree(CHECKOUT / "examples" / "shop", bench.folder / "shop")
    write_service_log(log, megabytes, ending=bench.output("cd shop && pytest"))
    printed = bench.output("bee-truncate service.log --as text")
    for said in ("KeyError", "ValueError", "ZeroDivisionError", "123 failed, 6 passed", "timed out", "deadlock"):
        assert said in printed, said
    assert f"text lines {int(bench.output('wc -l < service.log'))};" in printed
    bee, pipeline = bench.race(
        "cat service.log | bee-truncate", "cat service.log | tee saved.log | grep -iE 'error|fail' | tail"
    )
    job = f"bee-truncate, {megabytes} MB of a service's log and a failed run"
    yield Row(job, bee, "tee, grep and tail", pipeline, at_most=4, under_mb=60, leads=True)


def _lines_that_all_differ(bench):
    """The standard library's source, each line once."""
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    text = b"".join(dict.fromkeys(line for file in files for line in file.read_bytes().splitlines(keepends=True)))
    text = text[: text.index(b"\n", 2 * 10**6) + 1]
    (bench.folder / "source.txt").write_bytes(text)
    summary = json.loads(bench.output("bee-truncate source.txt").splitlines()[-1])
    assert summary["counts"]["textLines"] == text.count(b"\n")
    bee, plain = bench.race(["bee-truncate", "source.txt"], ["bee-truncate", "--plain", "source.txt"])
    yield Row("bee-truncate, 2 MB of lines that all differ", bee, "bee-truncate --plain", plain, under_mb=60)


def _build(bench):
    megabytes = 200
    write_build_log(bench.folder / "build.log", megabytes)
    assert "error: unknown type" in bench.output("bee-truncate build.log")
    bee, pipeline = bench.race(
        "cat build.log | bee-truncate", "cat build.log | tee saved.log | grep -iE 'error|fail|fatal|panic' | tail"
    )
    yield Row(f"bee-truncate, {megabytes} MB of text", bee, "tee, grep and tail", pipeline, under_mb=60)
