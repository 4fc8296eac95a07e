"""bee-diff beside git's own count of the same diff. A quarter of the size shows how time grows."""

import json

from harness import Row


def file_diff(number):
    path, hunks = f"src/part_{number % 97}/module_{number}.py", []
    for step in range(20):
        context = "".join(f"         value_{n} = compute_the_next_value(value_{n}, {step})\n" for n in range(3))
        change = f"-        total = {number} * value_{step}\n+        total = {number} * value_{step} + offset\n"
        hunks.append(f"@@ -{step * 40 + 9},7 +{step * 40 + 9},7 @@ class Task{step}:\n{context}{change}{context}")
    return f"diff --git a/{path} b/{path}\nindex 1111111..2222222 100644\n--- a/{path}\n+++ b/{path}\n{''.join(hunks)}"


def rows(bench):
    megabytes = 50
    with (bench.folder / "big.diff").open("w") as diff:
        written = files = 0
        while written < megabytes * 10**6:
            written, files = written + diff.write(file_diff(files)), files + 1
    counts = json.loads(bench.output(["bee-diff", "big.diff", "--limit", 0, "--no-save"]))["counts"]
    # Within a checkout, git would pass over what lies outside the working directory.
    git = ["env", "GIT_DIR=none", "git", "apply", "--stat", "big.diff"]
    totals = f"{counts['files']} files changed, {counts['added']} insertions(+), {counts['removed']} deletions(-)"
    assert bench.output(git).splitlines()[-1].strip() == totals
    whole, cut, peer = bench.race(["bee-diff", "big.diff"], ["bee", "diff", "big.diff"], git, runs=2)
    yield Row(f"bee-diff, {megabytes} MB", whole, "git apply --stat", peer, under_mb=80)
    yield Row(f"bee diff, {megabytes} MB into 16,000 units", cut, "git apply --stat", peer, under_mb=80)
