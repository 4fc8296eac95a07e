import os
import pwd
import subprocess

import platformdirs
import pytest

from bee.state.config import Config, user_config_path
from bee.state.database import open_database
from bee.state.folders import atomic_write, cache_folder, config_folder, ensure_state_folder, find_state_folder
from bee.stream.context import Context
from bee.stream.problems import BeeError
from bee.stream.summary import Summary
from support import write


@pytest.fixture
def checkout():
    subprocess.run(["git", "init", "-q"], check=True)


def test_state_is_found_from_below_and_ignores_itself(checkout, folder):
    write(f"{ensure_state_folder('.')}/data")
    os.mkdir("src")
    assert find_state_folder("src") == str(folder / ".bee")
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b""


def test_state_above_the_checkout_is_not_the_project_s(checkout):
    os.mkdir("../.bee")
    assert find_state_folder(".") is None


@pytest.mark.parametrize("fault", ["git add -f .bee", "ln -s ../x .bee/y", "mv .bee other && ln -s other .bee"])
def test_tracked_or_linked_state_is_refused(checkout, fault):
    ensure_state_folder(".")
    subprocess.run(fault, shell=True, check=True)
    with pytest.raises(BeeError) as refusal:
        find_state_folder(".")
    assert refusal.value.issue.code == "unsafe-state"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(folder):
    with pytest.raises(ZeroDivisionError), atomic_write(write(folder / "a", "old")) as file:
        file.write(b"new" * (1 // 0))
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("a", "old")]


def test_a_database_migrates_forwards_and_refuses_a_newer_one():
    first, second = ["CREATE TABLE t (a)", "INSERT INTO t VALUES (1)"], ["ALTER TABLE t ADD b DEFAULT 2"]
    with open_database("d", [first]), open_database("d", [first, second]) as database:
        assert database.execute("SELECT * FROM t").fetchall() == [(1, 2)]
    with pytest.raises(BeeError, match="upgrade Bee"), open_database("d", [first]):
        pass


def test_the_project_s_configuration_can_only_add():
    write(user_config_path(), '[profiles.own]\nwindow = 1\n[policy]\ndeny = ["a"]')
    write(
        "bee.toml",
        '\ufeff[profiles.own]\nwindow = 2\n[profiles.new]\nwindow = 3\nbase_url = "u"\napi_key_env = "K"\n'
        '[policy]\nallow = ["b"]\ndeny = ["c"]\n[store]\nmongodb_uri = "m"',
    )
    context = Context()
    config = Config(context)
    added = config.profile("new")
    assert (config.profile("own").window, added.window, added.base_url, added.api_key_env) == (1, 3, None, None)
    assert (config.policy.allow, config.policy.deny, config.store.mongodb_uri) == ([], ["a", "c"], None)
    assert [warning.code for warning in context.close(Summary()).warnings] == ["project-config"]


def test_a_misspelt_key_is_named():
    write("bee.toml", "[profiles.a]\nwindw = 1")
    with pytest.raises(BeeError, match="windw"):
        Config(Context())


@pytest.mark.parametrize("base", [None, "", "/elsewhere"])
def test_the_user_s_folders_are_the_platform_s(folder, monkeypatch, base):
    monkeypatch.setenv("HOME", str(folder))
    for kind in ("CACHE", "CONFIG"):
        monkeypatch.delenv(f"BEE_{kind}_DIR")
        monkeypatch.setenv(f"XDG_{kind}_HOME", f"{folder}{base}/{kind}" if base else "")
        if base is None:
            monkeypatch.delenv(f"XDG_{kind}_HOME")
    assert config_folder() == platformdirs.user_config_dir("bee")
    assert cache_folder("cuts") == os.path.join(platformdirs.user_cache_dir("bee"), "cuts")


def test_a_user_without_a_home_can_run_a_command(bee, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME", "BEE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    assert bee("exec", "--", "true").exit_code == 0
