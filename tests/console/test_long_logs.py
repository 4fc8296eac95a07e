"""What the readers skip in a long log changes nothing."""

import itertools
import json
import random
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.console.clues import clues_of
from bee.console.lines import clean_all
from bee.console.registry import load_reader, reader_files
from bee.console.rules import possible_rules
from logs import CAPTURED, captured, causes, read, totals
from support import run, spawn


def test_no_captured_line_matches_a_pattern_without_having_its_clue():
    data = b"\n".join(path.read_bytes() for path in CAPTURED.glob("*/*.txt"))
    texts = set(clean_all(re.sub(rb"\d", b"0", data).split(b"\n")))
    possible, matches = possible_rules(texts), 0
    for reader in map(load_reader, reader_files()):
        for pattern in (*reader.routine, *(rule.pattern for rule in reader.rules())):
            for text in filter(re.compile(pattern).match, texts):
                matches += 1
                assert pattern in [rule.pattern.pattern for rule in possible[text]], text
    assert matches > 1000


elements = st.recursive(
    st.sampled_from(["a", "b", "long", " ", r"\s", r"\d", "[ab]", "[ a]", "[^a]", ".", "(?i:a)", "(?!a)", "(?<=a)"]),
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=4).map("".join),
        st.lists(inner, min_size=2, max_size=3).map(lambda branches: f"({'|'.join(branches)})"),
        st.tuples(inner, st.sampled_from(["?", "*", "+", "{2}", "++"])).map(lambda it: f"(?:{it[0]}){it[1]}"),
        inner.map(lambda it: f"(?={it})"),
    ),
    max_leaves=8,
)


@given(st.lists(elements, min_size=1, max_size=5).map("".join))
def test_whatever_a_pattern_matches_has_one_of_its_clues(pattern):
    clues, draw = clues_of(pattern), random.Random(1)
    lines = ("".join(draw.choices(["a", "b", "A", "long", " ", "0"], k=draw.randrange(7))) for _ in range(1000))
    for line in filter(re.compile(pattern).match, lines):
        assert any(clue in line or clue in f"\n{line.lstrip()}" for clue in clues), line


def service(count, said="GET /orders/{number} status=200 id={id}"):
    draw = random.Random(count)
    for n in range(count):
        values = {"number": draw.randrange(10 ** draw.randrange(1, 6)), "id": f"{draw.getrandbits(64):x}"}
        yield f"2026-03-04 10:{n // 60 % 60:02}:{n % 60:02},000 INFO {said.format(**values)}\n"


def events(lines):
    found = run("log", stdin="".join(lines)).of("event")
    return {re.sub(r"/\d+| id=\w+", "", it["message"]): (it["count"], it["logLines"]) for it in found}


@pytest.mark.parametrize(
    "name",
    ["make/fails-no-rule", "gcc/fails-clang-templates", "node_test/fails-dot", "python_traces/fails-no-script"],
)
def test_a_run_reads_the_same_between_a_services_lines(name):
    noise = "".join(service(8000)).encode()
    found = run("log", stdin=noise + captured(name) + b"\n" + noise)
    without_events = [cause for cause in causes(found) if not cause[1].startswith("GET /orders")]
    assert (without_events, totals(found)) == (causes(read(name)), totals(read(name)))


def test_a_short_line_does_not_speak_for_others_of_its_kind():
    log = "".join([*service(4000), "1..2\nok 1 first\nnot ok 2 second\n..\n"])
    assert totals(run("log", stdin=log)) == (1, 1)


def test_each_class_of_status_is_counted_by_itself():
    lines = list(service(15_000))
    lines[9000] = lines[9000].replace("=200", "=404")
    lines[14_000] = lines[14_000].replace("=200", "=503")
    assert events(lines) == {
        "GET /orders status=200": (14_998, [1, 15_000]),
        "GET /orders status=404": (1, [9001, 9001]),
        "GET /orders status=503": (1, [14_001, 14_001]),
    }


def test_a_status_counts_though_the_first_lines_have_none():
    lines = [*service(500, "warming the cache"), *service(100)]
    lines[550] = lines[550].replace("=200", "=503")
    assert "503" in run("truncate", "--plain", "--budget", 1500, stdin="".join(lines)).stdout


def test_words_that_differ_only_in_hexadecimal_letters_stay_apart():
    pairs = zip(service(8000, "account locked id={id}"), service(8000, "account blocked id={id}"), strict=True)
    assert events(line for pair in pairs for line in pair) == {
        "account locked": (8000, [1, 15_999]),
        "account blocked": (8000, [2, 16_000]),
    }


def test_one_error_is_found_among_thousands_of_its_kind():
    lines = [line.replace("INFO", "ERROR") for line in service(15_000, "read failed id={id}")]
    lines[14_000] = lines[14_000].replace("read", "card")
    assert events(lines) == {"read failed": (14_999, [1, 15_000]), "card failed": (1, [14_001, 14_001])}


def test_ids_of_any_letters_do_not_stop_the_readers():
    draw = random.Random(1)
    ids = ("k7" + "".join(draw.choices("ghjkmnpqrstvwxyzGHJK", k=10)) for _ in range(70_000))
    lines = [f"working on the task {it}\n" for it in ids]
    printed = run("truncate", "--as", "text", stdin="".join([*lines, "a.c:1:2: error: lost\n", *lines])).stdout
    assert "a.c:1: error: lost" in printed and "only the start" not in printed


def test_a_reader_is_loaded_only_if_the_log_has_a_clue_of_it():
    program = """
import itertools
import json, sys
from bee.console.summarize import summarize_log
from bee.stream.context import Context
list(summarize_log(Context(), save=False))
print(json.dumps([name for name in sys.modules if ".tools." in name]))
"""
    loaded = json.loads(spawn(sys.executable, "-c", program, stdin="a.c:1:2: error: lost\n").stdout)
    assert "bee.console.tools.gcc" in loaded and "bee.console.tools.pytest" not in loaded


@pytest.mark.parametrize(
    ("calm", "grave"),
    [
        ("10:00:00 \x1b[32mINFO\x1b[0m", "10:00:00 \x1b[31mERROR\x1b[0m"),
        ("I0304 10:00:00.5 7 main.go:5]", "E0304 10:00:00.5 7 main.go:5]"),
    ],
)
def test_a_level_that_touches_a_digit_is_no_id(calm, grave):
    ids = [f"k7{''.join(letters)}" for letters in itertools.islice(itertools.permutations("ghjkmnpq"), 9000)]
    lines = [f"{grave if n == 8000 else calm} the upload has ended for {it}\n" for n, it in enumerate(ids)]
    found = run("log", stdin="".join(lines)).of("event")
    assert [(it["level"], it["count"]) for it in found] == [("error", 1), ("info", 8999)]


def test_a_coloured_verdict_is_no_id():
    lines = [f"tests/test_a.py::test_it[{n}] \x1b[32mPASSED\x1b[0m\n" for n in range(9000)]
    lines[8000] = lines[8000].replace("32mPASSED", "31mFAILED")
    found = run("log", stdin="".join(["=== test session starts ===\n", *lines]))
    assert [it["name"] for it in found.of("test")] == ["test_it[8000]"]
