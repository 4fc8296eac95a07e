from logs import leaders, read


def places(name):
    return {(it["path"], it["line"], it["column"], it["rule"], it["level"]) for it in leaders(read(name))}


def test_each_mark_under_a_line_is_a_finding():
    found = places("shellcheck/fails-tty")
    assert len(found) == 8
    assert found > {
        ("deploy.sh", 2, 1, "SC2164", "warning"),
        ("deploy.sh", 2, 4, "SC2086", "note"),
        ("broken one.sh", 3, 1, "SC1072", "error"),
    }


def test_a_note_alone_fails():
    assert places("shellcheck/fails-gcc") == {("clean.sh", 2, 4, "SC2086", "note")}
