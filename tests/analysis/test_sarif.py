import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.analysis import sarif
from bee.files import json_pieces
from bee.files.json_stream import JsonStream
from bee.stream.inputs import Input
from mutations import as_people_save_it, cut_off, damaged
from support import run, write


def result(rule="R1", level="warning", uri="src/a.c", line=3, **more):
    place = {"artifactLocation": {"uri": uri} if isinstance(uri, str) else uri, "region": {"startLine": line}}
    fields = {"ruleId": rule, "level": level, "message": {"text": "é"}, "locations": [{"physicalLocation": place}]}
    return {key: value for key, value in (fields | more).items() if value is not None}


def log(*results, rules=(), **facts):
    """The rules come after the results, as Roslyn writes them."""
    tool = {"driver": {"name": "lint", "rules": list(rules)}}
    return json.dumps({"version": "2.1.0", "runs": [{"results": list(results), "tool": tool} | facts]}, indent=1)


def read(text, *flags):
    return run("sarif", *flags, stdin=text).assert_valid()


def test_the_gravest_of_each_rule_leads_and_repeats_are_minor():
    found = read(log(result("N", "note"), result("W"), result("W", line=4), result("E"), result("E", "error", line=9)))
    shape = [(it["rule"], it["level"], it.get("ruleSize"), it.get("minor")) for it in found.records]
    assert shape[:3] == [("E", "error", 2, None), ("W", "warning", 2, None), ("N", "note", None, None)]
    assert shape[3:] == [("W", "warning", None, True), ("E", "warning", None, True)]
    counts = {"diagnostics": 5, "errors": 1, "warnings": 3, "notes": 1, "rules": 3, "suppressed": 0}
    assert (found.exit_code, found.summary["counts"]) == (1, counts)
    assert found.records[0].items() >= {"message": "é", "path": "src/a.c", "line": 9}.items()


@pytest.mark.parametrize(
    ("fields", "diagnostics", "suppressed"),
    [
        ({"suppressions": [{"kind": "inSource"}]}, 0, 1),
        ({"suppressions": [{"status": "accepted"}]}, 0, 1),
        ({"suppressions": [{"status": "accepted"}, {"status": "rejected"}]}, 1, 0),
        ({"suppressions": [{"status": "underReview"}]}, 1, 0),
        ({"suppressions": [{"state": "rejected"}]}, 1, 0),
        ({"suppressions": [{"state": "accepted"}]}, 0, 1),
        ({"suppressions": [{"status": "expired"}]}, 1, 0),
        ({"suppressions": []}, 1, 0),
        ({"kind": "pass", "level": "none"}, 0, 0),
        ({"kind": "review", "level": None}, 1, 0),
        ({"baselineState": "absent"}, 0, 0),
        ({"baselineState": "unchanged"}, 1, 0),
    ],
)
def test_what_counts_as_a_finding(fields, diagnostics, suppressed):
    found = read(log(result(**fields)))
    assert (len(found.records), found.summary["counts"]["suppressed"]) == (diagnostics, suppressed)
    assert found.exit_code == diagnostics


def test_rule_level_and_message_come_from_the_rules_where_a_result_lacks_them():
    rules = [
        {"id": "A", "defaultConfiguration": {"level": "error"}, "messageStrings": {"m": {"text": "{{{1}}} of {0}"}}},
        {"id": "B", "defaultConfiguration": {"level": "error"}},
    ]
    override = {"descriptor": {"index": 1}, "configuration": {"level": "note"}}
    results = [result(None, None, ruleIndex=0, message={"id": "m", "arguments": ["x", "y"]})]
    results += [result("B", None), result("C", None)]
    found = read(log(*results, rules=rules, invocations=[{"ruleConfigurationOverrides": [override]}])).records
    assert [(it["rule"], it["level"]) for it in found] == [("A", "error"), ("C", "warning"), ("B", "note")]
    assert found[0]["message"] == "{y} of x"


