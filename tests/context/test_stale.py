import os

import pytest
from hypothesis import given

from mutations import as_people_save_it, damaged
from support import run, shell, write

MAKEFILE = """\
include rules.mk
SUITES := unit slow
FLAGS = a:b
build docs: ; @true
fmt-%:
\ttrue
$(addprefix test-,$(SUITES)):
\ttrue
"""
PAGE = """\
---
paths: ["src/**/*.py", "legacy/**"]
---
# Shop

Prices are in `src/shop/prices.py`, and taxes
in `src/shop/tax.py:12`. Read [the guide](docs/old%20guide.md#top) and @docs/style.md.

```sh
$ make build deploy   # then make merry
cd web && npm run e2e
```
"""
FOUND = [
    (2, "glob", "legacy/**"),
    (7, "path", "src/shop/tax.py"),
    (7, "link", "docs/old guide.md"),
    (7, "import", "docs/style.md"),
    (10, "make-target", "deploy"),
    (11, "script", "e2e"),
]


@pytest.fixture(autouse=True)
def project():
    for path in ("src/shop/prices.py", "src/shop/api/v2/client.ts", "docs/guide.md", "scripts/release.sh"):
        write(path, "")
    write("Makefile", MAKEFILE)
    write("rules.mk", "lint:\n")
    write("web/package.json", '\ufeff{"scripts": {"dev": "vite", "test:unit": "vitest"}}')
    write(".gitignore", "local/\n*.gen.py\n")
    write(".gitmodules", '[submodule "x"]\n\tpath = src/theirs\n')


def stale(text, path="AGENTS.md"):
    result = run("audit", "--stale", write(path, text)).assert_valid()
    found = [(it["line"], it["kind"], it["reference"]) for it in result.of("stale-reference")]
    assert result.exit_code == bool(found)
    return found


def test_each_kind_is_found_at_its_line():
    assert stale(PAGE) == FOUND


def test_however_the_file_was_saved():
    for data in as_people_save_it(PAGE):
        assert [it[1:] for it in stale(data)] == [it[1:] for it in FOUND]


@given(damaged(PAGE.encode()))
def test_damage_is_no_internal_error(data):
    assert "internal-error" not in run("audit", "--stale", stdin=data).issue_codes


@pytest.mark.parametrize(
    "text",
    [
        "Tests are in `tests/unit/`.",
        "See src/shop/old_module.py, which has the rest.",
        "See `HACKING.md`.",
        "Release with `bash scripts/publish.sh --now`.",
        "    ./setup.sh",
        "[guide][g]\n\n[g]: guide.md",
        "![plan](<docs/the plan.png>)",
        "[guide](mdc:docs/gone.md)",
        "@RULES.md",
        "Never skip a test. Run `make -j4 check V=1` first.",
        "| `pnpm lint:css` | no warnings |",
        "Create these:\n- `src/a.py`\n\nThe rest is in `src/b.py`.",
    ],
)
def test_what_is_stale(text):
    assert len(stale(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "`shop/prices.py::price_of`, `src/api/client.js`, `SRC/Shop/prices.py`, `./scripts/release.sh`, `../x/a.py`",
        "Use `docs/update-readme` as the branch, `text/html`, `next/image.js`, `/api/v1/`, `Node.js` and read/write.",
        "`src/local/notes.md`, `src/schema.gen.py`, `src/theirs/a.py`, `web/dist/index.js`, `~/src/a.py`",
        "`src/<name>/a.py`, `src/**/*.rs`, `tests/path/to/a.py`, `src/MyWidget.tsx`, `tests/test_file.py`",
        "`tests/TOOL/a.txt`, `tests/test_TOOL.py`",
        "Create `src/shop/tax.py`. Name it so, e.g. `src/shop/fees.py`. There is no `src/main.py`.",
        "`src/a.py` was removed. Read `docs/local.md` if it exists. `src/b.py` → `src/shop/prices.py`",
        "To add a shop:\n\n1. Edit `src/shops.py`\n2. List it in `docs/shops.md`",
        "[a](https://example.org/a.md) [b](#top) [c](../../issues/) [d](url) [e](/start/) `[f](gone.md)`",
        "Ask @maria or a@b.md about @types/node, @scope/pkg.js, @pytest.fixture, `@gone.md` and @~/mine.md",
        "<!-- `src/a.py` -->\n\n```python\nmake check\nopen('src/a.py')\n```",
        "`make docs lint`, `make fmt-py`, `make test-slow`, `make -f other.mk x1`, `make <target>`, `make scripts`",
        "```\nmake sure that it runs\necho 'make merry'\ncd ../other\nmake check\n```\n\nDo not run `make check`.",
        "`npm run dev`, `yarn test:unit`, `yarn add x`, `pnpm eslint .`, `bun test`, `npm run e2e --if-present`",
        "---\nglobs: *.py, *.pyi, src/**/*.tsx, local/**\n---\nRule",
        "---\nglobs: gone/**\nalwaysApply: true\n---\nRule",
    ],
)
def test_what_is_no_alarm(text):
    assert stale(text) == []


@pytest.mark.parametrize("makefile", ["%:\n\ttrue", "include $(TOOLS)/shared.mk", b"\xff"])
def test_a_makefile_that_may_have_any_target_gives_no_alarm(makefile):
    write("Makefile", makefile)
    assert stale("`make check`") == []


def test_a_nested_file_starts_at_its_folder_or_above():
    assert stale("`shop/prices.py`, [a](../docs/guide.md), [b](docs/guide.md), `make lint`", "src/AGENTS.md") == []
    assert stale("---\nglobs: shop/*.py\n---\nRule", "src/.cursor/rules/a.mdc") == []
    assert stale("---\nglobs: *.rs\n---\nRule", ".cursor/rules/a.mdc") == [(2, "glob", "*.rs")]


def test_the_project_s_instructions_are_searched_and_a_moved_file_is_named():
    write("CLAUDE.md", "Prices are in `src/money/prices.py`.")
    write("web/AGENTS.md", "Run `npm run dev`.")
    write("docs/history.md", "`src/gone.py`")
    result = shell("bee-audit --stale < /dev/null")
    assert [it["sameName"] for it in result.of("stale-reference")] == ["src/shop/prices.py"]
    assert result.summary["counts"].items() >= {"files": 2, "references": 2, "staleReferences": 1}.items()


def test_nothing_to_read_is_no_success():
    os.mkdir("empty")
    assert [run("audit", "--stale", it, stdin="").exit_code for it in ("empty", "-", "gone.md")] == [5, 5, 5]


def test_with_against_it_also_compares():
    text = "Prices are whole cents everywhere, and taxes are worked out in `src/shop/tax.py`."
    result = run("audit", "--stale", write("AGENTS.md", text), "--against", write("docs/a.md", text))
    assert len(result.of("stale-reference")) == len(result.of("finding")) == 1


@pytest.mark.parametrize("setup", ["git init -q", 'git init -q .. && echo "/$(basename $PWD)" > ../.gitignore'])
def test_in_a_checkout_and_in_a_folder_that_one_ignores(setup):
    shell(setup)
    assert stale(f"{PAGE}\n`src/local/notes.md`, `src/a.gen.py`, `npm run dev`") == FOUND
