"""bee-truncate on a long build log, beside the pipeline that it replaces."""

from harness import Row


def write_build_log(path, megabytes):
    with path.open("w") as log:
        for block in range(megabytes):
            lines = (f"[{block}/{n:05}] compiling src/module_{n % 97}/unit.c -> unit.o\n" for n in range(19500))
            log.write(f"{''.join(lines)}src/module_{block}/unit.c:7: error: unknown type\n"[-(10**6) :])


def rows(bench):
    megabytes = 200 * bench.scale
    write_build_log(bench.folder / "build.log", megabytes)
    assert "error: unknown type" in bench.output("bee-truncate build.log")
    bee, pipeline = bench.race(
        "cat build.log | bee-truncate", "cat build.log | tee saved.log | grep -iE 'error|fail|fatal|panic' | tail"
    )
    yield Row(f"bee-truncate, {megabytes} MB of text", bee, "tee, grep and tail", pipeline, under_mb=60)
