import hashlib
import os
import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bee.context.markdown import Heading, parts_of
from mutations import as_people_save_it, damaged
from support import run, spawn, write

RULE = "Prices are whole cents everywhere, and only the last step before\nprinting may divide them by one hundred."
OTHER = "Run the whole test suite before every commit, and never skip a test to make it pass."
THIRD = "Shipping rates live in one table that the warehouse team updates at the start of each quarter."
PAGE = f"Intro\n\n# Money ##\n{RULE}\n\n\n## Tests\n\n- {OTHER}\n- short\n  ```sh\n  # no heading\n\n  make\n  ```\n"


def audit(*words, stdin=b""):
    return run("audit", *words, stdin=stdin).assert_valid()


def compared(source, other, *flags):
    return audit(write("a.md", source), "--against", write("b.md", other), *flags)


def places(result):
    return [(it["line"], [(o["path"], o["line"]) for o in it["others"]]) for it in result.of("finding")]


def test_a_finding_has_both_places_and_its_size_largest_first():
    result = compared(f"{OTHER}\n# A\n{RULE}\n\n{THIRD}\n", f"# B\n\n{RULE}\n  \n{OTHER}\n\n{OTHER}")
    assert result.of("finding")[0] == {
        "type": "finding", "path": "a.md", "line": 3, "endLine": 4, "characters": len(RULE), "match": "exact",
        "others": [{"path": "b.md", "line": 3, "endLine": 4}], "otherCount": 1,
    }  # fmt: skip
    assert places(result)[1] == (1, [("b.md", 6), ("b.md", 8)])
    assert (result.exit_code, result.summary["totalFindings"]) == (1, 2)


@pytest.mark.parametrize(("size", "exit_code"), [(63, 0), (64, 1)])
def test_the_least_size(size, exit_code):
    assert compared("é" * size + "\n", "é" * size + "\r\n").exit_code == exit_code


@pytest.mark.parametrize("other", [RULE.upper(), RULE + " ", " " + RULE, RULE.replace(",", ";"), f"{RULE}\nMore."])
def test_spaces_case_and_punctuation_count(other):
    assert compared(RULE, other).exit_code == 0


def test_headings_are_not_compared():
    assert compared(f"# {OTHER}", f"# {OTHER}").exit_code == 0


def test_a_page_as_people_save_it_has_the_same_findings():
    for saved in [*as_people_save_it(PAGE), PAGE.replace("\n", "\r")]:
        assert [it["characters"] for it in compared(saved, PAGE).of("finding")] == [131, len(RULE)]


@pytest.mark.parametrize(("opening", "closing"), [("```", "```"), ("~~~~ md", "~~~~~"), ("````\n```", "````")])
def test_a_fence_keeps_blank_lines_and_hashes_in_one_block(opening, closing):
    code = f"{opening}\n# comment\n\n{OTHER}\n\n{closing}"
    result = compared(f"{code}\n\n{THIRD}", f"{OTHER}\n\n{code}\n\n{THIRD}")
    assert [it["characters"] for it in result.of("finding")] == sorted([len(code), len(THIRD)], reverse=True)
    assert result.summary["counts"]["sections"] == 1


@given(st.lists(st.sampled_from(["# a", "#a", "   ## b #", "", "text", "```", "````", "~~~", "``` a`", "    ```"])))
def test_headings_are_those_that_commonmark_finds(lines):
    expected = [it.map[0] + 1 for it in MarkdownIt().parse("\n".join(lines)) if it.type == "heading_open"]
    assert [it.line for it in parts_of(lines) if isinstance(it, Heading)] == expected


def test_alone_it_is_compared_with_itself_but_never_with_its_own_place():
    write("docs/a.md", f"{RULE}\n\n{OTHER}\n\n{RULE}\n")
    assert places(audit("docs/a.md")) == [(1, [("docs/a.md", 6)])]
    assert audit("docs/a.md", "--against", "docs").exit_code == 0
    assert places(audit("docs/a.md", "--against", "docs/a.md")) == [(1, [("docs/a.md", 6)])]


def test_a_folder_gives_its_markdown_that_git_does_not_ignore_once():
    for name in ("docs/deep/b.MD", "docs/c.txt", "docs/build/d.md"):
        write(name, RULE)
    write("docs/.gitignore", "build/\n")
    result = audit(write("a.md", RULE), "--against", "docs", "docs/deep", "docs/deep/b.MD")
    assert (result.exit_code, places(result)) == (1, [(1, [("docs/deep/b.MD", 1)])])
    digest = hashlib.sha256(RULE.encode()).hexdigest()
    assert [(it["bytes"], it["rawSha256"]) for it in result.of("input")] == [(len(RULE), digest)] * 2


def test_sections_come_largest_first_with_their_sizes_apart():
    sections = audit(stdin=PAGE).of("section")
    names = ("line", "endLine", "bodyCharacters", "headingCharacters", "boundaryCharacters", "minor")
    assert [(it.get("heading"), *map(it.get, names)) for it in sections] == [
        ("Tests", 8, 16, 131, 8, 3, True),
        ("Money", 3, 7, len(RULE), 10, 4, True),
        (None, 1, 2, 5, 0, 2, True),
    ]


@given(damaged(PAGE.encode()))
def test_any_damage_leaves_sections_that_add_up(data):
    result = audit("--near", stdin=data)
    if sections := result.of("section"):
        text = data.decode().replace("\r\n", "\n")
        assert sum(size for it in sections for name, size in it.items() if name.endswith("Characters")) == len(text)


def test_sections_past_200_are_counted():
    result = audit(stdin="".join(f"# {n}\n{'x' * n}\n" for n in range(250)))
    assert (len(result.of("section")), result.summary["counts"]["sections"]) == (200, 250)
    assert (result.exit_code, result.records[0]["heading"]) == (0, "249")


