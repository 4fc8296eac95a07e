import pytest

from runs_to_compare import pytest_log, sarif
from support import write

DIFF = "--- a/pkg/src/a.py\n+++ b/pkg/src/a.py\n@@ -1,2 +1,3 @@\n one\n+two\n three\n"


@pytest.mark.parametrize(
    "path", ["pkg/src/a.py", "/ci/x/pkg/src/a.py", "C:/CI/Pkg/Src/A.py", "src/a.py", "../src/a.py"]
)
def test_only_changed_lines_however_the_path_is_spelled(bee, path):
    log = sarif("l.sarif", ("E", "in", path, 2), ("E", "beside", path, 3), ("E", "elsewhere", "other/a.py", 2))
    result = bee("sarif", log, "--diff", "-", stdin=DIFF).assert_valid()
    assert [it["message"] for it in result.of("diagnostic")] == ["in"]
    assert (result.exit_code, result.summary["counts"]["outsideDiff"]) == (1, 2)


def test_a_file_of_the_checkout_is_not_taken_for_its_namesake(bee):
    write("src/a.py")
    assert bee("sarif", sarif("l.sarif", ("E", "no", "src/a.py", 2)), "--diff", "-", stdin=DIFF).exit_code == 0


@pytest.mark.parametrize("diff", ["", DIFF[:-12], "fatal: bad revision\n"])
def test_a_bad_diff_hides_nothing(bee, diff):
    result = bee("sarif", sarif("l.sarif", ("E", "no", "b.py", 9)), "--diff", "-", stdin=diff)
    assert (result.exit_code, len(result.of("diagnostic"))) == (5, 1)


@pytest.mark.parametrize(
    ("line", "after", "exit_code"),
    [(2, "", 1), (3, "", 0), (3, "make: *** [Makefile:2: all] Error 1\n", 1), (3, pytest_log(1, "test_a"), 1)],
)
def test_in_a_log_other_failures_stay(bee, line, after, exit_code):
    log = f"pkg/src/a.py:{line}: error: Bad type  [misc]\nFound 1 error in 1 file (checked 1 source file)\n{after}"
    result = bee("log", "--diff", write("d", DIFF), stdin=log).assert_valid()
    assert (result.exit_code, len(result.of("diagnostic"))) == (exit_code, line == 2)
    assert ("outside-diff" in result.warning_codes) == (line == 3)


@pytest.mark.parametrize("name", ["log", "sarif"])
def test_standard_input_serves_once(bee, name):
    assert bee(name, "--diff", "-", stdin=DIFF).exit_code == 4
