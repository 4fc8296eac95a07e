"""How many of a failing run's causes an agent gets to see in 2,048 characters, for real runners and three cuts.

Each project has five bugs. The first fails 120 tests. The others fail one test each, in between: two raise an error,
and two return a wrong value.
"""

import re
from dataclasses import dataclass

BUDGET = 2048
CUTS = {
    "head and tail": ("cat run.log", lambda text: text[: BUDGET // 2] + text[-BUDGET // 2 :]),
    "grep": ("grep -iE 'error|fail' run.log", lambda text: text[:BUDGET]),
    "Bee": (f"bee-truncate --as text --budget {BUDGET} run.log", str),
}
RAISING = {"price": "no price for this article", "zone": "the zone is not served", "coupon": "the coupon has expired"}
WRONG = {"tax": 7919, "weight": 6007}
CALLS = [it for rare in ("zone", "tax", "coupon", "weight", "price") for it in ["price"] * 24 + ["free"] * 20 + [rare]]


@dataclass
class Project:
    """The templates of one line each of `source` and `tests`, which start and end as their `{}` says."""

    command: str
    source: tuple[str, str]
    raises: str
    returns: str
    tests: tuple[str, str]
    test: str


def _python(command, frame, test):
    raises, returns = "def {name}(): raise LookupError('{said}')", "def {name}(): return {value}"
    return Project(command, ("shop.py", "{}"), raises, returns, ("test_shop.py", frame), test)


def _javascript(command, start, check):
    raises, returns = "exports.{name} = () => {{ throw new Error('{said}') }}", "exports.{name} = () => {value}"
    frame = start + "\nconst shop = require('./shop')\n{}"
    test = f"it('{{name}}_{{n}}', () => {{{{ {check} }}}})"
    return Project(command, ("shop.js", "{}"), raises, returns, ("shop.test.js", frame), test)


def _projects(bench):
    yield (
        "pytest",
        _python("touch pytest.ini; pytest", "import shop\n{}", "def test_{name}_{n}(): assert shop.{name}() == 0"),
    )
    frame = "import shop, unittest\nclass Shop(unittest.TestCase):\n{}"
    test = "    def test_{n:03}_{name}(self): self.assertEqual(shop.{name}(), 0)"
    yield "unittest", _python("python -m unittest", frame, test)
    start, check = "const assert = require('assert')", "assert.strictEqual(shop.{name}(), 0)"
    yield "node --test", _javascript("node --test", start + ", it = require('node:test')", check)
    yield "Mocha", _javascript(f"{bench.npm('mocha@10')}/.bin/mocha shop.test.js", start, check)
    jest = f"{bench.npm('jest@29')}/.bin/jest --config '{{}}'"
    yield "Jest", _javascript(jest, "", "expect(shop.{name}()).toBe(0)")
    cargo = f"{bench.apt('cargo', 'cargo')} test --offline"
    yield "cargo test", Project(
        f'printf \'[package]\\nname = "shop"\\nversion = "0.1.0"\\n[lib]\\npath = "shop.rs"\\n\' > Cargo.toml; {cargo}',
        ("shop.rs", "{}\n#[cfg(test)] mod tests;"),
        'pub fn {name}() -> i32 {{ panic!("{said}") }}',
        "pub fn {name}() -> i32 {{ {value} }}",
        ("tests.rs", "{}"),
        "#[test] fn t{n:03}_{name}() {{ assert_eq!(::{name}(), 0) }}",
    )  # fmt: skip


def _write(folder, project):
    source = [project.raises.format(name=name, said=said) for name, said in RAISING.items()]
    source += [project.returns.format(name=name, value=value) for name, value in (WRONG | {"free": 0}).items()]
    tests = [project.test.format(name=name, n=n) for n, name in enumerate(CALLS)]
    for (file, frame), lines in ((project.source, source), (project.tests, tests)):
        (folder / file).write_text(frame.replace("{}", "\n".join(lines)) + "\n")


def _visible(printed, file):
    """An error needs its message and its place, and a wrong value needs itself and its test's name."""
    places = set(re.findall(rf'{re.escape(file)}(?::|", line )(\d+)', printed))
    raised = sum(said in printed and str(line) in places for line, said in enumerate(RAISING.values(), 1))
    return raised + sum(str(value) in printed and name in printed for name, value in WRONG.items())


def table(bench):
    yield f"| Runner | Characters printed | {' | '.join(CUTS)} | Bee's characters |\n|---{'|--:' * (len(CUTS) + 2)}|"
    for number, (runner, project) in enumerate(_projects(bench)):
        (folder := bench.folder / str(number)).mkdir()
        _write(folder, project)
        bench.output(f"cd {number}; ({project.command}) > ../run.log 2>&1; true")
        log, file = (bench.folder / "run.log").read_text(), project.source[0]
        assert _visible(log, file) == len(RAISING) + len(WRONG), log[-500:]
        printed = [cut(bench.output(command)) for command, cut in CUTS.values()]
        seen = " | ".join(f"{_visible(it, file)} of {_visible(log, file)}" for it in printed)
        yield f"| {runner} | {len(log):,} | {seen} | {len(printed[-1]):,} |"
