import sys

import pytest

from changes import SHOP, commit, edit, git
from support import run, spawn, units, write


def failures():
    """A real run of pytest, as bee-log tells it."""
    printed = spawn(sys.executable, "-B", "-m", "pytest", "-q", "--disable-plugin-autoload")
    return run("log", stdin=printed.raw).raw


def suspects(stream, *flags):
    return run("suspect", *flags, stdin=stream).assert_valid()


def places(result):
    return [(it["path"], it.get("line")) for it in result.of("suspect")]


def report(*cases, passed=()):
    body = "".join(f'<testcase name="{name}"><failure message="{said}"/></testcase>' for name, said in cases)
    body += "".join(f'<testcase name="{name}"/>' for name in passed)
    return run("trx", stdin=f"<testsuite>{body}</testsuite>").raw


@pytest.fixture
def busy():
    """Harmless edits all around."""
    commit(SHOP)
    edit("shop/tax.py", "cents - cents % 5", "cents // 5 * 5")
    edit("shop/cart.py", "self.prices.append(price)", "self.prices += [price]")
    edit("shop/cart.py", "        return gross", "        # What is due when paying.\n        return gross")
    edit("shop/labels.py", "name * 2", "name + name")
    edit("README.md", "Paying is due.", "test: paying is due, 120.")


def test_a_wrong_value_leads_to_the_edit_that_is_in_no_trace(busy):
    edit("shop/tax.py", "net + net", "net - net")
    stream = failures()
    result = suspects(stream)
    first = result.of("suspect")[0]
    assert places(result) == [("shop/tax.py", 6), ("shop/cart.py", 9)]
    assert (first["rank"], first["endLine"], first["declaration"], first["explains"]) == (
        1,
        6,
        "gross",
        ["test_paying"],
    )
    assert first["text"] == "-    return net + net * RATE // 100\n+    return net - net * RATE // 100"
    assert "Cart.due > gross" in " ".join(first["why"])
    assert first["causes"] == [result.of("test")[0]["cause"]]
    assert result.raw.startswith(stream) and result.exit_code == 1
    assert "a ranking and no proof" in run("suspect", "--as", "text", stdin=stream).stdout


def test_each_of_two_faults_is_a_suspect_for_its_own_failure(busy):
    edit("shop/tax.py", "net * RATE", "net * RATES")
    edit("shop/labels.py", '"Item: "', '"Item - "')
    first_two = suspects(failures()).of("suspect")[:2]
    assert {it["declaration"]: it["explains"] for it in first_two} == {
        "gross": ["test_paying"],
        "label": ["test_wording"],
    }


def test_a_renamed_function_explains_the_import_that_fails(busy):
    edit("shop/labels.py", "def label(", "def caption(")
    assert places(suspects(failures()))[0] == ("shop/labels.py", 1)


def test_a_removed_line_is_placed_at_the_one_before():
    commit(SHOP)
    edit("tests/conftest.py", "    cart.add(100)\n", "")
    result = suspects(report(("test_paying", "assert 0 == 120")))
    assert places(result) == [("tests/conftest.py", 8)]


def test_the_tests_that_pass_speak_for_the_edit_that_they_reach_too():
    tests = "".join(f"def test_{n}():\n    assert one() == 1\n" for n in range(6))
    commit(
        {
            "m.py": "def one():\n    return 1\n\n\ndef two():\n    return 2\n",
            "test_m.py": f"from m import one, two\n{tests}def test_both():\n    assert one() + two() == 3\n",
        }
    )
    edit("m.py", "return 1", "return 3 - 2")
    edit("m.py", "return 2", "return 3 + 2")
    result = suspects(report(("test_both", "assert 6 == 3"), passed=[f"test_{n}" for n in range(6)]))
    assert places(result) == [("m.py", 6), ("m.py", 2)]


def test_the_code_comes_before_the_new_test_that_it_fails():
    commit(SHOP)
    edit("shop/tax.py", "cents % 5", "cents % 10")
    write("tests/test_tax.py", "from shop.tax import rounded\n\n\ndef test_down():\n    assert rounded(17) == 15\n")
    assert places(suspects(failures()))[:2] == [("shop/tax.py", 10), ("tests/test_tax.py", 4)]


def test_no_evidence_means_no_suspect():
    commit(SHOP)
    edit("shop/labels.py", "name * 2", "name + name")
    edit("shop/tax.py", "cents % 5", "cents % 10")
    edit("README.md", "Paying is due.", "test_paying: 120")
    stream = report(("test_paying", "assert 80 == 120"))
    result = suspects(stream)
    assert (places(result), result.exit_code, result.summary["counts"]["unexplained"]) == ([], 1, 1)
    assert "clears none" in run("suspect", "--as", "text", stdin=stream).stdout


