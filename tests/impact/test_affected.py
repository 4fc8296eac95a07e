import os

import pytest

from changes import SHOP, commit, edit, git
from mutations import as_people_save_it
from support import run, spawn, write


def affected(*flags, **settings):
    return run("graph", "affected", *flags, **settings).assert_valid()


def names(result):
    return sorted(it["name"] for it in result.of("affected"))


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("shop/tax.py", "net + net", "net - net", ["test_paying"]),
        ("shop/tax.py", "RATE = 20", "RATE = 19", ["test_paying"]),
        ("shop/tax.py", "cents % 5", "cents % 10", ["test_coins"]),
        ("shop/tax.py", "def rounded", "def to_coins", ["test_coins", "test_wording"]),
        ("shop/cart.py", "append(price)", "append(-price)", ["test_counting", "test_paying"]),
        ("shop/cart.py", "len(self.prices)", "0", ["test_counting", "test_paying"]),
        ("shop/labels.py", '"Item: "', '"Item:  "', ["test_wording"]),
        ("shop/labels.py", "def label", "import missing\n\n\ndef label", ["test_coins", "test_wording"]),
        ("shop/labels.py", '    return "Item: " + name\n', "    pass\n", ["test_wording"]),
        ("tests/conftest.py", "    cart.add(100)\n", "", ["test_counting", "test_paying"]),
        ("tests/test_cart.py", "== 1\n", "== 2\n", ["test_counting"]),
        ("shop/tax.py", "    return cents -", "    # To five.\n    return cents  -", []),
        ("README.md", "due", "late", []),
    ],
)
def test_it_gives_the_tests_that_can_reach_an_edit(path, old, new, expected):
    commit(SHOP)
    edit(path, old, new)
    result = affected()
    assert (names(result), result.exit_code) == (expected, 0)
    assert (result.summary["counts"]["tests"], result.summary["counts"]["affected"]) == (4, len(expected))


def test_it_gives_the_path_and_says_which_is_a_guess():
    commit(SHOP | {"tests/test_tax.py": "from shop import tax\n\n\ndef test_gross():\n    assert tax.gross(5) == 6\n"})
    edit("shop/tax.py", "net + net", "net - net")
    assert run("graph", "affected", "--as", "text").stdout.splitlines() == [
        "tests/test_tax.py:4: test_gross reaches gross",
        "tests/test_cart.py:1: test_paying may reach Cart.due > gross",
        "bee-graph: 2 of 5 tests can reach the change (exit 0)",
    ]


@pytest.mark.parametrize("change", [("rm", "shop/labels.py"), ("mv", "shop/labels.py", "shop/words.py")])
def test_a_file_that_is_gone_affects_those_that_import_it(change):
    commit(SHOP)
    git(*change)
    assert names(affected()) == ["test_coins", "test_wording"]


def test_an_untracked_test_is_affected_and_an_untracked_report_is_only_named():
    commit(SHOP)
    write("tests/test_new.py", "def test_new():\n    assert True\n")
    write("report.xml", "<testsuite/>")
    result = affected()
    assert (names(result), result.warning_codes, result.exit_code) == (["test_new"], ["untracked"], 0)


