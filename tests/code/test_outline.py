import ast
import os
import sysconfig
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from code_declarations import DECLARED
from code_projects import PROJECTS
from mutations import as_people_save_it, damaged
from support import run, shell, spawn, units, write


def table(result):
    return "".join(
        f"{it['id'].partition('#')[2]} {it['kind']} {it['line']}-{it['endLine']} {it['signature']}\n"
        for it in result.of("symbol")
    )


def many_classes(path, classes=12, methods=12):
    members = "".join(
        f"    def method_{n}(self, first_argument: int, second: str) -> None: ...\n" for n in range(methods)
    )
    write(path, "".join(f"class Class{n}:\n{members}" for n in range(classes)))


@pytest.mark.parametrize("path", DECLARED)
def test_declarations(path, bee):
    text, expected = DECLARED[path]
    result = bee("outline", write(path, text)).assert_valid()
    assert (table(result), result.exit_code) == (expected, 0)
    ids = {it["id"] for it in result.of("symbol")}
    assert all(it["parent"] in ids for it in result.of("symbol") if it.get("minor"))
    assert not os.path.exists(".bee")


@pytest.mark.parametrize("path", DECLARED)
def test_a_file_as_people_save_it_gives_the_same_symbols(path, bee):
    text, expected = DECLARED[path]
    for saved in as_people_save_it(text):
        if not saved.startswith(b"\n"):
            assert table(bee("outline", write(path, saved))) == expected


def test_ids_survive_a_new_overload_above(bee):
    def ids(members):
        return {it["id"] for it in bee("outline", write("A.cs", f"class A {{\n{members}}}")).of("symbol")}

    assert ids("void F(int a) {}\n") < ids("\nvoid F(string a) {}\nvoid F() {}\nvoid F(int renamed) { G(); }\n")


def test_agrees_with_ast_on_real_modules(bee):
    library = Path(sysconfig.get_paths()["stdlib"])
    paths = [library / name for name in ("typing.py", "enum.py", "dataclasses.py", "asyncio/tasks.py", "pydoc.py")]
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    expected = {
        (path.name, it.name, it.lineno, it.end_lineno)
        for path in paths
        for it in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(it, kinds)
    }
    symbols = bee("outline", "--follow-links", *paths).of("symbol")
    definitions = [it for it in symbols if it["kind"] in ("class", "function", "method")]
    assert {(Path(it["path"]).name, it["name"], it["line"], it["endLine"]) for it in definitions} == expected


def test_python_that_the_grammar_alone_would_refuse(bee):
    write("a.py", "class A:\n    def f(self):\n        (self.\n    g(\n    ))\n    def g(self): ...\n")
    write("b.py", "# coding: latin-1\ndef größe(): ...\n".encode("latin-1"))
    result = bee("outline")
    assert [(it["id"], it["endLine"]) for it in result.of("symbol")] == [
        ("a.py#A", 6), ("a.py#A.f", 5), ("a.py#A.g", 6), ("b.py#größe", 2),
    ]  # fmt: skip
    assert result.exit_code == 0


def test_a_syntax_error_is_named_and_the_rest_is_given(bee):
    write("bad.py", "def before(): ...\ndef broken(:\n    pass\n")
    write("good.py", "def good(): ...\n")
    result = bee("outline").assert_valid()
    assert {"before", "good"} <= {it["name"] for it in result.of("symbol")}
    assert [(it["code"], it["path"], it["line"]) for it in result.summary["issues"]] == [("syntax-error", "bad.py", 2)]
    assert (result.exit_code, result.summary["counts"]["syntaxErrors"]) == (5, 1)


def test_undecodable_text_names_the_flag_that_reads_it(bee):
    write("a.cs", "class Größe {}".encode("cp1252"))
    assert "--encoding" in bee("outline").summary["issues"][0]["message"]
    assert bee("outline", "--encoding", "windows-1252").of("symbol")[0]["name"] == "Größe"


def test_bare_carriage_returns_are_named_as_the_cause(bee):
    assert bee("outline", write("a.cs", "class A {\r}\rclass B {}\r")).issue_codes == ["line-ends"]


def test_folders_honour_gitignore_and_count_what_is_unsupported(bee):
    write(".gitignore", "built/\n")
    for path in ("src/a.py", "built/b.py", "src/c.lua"):
        write(path, "def f(): ...\n")
    result = bee("outline", "src", ".")
    assert ([it["path"] for it in result.of("symbol")], result.exit_code) == (["src/a.py"], 0)
    assert result.summary["counts"]["unsupported"] == 2
    assert bee("outline", "built/b.py").of("symbol")


