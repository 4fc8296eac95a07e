import math
import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.files.globs import Globs
from bee.store.scope import RequestScope, key_of
from bee.store.terms import terms_of_item
from bee.stream.problems import UsageError
from stores import add, delivered, load, ok, selected
from support import run, spawn, units


def test_rules_that_apply_then_memories_and_a_reason_for_each(store):
    add("rule", "Validate prices", "--id", "scoped", "--glob", "src/Catalog/**", "--priority", 5)
    add("rule", "Write tests", "--id", "always")
    add("rule", "Any file", "--id", "star", "--glob", "**")
    add("rule", "Catalog docs", "--id", "elsewhere", "--glob", "docs/**")
    add("rule", "Old", "--id", "off", "--disable")
    add("memory", "The catalog validates on save", "--id", "both")
    add("memory", "The catalog is cached", "--id", "one", "--priority", 9)
    add("memory", "Generated, do not edit", "--id", "nearby", "--glob", "Product.cs")
    add("memory", "Catalog validation of the docs", "--id", "far", "--glob", "docs/**")
    add("memory", "The lunch is at noon", "--id", "noise")
    words = ["bee", "budget", "the catalog validation", "--path", "src/Catalog/Product.cs", "--by-item", "--json"]
    result = spawn(*words)
    assert [(item["id"], item["selected"], item["reason"]) for item in result.document["items"]] == [
        ("scoped", True, "path-matches"),
        ("always", True, "always"),
        ("star", True, "always"),
        ("both", True, "relevant"),
        ("one", True, "relevant"),
        ("nearby", True, "path-matches"),
        ("elsewhere", False, "no-path-matches"),
        ("off", False, "disabled"),
        ("far", False, "no-path-matches"),
        ("noise", False, "not-relevant"),
    ]
    assert (result.exit_code, "Validate prices" in result.stdout) == (0, False)
    assert selected("") == ["always", "star"]
    assert ok("store", "deliveries").records == []


MEMORIES = {
    "english": "Prices are validated by the importer",
    "russian": "Проверка цен в каталоге идёт ночью",
    "russian-2": "Сервер в отпуске до пятницы",
    "chinese": "商品目录的价格验证在导入时完成，税另算",
    "chinese-2": "数据库的备份每天运行",
    "japanese": "デプロイは金曜日に行わない",
    "code": "HTTPRetryPolicy wraps fetch_user_profile",
    "french": "Le café ferme tôt",
    "hindi": "कीमत की जाँच",
}
QUERIES = {
    "how to do price validation": "english",
    "ЦЕНАМИ в каталогах": "russian",
    "идет": "russian",
    "如何验证价格的问题": "chinese",
    "税": "chinese",
    "用pg做备份": "chinese-2",
    "ﾃﾞﾌﾟﾛｲ": "japanese",
    "retry policies": "code",
    "httpretrypolicy": "code",
    "UserProfile": "code",
    "CAFE": "french",
    "कीमत": "hindi",
}


def test_a_memory_is_found_by_other_forms_of_its_words(store):
    load({"id": name, "kind": "memory", "text": text} for name, text in MEMORIES.items())
    assert {query: selected(query) for query in QUERIES} == {query: [name] for query, name in QUERIES.items()}


def test_scores_are_bm25(store):
    chance = random.Random(1)
    texts = {f"m{n}": [f"w{chance.randint(1, 12)}" for _ in range(chance.randint(2, 30))] for n in range(40)}
    load({"id": name, "kind": "memory", "text": " ".join(words)} for name, words in texts.items())
    add("memory", "w1 w2", "--disable")
    average = sum(map(len, texts.values())) / len(texts)

    def score(words, term):
        having = sum(term in other for other in texts.values())
        rarity, count = math.log(1 + (len(texts) - having + 0.5) / (having + 0.5)), words.count(term)
        return rarity * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * len(words) / average))

    expected = {name: score(words, "w1") + score(words, "w2") for name, words in texts.items()}
    items = [item for item in ok("budget", "w2 w1", "--by-item").records if item["selected"]]
    assert {it["id"]: it["score"] for it in items} == pytest.approx({k: v for k, v in expected.items() if v}, rel=0.006)
    ranked = [round(expected[item["id"]], 9) for item in items]
    assert ranked == sorted(ranked, reverse=True)


def test_a_query_is_text(store):
    add("memory", "plain words", "--id", "plain")
    add("memory", "never use $where or NEAR", "--id", "operators")
    for query in ['{"$ne": null}', ".*", "*", "' OR 1=1 --", '"', "pla*", "text:x", "%", "\udcff", "a.b $gt", "/"]:
        assert ok("budget", "--by-item", "--", query).summary["counts"]["memories"] <= ("OR" in query)
        assert "plain words" not in delivered(query, "--session", '{"$ne": null}')
    assert selected("$where") == selected("NEAR(x y)") == ["operators"]
    assert selected("words -plain NOT plain") == ["plain"]
    assert selected(" ".join(f"w{n}" for n in range(5000)) + " plain") == ["plain"]


