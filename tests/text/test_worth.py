"""Which of two lines a small budget keeps, and how the room is shared."""

import pytest

from reports import case, failure, junit
from support import run

STARTS, FAILS = "##[group]Run ./check", "##[error]Process completed with exit code 1."


def filler(count, word="step"):
    """Lines of which none is like another, and none tells of an error."""
    return [f"{word} {''.join('ghijklmnop'[int(digit)] for digit in f'{n:04}')} {'~' * 30}" for n in range(count)]


def kept(lines, budget, *flags):
    result = run("truncate", "--plain", "--no-save", "--budget", budget, *flags, stdin="\n".join(lines) + "\n")
    return [line for it in result.of("text") for line in it["text"].split("\n")]


def apart(*blocks):
    """Each block, or single line, far from the others and from both ends."""
    lines = filler(120)
    for block, word in zip(blocks, ("one", "two", "six", "own"), strict=False):
        lines += [*([block] if isinstance(block, str) else block), *filler(120, word)]
    return lines


def first_kept(lines, one, other):
    """Of the two, those that the least budget keeps that keeps any."""
    too_small, enough, found = 450, 4000, []
    while enough - too_small > 8 and len(found) != 1:
        budget = (too_small + enough) // 2
        shown = kept(lines, budget)
        if now := [it for it in (one, other) if it in shown]:
            enough, found = budget, now
        else:
            too_small = budget
    return found


@pytest.mark.parametrize(
    ("lesser", "greater"),
    [
        ("the host refused the parcel", "ERROR the host lost the parcel"),
        ("warning: the parcel is heavy", "the host refused the parcel"),
        ("warning: error: parcel is heavy", "the host refused the parcel"),
        ("ERROR the host lost the parcel", "ERROR in post.go:7 it is lost"),
        ("ok 7 - prints ERROR if it is lost", "the host refused the parcel"),
        ("ERROR the host lost " + "the parcel " * 8, "ERROR the sorter is jammed"),
    ],
    ids=["likely", "warning", "starts as a warning", "no place", "passing test", "long"],
)
def test_a_line_that_says_less_goes_first_wherever_it_stands(lesser, greater):
    for order in ((lesser, greater), (greater, lesser)):
        assert first_kept(apart(*order), lesser, greater) == [greater]


def test_a_new_error_comes_before_one_that_is_told_again():
    again, new = "ERROR job 2 is lost", "ERROR the sorter is jammed"
    assert first_kept(apart("ERROR job 1 is lost", again, new), again, new) == [new]


def test_no_errors_is_not_taken_for_a_repeat_of_some():
    lines = [f"batch {n}: 0 errors" for n in range(3000)]
    assert "batch 7: 3 errors" in kept([*lines, "batch 7: 3 errors", *lines], 700)


def test_an_error_brings_more_of_what_follows_than_of_what_precedes():
    before, after = filler(20, "pre"), filler(20, "post")
    lines = apart([*before, "ERROR it is lost", *after])
    assert first_kept(lines, before[-1], after[2]) == [after[2]]
    shown = kept(lines, 3000)
    assert [it for it in shown if it.startswith(("pre", "post"))] == [*before[-3:], *after[:12]]


def test_empty_lines_end_an_errors_block():
    near, parted = "near " + "~" * 30, "parted " + "~" * 28
    lines = apart(["ERROR it is lost", "", "", parted], ["ERROR the sorter is jammed", "so", "thus", near])
    assert first_kept(lines, parted, near) == [near]


def test_a_few_short_lines_between_two_errors_are_cheaper_than_the_gap():
    block = ["ERROR it is lost", "ok 1", "ok 2", "ok 3", "ERROR the sorter is jammed"]
    others = [f"{line[:9]} refused" for line in filler(40, "host")]
    assert "\n".join(block) in "\n".join(kept(apart(block, others), 750))


def test_without_an_error_the_end_gets_three_parts_and_the_start_two():
    shown = kept([*filler(300, "head"), *filler(300, "tail")], 4500)
    head, tail = (sum(it.startswith(word) for it in shown) for word in ("head", "tail"))
    assert head + tail > 80 and 1.35 < tail / head < 1.65


@pytest.mark.parametrize(("said", "least", "most"), [("refused", 0.4, 0.65), ("ERROR", 0, 0.1)])
def test_the_ends_get_half_the_room_unless_a_sure_error_leads(said, least, most):
    shown = kept([*filler(200), *(f"{line[:-8]} {said}" for line in filler(200, "host")), *filler(200)], 4500)
    assert least <= sum(it.startswith("step") for it in shown) / len(shown) <= most


