import hashlib
import os
import pty
import subprocess

import pytest

from bee.stream.context import Context
from bee.stream.problems import BeeError
from reports import case, junit
from support import shell, spawn, write

GREEN = junit(case("a"))


def test_one_input_is_hashed_in_the_summary_and_several_in_records(bee):
    digest = hashlib.sha256(GREEN.encode()).hexdigest()
    assert bee("trx", write("a.xml", GREEN)).summary["rawSha256"] == digest
    result = bee("trx", "a.xml", write("b.xml", GREEN + "\n"))
    assert result.summary["rawSha256"] is None
    assert result.of("input")[0] == {
        "type": "input", "path": "a.xml", "bytes": len(GREEN), "rawSha256": digest, "minor": True
    }  # fmt: skip


@pytest.mark.parametrize("named", ["link.xml", "linked/a.xml"])
def test_a_link_is_refused_with_its_physical_path(bee, folder, named):
    write("real/a.xml", GREEN)
    os.symlink("real/a.xml", "link.xml")
    os.symlink("real", "linked")
    result = bee("trx", named)
    assert result.exit_code == 5
    assert str(folder / "real/a.xml") in result.stderr and "--follow-links" in result.stderr
    assert bee("trx", named, "--follow-links").exit_code == 0


def test_a_fifo_is_refused_without_waiting(bee):
    os.mkfifo("pipe.xml")
    assert bee("trx", "pipe.xml").issue_codes == ["not-a-file"]


def test_dev_stdin_and_process_substitution_are_streams():
    write("a.xml", GREEN)
    assert shell("cat a.xml | bee-trx /dev/stdin").exit_code == 0
    assert spawn("bash", "-c", "bee-trx <(cat a.xml)").exit_code == 0


def test_a_terminal_gets_usage_in_place_of_a_wait():
    screen, terminal = pty.openpty()
    done = subprocess.run(["bee-trx"], stdin=terminal, capture_output=True, timeout=60)
    os.close(screen), os.close(terminal)
    assert done.returncode == 4 and b"usage: bee-trx" in done.stderr


@pytest.mark.parametrize("words", [["-", "-"], ["--chain"], ["--chain", "-"]])
def test_standard_input_can_be_used_once(bee, words):
    assert bee("trx", *words, stdin=bee("trx", stdin=GREEN).raw).exit_code == 4


def test_chain_waits_for_the_upstream_before_it_looks_at_files():
    write("green.xml", GREEN)
    assert shell("{ bee-trx green.xml; sleep 0.5; cp green.xml late.xml; } | bee-trx --chain late.xml").exit_code == 0


def test_chain_notices_a_dead_upstream(bee):
    assert bee("trx", "--chain", write("a.xml", GREEN)).issue_codes == ["empty-input"]


def test_a_file_that_changes_while_it_is_read_is_incomplete():
    with Context().open(write("a.log", "abc")) as source, pytest.raises(BeeError, match="changed while"):
        source.read(1)
        write("a.log", "abcdef")
        source.text()


@pytest.mark.parametrize("named", [True, False])
def test_max_bytes(bee, named):
    result = bee("trx", write("a.xml", GREEN) if named else "-", "--max-bytes", 50, stdin=GREEN)
    assert result.issue_codes == ["too-large"]


def test_issues_keep_their_first_few_and_count_the_rest(bee):
    summary = bee("trx", *(f"absent-{n}.xml" for n in range(40))).summary
    assert (len(summary["issues"]), summary["omittedIssues"]) == (5, 35)


def test_a_file_name_that_is_not_utf8_is_no_obstacle():
    write(os.fsdecode(b"reports/caf\xe9.xml"), GREEN)
    write("reports/b.xml", GREEN + "\n")
    assert spawn("bee-trx", "reports").assert_valid().summary["counts"]["passed"] == 2


@pytest.mark.parametrize(
    ("document", "code"),
    [
        ('<!DOCTYPE t [<!ENTITY a "b">]><testsuite><testcase name="&a;"/></testsuite>', "unsafe-xml"),
        ('<!DOCTYPE t [<!ENTITY a SYSTEM "a.txt">]><testsuite>&a;</testsuite>', "unsafe-xml"),
        ('<!DOCTYPE t [<!ENTITY % a "b">]><testsuite><testcase name="a"/></testsuite>', "unsafe-xml"),
        (
            '<!DOCTYPE t [<!ENTITY a SYSTEM "a.gif" NDATA gif>]><testsuite><testcase name="a"/></testsuite>',
            "unsafe-xml",
        ),
        ('<testsuite><!ENTITY a "b"><testcase name="&a;"/></testsuite>', "damaged"),
        ('<!DOCTYPE t SYSTEM "t.dtd"><testsuite><testcase name="&a;"/></testsuite>', "damaged"),
        ("<testsuite>" + "<a>" * 300 + "</a>" * 300 + "</testsuite>", "too-deep"),
    ],
)
def test_xml_that_is_refused(bee, document, code):
    assert bee("trx", stdin=document).issue_codes == [code]


@pytest.mark.parametrize("size", [0, 300_000, 3_000_000])
def test_the_hash_is_sha256_at_any_size(bee, size):
    report = GREEN + " " * size
    assert bee("trx", stdin=report).summary["rawSha256"] == hashlib.sha256(report.encode()).hexdigest()


def test_a_doctype_is_fine(bee):
    assert bee("trx", stdin='<!DOCTYPE t SYSTEM "t.dtd"><testsuite><testcase name="a"/></testsuite>').exit_code == 0


def test_characters_that_xml_forbids_are_read_and_cdata_is_left_alone(bee):
    inner = '<failure message="a&#x1F;b\x01"><![CDATA[c&#x1F;d\x02]]></failure>'
    [record] = bee("trx", "--full", stdin=junit(case("t", inner))).records
    assert (record["message"], record["stack"]) == ("a\x1fb\x01", "c&#x1F;d\x02")


def test_a_declared_encoding_is_honoured(bee):
    report = '<?xml version="1.0" encoding="ISO-8859-1"?><testsuite><testcase name="café"/></testsuite>'
    assert bee("trx", "--include-passed", stdin=report.encode("latin-1")).records[0]["name"] == "café"