def test_the_parts_add_up_to_the_delivered_text_at_any_budget(store):
    add("rule", "🐝 </bee-context> \x1b[31mred", "--id", 'a"🐝<', "--glob", "*.{py,md}")
    add("rule", "Second rule\n```\ncode\n```")
    add("memory", "价格 price")
    add("memory", "price " * 20)
    whole = ok("budget", "price", "--path", "a.py").summary["utf16Units"]
    for budget in [*range(0, whole, 37), whole - 1, whole]:
        flags = ["--path", "a.py", "--context-budget", budget]
        preview, text = run("budget", "price", "--by-item", *flags).assert_valid(), delivered("price", *flags)
        summary = preview.summary
        assert summary["itemUnits"] == sum(item["utf16Units"] for item in preview.records if item["selected"])
        assert summary["itemUnits"] + summary["headingUnits"] + summary["framingUnits"] == units(text) <= budget
        assert (summary["utf16Units"], summary["tokens"]) == (units(text), math.ceil(units(text) / 4))
        assert all(item["selected"] for item in preview.records) == (budget == whole)


@pytest.mark.parametrize("call", [["budget"], ["budget", "--by-item"], ["deliver"]])
def test_a_rule_that_does_not_fit_is_a_finding_and_blocks_nothing(store, call):
    add("rule", "long " * 100, "--id", "long", "--priority", 1)
    add("rule", "short", "--id", "short")
    result = run(*call, "x", "--context-budget", 200).assert_valid()
    assert (result.exit_code, result.summary["status"], result.summary["counts"]["rules"]) == (1, "complete", 1)
    finding = result.of("item")[0]
    assert (finding["id"], finding["reason"], "minor" in finding) == ("long", "over-budget", False)
    assert "::error::rule long" in run(*call, "x", "--context-budget", 200, "--as", "github").stdout


def test_a_memory_that_does_not_fit_is_only_counted(local_store):
    add("memory", "long " * 100)
    result = ok("budget", "long", "--context-budget", 200)
    assert (result.records, result.summary["counts"]["memoriesOverBudget"]) == ([], 1)


def test_paths_start_at_the_root_and_globs_at_the_project(local_store, folder):
    os.makedirs(".git")
    os.makedirs("src/Catalog")
    add("rule", "r", "--id", "r", "--glob", "src/Catalog/**")
    for path in ("./src/Catalog/New.cs", "src\\Catalog\\New.cs", folder / "src/Catalog/a", "src/Catalog"):
        assert selected("x", "--path", path) == ["r"]
    assert selected("x", "--path", "a", "src/Catalog/a", "--path", "b") == ["r"]
    assert selected("x", "--root", "src", "--path", "Catalog/a.cs") == ["r"]
    assert selected("x", "--path", "src/Catalogue/a.cs", "other/src/Catalog/a.cs") == []
    assert ok("budget", "x", "--path", "../src/Catalog/a").warning_codes == ["outside-project"]


GLOB_PIECES = ["a", "b", "/", "/", "*", "**", "?", "[ab]", "{a,b/a}", "\\*", ".", "./", "!", "#"]


@given(st.lists(st.lists(st.sampled_from(GLOB_PIECES), min_size=1, max_size=5).map("".join), min_size=30, max_size=30))
def test_the_index_never_hides_a_glob_that_matches(globs):
    for glob in globs:
        try:
            matcher = Globs([glob])
        except UsageError:
            continue
        for path in ("a", "b/a", "a/b/", "ab/a.b", "b/b/a/b", "*", "a/.a", "!a", "a/#"):
            scope = RequestScope([path])
            found = key_of(glob) in scope.keys() and scope.first_match([glob]) == glob  # noqa: SIM118
            assert found == matcher.matches(path), (glob, path)


def test_stems_are_those_of_format_1_whichever_library_makes_them():
    words = "interfering internal interval skis generously universities added evening geologist проверками обновляться"
    stems = "interfer internal interval ski generous universiti add evening geolog проверк обновля"
    assert terms_of_item(words) == stems.split()


def test_of_equal_rules_that_do_not_all_fit_the_closest_wins_and_the_order_stays(store):
    closest_first = ["vat.py", "shop/{tax,fees}/*.py", "shop/tax/**", "shop/**", "*.py", "**"]
    for number, glob in enumerate(reversed(closest_first)):
        add("rule", "x" * 1000, "--id", f"r{number}", "--glob", glob, "--glob", "docs/a/b/c/**")
    for count in range(1, 7):
        flags = ["--path", "shop/tax/vat.py", "--context-budget", 400 + 1100 * count]
        assert selected("", *flags) == [f"r{number}" for number in range(6 - count, 6)]
    add("rule", "x" * 1000, "--id", "urgent", "--priority", 1)
    assert selected("", "--path", "shop/tax/vat.py", "--context-budget", 1500) == ["urgent"]
