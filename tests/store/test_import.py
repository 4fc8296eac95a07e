import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mutations import as_people_save_it, damaged
from stores import add, delivered, ok, selected, stored
from support import run, write

AGENTS = """\
Read this first.

# Shop

## Testing
Run pytest.

```sh
# not a heading
```

> # nor this

Цены
----
В копейках.

## Never push to main

## Testing
Again.
"""
CURSOR = (
    "---\ndescription: Types: all of them\nglobs: *.py, src/**/*.{ts,tsx}\nalwaysApply: false\n---\n# A\nx\n# B\ny\n"
)
COPILOT = '---\napplyTo: "**/*.cs,**/*.csproj"\n---\nUse nullable types.\n'


def test_an_item_per_section_in_the_order_of_the_file(store):
    ok("store", "import", write("AGENTS.md", AGENTS))
    assert [(key, item["text"]) for key, item in stored().items()] == [
        ("AGENTS.md", "Read this first."),
        ("AGENTS.md#testing", "# Shop\n\n## Testing\nRun pytest.\n\n```sh\n# not a heading\n```\n\n> # nor this"),
        ("AGENTS.md#цены", "Цены\n----\nВ копейках."),
        ("AGENTS.md#never-push-to-main", "## Never push to main"),
        ("AGENTS.md#testing~2", "## Testing\nAgain."),
    ]
    assert selected("x") == list(stored())


def test_importing_again_follows_the_file_and_keeps_what_was_set_in_the_store(store):
    mine = add("rule", "mine")
    ok("store", "import", write("AGENTS.md", "# A\none\n# B\ntwo\n# C\nthree\n"), write("x/CLAUDE.md", "# A\nother"))
    ok("store", "update", "AGENTS.md#b", "--priority", 3, "--disable")
    write("AGENTS.md", "# New\nnew\n# B\ntwo, changed\n# A\none\n")
    result = ok("store", "import", "./AGENTS.md")
    assert result.summary["counts"] == {"added": 1, "updated": 1, "unchanged": 1, "removed": 1}
    assert [item["text"] for item in result.records if "text" in item] == ["# C\nthree"]
    items = stored()
    assert list(items) == ["AGENTS.md#b", mine, "AGENTS.md#new", "AGENTS.md#a", "x/CLAUDE.md#a"]
    assert (items["AGENTS.md#b"]["text"], items["AGENTS.md#b"]["enabled"]) == ("# B\ntwo, changed", False)
    delivered("x", "--session", "s")
    assert ok("store", "import", "AGENTS.md").summary["counts"]["unchanged"] == 3
    assert delivered("x", "--session", "s") == ""


@pytest.mark.parametrize(
    ("path", "settings", "kind", "globs"),
    [
        ("src/Catalog/AGENTS.md", None, "rule", ["src/Catalog/**"]),
        ("api/.claude/CLAUDE.md", None, "rule", ["api/**"]),
        (".claude/rules/a.md", 'paths:\n  - "api/**"', "rule", ["api/**"]),
        (".github/copilot-instructions.md", None, "rule", []),
        (".github/instructions/x/a.instructions.md", "applyTo: '**/*.ts, lib/**'", "rule", ["**/*.ts", "lib/**"]),
        (".github/instructions/a.instructions.md", "applyTo: **", "rule", ["**"]),
        (".github/instructions/a.instructions.md", "description: Reviews", "memory", []),
        ("shared/a.mdc", "globs: src/**", "rule", ["src/**"]),
        ("misnamed.txt", "applyTo: a/**", "rule", ["a/**"]),
        (".cursor/rules/a.mdc", "globs: *.ts,src/*.{a,b} # note", "rule", ["*.ts", "src/*.{a,b}"]),
        (".cursor/rules/a.mdc", 'globs: ["*.ts", "a/**"]', "rule", ["*.ts", "a/**"]),
        (".cursor/rules/a.mdc", "globs: [*.ts, *.js]", "rule", ["*.ts", "*.js"]),
        (".cursor/rules/a.mdc", 'globs: "*.ts", "*.js"', "rule", ["*.ts", "*.js"]),
        (".cursor/rules/a.mdc", "globs:\n- **/*.ts\n- a/**", "rule", ["**/*.ts", "a/**"]),
        (".cursor/rules/a.mdc", "Globs: {a,b}/**", "rule", ["{a,b}/**"]),
        (".cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: True", "rule", []),
        (".cursor/rules/a.mdc", "description: >\n  On\n  request\nglobs: null\nalwaysApply: false", "memory", []),
        (".cursor/rules/a.mdc", "globs: []", "memory", []),
        ("web/.cursor/rules/a.mdc", "globs: *.ts, src/**, web/x", "rule", ["web/**/*.ts", "web/src/**", "web/x"]),
        ("web/.cursor/rules/a.mdc", "alwaysApply: true", "rule", ["web/**"]),
    ],
)
def test_kind_and_globs(local_store, path, settings, kind, globs):
    ok("store", "import", write(path, f"---\n{settings}\n---\nText\n" if settings else "Text\n"))
    (item,) = stored().values()
    assert (item["id"], item["kind"], item.get("globs", [])) == (path, kind, globs)
    assert item["text"].endswith("Text") and "---" not in item["text"]


def test_a_rule_on_request_is_found_by_its_description(local_store):
    ok("store", "import", write("a.mdc", "---\ndescription: Database migrations\n---\nNever edit an old one."))
    assert (selected("add a migration"), selected("fix the css")) == (["a.mdc"], [])


def test_a_glob_that_excludes_is_reported(local_store):
    assert ok("store", "import", write("a.mdc", "---\nglobs: *.ts,!*.d.ts\n---\nx")).warning_codes == ["negated-glob"]
    assert stored()["a.mdc"]["globs"] == ["*.ts"]