def test_a_rule_may_belong_to_an_extension():
    tool = {"driver": {"rules": [{"id": "own"}]}, "extensions": [{"rules": [{"id": "pack/sql"}]}]}
    found = read(log(result(None) | {"rule": {"index": 0, "toolComponent": {"index": 0}}}, tool=tool))
    assert found.records[0]["rule"] == "pack/sql"


def descriptor(name, level, **more):
    return {"id": name, "defaultConfiguration": {"level": level}} | more


PACK, RULE = "aaaaaaaa-1111-4111-8111-111111111111", "bbbbbbbb-1111-4111-8111-111111111111"
# The driver and its extension use the same ids, and the extension uses one twice.
DRIVER = {"rules": [descriptor("A", "note")], "globalMessageStrings": {"m": {"text": "driver {0}"}}}
EXTENSION = {
    "guid": PACK,
    "rules": [descriptor("A", "error"), descriptor("A", "none", guid=RULE), descriptor("B", "error")],
    "globalMessageStrings": {"m": {"text": "pack {0}"}},
}


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ({"id": "A"}, ("A", "note", "driver x")),
        ({"index": 0, "toolComponent": {"guid": PACK.upper()}}, ("A", "error", "pack x")),
        ({"id": "A", "toolComponent": {"index": 0}}, ("A", "error", "pack x")),
        ({"guid": RULE, "toolComponent": {"index": -1, "guid": PACK}}, ("A", "none", "pack x")),
        ({"id": "A/md5", "index": 1, "toolComponent": {"index": 0}}, ("A/md5", "none", "pack x")),
        ({"id": "B", "index": 0}, ("B", "error", "pack x")),
        ({"id": "C", "toolComponent": {"index": 0}}, ("C", "warning", "pack x")),
    ],
)
def test_a_rule_and_its_messages_are_looked_up_in_its_own_component(reference, expected):
    given = result(None, None, message={"id": "m", "arguments": ["x"]}, ruleIndex=-1) | {"rule": reference}
    (found,) = read(log(given, tool={"driver": DRIVER, "extensions": [EXTENSION]})).records
    assert (found["rule"], found["level"], found["message"]) == expected


def test_an_override_holds_for_its_own_invocation_and_rule():
    def setting(level, reference):
        return {"ruleConfigurationOverrides": [{"descriptor": reference, "configuration": {"level": level}}]}

    invocations = [setting("warning", {"id": "A"}), setting("none", {"index": 0, "toolComponent": {"guid": PACK}})]
    results = [result("A/x", None, line=n + 2, provenance={"invocationIndex": n}) for n in (-1, 0, 1)]
    found = read(log(*results, tool={"driver": DRIVER, "extensions": [EXTENSION]}, invocations=invocations))
    assert sorted((it["line"], it["level"]) for it in found.records) == [(1, "note"), (2, "warning"), (3, "note")]


@pytest.mark.parametrize(
    ("text", "shown"),
    [("use {{}}", "use {}"), ("{'a': {'b': 1}}", None), ("expands ${{ github.ref }}", None), ("f'{0}'", None)],
)
def test_doubled_braces_are_single_unless_the_writer_does_not_escape(text, shown):
    assert read(log(result(message={"text": text}))).records[0]["message"] == (shown or text)


