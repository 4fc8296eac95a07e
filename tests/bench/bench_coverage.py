"""bee-lcov beside lcov-parse, lcov and a bare pass of expat."""

import json
import random
import re
import sys

from harness import Row

LCOV_PARSE = """
require(process.argv[1] + "/lcov-parse")(process.argv[2], (error, files) => {
  let total = 0, covered = 0;
  for (const file of files) for (const line of file.lines.details) { total++; covered += line.hit > 0; }
  console.log(covered, total);
});
"""
BARE_EXPAT = """
import sys
from xml.parsers import expat
covered = total = 0
def start(name, attributes):
    global covered, total
    if name == "line":
        total += 1
        covered += attributes["hits"] != "0"
parser = expat.ParserCreate()
parser.StartElementHandler = start
with open(sys.argv[1], "rb") as file:
    while data := file.read(1 << 20):
        parser.Parse(data)
parser.Parse(b"", True)
print(covered, total)
"""


def source_file(chance):
    """Functions as lists of (line, hits, hits of each branch). About a fifth of the lines never ran."""
    functions, line = [], 0
    for _ in range(chance.randint(2, 30)):
        calls = 0 if chance.random() < 0.12 else int(chance.paretovariate(0.6))
        line += 3
        lines = [(line, calls, [])]
        for _ in range(chance.randint(2, 20)):
            line += chance.choice((1, 1, 1, 2))
            hits = 0 if chance.random() < 0.1 else calls
            taken = chance.randint(0, hits)
            lines.append((line, hits, [taken, hits - taken] if chance.random() < 0.12 else []))
        functions.append(lines)
    return functions


def lcov_record(functions):
    lines = [line for function in functions for line in function]
    branches = [(line, way, hits and taken) for line, hits, ways in lines for way, taken in enumerate(ways)]
    ran = {line for line, hits, _ in lines if hits}
    rows = [f"FN:{function[0][0]},handleRequest{index}" for index, function in enumerate(functions)]
    rows += [f"FNDA:{function[0][1]},handleRequest{index}" for index, function in enumerate(functions)]
    rows += [f"FNF:{len(functions)}", f"FNH:{sum(function[0][1] > 0 for function in functions)}"]
    rows += [f"DA:{line},{hits}" for line, hits, _ in lines] + [f"LF:{len(lines)}", f"LH:{len(ran)}"]
    rows += [f"BRDA:{line},0,{way},{taken if line in ran else '-'}" for line, way, taken in branches]
    rows += [f"BRF:{len(branches)}", f"BRH:{sum(taken > 0 for _, _, taken in branches)}"]
    return "\n".join(["TN:", "SF:@", *rows, "end_of_record\n"])


def cobertura_lines(lines):
    rows = []
    for line, hits, ways in lines:
        taken = sum(way > 0 for way in ways)
        branch = f'branch="true" condition-coverage="{50 * taken}% ({taken}/2)"' if ways else 'branch="false"'
        rows.append(f'    <line number="{line}" hits="{hits}" {branch}/>')
    return "\n".join(["<lines>", *rows, "</lines>"])


def cobertura_class(functions, methods=""):
    lines = cobertura_lines(line for function in functions for line in function)
    return f'<class name="@" filename="@">\n<methods>{methods}</methods>\n{lines}\n</class>\n'


def cobertura_class_with_methods(functions):
    methods = (f'<method name="handle" signature="()V">\n{cobertura_lines(it)}\n</method>\n' for it in functions)
    return cobertura_class(functions, "".join(methods))


def write_report(path, size, render, head="", tail=""):
    chance = random.Random(1)
    shapes = [render(source_file(chance)) for _ in range(500)]
    with open(path, "w") as file:
        written, number = file.write(head), 0
        while written < size:
            written += file.write(chance.choice(shapes).replace("@", f"src/part{number % 97}/module{number}.js"))
            number += 1
        file.write(tail)
    return path


def agree(bench, report, peer, pattern=r"(\d+) (\d+)", repeats=1):
    lines = json.loads(bench.output(["bee-lcov", report, "--limit", 0, "--no-save"], (0,)))["lines"]
    theirs = tuple(map(int, re.search(pattern, bench.output(peer, (0,))).groups()))
    assert (lines["covered"] * repeats, lines["total"] * repeats) == theirs, (lines, theirs)


def rows(bench):
    megabytes = 50
    report = write_report(bench.folder / "big.info", megabytes * 10**6, lcov_record)
    job = f"bee-lcov, {megabytes} MB of LCOV"
    lcov_parse = ["node", "-e", LCOV_PARSE, bench.npm("lcov-parse"), report]
    lcov = [bench.apt("lcov", "lcov"), "--summary", report]
    agree(bench, report, lcov_parse)
    agree(bench, report, lcov, r"lines\.+: \S+ \((\d+) of (\d+)")
    bee, node, perl = bench.race(["bee-lcov", report], lcov_parse, lcov)
    yield Row(job, bee, "lcov-parse", node, at_most=1 / 2, under_mb=200, leads=True)
    yield Row(job, bee, "lcov --summary", perl, at_most=1 / 4)

    head, tail = '<coverage><packages><package name="p"><classes>\n', "</classes></package></packages></coverage>\n"
    shapes = [("Cobertura", cobertura_class, 1), ("Cobertura with methods", cobertura_class_with_methods, 2)]
    for name, render, repeats in shapes:
        report = write_report(bench.folder / "big.xml", megabytes * 10**6, render, head, tail)
        expat = [sys.executable, "-c", BARE_EXPAT, report]
        agree(bench, report, expat, repeats=repeats)
        bee, bare = bench.race(["bee-lcov", report], expat)
        yield Row(f"bee-lcov, {megabytes} MB of {name}", bee, "expat with a handler", bare, at_most=1.3)
