import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.cli.arguments import parse
from bee.cli.definition import load_command
from bee.cli.help import describe
from bee.cli.options import flags_of
from bee.stream.problems import UsageError

PHRASES = [
    *(["-i"], ["-in"], ["-nC2"], ["-C", "3"], ["-C=4"], ["--after=1"], ["-efind"], ["-ie", "a b"], ["--glob="]),
    *(["--glob", "*.py"], ["-t", "go"], ["--workspace", "x"], ["--limit", "7"], ["a"], ["-"], ["-5"], ["- b"], [""]),
    *(["--count=1"], ["--ignore"], ["-z"], ["-iz"]),
]


def parsed(name, *words):
    return parse(load_command(name), name, words)


@given(st.lists(st.sampled_from(PHRASES), max_size=6))
def test_words_mean_what_they_do_to_argparse(phrases):
    words = [word for phrase in phrases for word in phrase]
    try:
        expected = vars(describe(load_command("grep"), "grep").parse_intermixed_args(words))
    except SystemExit:
        with pytest.raises(UsageError):
            parsed("grep", *words)
        return
    options = parsed("grep", *words)
    for key, flag in flags_of(type(options)).items():
        given_words = expected[key]
        if given_words in (None, False, []):
            assert key not in vars(options)
        elif flag.count or flag.is_switch:
            assert getattr(options, key) == given_words
        else:
            assert getattr(options, key) == flag.parse(given_words)


def test_the_word_after_an_option_is_its_value_whatever_it_looks_like():
    options = parsed("edit", "--old", "--help", "--new", "--", "a.py")
    assert (options.old, options.new, options.path) == ("--help", "--", ["a.py"])


def test_two_dashes_end_an_option_that_takes_several_values():
    options = parsed("audit", "--against", "docs", "README.md", "--", "-notes.md")
    assert (options.against, options.file) == (["docs", "README.md"], "-notes.md")


def test_an_action_may_follow_options_and_is_never_their_value():
    options = parsed("store", "--tag", "show", "list", "--kind", "rule")
    assert (options.action, options.tags, options.kind) == ("list", ["show"], "rule")


def test_one_call_leaves_nothing_in_the_next():
    parsed("grep", "a", "b", "--glob", "x").glob.append("y")
    parsed("grep", "a").paths.append("z")
    options = parsed("grep", "a")
    assert (options.glob, options.paths) == ([], [])


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ("find --sort size", "argument --sort: expected one of path, modified, not 'size'"),
        ("find --sort", "argument --sort: expected a value"),
        ("find --confine=no", "argument --confine: expected no value, not 'no'"),
        ("find a b c --sor", "unknown arguments: --sor c"),
        ("worker", "the following arguments are required: TASK, --profile"),
        ("runs shw", "expected one of list, show"),
        ("rollout --log a", "unknown arguments: --log"),
    ],
)
def test_a_fault_is_named(words, fault):
    with pytest.raises(UsageError, match=f"^{fault}; see "):
        parsed(*words.split())