def test_a_named_file_that_is_unsupported_missing_or_a_link_does_not_stop_the_others(bee):
    write("a.py", "def f(): ...\n")
    os.symlink("a.py", "link.py")
    result = bee("outline", write("c.lua"), "gone.py", "link.py", "a.py").assert_valid()
    assert (result.issue_codes, result.exit_code) == (["unsupported", "not-found", "symbolic-link"], 5)
    assert len(result.of("symbol")) == 1


def test_standard_input_needs_its_language(bee):
    assert bee("outline", "-", stdin="def f(): ...").exit_code == 4
    assert bee("outline", "-", "--language", "python", stdin="def f(): ...").of("symbol")[0]["id"] == "-#f"


def test_top_level_names_of_every_file_outlive_any_member(bee):
    for name in "abc":
        many_classes(f"{name}.py", classes=4)
    for budget in range(1000, 4000, 250):
        symbols = bee("outline", "--budget", budget).of("symbol")
        top = [it for it in symbols if "parent" not in it]
        assert len(top) == 12 or top == symbols
    assert len(symbols) > len(top) == 12


@pytest.mark.parametrize("paths", [["src/a.py"], ["src/a.py", "src/b.py"]])
def test_compact_rows_lose_nothing(paths, bee):
    for path in paths:
        many_classes(path, 2, 2)
    result = bee("outline", "--compact", "--json", *paths).document["result"]
    rebuilt = [dict(zip(result["columns"], row, strict=True)) for row in result["rows"]]
    for it in rebuilt:
        it["id"], it["parent"] = result["idPrefix"] + it["id"], it["parent"] and result["idPrefix"] + it["parent"]
    assert rebuilt == [{name: it.get(name) for name in result["columns"]} for it in bee("outline", *paths).of("symbol")]
    assert [it["values"] for it in bee("outline", "--compact", *paths).assert_valid().of("symbol-row")] == result[
        "rows"
    ]


def test_the_long_spelling_has_its_budget_and_says_what_it_left_out():
    many_classes("a.py", classes=60)
    whole = spawn("bee", "graph", "outline", "a.py", "--compact", "--json")
    assert 11_500 < units(whole.stdout) <= 12_000
    document = whole.document
    assert len(document["result"]["rows"]) + document["output"]["omittedItems"] == document["counts"]["symbols"] == 780
    assert (document["freshness"], document["completeness"], document["omittedMetadata"]) == ("fresh", "cut", 0)
    for budget, exit_code in ((2047, 4), (2048, 0), (65536, 0), (65537, 4)):
        assert spawn("bee", "graph", "outline", "a.py", "--json", "--budget", budget).exit_code == exit_code


def test_the_long_spelling_has_rows_without_compact_too(bee):
    many_classes("a.py")
    for budget in (2048, 5000, 12_000):
        result = bee("outline", "a.py", "--json", "--budget", budget, entrance="long")
        document = result.document
        assert units(result.stdout) <= budget and document["symbols"]
        ids = [document["result"]["idPrefix"] + row[0] for row in document["result"]["rows"]]
        assert ids == [it["id"] for it in document["symbols"]]


def test_omitted_metadata_counts_the_signatures_that_gave_way(bee):
    parameters = ", ".join(f"parameter_{n}" for n in range(60))
    write("a.py", "".join(f"def f{n}({parameters}): ...\n" for n in range(10)))
    document = bee("outline", "a.py", "--compact", "--json", "--budget", 2048, entrance="long").document
    assert (len(document["result"]["rows"]), document["omittedMetadata"]) == (10, 10)
    assert bee("outline", "a.py", "--compact", "--json", entrance="long").document["completeness"] == "complete"


def test_workers_give_the_bytes_that_one_process_gives():
    for number in range(12):
        many_classes(f"m{number:02}.py", 40)
    write("m05.py", "def broken(:\n")
    together = spawn("bee-outline")
    alone = [line for number in range(12) for line in run("outline", f"m{number:02}.py").of("symbol")]
    assert (together.of("symbol"), together.issue_codes) == (alone, ["syntax-error"])
    assert shell("bee-outline | head -n 1").stderr == ""


SAMPLES = [
    *((path, text) for path, (text, _) in DECLARED.items()),
    *(it for files in PROJECTS.values() for it in files.items()),
]


@given(st.data())
def test_damaged_source_gives_valid_symbols_with_distinct_ids(data):
    path, text = data.draw(st.sampled_from([it for it in SAMPLES if not it[0].endswith((".mod", ".toml"))]))
    content = data.draw(damaged(text.encode()))
    result = run("outline", write(path, content)).assert_valid()
    symbols = result.of("symbol")
    assert len({it["id"] for it in symbols}) == len(symbols)
    assert all(it["line"] <= it["endLine"] <= content.count(b"\n") + 1 for it in symbols)
