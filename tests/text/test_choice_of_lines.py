"""Text that no reader knows."""

import pytest

from support import run

WORDS = ["ash", "birch", "elm", "holly", "larch", "oak", "pine", "rowan", "spruce", "willow"]
FAILURE = ["the manifest is out of date", "  run tools/refresh and commit"]
NOISE = [f"{one} {other} error: retrying in a moment" for one in WORDS for other in WORDS]
CHATTER = [f"{one} {other} {third} is ready" for one in WORDS for other in WORDS for third in WORDS[:3]]
JOBS = {
    "travis": [
        *("travis_time:start:1\r\x1b[0K$ ./prepare", *NOISE, 'The command "./prepare" exited with 0.'),
        *("travis_time:start:2\r\x1b[0K$ ./check", *CHATTER, *FAILURE, 'The command "./check" exited with 2.'),
        *("travis_time:start:3\r\x1b[0K$ ./upload", *CHATTER[::-1], "Done. Your build exited with 1."),
    ],
    "actions": [
        f"2026-03-04T10:11:12.1234567Z {line}"
        for line in (
            *("##[group]Run ./prepare", *NOISE, "##[group]Run ./check", *CHATTER, *FAILURE),
            *("##[error]Process completed with exit code 2.", "Post job cleanup.", *CHATTER[::-1]),
        )
    ],
    "gitlab": [
        *("section_start:1:get_sources\r\x1b[0K", *NOISE, "section_start:2:step_script\r\x1b[0K", *CHATTER, *FAILURE),
        *("section_end:3:step_script\r\x1b[0K", "section_start:3:after_script\r\x1b[0K", *CHATTER[::-1]),
        "ERROR: Job failed: exit code 2",
    ],
}


def shown(lines, budget=900):
    return run("truncate", "--as", "text", "--budget", budget, stdin="\n".join(lines) + "\n").stdout


@pytest.mark.parametrize("service", JOBS)
def test_the_end_of_the_failing_step_beats_errors_in_others(service):
    text = shown(JOBS[service])
    assert "\n".join(FAILURE) in text and "2026-03" not in text
    assert text.count("retrying") < text.count("is ready")


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("Kopiere Datei {n}", "Zugriff verweigert"),
        ("request {n:012x} served", "request 00000000beef went sideways"),
        ('10.0.0.{n} "GET /" 200 512', '10.0.0.7 "GET /" 503 512'),
    ],
)
def test_the_one_odd_line_needs_no_error_word(usual, odd):
    lines = [usual.format(n=n * 7919) for n in range(30000)]
    assert odd in shown([*lines[:20000], odd, *lines[20000:]])


def test_rare_comes_before_repeated_and_errors_before_warnings():
    warnings = [f"warning: the {one} by the {other} is old" for one in WORDS for other in WORDS]
    repeated = [f"job {n:08x} FAILED to start" for n in range(0, 10**7, 10**4)]
    text = shown([*warnings, *repeated[:500], *CHATTER, "the disk FAILED", *CHATTER[::-1], *repeated[500:], *warnings])
    assert "the disk FAILED" in text and "FAILED to start" in text and text.count("warning") < 5


def test_escapes_go_as_on_a_terminal():
    link = "\x1b]8;;https://example.com/W1\x1b\\W1\x1b]8;;\x07\x1b(B\x1b[m\x1b[?25h is set"
    frames = [f"\x1b[1A\x1b[2Klayer {n}%" for n in range(100)]
    frames[50] = "\x1b[1A\x1b[2Kerror: layer is damaged"
    lines = shown([link, "layer waits", *frames, "50%\x1b[2K\x1b[Gdone"]).splitlines()
    assert [line for line in lines if not line.startswith(("[from", "cut:", "bee-"))] == [
        "W1 is set", "error: layer is damaged", "layer 99%", "done"
    ]  # fmt: skip


def test_a_shortened_line_shows_where():
    text = shown(["a" * 3000, "b" * 3000 + " fatal: lost " + "c" * 3000])
    assert "aaa…\n" in text and "bbb … bbb" in text and "fatal: lost" in text and "ccc…\n" in text


def failing_step(*lines):
    return ["##[group]Run ./check", *lines, "##[error]Process completed with exit code 1."]


def test_colour_codes_that_are_spelled_out_hide_no_error():
    error = "  ^[[96mcart.ts^[[0m:^[[93m5^[[0m:^[[93m6^[[0m - ^[[91merror^[[0m^[[90m TS6196: ^[[0m'Till' is never used."
    assert "'Till' is never used" in shown(failing_step(*NOISE, error, *CHATTER))


def test_what_passing_tests_log_gives_way_to_the_failure():
    def go_test(name, outcome, *said):
        return [
            f"=== RUN   Test{name}",
            *(f"    cart_test.go:7: {it}" for it in said),
            f"--- {outcome}: Test{name} (0.00s)",
        ]

    passing = [line for word in WORDS for line in go_test(word, "PASS", f"FATAL {word} is handled")]
    text = shown(failing_step(*go_test("Sum", "FAIL", "got 3, want 4"), *passing * 3, "FAIL", "FAIL\tshop\t0.1s"))
    assert "got 3, want 4" in text and "is handled" not in text