LANGUAGES = {
    "javascript": (
        {
            "src/sum.js": "export function sum(a, b) {\n  return a + b;\n}\n"
            "export function neg(a) {\n  return -a;\n}\n",
            "src/sum.test.js": "import { sum, neg } from './sum.js';\ndescribe('sum', () => {\n"
            "  it('adds', () => {\n    expect(sum(1, 2)).toBe(3);\n  });\n"
            "  it.each([\n    ['one', 1],\n  ])('doubles %s', (_, n) => {\n    expect(sum(n, n)).toBe(2);\n  });\n});\n"
            "describe('set up', () => {\n  let n;\n  beforeEach(() => { n = sum(1, 1); });\n"
            "  it('is two', () => expect(n).toBe(2));\n});\n"
            "test('negates', () => {\n  expect(neg(1)).toBe(-1);\n});\n",
        },
        ["adds", "doubles %s", "is two"],
    ),
    "commonjs": (
        {
            "sum.js": "function sum(a, b) {\n  return a + b;\n}\nfunction neg(a) {\n  return -a;\n}\n"
            "module.exports = { sum, neg };\n",
            "test/all.js": "const { sum, neg } = require('../sum');\ntest('adds', () => sum(1, 2));\n"
            "test('negates', () => neg(1));\n",
        },
        ["adds"],
    ),
    "go": (
        {
            "sum.go": "package m\ntype Op interface{ Do(a, b int) int }\ntype Sum struct{}\n"
            "func (Sum) Do(a, b int) int {\n\treturn a + b\n}\nfunc Run(op Op) int { return op.Do(1, 2) }\n"
            "func Neg(a int) int { return -a }\n",
            "sum_test.go": "package m\nfunc TestRun(t *testing.T) { Run(Sum{}) }\n"
            "func TestNeg(t *testing.T) { Neg(1) }\n",
        },
        ["TestRun"],
    ),
    "rust": (
        {
            "src/lib.rs": "fn sum(a: i32, b: i32) -> i32 {\n    a + b\n}\n#[cfg(test)]\n"
            "mod tests {\n    use super::*;\n"
            "    #[test]\n    fn adds() { assert_eq!(sum(1, 2), 3); }\n"
            "    #[test]\n    fn other() { assert!(true); }\n}\n"
        },
        ["tests.adds"],
    ),
    "java": (
        {
            "src/main/java/com/example/Sum.java": "package com.example;\nclass Sum {\n  int of(int a, int b) {\n"
            "    return a + b;\n  }\n  int neg(int a) { return -a; }\n}\n",
            "src/test/java/com/example/SumTest.java": "package com.example;\nclass SumTest {\n"
            "  @Test\n  void adds() { new Sum().of(1, 2); }\n  @Test void negates() { new Sum().neg(1); }\n}\n",
        },
        ["SumTest.adds"],
    ),
    "csharp": (
        {
            "Sum.cs": "class Sum {\n  public int Of(int a, int b) {\n    return a + b;\n  }\n}\n",
            "Sum.Tests/Adding.cs": "class Adding {\n  [Fact]\n  public void Adds() { new Sum().Of(1, 2); }\n"
            "  [Fact]\n  public void Other() { }\n}\n",
        },
        ["Adding.Adds"],
    ),
    "ruby": (
        {
            "lib/sum.rb": "class Sum\n  def of(a, b)\n    a + b\n  end\n  def neg(a)\n    -a\n  end\nend\n",
            "spec/sum_spec.rb": "describe Sum do\n  it 'adds' do\n    Sum.new.of(1, 2)\n  end\n"
            "  it 'negates' do\n    Sum.new.neg(1)\n  end\nend\n",
        },
        ["adds"],
    ),
    "cpp": (
        {
            "sum.cc": "int sum(int a, int b) {\n  return a + b;\n}\nint neg(int a) { return -a; }\n",
            "sum_test.cc": "TEST(Sum, Adds) {\n  EXPECT_EQ(sum(1, 2), 3);\n}\nTEST(Sum, Negates) {\n  neg(1);\n}\n",
        },
        ["Sum.Adds"],
    ),
    "php": (
        {
            "src/Sum.php": "<?php\nclass Sum {\n  function of($a, $b) {\n    return $a + b;\n  }\n}\n",
            "tests/SumTest.php": "<?php\nclass SumTest extends TestCase {\n"
            "  function testAdds() { (new Sum())->of(1, 2); }\n  function testOther() { }\n}\n",
        },
        ["SumTest.testAdds"],
    ),
    "kotlin": (
        {
            "src/main/Sum.kt": "fun sum(a: Int, b: Int): Int {\n    return a + b\n}\n",
            "src/test/SumTest.kt": "class SumTest {\n    @Test\n    fun adds() {\n        sum(1, 2)\n    }\n\n"
            "    @Test\n    fun other() {\n    }\n}\n",
        },
        ["SumTest.adds"],
    ),
    "overrides": (
        {
            "ops.py": "class Op:\n    def run(self):\n        return self.do(1, 2)\n    def do(self, a, b): ...\n"
            "class Sum(Op):\n    def do(self, a, b):\n        return a + b\n",
            "test_ops.py": "import unittest\nfrom ops import Sum\nclass Ops(unittest.TestCase):\n"
            "    def setUp(self):\n        self.n = Sum().run()\n    def test_n(self):\n        assert self.n\n"
            "def test_other(): ...\n",
        },
        ["Ops.test_n"],
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_its_own_form_of_test(language):
    files, expected = LANGUAGES[language]
    commit(files)
    edit(next(iter(files)), "a + b", "a - b")
    result = affected()
    assert (names(result), result.exit_code) == (expected, 0)


@pytest.mark.parametrize(
    ("more", "path", "old", "new", "code"),
    [
        ({}, "pytest.ini", ".", "shop", "cannot-tell"),
        ({"tests/test_docs.py": "def test_it():\n    open('README.md')\n"}, "README.md", "due", "late", "cannot-tell"),
        ({"tests/run.bats": "@test x {}\n"}, "shop/labels.py", "* 2", "* 3", "cannot-tell"),
        ({"shop/__init__.py": "getattr(labels, input())()\n"}, "shop/labels.py", "* 2", "* 3", "cannot-tell"),
        ({"vitest.config.js": "export default { a: 1 }\n"}, "vitest.config.js", "1", "2", "cannot-tell"),
        ({"web.py": "@route\ndef index():\n    return 1\n"}, "web.py", "1", "2", "cannot-tell"),
        ({}, "shop/tax.py", "def gross(net):", "def gross(net:", "syntax-error"),
    ],
)
def test_it_says_when_it_cannot_tell(more, path, old, new, code):
    commit(SHOP | more)
    edit(path, old, new)
    result = affected()
    assert (result.exit_code, code in result.issue_codes) == (5, True)
    assert "run them all" in run("graph", "affected", "--as", "text").stdout


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("/a b/", "/a  b/", ["it"]), ("return /", "return\n/", ["it"]), ("(s)\n", "( s ) // it's so\n", [])],
)
def test_white_space_counts_where_it_has_a_meaning(old, new, expected):
    commit(
        {
            "m.js": "export function has(s) {\n  return /a b/.test(s)\n}\n",
            "m.test.js": "import { has } from './m.js'\ntest('it', () => has(''))\n",
        }
    )
    edit("m.js", old, new)
    assert names(affected()) == expected


