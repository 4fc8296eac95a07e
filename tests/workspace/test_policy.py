import contextlib
import json
import os

import pytest
from hypothesis import given

from bee.workspace.policy.shellwords import simple_commands
from mutations import damaged
from support import write
from workspace_support import call_many, start


def set_rules(folder=None, **rules):
    lines = "".join(f"{name} = {json.dumps(value)}\n" for name, value in rules.items())
    write(f"{folder or os.environ['BEE_CONFIG_DIR']}/bee.toml", f"[policy]\n{lines}")


@pytest.mark.parametrize(
    "command",
    [
        "touch marker",
        "true && 'tou'ch marker",
        "true\ntouch \\\n marker",
        "A=1 /usr/bin/touch -d today marker 2>&1",
        'echo "$(touch marker)"',
        "echo `touch marker`",
        "if true; then (touch marker); fi",
        "env A=1 nice touch marker",
        "sh -ec 'touch marker'",
        "cat <<END\n$(touch marker)\nEND",
        "mkdir marker -vp",
        "touch 'marker",
        "touch other marker",
        "touch -- other ./marker",
        "touch {other,marker}",
        "function f { touch marker; }; f",
        "function f() { touch marker; }; f",
        "f() ( touch marker ); f",
        "coproc touch marker; wait",
        "coproc NAME { touch marker; }; wait",
        "time { touch marker; }",
        "set 1; for x do touch marker; done",
        'echo "$(case a in a) touch marker;; esac)"',
        "echo `echo \\`touch marker\\``",
        "a[0]=1 {log}>out touch marker",
        "$'\\x74ouch' $\"marker\"",
        "bash <<E\ntouch marker\nE",
        "env bash -eo pipefail <<-'E'\n\ttouch marker\n\tE",
        "sh -s one <<< 'touch marker'",
        "cat <<E | sh\ntouch marker\nE",
        "echo touch marker | bash",
        "printf 'true\\ntouch marker\\n' | sh",
        ". <(echo 'touch marker')",
        'eval "$(echo touch marker)"',
        "trap 'touch marker' EXIT",
        "env -S 'touch marker'",
        "flock . -c 'touch marker'",
    ],
)
def test_a_denied_command_does_not_run(command, bee):
    set_rules(deny=["touch mark*", "mkdir -p"])
    assert bee("exec", "--", command).assert_valid().issue_codes == ["denied"]
    assert not os.path.exists("marker")


@pytest.mark.parametrize(
    "command",
    [
        "echo touch marker",
        "echo ';' touch marker",
        "echo '$(touch marker)' # ; touch marker",
        "touch other",
        "mkdir plain",
        "for x in touch marker; do echo $x; done",
        "echo function f { touch marker }",
        "bash <<E\necho touch marker\nE",
        "echo true >script; bash script <<E\ntouch marker\nE",
        "cat <<'END'\nit's touch marker\ntouch marker\nEND",
    ],
)
def test_rules_match_words_and_not_substrings(command, bee):
    set_rules(deny=["touch mark*", "mkdir -p", "ech"])
    assert bee("exec", "--", command).exit_code == 0


def test_a_subcommand_comes_first_and_an_operand_anywhere(bee):
    set_rules(deny=["true push", "true tag v1", "true *.lock"])
    denied = ["true -C app push", "true +nightly push", "true tag -d v0 v1", "true add a b.lock"]
    passed = ["true stash push", "true commit -m push", "true show tag v1"]
    assert [line for line in denied + passed if bee("exec", "--", line).exit_code] == denied


def test_with_allow_rules_every_part_needs_one_and_deny_wins(bee):
    set_rules(allow=["echo", "seq 3"], deny=["echo secret"])
    commands = {"echo a | seq 3 >out": 0, "seq 30": 5, "echo a; true": 5, "echo $(true)": 5, "echo secret": 5}
    assert {command: bee("exec", "--", command).exit_code for command in commands} == commands
    assert (bee("exec", "--", "echo", ";", "true").exit_code, bee("exec", "--", "./echo", "a").exit_code) == (0, 5)


def test_a_project_can_only_deny(bee, folder):
    set_rules(allow=["echo"])
    set_rules(folder, allow=["true"], deny=["echo no"])
    assert [bee("exec", "--", command).exit_code for command in ("echo yes", "echo no", "true")] == [0, 5, 5]


def test_a_broken_rule_stops_everything(bee):
    set_rules(deny=["'open"])
    assert bee("exec", "--", "true").issue_codes == ["invalid-config"]


def test_deny_rules_hold_for_a_sessions_input(bee):
    set_rules(deny=["touch"])
    assert bee("stdin", start("sh"), "--chars", "touch marker\n").issue_codes == ["denied"]


def test_nobody_is_asked_to_approve_what_is_denied():
    set_rules(deny=["touch"])
    asked = []
    [result] = call_many([("exec", {"command": "touch marker"})], approve=asked.append)
    assert ("denies" in result.error, asked) == (True, [])


@given(damaged(b"A=1 a 'b c' \"d $(e `f`) g\" 2>&1 | (h; i) && cat <<E # j\n$(k)\nE\n"))
def test_any_line_is_split_into_commands_or_refused(data):
    with contextlib.suppress(ValueError):
        assert all(simple_commands(data.decode(errors="replace")))
