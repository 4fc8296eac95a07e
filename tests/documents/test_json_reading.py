"""Nothing is lost or changed, and what is wrong is placed."""

import json
import re
import tracemalloc
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.documents.pointers import child
from bee.documents.records import JsonString
from bee.documents.summarize import summarize_json
from bee.stream.context import Context
from support import run, write

STRING = r'"(?:[^"\\]|\\.)*"'
MARKER = rf"<(?:at least )?(\d+) (\w+) at ({STRING}|[^>]*)>"


def places(value, pointer=""):
    """Every scalar by its pointer, and the type of every container."""
    if not isinstance(value, dict | list):
        return {pointer: value}
    found = {pointer: type(value)}
    for name, member in value.items() if isinstance(value, dict) else enumerate(value):
        found |= places(member, child(pointer, name))
    return found


def leaves(value):
    found = places(value)
    parents = {pointer.rpartition("/")[0] for pointer in found if pointer}
    return {pointer: leaf for pointer, leaf in found.items() if pointer not in parents}


def shown_leaves(result):
    """The same from a command's records, and the length that each marker gives."""
    found, lengths = {}, {}

    def without_marker(match):
        if not match[1]:
            return match[0]
        lengths[json.loads(match[3]) if match[3].startswith('"') else match[3]] = int(match[1])
        return "NaN"

    for record in result.of("value"):
        value = json.loads(re.sub(rf"(?:{STRING})?{MARKER}|{STRING}", without_marker, record["text"]))
        value = dict(enumerate(value, record["start"])) if "start" in record else value
        for pointer, leaf in leaves(value).items():
            if leaf == leaf and record.get("count") != 0:
                assert record["pointer"] + pointer not in found
                found[record["pointer"] + pointer] = leaf
    for record in sorted(result.of("string"), key=lambda record: record.get("start", 0)):
        assert len(found.setdefault(record["pointer"], "")) == record.get("start", 0)
        found[record["pointer"]] += record["text"]
    return found, lengths


letters = st.text('ab/~"\\\n>*é😀 ', max_size=6)
scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.builds(str.__mul__, letters, st.sampled_from([1, 15, 40, 1500])),
)


def containers(members):
    def repeated(usual, count, others):
        return [others.get(index, usual) for index in range(count)]

    many = st.builds(repeated, members, st.integers(0, 40), st.dictionaries(st.integers(0, 40), members, max_size=2))
    maps = many.map(lambda values: {f"k/{index}": value for index, value in enumerate(values)})
    return st.lists(members, max_size=4) | st.dictionaries(letters, members, max_size=5) | many | maps


documents = st.recursive(scalars, containers, max_leaves=8).filter(lambda it: len(json.dumps(it)) < 100_000)


@given(documents, st.sampled_from([64, 1 << 18]), st.booleans())
def test_without_a_budget_every_value_is_there_once(document, chunk_bytes, in_ascii):
    with patch("bee.files.json_pieces._CHUNK_BYTES", chunk_bytes):
        result = run("json", stdin=json.dumps(document, ensure_ascii=in_ascii))
    assert result.exit_code == 0, result.summary
    found, lengths = shown_leaves(result)
    assert found == leaves(document)
    everything = places(document)
    for pointer, length in lengths.items():
        if isinstance(everything[pointer], str):
            assert length == len(everything[pointer])
        else:
            assert length == sum(place.rpartition("/")[0] == pointer for place in everything if place)


@given(documents, st.floats(0, 1, exclude_max=True))
def test_a_document_that_is_cut_anywhere_is_incomplete_and_shows_nothing_false(document, share):
    text = json.dumps([document])
    result = run("json", stdin=text[: max(int(len(text) * share), 1)])
    assert (result.exit_code, result.issue_codes) == (5, ["cut-off"])
    true = places([document])
    assert all(true[pointer] == leaf for pointer, leaf in shown_leaves(result)[0].items())


