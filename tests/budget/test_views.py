"""A cut shows a JSON document and a diff as their own commands do."""

import json

import pytest

from support import shell, write

ANSWER = {"orders": [{"id": n, "status": "lost" if n == 2500 else "sent"} for n in range(4000)], "next": "page-2"}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "command", ["bee truncate a.json", "bee exec -- cat a.json", "bee-exec -- cat a.json | bee truncate"]
)
def test_a_document_gives_its_keys_its_length_and_its_odd_item(command, indent):
    write("a.json", json.dumps(ANSWER, indent=indent))
    printed = shell(
        command.replace("bee truncate", "bee truncate --budget 2048").replace("bee exec", "bee exec --budget 2048")
    ).stdout
    assert all(said in printed for said in ("4000 items", '"next":"page-2"', '{"id":2500,"status":"lost"}'))


def test_its_json_form_and_its_recall_stay_as_they_are(bee):
    text = json.dumps(ANSWER, indent=2)
    result = bee("truncate", stdin=text).assert_valid()
    assert {it["type"] for it in result.records} == {"text"}
    recall = bee("truncate", "--as", "text", stdin=text).stdout.partition("bee-recall ")[2][:12]
    assert bee("recall", recall).stdout == text


def test_what_follows_a_document_is_not_lost(bee):
    text = json.dumps(ANSWER, indent=2) + "\nthe connection was reset\n"
    assert "the connection was reset" in bee("truncate", "--as", "text", stdin=text).stdout


def test_json_lines_are_no_document(bee):
    lines = "".join(json.dumps(order) + "\n" for order in ANSWER["orders"])
    assert bee("truncate", "--as", "text", stdin=lines).stdout.startswith(lines[:200])


@pytest.mark.parametrize("after", ["", "; echo the upload was refused"])
def test_a_diff_names_every_file_unless_other_text_is_with_it(after):
    names = [f"part_{n}.txt" for n in range(40)]
    for name in names:
        write(f"old/{name}", "")
        write(f"new/{name}", "".join(f"line {n} of {name}\n" for n in range(200)))
    printed = shell(f"bee exec --budget 4000 -- 'git diff --no-index old new{after}'").stdout
    assert "the upload was refused" in printed if after else all(name in printed for name in names)


@pytest.mark.parametrize(("ending", "exit_code"), [("", 0), ("; exit 3", 1)])
def test_bee_json_and_bee_diff_read_all_that_a_command_printed_and_carry_its_verdict(ending, exit_code):
    write("a.json", json.dumps(ANSWER, indent=2))
    write("a.diff", "".join(f"--- a/{n}.txt\n+++ b/{n}.txt\n@@ -1 +1 @@\n-old\n+new\n" for n in range(300)))
    document = shell(f"bee-exec --budget 1000 -- 'cat a.json{ending}' | bee json --at /orders/2500")
    assert '"status":"lost"' in document.stdout and document.exit_code == exit_code
    diff = shell(f"bee-exec --budget 1000 -- 'cat a.diff{ending}' | bee diff")
    assert "300 files, 300 hunks" in diff.stdout and diff.exit_code == exit_code


def test_a_document_that_only_starts_like_a_record_is_a_document(bee):
    assert bee("json", stdin='{"type":"text","text":"hi"}\n').summary["kind"] == "object"