def shares_after(report):
    """How a text's start, its errors and its end share the room, if the summary of this report follows it."""
    lines = [*filler(200, "head"), *(f"{line[:-6]} ERROR" for line in filler(200, "host")), *filler(200, "tail")]
    shown = kept([*lines, run("trx", stdin=report).stdout.splitlines()[-1]], 6000)
    return [sum(it.startswith(word) for it in shown) / len(shown) for word in ("head", "host", "tail")]


def test_after_exit_0_the_start_gets_most_of_the_room():
    head, errors, tail = shares_after(junit(case("a")))
    assert 0.5 < head < 0.65 and 0.15 < errors < 0.3 and 0.15 < tail < 0.25


def test_after_a_failure_the_errors_get_it():
    _, errors, _ = shares_after(junit(case("a", failure("no"))))
    assert errors > 0.9


def test_in_a_job_the_first_failing_step_counts_most_and_its_end_more_than_its_start():
    early, late, later_step = "ERROR it is lost", "ERROR the sorter is jammed", "ERROR no upload today"
    first = [STARTS, early, *filler(400), late, *filler(40, "one"), FAILS]
    lines = [*filler(100, "two"), *first, STARTS, later_step, *filler(40, "six"), FAILS, "Post job cleanup."]
    assert first_kept(lines, early, late) == [late]
    assert first_kept(lines, early, later_step) == [early]


def test_in_a_failing_step_a_place_needs_no_word_of_error():
    place = "post.go:7: got 3, want 4"
    assert place in kept([STARTS, *filler(200), "one more error", place, *filler(200, "one"), FAILS], 1500)


def test_the_end_of_a_failing_step_is_kept_across_any_block_of_input():
    told = filler(20, "told")
    # Input is read in blocks of 256 KiB, and the first ends just before the step does.
    start = [STARTS, *["~" * 63] * 4080]
    padding = (1 << 18) - len("\n".join([*start, *told])) - 2
    shown = kept([*start, "~" * padding, *told, FAILS, "Post job cleanup.", *filler(600)], 2500)
    assert told[-8:] == [it for it in shown if it.startswith("told")][-8:]


def test_the_first_and_the_last_errors_of_a_flood_are_remembered():
    flood = [f"{line} {'~' * 900} refused" for line in filler(400, "host")]
    warning = "the last host is unable to go on in post.go:7"
    shown = kept([*filler(200), "ERROR it is lost", *flood, warning, *filler(900)], 1500)
    assert "ERROR it is lost" in shown and warning in shown


@pytest.mark.parametrize(("times", "repeats"), [(2, None), (3, 3), (9, 9)])
def test_equal_lines_far_into_a_text_are_folded_from_three(times, repeats):
    lines = apart(["ERROR it is lost", *["trying again and again and again and again and again"] * times, "gave up"])
    result = run("truncate", "--plain", "--budget", 1500, stdin="\n".join(lines))
    (told,) = [it for it in result.of("text") if "trying again" in it["text"]]
    assert told.get("repeats") == repeats
    (after,) = [it for it in result.of("text") if "gave up" in it["text"]]
    assert after["line"] + after["text"].split("\n").index("gave up") == 122 + times


@pytest.mark.parametrize("said", ['"level":{}0', "status={}00", '"status":{}00', '"statusCode":{}00'])
def test_a_line_that_differs_only_in_its_level_or_status_is_odd(said):
    usual, odd = (f"sent {said.format(digit)} bytes {{}}" for digit in (2, 5))
    lines = [usual.format(n) for n in range(200)]
    assert odd.format(7) in kept([*lines, odd.format(7), *lines], 700)


def test_each_of_several_errors_is_found_also_at_the_start_of_its_line():
    errors = ["error: no tea", "error: the pot is cold", "E   out of jam", "error: the sorter is jammed"]
    assert set(errors) <= set(kept(apart(*errors), 1200))


def test_an_error_that_is_told_in_the_same_words_goes_before_one_with_another_number():
    lines = apart("ERROR job 1 is lost", "ERROR job 1 is lost", "ERROR job 2 is lost")
    shown = kept(lines, 900)
    assert [it for it in shown if "ERROR" in it] == ["ERROR job 1 is lost", "ERROR job 2 is lost"]


def test_a_run_of_equal_lines_is_one_record_across_blocks_of_input():
    result = run("truncate", "--plain", stdin="start\n" + f"{'~' * 99}\n" * 6000 + "end\n")
    assert [(it["line"], it.get("repeats")) for it in result.of("text")] == [(1, None), (2, 6000), (6002, None)]
