"""bee-sarif beside loading the same log whole."""

import json
import sys

from harness import Row

LOAD_WHOLE = """
import json, sys
with open(sys.argv[1]) as file:
    print(sum(len(run["results"]) for run in json.load(file)["runs"]))
"""


def result(number):
    region = {"startLine": number % 900 + 1, "startColumn": 9, "endLine": number % 900 + 1, "endColumn": 24}
    place = {"artifactLocation": {"uri": f"file:///ci/src/part{number % 97}/File{number // 40}.cs"}, "region": region}
    return {
        "ruleId": f"CA{1000 + number % 200}",
        "level": ("error", "warning", "warning", "note")[number % 4],
        "message": {"text": f"Member 'Handle{number}' does not access instance data and can be marked as static"},
        "locations": [{"physicalLocation": place}],
        "properties": {"warningLevel": 1},
    }


def write_log(path, size):
    with open(path, "w") as file:
        written, number = file.write('{"version": "2.1.0", "runs": [{"results": [\n'), 0
        while written < size:
            written += file.write(",\n" * bool(number) + json.dumps(result(number), indent=2))
            number += 1
        file.write('], "tool": {"driver": {"name": "lint"}}}]}\n')
    return number


def rows(bench):
    megabytes, log = 20, bench.folder / "big.sarif"
    results = write_log(log, megabytes * 10**6)
    summary = json.loads(bench.output(["bee-sarif", log]).splitlines()[-1])
    whole = [sys.executable, "-c", LOAD_WHOLE, log]
    assert summary["counts"]["diagnostics"] == results == int(bench.output(whole))
    bee, peer = bench.race(["bee-sarif", log], whole)
    yield Row(f"bee-sarif, {megabytes} MB", bee, "json.load alone", peer, under_mb=60, leads=True)
