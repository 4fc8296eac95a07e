"""Nothing is shortened to a marker that is longer than it was."""

import re
from itertools import pairwise

import pytest

from reports import case, failure, junit
from support import write


@pytest.mark.parametrize("at", [0, 200])
def test_a_line_of_grep(bee, at):
    lines = ["a" * at + "X" + "a" * (length - at) for length in range(290, 370, 4)]
    printed = bee("grep", "X", write("f", "\n".join(lines)), "--as", "text").stdout.replace("  [1 of 20]", "")
    shown = re.findall(r"(?m)^f:\d+: (.*)", printed)
    assert "shortened" in shown[-1]
    assert [text for text, line in zip(shown, lines, strict=True) if len(text) > len(line)] == []


@pytest.mark.parametrize(("length", "is_whole"), [(1010, True), (1100, False)])
def test_a_message(bee, length, is_whole):
    (record,) = bee("trx", stdin=junit(case("a", failure("m" * length)))).records
    assert ("shortened" not in record) == is_whole


def test_repeated_lines(bee):
    printed = bee("truncate", "--as", "text", stdin="a\n\n\n\n}\n}\n}\n" + "again\n" * 3).stdout
    assert printed.startswith("a\n\n\n\n}\n}\n}\nagain [3 times]\n")


def test_a_gap_between_lines(bee):
    names = [f"t_{a}{b}" for a in "abcd" for b in "klmn"]
    told = "---- {0} stdout ----\n\nthread '{0}' panicked at src/{0}.rs:3:9:\nassertion failed: {0}()\n\n"
    totals = "test result: FAILED. 0 passed; 16 failed; 0 ignored; 0 measured; 0 filtered out\n"
    log = "running 16 tests\n\nfailures:\n\n" + "".join(map(told.format, names)) + totals
    texts = bee("truncate", "--budget", 1500, stdin=log).of("text")
    gaps = [log.split("\n")[one["endLine"] : other["line"] - 1] for one, other in pairwise(texts)]
    assert gaps and [""] not in gaps


def test_a_signature_that_is_left_out(bee):
    outline = bee(
        "outline", write("a.py", "".join(f"def f{n}(first, second, third): ...\n" for n in range(40))), "--budget", 1500
    )
    assert outline.summary["output"]["shortenedItems"] and "[shortened" not in bee("show", stdin=outline.raw).stdout
