"""What a file is to its project, going by its path."""

import re
from functools import lru_cache
from typing import Literal, get_args

# The most important first.
Role = Literal["source", "example", "test", "vendored", "generated"]

_VENDORED = r"(?i)(?:^|/)(?:_?vendor(?:ed|s)?|third[-_]?party|3rd[-_]?party|extern|site-packages|pods)/"
_BUILT = r"^(?:dist|build|out|target)/|(?:^|/)(?:dist|_?generated|migrations)/"
_TEST_FOLDER = (
    r"(?:^|/)(?:_*(?i:tests?|specs?|e2e|testdata|fixtures|mocks)_*|[\w.]*[a-z.]Tests?|\w+[-_]tests?|test[-_]\w+)/"
)
_TEST_FILE = (
    r"(?:^|/)(?:test[-_.][^/]*|tests\.\w+)$"
    r"|(?:[-._](?:test|spec|unittest|cy)s?(?:-d)?|[a-z\d](?:Tests?|IT))\.\w+$"
)
_EXAMPLE = (
    r"(?i)(?:^|/)(?:_?examples?|samples?|demos?|docs?|bench(?:es|marks?)?|playground|\.[^/]+)/"
    r"|^(?:scripts?/|(?:setup|noxfile)\.py$)|\.(?:config|stories|bench)\.\w+$"
)
_PROSE = (
    r"(?i)\.(?:md|rst|adoc)$|(?:^|/)(?:(?:readme|licen[cs]e|copying|notice|authors|change(?:s|log)|codeowners)(?:\.txt)?"
    r"|\.gitignore|\.editorconfig)$|^docs?/.*\.(?:txt|png|jpe?g|gif|svg)$"
)
# Below these, folders spell a package's name, which is often `com/example`.
_PACKAGE_FOLDERS = r"(/(?:java|kotlin)/).*/"


def is_named_as_test(path: str) -> bool:
    return re.search(_TEST_FILE, path) is not None


def is_prose(path: str) -> bool:
    """Whether it is for people alone."""
    return re.search(_PROSE, path) is not None and role_of(path) != "test"


def rank_of(path: str) -> int:
    return get_args(Role).index(role_of(path))


@lru_cache(1 << 14)
def role_of(path: str) -> Role:
    from bee.diffs.relevance import kind_by_name

    path = re.sub(_PACKAGE_FOLDERS, r"\1", path)
    if re.search(_VENDORED, path):
        return "vendored"
    if kind_by_name(path) or re.search(_BUILT, path):
        return "generated"
    if is_named_as_test(path) or re.search(_TEST_FOLDER, path) or path.endswith("conftest.py"):
        return "test"
    return "example" if re.search(_EXAMPLE, path) else "source"