@pytest.mark.parametrize(
    ("note", "override", "issues", "warnings"),
    [
        ({"descriptor": {"index": 0}}, None, ["failed-invocation"], []),
        ({"descriptor": {"id": "parse"}, "level": "warning"}, None, [], ["tool-warning"]),
        ({"descriptor": {"id": "slow"}}, None, [], []),
        ({"descriptor": {"id": "slow"}}, "error", ["failed-invocation"], []),
        ({"level": "Error"}, None, ["failed-invocation"], []),
        ({}, None, [], ["tool-warning"]),
    ],
)
def test_a_notification_has_its_own_level_or_inherits_one(note, override, issues, warnings):
    driver = {"notifications": [descriptor("parse", "error"), descriptor("slow", "note")]}
    driver["globalMessageStrings"] = {"m": {"text": "cannot read {0}"}}
    invocation = {
        "executionSuccessful": True,
        "toolConfigurationNotifications": [result(None, None, message={"id": "m", "arguments": ["it"]}) | note],
        "notificationConfigurationOverrides": [{"descriptor": {"index": 1}, "configuration": {"level": override}}],
    }
    found = read(log(tool={"driver": driver}, invocations=[invocation]))
    assert (found.exit_code, found.issue_codes, found.warning_codes) == (5 if issues else 0, issues, warnings)
    for said in found.summary["issues"] + found.summary["warnings"]:
        assert ("(cannot read it)" in said["message"], said["path"], said["line"]) == (True, "src/a.c", 3)


def test_paths_start_at_the_root_where_they_lie_below_it(folder):
    bases = {
        "HERE": {"uri": f"{folder.as_uri()}/"},
        "CI": {"uri": "file:///ci/"},
        "SRC": {"uri": "src/", "uriBaseId": "CI"},
        "LOOP": {"uri": "x/", "uriBaseId": "LOOP"},
    }
    places = [
        ((folder / "a é.c").as_uri(), "a é.c"),
        ("file:///C:/work/a%23.cs", "C:/work/a#.cs"),
        ("file://server/share/a.cs", "//server/share/a.cs"),
        ("./lib/a.c", "lib/a.c"),
        ({"uri": "lib/a.c", "uriBaseId": "HERE"}, "lib/a.c"),
        ({"uri": "a.c", "uriBaseId": "SRC"}, "src/a.c"),
        ({"uri": "a.c", "uriBaseId": "%SRCROOT%"}, "a.c"),
        ({"uri": "a.c", "uriBaseId": "LOOP"}, "x/a.c"),
        ({"index": 0}, "listed.c"),
        ({"index": 7}, None),
    ]
    results = [result(f"R{number}", uri=place) for number, (place, _) in enumerate(places)]
    found = read(log(*results, originalUriBaseIds=bases, artifacts=[{"location": {"uri": "listed.c"}}]))
    assert [it.get("path") for it in found.records] == [path for _, path in places]


def test_a_result_needs_no_place_and_line_zero_is_none():
    found = read(log(result("A", locations=None), result("B", line=0), result("C", line=4.0))).records
    assert [(it.get("path"), it.get("line")) for it in found] == [(None, None), ("src/a.c", None), ("src/a.c", 4)]


CRASH = {"level": "error", "message": {"text": "out of memory"}}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (log(invocations=[{"executionSuccessful": False}]), "failed-invocation"),
        (log(invocations=[{"executionSuccessful": True, "toolExecutionNotifications": [CRASH]}]), "failed-invocation"),
        (log(invocations=[{"processStartFailureMessage": "no such program"}]), "failed-invocation"),
        (log(conversion={"invocation": {"toolExecutionNotifications": [CRASH]}}), "failed-invocation"),
        (log(externalPropertyFileReferences={"invocations": [{}]}), "unsupported"),
        (log(results=None), "no-results"),
        (log(externalPropertyFileReferences={"results": [{}]}), "unsupported"),
        (log(7), "malformed"),
        (log(invocations=3), "malformed"),
        (log().replace("2.1.0", "1.0.0"), "unsupported"),
        ('{"version":"2.1.0","runs":[]}', "no-runs"),
        ('{"runs":[{"results":[]}]}', "unsupported"),
        ("[]", "unsupported"),
        ("", "empty-input"),
        (log() + "x", "damaged"),
        (log(size=0).replace('"size": 0', '"size": ' + "9" * 5000), "damaged"),
        (log(deep=0).replace('"deep": 0', '"deep": ' + "[" * 300 + "]" * 300), "too-deep"),
        (log(result(message=0)).replace('"message": 0', '"message": ' + "[" * 3000 + "]" * 3000), "too-deep"),
    ],
    ids=lambda value: value if value.replace("-", "").isalpha() else "",
)
def test_a_log_that_cannot_vouch_for_the_code_is_incomplete(text, code):
    found = read(text)
    assert (found.exit_code, found.issue_codes) == (5, [code])