@pytest.mark.parametrize(
    "number",
    [
        "1.10",
        "-0",
        "-0.0",
        "1e5",
        "1E+05",
        "0.0000001",
        "0.00000000",
        "12345678901234567890123",
        "1e999",
        "0." + "3" * 50,
        "9" * 5000,
        "1e99999999999999999999999",
    ],
    ids=lambda number: number[:30],
)
def test_numbers_keep_their_digits(number):
    assert run("json", stdin=number).records[0]["text"] == number
    result = run("json", "--at", "/1/n", stdin=f'["1e5 \\" 7", {{"a": 1.5, "n": {number}}}, 2]')
    assert [record["text"] for record in result.records] == [number]
    assert run("json", stdin=f"[{','.join([number, '1'] * 150)}]").assert_valid().exit_code == 0


def test_a_range_tells_ids_apart_that_a_float_would_not():
    ids = [10**18 + number for number in (5, 1, 9, *[4] * 30, 2, 3, 6)]
    assert run("json", stdin=json.dumps(ids)).of("shape")[0]["text"] == f"{10**18 + 1}..{10**18 + 9}"


@pytest.mark.parametrize("padding", [0, 600_000])
def test_lone_surrogates_become_replacement_characters(padding):
    result = run("json", stdin=f'["\\ud83d \\ud83d\\ude00 \\udc00{"x" * padding}"]').assert_valid()
    assert shown_leaves(result)[0] == {"/0": "\ufffd 😀 \ufffd" + "x" * padding}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bom_and_crlf_change_nothing(encoding):
    text = '{\n  "größe": [1, 2]\n}\n'
    assert run("json", stdin=text.replace("\n", "\r\n").encode(encoding)).records == run("json", stdin=text).records


POINTED = {"a/b": {"m~n": [10, {"": "empty", "0": "zero"}]}, "~1": "tilde", "two\nlines": {"x": 1}}


@pytest.mark.parametrize(
    ("pointer", "text"),
    [
        ("/a~1b/m~0n/0", "10"),
        ("/a~1b/m~0n/1/", '"empty"'),
        ("/a~1b/m~0n/1/0", '"zero"'),
        ("/~01", '"tilde"'),
        ('"/two\\nlines"', '{"x":1}'),
    ],
)
def test_at_gives_that_part(pointer, text):
    result = run("json", "--at", pointer, "--as", "text", stdin=json.dumps(POINTED))
    assert (result.exit_code, result.stdout.split("\n")[0]) == (0, f"{pointer}: {text}")


@pytest.mark.parametrize(
    ("pointer", "told"),
    [
        ("/a/b", 'the document has 3 keys: a/b "~1" "two\\nlines"'),
        ("/a~1b/m~0n/2", "/a~1b/m~0n has 2 items"),
        ("/a~1b/m~0n/01", "/a~1b/m~0n has 2 items"),
        ("/~01/x", "/~01 is a JSON string"),
    ],
)
def test_a_pointer_that_leads_nowhere_says_what_is_there(pointer, told):
    result = run("json", "--at", pointer, stdin=json.dumps(POINTED)).assert_valid()
    assert (result.exit_code, result.issue_codes, result.records) == (5, ["not-found"], [])
    assert result.summary["issues"][0]["message"] == f"nothing at {pointer}; {told}"


@pytest.mark.parametrize("pointer", ["items", ".items[0]", "/a~b", '"/open'])
def test_what_is_no_pointer_is_invalid_usage(pointer):
    assert run("json", "--at", pointer, stdin="{}").assert_valid().exit_code == 4


def test_damage_beyond_the_pointer_is_still_told():
    result = run("json", "--at", "/a", stdin='{"a": 1, "b": [}')
    assert (result.exit_code, result.records[0]["text"]) == (5, "1")


