import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from code_projects import PROJECTS, write_project
from mutations import as_people_save_it, damaged
from support import run, spawn, units, write

WRITE_LOG = ".bee/graph.sqlite-wal"


@pytest.fixture
def chain():
    write("a.py", "def leaf():\n    return leaf()\n")
    write("b.py", "from a import leaf\ndef middle():\n    return leaf()\n")
    write("c.py", "import b\ndef top():\n    return b.middle()\n")


@pytest.fixture
def crowd():
    write("a.py", "def leaf(): ...\n")
    for number in range(8):
        write(f"use{number}.py", "from a import leaf\n" + "".join(f"def f{n}():\n    leaf()\n" for n in range(10)))


def origins(result):
    return [it["from"] for it in result.assert_valid().of("relation")]


def state(result):
    return result.summary["freshness"], result.summary["counts"]["changed"]


def test_a_relation_points_at_the_use_and_names_what_is_around_it(chain, bee):
    relation = {"type": "relation", "kind": "call", "path": "c.py", "line": 3, "from": "c.py#top"}
    relation |= {"resolution": "resolved", "to": "b.py#middle"}
    assert bee("graph", "callers", "middle", "--brief").records == [relation]
    assert bee("graph", "callers", "middle").records == [relation | {"text": "return b.middle()"}]


def test_depth_follows_on_and_ends_at_a_cycle(chain, bee):
    assert origins(bee("graph", "callers", "leaf")) == ["a.py#leaf", "b.py#middle"]
    deep = bee("graph", "callers", "leaf", "--depth", 10**9)
    assert [(it["from"], it.get("depth")) for it in deep.records][2:] == [("c.py#top", 2)]
    assert [it["to"] for it in bee("graph", "callees", "top", "--depth", 2).records] == ["b.py#middle", "a.py#leaf"]
    assert origins(bee("graph", "importers", "a.py", "--depth", 2)) == ["b.py", "c.py"]


def test_what_is_reached_through_a_name_is_no_surer_than_that(bee):
    write("a.py", "class A:\n    def go(self): ...\ndef loose(it):\n    it.go()\ndef top():\n    loose(1)\n")
    assert [it["resolution"] for it in bee("graph", "callers", "go", "--depth", 2).records] == ["name-only"] * 2


@pytest.mark.parametrize("target", ["middle", "b.middle", "b.py#middle", "b.py:3", "./b.py::middle"])
def test_ways_to_name_a_target(target, chain, bee):
    assert bee("graph", "callers", target).summary["target"] == "b.py#middle"


def test_an_ambiguous_target_lists_its_candidates(chain, bee):
    write("d.py", "class D:\n    def leaf(self): ...\n")
    result = bee("graph", "callers", "leaf").assert_valid()
    assert [it["id"] for it in result.records] == ["a.py#leaf", "d.py#D.leaf"]
    assert (result.exit_code, result.issue_codes) == (4, ["ambiguous-target"])


def test_no_callers_is_not_the_same_as_no_such_target(chain, bee):
    assert (bee("graph", "callers", "top").exit_code, bee("graph", "callers", "top").records) == (0, [])
    for question in ("callers", "callees", "references", "imports", "importers"):
        assert bee("graph", question, "nowhere").issue_codes == ["not-found"]


def test_calls_of_what_is_no_longer_declared_are_matched_by_name(chain, bee):
    write("b.py", "def renamed(): ...\n")
    result = bee("graph", "callers", "middle")
    assert ([it["resolution"] for it in result.records], result.warning_codes) == (["name-only"], ["undeclared-target"])
    assert [len(bee("graph", "callers", it).records) for it in ("b.middle", "other.middle", "b.py#middle")] == [1, 0, 0]


def test_reading_a_property_calls_it(bee):
    write("a.py", "class A:\n    @property\n    def size(self): ...\nA().size\n")
    assert [(it["line"], it["resolution"]) for it in bee("graph", "callers", "size").records] == [(4, "resolved")]