def test_a_project_without_tests_cannot_be_told():
    commit({"a.py": "x = 1\n"})
    edit("a.py", "1", "2")
    assert affected().issue_codes == ["cannot-tell"]


def test_an_edit_that_no_test_reaches_is_named():
    commit(SHOP)
    edit("shop/labels.py", "* 2", "* 3")
    result = affected()
    assert (names(result), result.warning_codes, result.exit_code) == ([], ["unreached"], 0)


def test_a_test_that_starts_a_program_may_reach_anything():
    commit(SHOP | {"tests/test_cli.py": "import subprocess\ndef test_cli():\n    subprocess.run(['shop'])\n"})
    edit("shop/tax.py", "cents % 5", "cents % 10")
    result = affected()
    assert [(it["name"], it.get("guessed")) for it in result.of("affected")] == [
        ("test_coins", None),
        ("test_cli", True),
    ]
    assert result.warning_codes == ["indirect-calls"]


def test_a_given_diff_is_read_as_people_save_it():
    commit(SHOP)
    edit("shop/tax.py", "cents % 5", "cents % 10")
    for context in ("-U0", "-U3"):
        for saved in as_people_save_it(git("diff", context).decode()):
            assert names(affected("--diff", "-", stdin=saved)) == ["test_coins"]


def test_a_diff_that_is_empty_cut_off_or_not_applied_is_no_answer():
    commit(SHOP)
    edit("shop/tax.py", "cents % 5", "cents % 10")
    diff = git("diff")
    assert affected("--diff", "-", stdin=b"").exit_code == 5
    assert affected("--diff", "-", stdin=diff[:-40]).exit_code == 5
    git("checkout", ".")
    assert affected("--diff", "-", stdin=diff).issue_codes == ["cannot-tell"]
    assert affected().exit_code == 0


def test_outside_a_checkout_it_asks_for_a_diff():
    assert affected().issue_codes == ["no-diff"]


def test_below_the_top_paths_start_at_the_root_and_a_change_outside_is_named():
    commit({f"app/{path}": text for path, text in SHOP.items()} | {"base.py": "x = 1\n"})
    edit("app/shop/tax.py", "cents % 5", "cents % 10")
    edit("base.py", "1", "2")
    result = affected("--root", "app")
    assert [it["path"] for it in result.of("affected")] == ["tests/test_labels.py"]
    assert [it["path"] for it in result.summary["issues"]] == ["../base.py"]


def test_the_checkouts_configuration_runs_no_program():
    commit(SHOP | {".gitattributes": "*.py filter=own diff=own\n"})
    for key in ("filter.own.clean", "diff.own.textconv", "diff.own.command", "diff.external"):
        git("config", key, "touch ran; cat")
    git("config", "filter.own.required", "true")
    edit("shop/tax.py", "cents % 5", "cents % 7")
    assert names(spawn("bee-graph", "affected")) == ["test_coins"]
    assert not os.path.exists("ran")