@pytest.mark.parametrize(
    ("path", "code"),
    [("../out.md", "forbidden-path"), ("..", "forbidden-path"), ("linked", "symbolic-link"),
     ("linked/b.md", "symbolic-link"), ("jump", "symbolic-link"), ("odd", "not-a-file"), ("gone.md", "not-found"),
     ("big.md", "too-large"), ("latin.md", "undecodable"), ("empty", "no-markdown")],
)  # fmt: skip
def test_what_cannot_be_compared_makes_it_incomplete_and_stops_nothing(path, code):
    for name in ("a.md", "b.md", "../out.md"):
        write(name, RULE)
    for name in ("linked", "jump", "odd", "empty"):
        os.mkdir(name)
    os.symlink("../a.md", "linked/b.md")
    os.symlink("../odd", "jump/there")
    os.mkfifo("odd/pipe.md")
    write("big.md", "x" * 2000)
    write("latin.md", b"Gr\xf6\xdfe")
    result = audit("a.md", "--against", path, "b.md", "--max-bytes", 1000)
    assert (result.exit_code, result.issue_codes, places(result)) == (5, [code], [(1, [("b.md", 1)])])


def test_a_followed_link_may_not_leave_the_root():
    os.symlink(write("../out.md", RULE), "link.md")
    assert audit("link.md", "--follow-links").issue_codes == ["forbidden-path"]


def test_paths_may_start_at_the_root():
    write("project/a.md", RULE)
    write("project/docs/b.md", RULE)
    for start in ("", "project/"):
        result = audit(f"{start}a.md", "--against", f"{start}docs", "--root", "project")
        assert places(result) == [(1, [("docs/b.md", 1)])]


@pytest.mark.parametrize(
    ("source", "other", "least"),
    [
        (RULE, RULE.replace("\n", " ").replace("cents ", "cents\n"), 1),
        (RULE, RULE.replace("whole", "integer").replace("last", "final").replace("may", "should"), 0.6),
        (f"- {THIRD}\n- {OTHER}\n- {RULE}", f"1. Be brief.\n2. {OTHER}\n3. Be kind to whoever reviews it.", 0.9),
        (f"- {OTHER}\n- {THIRD}", f"* {OTHER}\n* {THIRD}", 1),
        (
            "价格一律以分为单位，只有打印之前的最后一步才可以除以一百。" * 3,
            "价格一律以分为单位，只有输出之前的最后一步才可以除以一百。" * 3,
            0.8,
        ),
    ],
    ids=["re-wrapped", "reworded", "list item", "whole list", "chinese"],
)
def test_near_finds_each_likeness_once(source, other, least):
    assert compared(source, other).exit_code == 0
    (finding,) = compared(source, other, "--near").of("finding")
    assert (finding["match"], finding["otherCount"]) == ("near", 1)
    assert least <= finding["similarity"] <= 1


def test_near_leaves_exact_matches_exact_and_other_text_alone():
    result = compared(f"- {RULE}\n- {OTHER}\n\n{THIRD}", f"- {RULE}\n- {OTHER}", "--near")
    assert [it["match"] for it in result.of("finding")] == ["exact"]
    assert audit("--near", stdin=f"- {RULE}\n- {OTHER}\n\n{THIRD}").exit_code == 0


def test_near_finds_one_reworded_item_among_thousands():
    chance = random.Random(1)
    items = [" ".join(f"w{int(500 ** chance.random())}" for _ in range(25)) for _ in range(2000)]
    result = audit("--near", stdin="".join(f"- {it}\n" for it in [*items, items[700] + " too"]))
    assert places(result) == [(701, [("-", 2001)])]


def test_the_long_spelling_counts_what_it_returns():
    write("AGENTS.md", f"{RULE}\n\n{OTHER}")
    write("docs/b.md", f"{RULE}\n\n{OTHER}")
    words = ["bee", "context", "audit", "--from", "AGENTS.md", "--against", "docs", "--root", ".", "--json"]
    for flags, returned in (([], 2), (["--limit", 1], 1)):
        document = spawn(*words, *flags).document
        counts = [document[f"{name}Findings"] for name in ("total", "returned", "omitted")]
        assert (document["exitCode"], counts) == (1, [2, returned, 2 - returned])
    assert audit("AGENTS.md", "--from", "AGENTS.md").exit_code == 4


@pytest.mark.parametrize("link", ["CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"])
def test_another_agent_s_name_for_the_instructions_is_the_same_file(link):
    write("AGENTS.md", RULE)
    os.makedirs(".github")
    os.symlink(os.path.abspath("AGENTS.md"), link)
    for words in ([link], [link, "--against", "AGENTS.md"], ["AGENTS.md", "--against", "."], ["--stale", "."]):
        result = audit(*words)
        assert (result.exit_code, result.summary["counts"]["files"]) == (0, 1)


@pytest.mark.parametrize("target", ["../out.md", ".env"])
def test_such_a_link_is_not_followed_out_of_the_root_or_to_other_files(target):
    os.symlink(write(target, RULE), "CLAUDE.md")
    assert audit("CLAUDE.md").issue_codes == ["symbolic-link"]


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("é", "é\xad"),
        lambda text: f"## Prix\n{text}\n \n{OTHER}\n{THIRD}".replace(" ", "\xa0"),
    ],
    ids=["no-break space", "trailing spaces", "decomposed", "soft hyphen", "no-break space as a blank line"],
)
def test_near_sees_through_what_a_reader_cannot_see(respell):
    text = "Les références à créer sont vérifiées après l'été,\net déjà préférées à celles d'hier."
    for pair in ((text, respell(text)), (respell(text), text)):
        assert [it["similarity"] for it in compared(*pair, "--near").of("finding")] == [1]
