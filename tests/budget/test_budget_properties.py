"""The budget's promises, over generated streams."""

import json

import regex
from hypothesis import given
from hypothesis import strategies as st

from bee.stream.forms import FORMS
from bee.stream.units import clip
from support import run, units

CHARACTERS = [
    "a",
    "word ",
    "\n",
    "é",
    "e\u0301",
    "🐝",
    "👩‍👩‍👧",
    "🇩🇪",
    "漢",
    '"',
    "\\",
    "\x1b[31m",
    "`",
    "<b>",
    "::x::",
    "\t",
]
texts = st.lists(st.tuples(st.sampled_from(CHARACTERS), st.sampled_from([1, 1, 3, 40, 300])), max_size=5).map(
    lambda runs: "".join(piece * times for piece, times in runs)
)
budgets = st.one_of(st.integers(256, 900), st.integers(900, 6000))
roomy_budgets = st.integers(1100, 6000)
log_lines = st.one_of(
    texts.map(lambda text: "| " + text.replace("\n", " ")),
    st.sampled_from(["ok", "ok", "error: no rule", "10%\r50%\r100%", "warning: unused"]),
)
logs = st.lists(st.tuples(log_lines, st.sampled_from([1, 1, 2, 30])), min_size=1, max_size=40).map(
    lambda runs: "".join(f"{line}\n" * times for line, times in runs)
)


def line_of(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n"


@st.composite
def streams(draw):
    """One or two concatenated streams, whose records have the ids 0, 1, 2 and so on."""
    values, number = [], 0
    for _ in range(draw(st.integers(1, 2))):
        for minor, message, stack in draw(st.lists(st.tuples(st.booleans(), texts, texts), max_size=12)):
            record = {"type": "test", "name": "t", "outcome": "failed", "executionId": str(number)}
            values.append(record | {"message": message, "stack": stack} | ({"minor": True} if minor else {}))
            number += 1
        summary = {"type": "summary", "command": "bee", "schemaVersion": 1, "status": "complete", "issues": []}
        values.append(summary | {"exitCode": draw(st.sampled_from([0, 1])), "warnings": [], "counts": {}})
        values[-1] |= {"rawSha256": None, "output": None}
    return values


def cut(values, budget, *flags):
    return run("truncate", "--budget", budget, *flags, stdin="".join(map(line_of, values)))


def records_in(values):
    return [value for value in values if value["type"] == "test"]


def verdict_of(values):
    return max(value.get("exitCode", 0) for value in values)


@given(streams(), budgets, st.sampled_from(FORMS))
def test_no_form_of_records_exceeds_the_budget_or_changes_the_verdict(values, budget, form):
    result = cut(values, budget, "--as", form)
    assert units(result.stdout) <= budget
    if result.exit_code == 4:
        needed = int(regex.search(r"needs --budget (\d+)", result.stderr)[1])
        result = cut(values, needed, "--as", form)
        assert budget < needed and units(result.stdout) <= needed
    assert result.exit_code == verdict_of(values)


@given(logs, budgets, st.sampled_from(FORMS))
def test_no_form_of_text_exceeds_the_budget(log, budget, form):
    result = run("truncate", "--budget", budget, "--as", form, stdin=log)
    assert units(result.stdout) <= budget
    assert result.exit_code == 0 or "needs --budget" in result.stderr
    assert "\x1b" not in result.stdout


@given(streams(), roomy_budgets, st.none() | st.integers(0, 5))
def test_counts_add_up_and_records_keep_their_order_and_their_start(values, budget, limit):
    result = cut(values, budget, *(() if limit is None else ("--limit", limit))).assert_valid()
    receipt, produced = result.summary["output"], records_in(values)
    assert receipt["returnedItems"] == len(result.records) <= (len(produced) if limit is None else limit)
    assert receipt["returnedItems"] + receipt["omittedItems"] == len(produced)
    assert sum(receipt["omittedByType"].values()) == receipt["omittedItems"]
    assert receipt["shortenedItems"] == sum("shortened" in record for record in result.records)
    numbers = [int(record["executionId"]) for record in result.records]
    assert numbers == sorted(set(numbers))
    for number, record in zip(numbers, result.records, strict=True):
        for name in ("message", "stack"):
            assert (record.get(name) != produced[number][name]) == (name in record.get("shortened", ()))
        assert produced[number]["stack"].startswith(record.get("stack", ""))
        # A message loses lines, and whatever stays of it is its own words.
        assert all(piece in produced[number]["message"] for piece in regex.split(r"[\s…]+", record["message"]))


@given(streams(), roomy_budgets)
def test_minor_records_go_before_anything_is_shortened(values, budget):
    records = cut(values, budget).records
    assert not (any("minor" in record for record in records) and any("shortened" in record for record in records))


@given(streams(), roomy_budgets, roomy_budgets)
def test_counts_still_add_up_after_a_second_cut(values, first, second):
    result = run("truncate", "--budget", second, stdin=cut(values, first).raw).assert_valid()
    if result.exit_code != 4:
        receipt = result.summary["output"]
        assert receipt["returnedItems"] + receipt["omittedItems"] == len(records_in(values))
        assert result.exit_code == verdict_of(values)


@given(streams(), roomy_budgets, roomy_budgets)
def test_what_two_cuts_printed_whole_and_what_is_recalled_make_the_stream(values, first, second):
    result = run("truncate", "--budget", second, stdin=cut(values, first).raw)
    if result.exit_code != 4:
        recall = result.summary["output"]["recall"]
        recalled = run("recall", recall, "--omitted").records if recall else []
        whole = [record for record in result.records if "shortened" not in record]
        assert sorted(whole + recalled, key=lambda record: int(record["executionId"])) == records_in(values)


@given(st.one_of(logs, streams().map(lambda values: "".join(map(line_of, values)))), roomy_budgets)
def test_recall_is_exact(text, budget):
    recall = run("truncate", "--budget", budget, stdin=text).summary["output"]["recall"]
    if units(text) > 40 * budget:
        assert recall or len(set(text.split("\n"))) < 40
    if recall:
        assert run("recall", recall).stdout == text


@given(logs, roomy_budgets)
def test_every_line_of_text_is_printed_in_its_place_or_counted(log, budget):
    result = run("truncate", "--budget", budget, stdin=log).assert_valid()
    lines = log.split("\n")[:-1]
    shown = sum(record["endLine"] - record["line"] + 1 for record in result.records)
    assert shown + result.summary["output"].get("omittedLines", 0) == len(lines)
    for record in result.records:
        if "shortened" not in record:
            expected = [line.replace("\x1b[31m", "") for line in lines[record["line"] - 1 : record["endLine"]]]
            assert record["text"].split("\n") * record.get("repeats", 1) == expected


@given(streams(), roomy_budgets)
def test_paging_reaches_every_record_once(values, budget):
    page = cut(values, 1100)
    seen = [record for record in page.records if "shortened" not in record]
    while recall := page.summary["output"]["recall"]:
        page = run("recall", recall, "--omitted", "--budget", budget)
        if page.exit_code == 4:
            needed = int(regex.search(r"needs --budget (\d+)", page.stderr)[1])
            page = run("recall", recall, "--omitted", "--budget", needed)
        assert page.records and page.exit_code == verdict_of(values)
        seen += page.records
    assert sorted(seen, key=lambda record: int(record["executionId"])) == records_in(values)


@given(texts, st.integers(0, 400))
def test_clipping_keeps_the_longest_start_of_whole_characters(text, cap):
    start = ""
    for character in regex.findall(r"\X", text):
        if units(start + character) > cap:
            break
        start += character
    assert clip(text, cap) == start
