"""What a budget shows of a document."""

import io
import json
import re

import pytest

from bee.budget.output import render
from bee.documents.summarize import summarize_json
from bee.stream.context import Context
from support import run, shell, units, write


def orders(count=4000):
    return [
        {"id": number, "customer": f"customer-{number}", "status": "sent", "ms": number % 50, "errors": []}
        for number in range(count)
    ]


def view(document, budget=2048, *flags):
    result = run("json", "--as", "text", "--budget", budget, *flags, stdin=json.dumps(document))
    assert result.exit_code == 0, result.stdout
    return result.stdout


@pytest.mark.parametrize("form", ["jsonl", "json", "text", "markdown"])
@pytest.mark.parametrize("pipeline", ["bee-json answer.json", "bee-json answer.json | bee-truncate"])
def test_2048_units_hold_the_keys_and_the_length_of_a_large_answer(pipeline, form):
    write("answer.json", json.dumps({"log": "word " * 9000, "items": orders(), "total": 4000, "nextPage": None}))
    result = shell(f"{pipeline} --budget 2048 --as {form}")
    assert result.exit_code == 0
    assert units(result.stdout) <= 2048
    for wanted in ("<4000 items at /items>", "<45000 chars at /log>", "total", "nextPage", *orders(1)[0]):
        assert wanted in result.stdout


def test_a_small_document_is_one_line():
    assert view({"a": [1, None], "b": {"c": True}}) == (
        '{"a":[1,null],"b":{"c":true}}\nbee-json: object of 2 keys, 34 bytes (exit 0)\n'
    )


def test_the_shape_has_types_ranges_and_counts():
    items = orders(300)
    items[7] |= {"status": "lost", "errors": ["E1"], "retry": {"after": 5}}
    shape = '{id:0..299, customer:string, status:"sent"×299|"lost"×1, ms:0..49, errors:[]×299|[string]×1, '
    assert view(items).startswith(f"/* (shape of 300): {shape}retry?:{{after:5}}×1}}\n")


@pytest.mark.parametrize("index", [0, 1, 2500, 3999])
@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda item: item | {"status": "lost"}, "odd status"),
        (lambda item: item | {"ms": "slow"}, "odd ms"),
        (lambda item: item | {"ms": 90_000}, "highest ms"),
        (lambda item: item | {"ms": -900}, "lowest ms"),
        (lambda item: item | {"errors": ["E1"]}, "odd errors"),
        (lambda item: item | {"refund": True}, "has refund"),
        (lambda item: item | {"customer": "x" * 500}, "long customer"),
        (lambda item: {key: item[key] for key in item if key != "customer"}, "lacks customer"),
        (lambda item: None, "odd value"),
    ],
)
def test_the_one_odd_item_leads_its_siblings(change, reason, index):
    items = orders()
    items[index] = change(items[index])
    records = run("json", "--limit", 3, stdin=json.dumps({"items": items})).records
    assert (records[2]["pointer"], records[2]["odd"]) == (f"/items/{index}", reason)


def test_every_failure_leads_and_each_kind_comes_before_a_repeat():
    items = orders()
    for index in range(50, 4000, 100):
        items[index]["status"] = "lost"
    items[3990]["status"] = "stolen"
    values = run("json", stdin=json.dumps(items)).of("value")
    assert [value["pointer"] for value in values[:41]] == ["/3990", *(f"/{index}" for index in range(50, 4000, 100))]
    assert not any("odd" in value for value in values[41:])


def test_values_that_all_differ_make_no_item_odd():
    items = [{"name": f"name-{number % 7 * number}", "size": number * 37 % 1000} for number in range(2000)]
    assert not any("odd" in record for record in run("json", stdin=json.dumps(items)).records)


def test_a_large_odd_item_shows_its_start_and_what_is_odd():
    items = [{"name": f"job-{n}", **{f"field{k}": "x" * 60 for k in range(20)}, "ok": n != 77} for n in range(100)]
    text = view(items, 3000)
    assert re.search(r'(?m)^/77 \(.*"name":"job-77"', text)
    assert re.search(r'(?m)^/77 \(.*odd ok\).*"ok":false', text)


def test_an_odd_item_in_a_nested_array_is_found():
    suites = [{"name": f"suite-{number}", "tests": orders(60)} for number in range(30)]
    suites[21]["tests"][44]["status"] = "lost"
    assert '/suites/21/tests/44 (odd status): {"id":44' in view({"suites": suites})


@pytest.mark.parametrize("count", [12, 300, 2000])
def test_the_members_of_a_map_are_siblings(count):
    packages = {f"lib/p{n}": {"version": f"1.{n}", "license": "MIT", "hash": "f" * 80} for n in range(count)}
    packages["lib/p9"]["license"] = "GPL"
    text = view({"packages": packages}, 3000)
    assert f"/packages/* (shape of {count}): " in text
    assert "/packages/lib~1p9 (odd license): " in text
    assert "keys): lib/p0 lib/p1 " in text


@pytest.mark.parametrize("size", [100, 5000])
def test_every_key_comes_before_any_long_value(size):
    document = {f"section{number}": "x" * size for number in range(60)}
    words = view(document, 1200).split()
    assert set(document) <= set(words)


def test_a_small_budget_still_has_the_top_keys():
    document = {"first": "a" * 110, "second": "b" * 110, "third": "c" * 110, "items": orders(50)}
    assert "first second third items" in view(document, 300)


def test_an_object_of_100000_keys_gives_its_size_and_its_odd_member():
    document = {f"k{number}": number for number in range(100_000)} | {"k77777": "gone"}
    text = view(document)
    assert re.match(r'\(\d+ of 100000 keys\): \{"k0":0,', text)
    assert '/k77777 (odd value): "gone"' in text


def test_a_matrix_shows_the_start_of_each_row_with_its_length():
    text = view([list(range(row, row + 500)) for row in range(50)])
    assert all(re.search(rf"(?m)^/{row} \(0-\d+ of 500\): \[{row},", text) for row in range(4))


def test_a_long_string_takes_the_room_that_is_left_and_says_where_it_stops():
    text = view({"body": "0123456789" * 900, "code": 500})
    end, shown = re.search(r'/body \(chars 0-(\d+) of 9000\): "(\d+)"', text).groups()
    assert len(shown) == int(end) + 1 > 1500


def test_the_strings_of_ordinary_items_share_the_room():
    text = view([{"body": f"{number} " * 3000} for number in range(6)], 4500)
    assert all(f"/{number}/body (chars 0-399 of 6000)" in text for number in range(6))


def test_odd_items_are_found_behind_a_part_with_endless_different_keys():
    def tree(levels, name):
        return {f"{name}{k}": tree(levels - 1, f"{name}{k}") for k in range(5)} if levels else 1

    items = orders(500)
    items[321]["status"] = "lost"
    records = run("json", stdin=json.dumps({"tree": tree(6, "n"), "items": items})).records
    assert [record["pointer"] for record in records if "odd" in record] == ["/items/321"]


def test_the_entry_point_ends_a_damaged_document_with_an_incomplete_summary():
    context = Context(stdin=io.BytesIO(json.dumps({"items": orders(99)}).encode()[:-30]))
    text, summary = render(summarize_json(context), "text", budget=1500)
    assert (summary.status, summary.exit_code) == ("incomplete", 5)
    assert "<at least 99 items at /items>" in text
    assert summary.describe().startswith("object of at least 1 key, ")
