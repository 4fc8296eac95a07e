import os

import pytest

from bee.files.tree import UntrustedPaths
from bee.stream.problems import BeeError
from support import write


@pytest.mark.parametrize("path", ["../outside.txt", "link.txt", ".git/config", ".bee/x", "secret/key", "src"])
def test_a_reported_path_opens_only_an_ordinary_file_of_the_project(path):
    for name in ("../outside.txt", ".git/config", ".bee/x", "secret/key", "src/a.py"):
        write(name)
    write(".gitignore", "secret/")
    os.symlink("../outside.txt", "link.txt")
    assert UntrustedPaths(".").resolve("src/a.py") == os.path.abspath("src/a.py")
    with pytest.raises(BeeError) as refusal:
        UntrustedPaths(".").resolve(path)
    assert refusal.value.issue.code == "forbidden-path"