def test_results_before_a_cut_are_kept():
    text = log(result("A"), result("B"))
    found = read(text[: text.index('"B"')])
    assert ([it["rule"] for it in found.records], found.issue_codes) == (["A"], ["cut-off"])


def test_lone_surrogates_and_large_numbers_are_read():
    found = read(log(result(message={"text": "a\udc00 \ud83d🐝 \\ud800"}, properties={"hash": 2**64})))
    assert found.records[0]["message"] == "a\ufffd \ufffd🐝 \\ud800"


def test_many_results_keep_their_order_across_the_spool():
    found = run("sarif", stdin=log(*(result(line=line) for line in range(1, 4502))))
    assert [it["line"] for it in found.records] == list(range(1, 4502))


def test_a_folder_counts_copies_once_and_skips_other_json():
    for name in ("a.sarif", "copy.sarif"):
        write(f"logs/{name}", log(result("A")))
    write("logs/b.json", log(result("B")))
    write("logs/package.json", '{"version": "2.1.0"}')
    found = read(b"", "logs")
    assert ([it["rule"] for it in found.of("diagnostic")], found.exit_code) == (["A", "B"], 1)
    write("logs/dead.sarif")
    assert read(b"", "logs").issue_codes == ["empty-input"]


def test_a_log_as_people_save_it():
    text = log(result())
    assert all(read(saved).records == read(text).records for saved in as_people_save_it(text))


SOUND = log(result(), result("R2", None, ruleIndex=0), rules=[{"id": "R2"}]).encode()
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "uri", "index", "text"]), inner),
    max_leaves=5,
)


@given(cut_off(SOUND))
def test_any_cut_is_incomplete(data):
    assert read(data).exit_code == 5


@given(damaged(SOUND))
def test_damage_never_passes(data):
    assert read(data).exit_code in (1, 5)


@given(st.sampled_from(["ruleId", "ruleIndex", "rule", "level", "message", "locations", "analysisTarget"]), JSON_VALUES)
def test_any_value_in_a_result_gives_a_finding_or_an_issue(key, value):
    assert read(log(result() | {key: value}, rules=[{"id": "R1"}])).exit_code in (1, 5)


def many_results():
    """Some have objects inside that start as a result does, and one is no result."""
    nested = {"relatedLocations": [{"message": {"text": '}, {"ruleId"'}}] * 3}
    results = [result(f"R{n % 5}", line=n + 1, **(nested if n % 9 == 0 else {})) for n in range(60)]
    return log(*results[:40], {"ruleId": []}, *results[40:]).encode()


@given(st.just(many_results()) | damaged(many_results()), st.integers(300, 4000))
def test_results_read_in_bulk_are_those_read_one_by_one(data, chunk_bytes):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_pieces, "_CHUNK_BYTES", chunk_bytes)
        in_bulk = read(data)
        patch.setattr(sarif, "_FIRST_KEYS", ["none"])
        assert in_bulk == read(data)


def test_most_results_of_a_long_log_are_read_in_bulk():
    source = Input(io.BytesIO(json.dumps([result()] * 9000).encode()), "-")
    stream = JsonStream(source)
    sizes = []
    for event in stream.elements_in_bulk(next(stream.document()), dict, ["ruleId"]):
        sizes.append(len(event[1]) if event[0] == "decoded" else bool(stream.build(event)))
    assert sum(sizes) == 9000 and len(sizes) < 2000
