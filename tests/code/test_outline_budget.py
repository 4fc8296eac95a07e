"""Under a budget, files take turns."""

import pytest

from support import run, units, write

FILES = [f"{folder}/file{number}.py" for folder in ("docs", "src") for number in range(6)]


@pytest.fixture(autouse=True)
def tree():
    for path in FILES:
        write(path, "logger = 1\n" + "".join(f"def f{n}(): ...\n" for n in range(40)))


def files_of(result):
    return {it["path"] for it in result.of("symbol")}


def test_every_file_has_a_function_before_any_has_two():
    result = run("outline", "--budget", 3000).assert_valid()
    assert files_of(result) == set(FILES) and "omittedFiles" not in result.summary["output"]
    assert {it["name"] for it in result.of("symbol")} == {"f0", "f1"}
    assert [it["path"] for it in result.of("symbol")] == sorted(it["path"] for it in result.of("symbol"))


@pytest.mark.parametrize("first_budget", ["none", 1700])
def test_source_is_dropped_last_and_the_dropped_files_are_named_after_a_second_cut_too(first_budget):
    result = run("truncate", "--budget", 1500, stdin=run("outline", "--budget", first_budget).raw).assert_valid()
    assert set(FILES[6:]) <= files_of(result) < set(FILES)
    assert result.summary["output"]["omittedFiles"] == dict.fromkeys(set(FILES) - files_of(result), 1)


@pytest.mark.parametrize("flags", [(), ("--compact",)])
def test_many_dropped_files_are_counted_by_folder(flags):
    for number in range(200):
        write(f"tests/unit/test_{number}.py", "def test_it(): ...\n")
    shown = run("outline", "--as", "text", "--budget", 1200, *flags).stdout
    assert units(shown) <= 1200 and "nothing of " in shown and " in tests/unit/" in shown
    assert all(path in shown for path in FILES)
    result = run("outline", "--budget", 2500, *flags).assert_valid()
    assert len(result.records) + sum(result.summary["output"]["omittedFiles"].values()) == 212