def test_what_another_release_stored_is_read_again(chain, bee):
    bee("graph", "build")
    with closing(sqlite3.connect(".bee/graph.sqlite", isolation_level=None)) as database:
        database.execute("UPDATE files SET reader = '0.0.1 utf-8'")
    assert state(bee("graph", "build")) == ("fresh", 3)


def test_a_build_that_is_killed_frees_its_pipe_and_leaves_a_usable_graph(bee):
    for number in range(12):
        write(f"m{number}.py", "def f(a):\n    return g(a.b, [a])\n" * 2000 + f"def only{number}(): ...\n")
    building = subprocess.Popen(["bee-graph", "build"], stdout=subprocess.PIPE)
    while building.poll() is None and not (os.path.exists(WRITE_LOG) and os.path.getsize(WRITE_LOG)):
        time.sleep(0.01)
    time.sleep(0.3)
    building.kill()
    building.communicate(timeout=60)
    for number in range(1, 12):
        os.remove(f"m{number}.py")
    assert bee("graph", "callers", "only0").summary["target"] == "m0.py#only0"


def test_a_query_refreshes_only_what_changed(chain, bee):
    assert state(bee("graph", "callers", "leaf")) == ("fresh", 3)
    os.utime("a.py")
    assert state(bee("graph", "callers", "leaf")) == ("fresh", 0)
    os.remove("b.py")
    write("new.py", "from a import leaf\nleaf()\n")
    result = bee("graph", "callers", "leaf")
    assert (origins(result), state(result)) == (["a.py#leaf", "new.py"], ("fresh", 2))
    write(".gitignore", "new.py\n")
    assert origins(bee("graph", "callers", "leaf")) == ["a.py#leaf"]


