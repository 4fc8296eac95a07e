"""How many of the names that a project's tests use are in a map, and a warm map beside a full build."""

import json
import re
import shutil
import subprocess

from bench_code import copy_library
from harness import Row
from projects import PROJECTS, checkout

from bee.code.sources.languages import language_of
from bee.code.syntax.parsing import parse

NAMES = ("sqlparse", "fastify", "gin", "click", "zod", "cobra")
BUDGETS = (4000, 16000)
AIDER = "aider-chat==0.86.2"
# aider aims within 15% of a size, so it gets several tries, and its longest map that fits counts.
_AIDERS_MAP = """
import json, os, subprocess, sys, types
from aider.io import InputOutput
from aider.repomap import RepoMap
files = subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\\0")[:-1]
root, model = os.getcwd(), types.SimpleNamespace(token_count=len)
mapper, maps = RepoMap(root=root, main_model=model, io=InputOutput(pretty=False, yes=True)), []
files = [f"{root}/{it}" for it in files]
tags = mapper.get_ranked_tags([], files, set(), set())
mapper.get_ranked_tags = lambda *_, **__: tags
for budget in map(int, sys.argv[1:]):
    sizes = (budget * share // 100 for share in range(85, 116, 5))
    tries = [mapper.get_ranked_tags_map_uncached([], files, size) or "" for size in sizes]
    maps.append(max((it for it in tries if len(it) <= budget), key=len, default=""))
print(json.dumps(maps))
"""
_KINDS = {
    "class", "function", "func", "member", "method", "struct", "type", "interface", "alias", "enum", "constant",
    "const",
}  # fmt: skip


def names_that_tests_use(project, home, ctags):
    """The identifiers in the tests that, by ctags, the other files declare. Only the outermost scopes count."""
    sources = "\n".join(map(str, project.source_files(home)))
    command = [ctags, "-x", "--_xformat=%N %K %p", "-L", "-"]
    tags = subprocess.run(command, input=sources, capture_output=True, text=True, check=True).stdout.splitlines()
    declared = {it[0] for it in map(str.split, tags) if it[1] in _KINDS and it[2:] not in (["function"], ["method"])}
    used = set()
    for path in project.test_files(home):
        pending = [parse(language_of(path.name), path.read_bytes()).root]
        while pending:
            node = pending.pop()
            pending += node.children
            used.update([node.text.decode()] if node.type.endswith("identifier") else [])
    return declared & used


def _maps(bench, home, python):
    def bee(name, budget):
        command = f"cd {home} && bee-{name} --as text --budget {budget} < /dev/null"
        return bench.output(command, exits=(0, 5))

    done = subprocess.run([python, "-c", _AIDERS_MAP, *map(str, BUDGETS)], cwd=home, capture_output=True, check=True)
    aider = json.loads(done.stdout.splitlines()[-1])
    return [[bee("map", budget), it, bee("outline", budget)] for budget, it in zip(BUDGETS, aider, strict=True)]


def table(bench):
    ctags, python = bench.apt("ctags", "universal-ctags"), bench.pip(AIDER, "aider") / "python"
    columns = " | ".join(f"{budget:,}: bee-map | aider | bee-outline" for budget in BUDGETS)
    yield f"| Project | Names | Tests | {columns} |\n|---|--:|---|{'--:|' * 3 * len(BUDGETS)}"
    for project in map(PROJECTS.get, NAMES):
        home = checkout(project, bench.folder / project.name)
        wanted = names_that_tests_use(project, home, ctags)
        for tests in ("there", "removed"):
            if tests == "removed":
                subprocess.run(["git", "rm", "-q", *project.test_files(home)], cwd=home, check=True)
            maps = [it for at_budget in _maps(bench, home, python) for it in at_budget]
            shares = [f"{len(wanted.intersection(re.findall(r'[$A-Za-z0-9_]+', it))) / len(wanted):.0%}" for it in maps]
            yield f"| {project.name} ({project.language}) | {len(wanted)} | {tests} | {' | '.join(shares)} |"


def rows(bench):
    (bench.folder / ".git").mkdir()
    while (files := len(list(bench.folder.glob("code/**/*.py")))) < 2900:
        copy_library(bench.folder / "code" / str(files))
    command = ["/bin/sh", "-c", "bee-map --as text --budget 4000 < /dev/null"]
    builds = []
    for _ in range(2):
        shutil.rmtree(bench.folder / ".bee", ignore_errors=True)
        builds.append(bench.once(["bee-graph", "build"], exits=(0, 5)))
    assert "OrderedDict" in bench.output(command)
    build = min(builds, key=lambda it: it.seconds)
    yield Row(
        f"bee-map, on an unchanged graph of {files:,} files", *bench.race(command), "full build", build, at_most=0.2
    )
