"""What a query could not see is named if it could hide the answer, and only then."""

import json
import sqlite3
from contextlib import closing

import msgspec
import pytest

from code_projects import write_project
from support import write


def said(result):
    summary = result.assert_valid().summary
    return [[(it["code"], it["path"], it.get("line")) for it in summary[key]] for key in ("issues", "warnings")]


def test_damage_counts_only_where_the_name_is(bee):
    write("a.py", "def sound(): ...\ndef hidden(): ...\n")
    write("b.py", "from a import *\ndef good():\n    sound()\ndef bad():\n    x = ((hidden( 1 2\ndef last(): ...\n")
    write("c.go", "package c\nfunc f() { sound(( }\n")
    assert said(bee("graph", "callers", "sound")) == [[], []]
    assert said(bee("graph", "callers", "hidden")) == [[("syntax-error", "b.py", 5)], []]
    assert said(bee("graph", "callees", "good")) == said(bee("graph", "imports", "b.py")) == [[], []]
    assert said(bee("graph", "callees", "bad")) == [[("syntax-error", "b.py", 5)], []]


def test_a_broken_import_is_named_from_both_ends(bee):
    write_project({"shelf.ts": "export function a() {}\n", "b.ts": "import { a from './shelf'\nlet c\n"})
    for question, target in (("importers", "shelf.ts"), ("imports", "b.ts")):
        assert said(bee("graph", question, target))[0] == [("syntax-error", "b.ts", 1)]


@pytest.mark.parametrize(
    ("path", "text", "other", "use"),
    [
        ("A.java", "class A { static void flash() {} }", "B.scala", "A.flash()"),
        ("a.ts", "export function flash() {}", "b.astro", "flash()"),
        ("a.rb", "def flash; end", "b.html.erb", "<%= flash %>"),
        ("a.py", "def flash(): ...", "b.html", "{{ it.flash }}"),
        ("a.py", "def flash(): ...", "tool", "flash()"),
    ],
)
def test_a_file_of_another_language_is_named_if_it_has_the_name(path, text, other, use, bee):
    write_project({path: text, other: "#!/bin/python\nflashy()\n", "c.lua": "flash()", "d.html": "<p>a flash</p>"})
    assert said(bee("graph", "callers", "flash")) == [[], []]
    write(other, f"#!/bin/python\n{use}\n")
    assert said(bee("graph", "callers", "flash")) == [[("unsupported", other, 2)], []]


def test_beside_other_callers_that_is_a_warning(bee):
    write_project({"a.ts": "export function flash() {}\nflash()\n", "b.astro": "flash()\n", "c.lua": "other()\n"})
    assert said(bee("graph", "callers", "flash")) == [[], [("unsupported", "b.astro", 1)]]
    assert ("unsupported", "c.lua", 1) in [
        (it["code"], it.get("path"), it.get("line")) for it in bee("graph", "callers", "other").summary["issues"]
    ]


@pytest.mark.parametrize(
    "use",
    [
        'import { make } from "@corp/kit"; make()',
        'import { make as other } from "#kit"; other()',
        'import * as kit from "@corp/kit"; kit.make()',
        'import make from "@corp/kit"; make()',
    ],
)
def test_an_import_that_leads_nowhere_is_named_if_it_takes_the_name(use, bee):
    write_project({"ids.ts": "export function make() {}\nexport function idle() {}\nexport default make", "b.ts": use})
    for question, target in (("callers", "make"), ("importers", "ids.ts")):
        assert said(bee("graph", question, target)) == [[], [("unresolved-import", "b.ts", 1)]]
    assert said(bee("graph", "callers", "idle")) == [[], []]


def test_a_declared_dependency_is_no_gap(bee):
    write_project({"a.ts": "export function join() {}", "b.ts": 'import { join } from "kit"; import "path"; join()'})
    write("package.json", json.dumps({"dependencies": {"kit": "1"}}))
    assert said(bee("graph", "callers", "join")) == [[], []]


def test_what_is_used_without_a_call_or_an_import_is_not_called_unused(bee):
    write("a.py", "def handler(): ...\nregister(handler)\n")
    write_project({"p/A.java": "package p; class A {}", "p/B.java": "package p;\nclass B extends A {}"})
    assert said(bee("graph", "callers", "handler")) == [[], [("indirect-calls", "a.py", 2)]]
    assert said(bee("graph", "importers", "p/A.java")) == [[], [("implicit-import", "p/B.java", 2)]]


def test_a_graph_of_the_first_release_answers_and_is_brought_up_to_date(bee):
    write_project({"a.py": "def leaf(): ...\nleaf()\n", "b.py": "x = (( leaf 1\n"})
    bee("graph", "build")
    with closing(sqlite3.connect(".bee/graph.sqlite", isolation_level=None)) as database:
        database.execute("UPDATE files SET reader = '0.1.0 utf-8'")
        for path, stored in database.execute("SELECT path, facts FROM facts").fetchall():
            declarations, *others = msgspec.msgpack.decode(stored)[:6]
            earlier = msgspec.msgpack.encode([[it[:11] for it in declarations], *others])
            database.execute("UPDATE facts SET facts = ? WHERE path = ?", (earlier, path))
    for flags, freshness in ((["--no-refresh"], "stale"), ([], "fresh")):
        result = bee("graph", "callers", "leaf", *flags)
        assert (result.summary["freshness"], result.summary["counts"]["changed"]) == (freshness, 2)
        assert (result.records[0]["line"], result.issue_codes) == (2, ["syntax-error"])
