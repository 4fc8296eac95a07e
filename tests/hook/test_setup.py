"""bee-setup and the files that it touches."""

import json
import os
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.hook.cuts import CLIENTS
from bee.setup import settings
from bee.setup.places import ClientFolder, hook_command
from support import spawn, write

OTHER = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint é"}]}'
SETTINGS = {
    "tabs": '{\n\t"model": "x",\n\t"env": {\n\t\t"A": 1.50\n\t}\n}\n',
    "one line": '{"model":"\\u00e9"}',
    "empty object": "{}\n",
    "empty hooks": '{\n  "hooks": {}\n}\n',
    "empty event": '{"hooks": {"AfterTool": []}}',
    "windows": '\ufeff{\r\n    "model": "x"\r\n}\r\n',
    "other hooks": f'{{\n  "hooks": {{\n    "SessionStart": [\n      {OTHER}\n    ]\n  }},\n  "z": []\n}}\n',
    "comments": '// mine\n{\n  "url": "http://a/*b*/" // why, "really"\n  /* "hooks": {}, */\n}\n',
}


def files_in(folder):
    return {str(path): path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("scope", [[], ["--user"]])
def test_from_nothing_to_a_working_hook_and_back(client, scope, bee, home):
    where, elsewhere = (home, ".") if scope else (".", home)
    before = bee("setup", client, "--check", *scope).assert_valid()
    assert (before.exit_code, before.summary["hookWorks"]) == (1, False)
    shown = bee("setup", client, "--dry-run", *scope).assert_valid()
    assert files_in(where) == {}
    assert "gate.py" in shown.records[0]["diff"]

    done = bee("setup", client, *scope).assert_valid()
    assert (done.exit_code, [it["action"] for it in done.of("setup-file")]) == (0, ["create", "create"])
    written = files_in(where)
    assert bee("setup", client, *scope).of("setup-file") == []
    checked = bee("setup", client, "--check", *scope).assert_valid()
    assert checked.summary["hookWorks"] is True
    assert [it["code"] for it in checked.records] == ["untrusted"] * (client == "codex")
    assert checked.exit_code == (client == "codex")
    assert (files_in(where), files_in(elsewhere)) == (written, {})

    assert bee("setup", client, "--remove", *scope).exit_code == 0
    assert [path for path, content in files_in(where).items() if content] == []


@pytest.mark.parametrize("name", SETTINGS)
def test_every_other_byte_stays(name, bee):
    path, original = Path(write(".gemini/settings.json", SETTINGS[name])), SETTINGS[name]
    path.chmod(0o640)
    assert bee("setup", "gemini").exit_code == 0
    text = path.read_bytes().decode()
    rest = iter(text)
    assert all(character in rest for character in original)
    assert len(list(settings.own_hooks(settings.parsed(ClientFolder("gemini", ".", False), text)))) == 3
    assert text.count("\r\n") in (0, text.count("\n"))
    assert path.stat().st_mode & 0o777 == 0o640
    bee("setup", "gemini", "--remove")
    assert path.read_bytes().decode() == original


values = st.recursive(
    st.none() | st.integers() | st.text(',:"/*{}[]\\ é', max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text('a"/,', max_size=2), inner, max_size=2),
    max_leaves=5,
)
events = st.dictionaries(st.sampled_from(["AfterTool", "Stop"]), st.lists(values, min_size=1, max_size=2), min_size=1)


@given(st.fixed_dictionaries({"a": values}, optional={"hooks": events, "z": values}), st.sampled_from([None, 1, "\t"]))
def test_removing_gives_any_settings_back(value, indent):
    place, text = ClientFolder("gemini", ".", False), json.dumps(value, indent=indent)
    hooked = settings.with_hooks(place, text)
    assert json.loads(hooked)["hooks"]["AfterTool"][:-1] == value.get("hooks", {}).get("AfterTool", [])
    assert settings.without_hooks(place, hooked) == text


def test_a_moved_bee_is_updated_in_place_and_a_neighbour_stays(bee):
    hooks = [{"type": "command", "command": "/old/python # bee-hook", "timeout": 5}, {"command": "mine"}]
    path = Path(write(".claude/settings.json", json.dumps({"hooks": {"SessionStart": [{"hooks": hooks}]}})))
    assert "not up to date" in bee("setup", "claude", "--check").stdout
    bee("setup", "claude")
    assert json.loads(path.read_text())["hooks"]["SessionStart"] == [
        {"hooks": [hooks[0] | {"command": hook_command("claude")}, hooks[1]]}
    ]
    bee("setup", "claude", "--remove")
    assert json.loads(path.read_text()) == {"hooks": {"SessionStart": [{"hooks": hooks[1:]}]}}


@pytest.mark.parametrize(
    "content",
    ['{\n"a": 1,\n}', "// no\n{}", "[]", '{"hooks": []}', '{"hooks": {"SessionStart": 1}}', "{}".encode("utf-16")],
)
@pytest.mark.parametrize("flags", [[], ["--remove"], ["--check"]])
def test_settings_that_cannot_be_parsed_are_left_alone(content, flags, bee):
    write(".claude/settings.json", content)
    before, result = files_in("."), bee("setup", "claude", *flags).assert_valid()
    assert (result.exit_code, result.issue_codes, files_in(".")) == (5, ["invalid-config"], before)
    assert ".claude/settings.json" in result.stderr


def test_a_file_of_the_users_with_bees_name_stays(bee):
    write(".opencode/plugins/bee.js", "// mine")
    before = files_in(".")
    assert bee("setup", "opencode").issue_codes == ["exists"]
    assert (bee("setup", "opencode", "--remove").exit_code, files_in(".")) == (0, before)


def test_the_accounts_link_is_followed_and_a_checkouts_is_not(bee, home):
    target = Path(write(home / "dotfiles/claude.json", "{}"))
    for folder in (Path(".claude"), home / ".claude"):
        folder.mkdir()
        (folder / "settings.json").symlink_to(target)
    assert (bee("setup", "claude").issue_codes, target.read_text()) == (["symbolic-link"], "{}")
    assert bee("setup", "claude", "--user").exit_code == 0
    assert (home / ".claude/settings.json").is_symlink() and "bee-hook" in target.read_text()


@pytest.mark.parametrize(
    "client, path, content",
    [
        ("claude", "", ""),
        ("gemini", "", ""),
        ("claude", ".claude/settings.local.json", json.dumps({"permissions": {"additionalDirectories": [sys.prefix]}})),
        ("codex", ".codex/config.toml", f"[sandbox_workspace_write]\nwritable_roots = [{json.dumps(sys.prefix)}]"),
    ],
)
def test_a_bee_that_the_agent_can_write_gives_the_skill_alone(client, path, content, bee, monkeypatch):
    if path:
        write(path, content)
    else:
        monkeypatch.setattr(sys, "prefix", os.path.abspath(".venv"))
    result = bee("setup", client).assert_valid()
    assert (result.exit_code, result.records[-1]["code"]) == (1, "writable-install")
    assert [it["path"] for it in result.of("setup-file")] == [f".{client}/skills/bee/SKILL.md"]


def test_the_accounts_hook_does_not_run_in_a_project_that_holds_bee():
    event = json.dumps({"hook_event_name": "PreToolUse", "tool_input": {"command": "make"}})
    assert "codex.sh" in spawn("sh", "-c", hook_command("codex"), stdin=event).stdout
    assert spawn("sh", "-c", hook_command("codex"), stdin=event, cwd=Path(sys.prefix).parent).stdout == ""


@pytest.mark.parametrize(
    "client, path, content",
    [
        ("claude", ".claude/settings.local.json", '{"disableAllHooks": true}'),
        ("codex", ".codex/config.toml", "features.hooks = false"),
        ("gemini", "../home/.gemini/settings.json", '{"hooksConfig": {"disabled": ["bee-hook"]}}'),
    ],
)
def test_check_names_a_switch_that_is_off(client, path, content, bee):
    bee("setup", client)
    write(path, content)
    result = bee("setup", client, "--check")
    assert (result.exit_code, result.records[0]["code"]) == (1, "turned-off")


def test_check_asks_for_geminis_trust_in_the_folder(bee, folder, home, monkeypatch):
    monkeypatch.delenv("GEMINI_CLI_TRUST_WORKSPACE")
    assert bee("setup", "gemini").records[-1]["code"] == "untrusted"
    write(home / ".gemini/trustedFolders.json", json.dumps({str(folder): "TRUST_FOLDER"}))
    assert bee("setup", "gemini", "--check").exit_code == 0
