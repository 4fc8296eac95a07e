import pytest

from bee.files.globs import Globs
from bee.stream.problems import UsageError
from support import shell, write

FILES = ["a.log", "top.txt", "src/top.txt", "src/gen/x.py", "doc/a/b.md", "{x}", "a,b"]


@pytest.mark.parametrize(
    ("glob", "matched"),
    [
        ("*.{py,md}", ["src/gen/x.py", "doc/a/b.md"]),
        ("./top.txt", ["top.txt"]),
        ("src/**/*.py", ["src/gen/x.py"]),
        ("{src/{gen,top.*},*.log}", ["a.log", "src/top.txt", "src/gen/x.py"]),
        ("**/*/**/a/**/*.*d", ["doc/a/b.md"]),
        ("{{x},none}", ["{x}"]),
        (r"{a\,b,none}", ["a,b"]),
        ("[s-u]op.txt", ["top.txt", "src/top.txt"]),
    ],
)
def test_globs(glob, matched):
    assert [name for name in FILES if Globs([glob]).matches(name)] == matched


@pytest.mark.parametrize("route", ["[ref]", "[user-id]", "[...slug]", "[[...slug]]", "[a]-[b]"])
@pytest.mark.parametrize("glob", ["app/{}/page.tsx", "**/{}/*.tsx", "{}"])
def test_a_name_with_brackets_matches_itself(bee, route, glob):
    page = write(f"app/{route}/page.tsx", "needle\n")
    write("app/other/page.tsx", "needle\n")
    assert [it["path"] for it in bee("find", glob.format(route)).of("entry")] == [page]
    assert [it["path"] for it in bee("grep", "needle", "--glob", glob.format(route)).of("match")] == [page]


@pytest.mark.parametrize(
    "glob",
    ["[z-a]", "[a", "a\\", "[[:word:]]", "{a,b}" * 10, "a" * 65_537, "{a,b}" + "c" * 40_000],
    ids=lambda glob: glob[:12],
)
def test_a_malformed_or_huge_glob_is_refused(glob):
    with pytest.raises(UsageError):
        Globs([glob])


def test_a_thousand_alternatives_are_allowed():
    assert Globs(["{" + ",".join(f"{{a,b}}{number}" for number in range(500)) + "}"]).matches("b499")


@pytest.mark.parametrize(
    "glob",
    ["*a" * 30 + "*b", "**/a/" * 20 + "b", "*[a]" * 30 + "*b", "**/*[a]*/" * 20 + "b", "{" + "," * 60_000],
    ids=lambda glob: glob[:12],
)
def test_a_glob_that_nearly_matches_in_many_ways_ends(glob):
    write("a/" * 60 + "a" * 200)
    result = shell(f"ulimit -t 20; bee-find '{glob}'")
    assert (result.exit_code, result.records) == (0, [])