def test_an_edit_that_keeps_size_and_time_is_noticed(chain, bee):
    bee("graph", "build")
    before = os.stat("b.py")
    write("b.py", "from a import leaf\ndef muddle():\n    return leaf()\n")
    os.utime("b.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "b.py#muddle" in origins(bee("graph", "callers", "leaf"))


def test_no_refresh_and_status_say_stale_and_change_nothing(chain, bee):
    assert bee("graph", "callers", "leaf", "--no-refresh").issue_codes == ["no-graph"]
    assert (bee("graph", "status").summary["freshness"], os.path.exists(".bee")) == ("stale", False)
    bee("graph", "build")
    assert state(bee("graph", "status")) == ("fresh", 0)
    write("b.py", "\n\n\n")
    result = bee("graph", "callers", "leaf", "--no-refresh")
    assert (origins(result), state(result)) == (["a.py#leaf", "b.py#middle"], ("stale", 1))
    assert "text" not in result.records[1]
    assert state(bee("graph", "status")) == ("stale", 1)


def test_a_damaged_file_makes_incomplete_only_the_answers_that_it_could_change(chain, bee):
    write("bad.py", "def broken(:\n    ((( middle(\n")
    assert bee("graph", "build").issue_codes == ["syntax-error"]
    assert bee("graph", "callers", "middle").issue_codes == ["syntax-error"]
    unaffected = bee("graph", "callers", "leaf")
    assert (unaffected.exit_code, unaffected.warning_codes) == (0, [])


def test_roots_that_share_a_state_folder_keep_their_own_graphs(chain, bee):
    subprocess.run(["git", "init", "-q"], check=True)
    write("sub/x.py", "def leaf(): ...\nleaf()\n")
    bee("graph", "build")
    assert origins(bee("graph", "callers", "leaf", "--root", "sub")) == ["x.py"]
    assert (state(bee("graph", "status")), os.path.exists("sub/.bee")) == (("fresh", 0), False)


def test_a_newer_or_damaged_graph_is_refused(chain, bee):
    bee("graph", "build")
    with closing(sqlite3.connect(".bee/graph.sqlite", isolation_level=None)) as database:
        database.execute("UPDATE facts SET facts = x'00'")
        assert bee("graph", "callers", "leaf").issue_codes == ["database-error"]
        database.execute("PRAGMA user_version = 99")
    assert bee("graph", "build").issue_codes == ["newer-format"]


def test_queries_at_once_agree(crowd):
    words = ["bee-graph", "callers", "leaf"]
    running = [subprocess.Popen(words, stdout=subprocess.PIPE) for _ in range(4)]
    assert [(it.communicate()[0].count(b'"type":"relation"'), it.returncode) for it in running] == [(80, 0)] * 4


def test_files_as_people_save_them(chain, bee):
    for saved in as_people_save_it("from a import leaf\ndef middle():\n    return leaf()\n"):
        write("b.py", saved)
        assert bee("graph", "callers", "leaf").records[1]["text"] == "return leaf()"


def long(*flags):
    return run("graph", "callers", "leaf", *flags, entrance="long")


def test_output_budget_chars_bounds_the_document_and_counts_by_path(crowd):
    for budget in (700, 1000, 3000, 9000):
        result = long("--json", "--output-budget-chars", budget)
        output = result.document["output"]
        assert units(result.stdout) <= budget
        assert sum(output["omittedByPath"].values()) == output["omittedItems"] == 80 - len(result.document["relations"])
        assert output["legacyComplete"] is True
    assert output["omittedByPath"]["use7.py"] == 10


def test_output_budget_chars_needs_json_and_room(crowd):
    assert spawn("bee", "graph", "callers", "leaf", "--output-budget-chars", 4000).exit_code == 4
    assert long("--json", "--output-budget-chars", 255).exit_code == 4
    least = long("--json", "--output-budget-chars", 256)
    assert (units(least.stdout) <= 256, "needs --output-budget-chars" in least.stdout) == (True, True)


def test_the_long_spellings_budget_is_tokens_of_the_result(crowd, bee):
    whole = long("--json").document
    assert (len(whole["relations"]), whole["output"]["omittedItems"], whole["output"]["legacyComplete"]) == (
        80,
        0,
        True,
    )
    sizes = [len(line) + 1 for line in bee("graph", "callers", "leaf").stdout.split("\n")]
    cut = long("--json", "--budget", 100)
    kept, output = len(cut.document["relations"]), cut.document["output"]
    assert sum(sizes[:kept]) <= 300 < min(sum(sizes[: kept + 1]), units(cut.stdout))
    assert (output["legacyComplete"], output["omittedItems"]) == (False, 80 - kept)
    assert len(bee("recall", output["recall"], "--omitted").of("relation")) == 80 - kept
    both = long("--json", "--budget", 2000, "--output-budget-chars", 2000).document
    assert (
        both["output"]["omittedItems"] == sum(both["output"]["omittedByPath"].values()) == 80 - len(both["relations"])
    )


def test_compact_means_brief_in_the_long_spelling_alone(crowd, bee):
    assert long("--json", "--compact").document["relations"] == bee("graph", "callers", "leaf", "--brief").records
    assert bee("graph", "callers", "leaf", "--compact").exit_code == 4


@given(st.data())
def test_damaged_source_never_breaks_a_query(data):
    files = data.draw(st.sampled_from(list(PROJECTS.values())))
    shutil.rmtree("project", ignore_errors=True)
    write_project({f"project/{path}": text for path, text in files.items()})
    path = data.draw(st.sampled_from([path for path in files if not path.endswith((".mod", ".toml"))]))
    write(f"project/{path}", data.draw(damaged(files[path].encode())))
    for question in ("callees", "imports", "importers"):
        run("graph", question, path, "--depth", 3, "--root", "project").assert_valid()
    for symbol in run("outline", f"project/{path}", "--root", "project").of("symbol")[:3]:
        assert (
            "not-found" not in run("graph", "references", symbol["id"], "--root", "project").assert_valid().issue_codes
        )


def test_calls_that_the_language_makes_are_said_to_be_unseen(bee):
    write("cache.py", "class Cache:\n    def __len__(self):\n        return 0\nlen(Cache())\n")
    assert bee("graph", "callers", "Cache.__len__").warning_codes == ["implicit-calls"]