def test_duplicate_keys_are_all_shown_and_a_pointer_means_the_last():
    text = '{"a": {"b": 1}, "a": {"c": 2}}'
    whole = run("json", stdin=text)
    assert whole.records[0]["text"] == '{"a":{"b":1},"a":{"c":2}}'
    assert (whole.exit_code, whole.warning_codes) == (0, ["duplicate-key"])
    assert run("json", "--at", "/a", stdin=text).records[0]["text"] == '{"c":2}'
    assert run("json", "--at", "/a/b", stdin=text).issue_codes == ["not-found"]


@pytest.mark.parametrize("between", ["", "\n", "\r\n\r\n"])
def test_several_documents_are_one_array(between):
    text = between.join(json.dumps({"n": number}) for number in range(200)) + between
    assert run("json", "--as", "text", stdin=text).stdout.endswith(f"200 documents, {len(text)} bytes (exit 0)\n")
    assert run("json", "--at", "/150/n", stdin=text).records[0]["text"] == "150"


@pytest.mark.parametrize(
    ("text", "code", "line", "told"),
    [
        ('{"a": [1, 2,\n  {"é": 3, "c": oops}]}', "damaged", 2, "in /a/2, damaged JSON at column 17, `oops}]}`"),
        ('{"a": NaN}', "damaged", 1, "column 7, `NaN}`"),
        ('{\n// why\n"a": 1}', "damaged", 2, "column 1, `// why`"),
        ("[1, 2,]", "damaged", 1, "column 7, `]`"),
        ('{"a": 1}\ndone', "damaged", 2, "more follows the end"),
        ("2024-01-01", "damaged", 1, "more follows the end"),
        ("[" + "1,\n" * 200_000 + "?]", "damaged", 200_001, "column 1, `?]`"),
        ('["' + "x" * 700_000 + '\\q"]', "damaged", 1, "column 700003, `\\q"),
        ('["' + "x" * 700_000 + '", ?]', "damaged", 1, "column 700006, `?]`"),
        ("[" + "7" * 700_000 + "]", "damaged", 1, "too long"),
        ('{"a": [1, 23', "cut-off", 1, "in /a, the JSON is cut off at column 11"),
        ('{"a": 1}\n{"a": 2}\n{"a', "cut-off", 3, "in /2, "),
        ('{"a": 1}\n{"a": 2}\n"a', "cut-off", 3, "cut off"),
        ('{"a": 1}\n{"a": 2}\ntru', "cut-off", 3, "cut off"),
        ("[" * 5000, "too-deep", None, "256 levels"),
        (" \n", "empty-input", None, "empty"),
        (b'["caf\xe9"]', "undecodable", None, "byte 5"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_fault_is_placed(text, code, line, told):
    result = run("json", stdin=text).assert_valid()
    [issue] = result.summary["issues"]
    assert (result.exit_code, issue["code"], issue.get("line")) == (5, code, line)
    assert told in issue["message"]


def test_damage_keeps_what_came_before_and_claims_no_length():
    result = run("json", stdin='{"name": "x", "sizes": [1, 2, 34')
    assert shown_leaves(result)[0] == {"/name": "x", "/sizes/0": 1, "/sizes/1": 2}
    assert not any("length" in record for record in result.records)


def test_the_deepest_nesting_is_read():
    text = '{"a":[' * 128 + '"end"' + "]}" * 128
    result = run("json", stdin=f"[{','.join([text[6:-2]] * 5)}]").assert_valid()
    assert (result.exit_code, len(shown_leaves(result)[0])) == (0, 5)
    assert run("json", stdin=text).exit_code == 0


def test_a_huge_string_is_never_held_whole():
    path = write("one.json", json.dumps({"blob": "x" * 40_000_000, "after": 1}))
    tracemalloc.start()
    try:
        length = sum(len(item.text) for item in summarize_json(Context(), path) if isinstance(item, JsonString))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert length == 40_000_000
    assert peak < 30_000_000