def test_a_data_file_is_reached_through_the_code_that_names_it():
    reader = "def fee():\n    return int(open('fee.txt').read())\n"
    test = "from m import fee\ndef test_it():\n    assert fee() == 5\n"
    commit({"m.py": reader, "test_m.py": test, "fee.txt": "5\n", "other.txt": "5\n"})
    for path in ("fee.txt", "other.txt"):
        edit(path, "5", "6")
    assert places(suspects(report(("test_it", "assert 6 == 5")))) == [("fee.txt", 1)]


def test_a_language_without_a_parser_has_its_frames_and_words():
    commit({"a.ex": "one\n" * 30, "b.ex": "greeting = 'Hello'\n", "c.ex": "x = 1\n"})
    write("a.ex", "one\n" * 20 + "two\n" + "one\n" * 9)
    edit("b.ex", "Hello", "Howdy")
    edit("c.ex", "1", "2")
    result = suspects(report(("crashes", "a.ex:21: no match"), ("greets", "expected Hello, got Howdy")))
    assert sorted(places(result)) == [("a.ex", 21), ("b.ex", 1)]


def test_a_callback_is_found_by_its_title():
    source = (
        "export function up(s) {\n  return s.toUpperCase()\n}\nexport function down(s) {\n  return s.toLowerCase()\n}\n"
    )
    test = (
        "import test from 'node:test'\nimport assert from 'node:assert'\nimport { up, down } from './case.mjs'\n"
        "test('shouts', () => {\n  assert.equal(up('a'), 'A')\n})\n"
        "test('whispers', () => {\n  assert.equal(down('A'), 'a')\n})\n"
    )
    commit({"case.mjs": source, "case.test.mjs": test})
    edit("case.mjs", "s.toUpperCase()", "`${s}`.toUpperCase()")
    edit("case.mjs", "s.toLowerCase()", "s")
    assert places(suspects(run("log", stdin=spawn("node", "--test").raw).raw)) == [("case.mjs", 5)]
    assert places(suspects(report(("voices whispers", "wrong")))) == [("case.mjs", 5)]


def test_a_compilers_error_is_a_failure_too():
    commit({"a.c": "int one(void) {\n  return 1;\n}\n", "b.c": "int two(void) {\n  return 2;\n}\n"})
    edit("a.c", "1", "uno")
    edit("b.c", "2", "1 + 1")
    printed = spawn("gcc", "-fsyntax-only", "a.c", "b.c").stderr
    assert places(suspects(run("log", stdin=printed).raw)) == [("a.c", 2)]


def test_only_new_failures_are_explained_if_some_are(busy):
    write("old.xml", '<testsuite><testcase name="test_coins"><failure message="old"/></testcase></testsuite>')
    cases = '<testcase name="test_coins"><failure message="old"/></testcase>'
    cases += '<testcase name="test_counting"><failure message="other"/></testcase>'
    stream = run("trx", "--baseline", "old.xml", stdin=f"<testsuite>{cases}</testsuite>").raw
    assert places(suspects(stream)) == [("shop/cart.py", 9)]


def test_a_given_diff_stands_in_for_the_working_tree(busy):
    write("../change.diff", git("diff"))
    git("commit", "-qam", "more")
    stream = report(("test_coins", "assert 1 == 10"))
    assert "nothing changed" in run("suspect", "--as", "text", stdin=stream).stdout
    assert places(suspects(stream, "--diff", "../change.diff")) == [("shop/tax.py", 10)]
    write("../cut.diff", git("show")[:-30])
    assert suspects(stream, "--diff", "../cut.diff").exit_code == 5


def test_the_verdict_is_that_of_the_stream():
    passing, failing = report(passed=["test_a"]), report(("test_a", "no"))
    assert suspects(passing).exit_code == 0
    assert suspects(b"").exit_code == suspects(failing.splitlines(keepends=True)[0]).exit_code == 5
    outside_git = suspects(failing)
    assert (outside_git.issue_codes, len(outside_git.of("test"))) == (["no-diff"], 1)
    assert suspects(b"FAILED test_a\n").warning_codes == ["no-verdict"]


def test_a_small_budget_keeps_the_failure_and_the_first_suspect(busy):
    edit("shop/tax.py", "net + net", "net - net")
    stream = suspects(report(*((f"test_paying[{n}]", f"E{n}rror: no") for n in range(60)))).raw
    shown = run("truncate", "--as", "text", "--budget", 900, stdin=stream).stdout
    assert units(shown) <= 900 and "E0rror" in shown and "net - net" in shown