def test_the_name_of_a_folder_is_not_a_pattern(local_store):
    ok("store", "import", write("app/[id]/{a,b}/AGENTS.md", "Text"))
    assert len(selected("x", "--path", "app/[id]/{a,b}/page.tsx")) == 1
    assert selected("x", "--path", "app/i/a/page.tsx") == []


def test_a_folder_is_searched_and_copies_count_once(local_store):
    for path in ("AGENTS.md", "CLAUDE.md", "a/AGENTS.md", "README.md", "vendor/AGENTS.md"):
        write(path, "Text")
    os.symlink("AGENTS.md", "a/CLAUDE.md")
    write(".gitignore", "vendor/")
    write(".cursor/rules/a.mdc", CURSOR)
    write(".github/instructions/a.instructions.md", COPILOT)
    ok("store", "import", ".")
    assert list(stored()) == [
        ".cursor/rules/a.mdc",
        ".github/instructions/a.instructions.md",
        "AGENTS.md",
        "a/AGENTS.md",
    ]
    os.remove(".cursor/rules/a.mdc")
    assert (ok("store", "import", ".").warning_codes, len(stored())) == (["source-gone"], 4)
    assert run("store", "import", ".cursor").issue_codes == ["no-instructions"]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (" \n", "empty-input"),
        ("---\nglobs: *.py\nText", "invalid-instructions"),
        ("---\nalwaysApply: maybe\n---\nText", "invalid-instructions"),
        ("---\nglobs: [z-a]x\n---\nText", "invalid-instructions"),
        ("a\0b", "invalid-instructions"),
        (b"caf\xe9 noir", "undecodable"),
    ],
)
def test_a_bad_file_loses_nothing_and_does_not_stop_the_others(local_store, content, code):
    ok("store", "import", write("a.mdc", CURSOR))
    before = stored()["a.mdc"]
    result = run("store", "import", write("a.mdc", content), write("AGENTS.md", "Text")).assert_valid()
    assert (result.exit_code, result.issue_codes, result.summary["issues"][0]["path"]) == (5, [code], "a.mdc")
    assert (stored()["a.mdc"], len(stored())) == (before, 2)


def test_piped_text_is_a_rule_only_if_it_is_clearly_meant_as_one(local_store):
    for stray in ("", "sh: bee-stor: not found\n"):
        assert run("store", "import", stdin=stray).exit_code == 5
    for _ in range(2):
        ok("store", "import", stdin="# A\none")
        ok("store", "import", "--format", "markdown", stdin="two")
    assert sorted(item["text"] for item in stored().values()) == ["# A\none", "two"]


FILES = {"AGENTS.md": AGENTS, "a.mdc": CURSOR, "a.instructions.md": COPILOT}


@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them(local_store, name):
    ok("store", "import", write(name, FILES[name]))
    clean = stored()
    for saved in as_people_save_it(FILES[name]):
        ok("store", "import", write(name, saved))
        assert stored() == clean


@pytest.mark.parametrize("name", FILES)
@given(data=st.data())
def test_a_damaged_file_is_imported_or_refused_whole(local_store, name, data):
    before = stored()
    result = run("store", "import", write(name, data.draw(damaged(FILES[name].encode())))).assert_valid()
    assert (result.exit_code == 0 and stored()) or (result.exit_code == 5 and stored() == before)


def test_an_override_takes_the_place_of_the_file_beside_it(store):
    write("AGENTS.md", "Use yarn.")
    os.symlink("AGENTS.md", "CLAUDE.md")
    write("api/AGENTS.md", "Use Go.")
    write("api/AGENTS.override.md", "\ufeff\r\n")
    ok("store", "import", ".")
    assert set(stored()) == {"AGENTS.md", "api/AGENTS.md"}
    write("AGENTS.override.md", "Use pnpm.")
    ok("store", "import", ".")
    assert set(stored()) == {"AGENTS.override.md", "api/AGENTS.md"}
    ok("store", "import", write("api/AGENTS.override.md", "Use Rust."))
    assert {key: item.get("globs") for key, item in stored().items()}["api/AGENTS.override.md"] == ["api/**"]
    assert "api/AGENTS.md" not in stored()


def test_an_override_that_git_ignores_stays_out_of_a_shared_store(store):
    write(".gitignore", "AGENTS.override.md\n")
    write("AGENTS.md", "Use yarn.")
    write("AGENTS.override.md", "Use pnpm.")
    result = ok("store", "import", ".")
    if result.summary["backend"] == "mongodb":
        assert (list(stored()), result.warning_codes) == (["AGENTS.md"], ["ignored-override"])
    else:
        assert list(stored()) == ["AGENTS.override.md"]


def test_sections_that_are_only_comments_are_skipped(store):
    text = (
        "<!-- BEGIN managed -->\n# Shop\n<!-- say\n\n# what it is -->\n## Build\n[//]: # (to do)\n\n"
        "## Build\n<!-- a --> Run make. <!-- b -->\n# Later\n"
        "## Soon\n<!-- a -->\n<!-- b -->\n# Tags\n```\n<!-- c -->\n```"
    )
    ok("store", "import", write("AGENTS.md", text))
    assert {key: item["text"] for key, item in stored().items()} == {
        "AGENTS.md#build~2": "# Shop\n## Build\n<!-- a --> Run make. <!-- b -->",
        "AGENTS.md#tags": "# Tags\n```\n<!-- c -->\n```",
    }
    ok("store", "import", write("AGENTS.md", "<!-- all gone -->\n"))
    assert stored() == {}
