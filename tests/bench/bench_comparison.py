"""bee-compare on two runs of 100,000 tests, beside bee-trx on one of them."""

import json

from harness import Row


def write_run(path, tests, fails):
    with path.open("w") as file:
        file.write('<testsuites><testsuite name="pytest">\n')
        for number in range(tests):
            file.write(
                f'<testcase classname="tests.test_module_{number // 500}" name="test_case[{number}]" time="0.003"'
            )
            failure = f'<failure message="KeyError: {number}">shop/p{number % 7}.py:12: KeyError</failure>'
            file.write(f">{failure}</testcase>\n" if fails(number) else "/>\n")
        file.write("</testsuite></testsuites>\n")


def rows(bench):
    tests = 100_000
    for every in (1000, 20, 1):
        # A tenth of the failures are fixed and as many are new, unless all fail.
        write_run(bench.folder / "old.xml", tests, lambda n, every=every: n % every == 0)
        write_run(bench.folder / "new.xml", tests, lambda n, every=every: (n - (n // every % 10 == 0)) % every == 0)
        failures, moved = tests // every, tests // every // 10 * (every > 1)
        counts = json.loads(bench.output("bee-compare old.xml new.xml --limit 0"))["counts"]
        assert counts == {"new": moved, "fixed": moved, "known": failures - moved, "gone": 0}, counts
        compare, last = ["bee-compare", "old.xml", "new.xml"], ["bee-compare", "--last", f"every-{every}", "new.xml"]
        both, one, *kept = bench.race(
            compare, ["bee-trx", "new.xml"], *[last] * (every > 1), runs=5 if every > 1 else 1
        )
        yield Row(f"bee-compare, 100,000 tests of which {failures:,} fail", both, "bee-trx on one run", one, 3, 150)
        yield from (Row("the same with --last", it, "bee-trx on one run", one) for it in kept)
