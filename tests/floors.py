"""Print pip's requirements for `make test-lowest`: each dependency at its floor, and what the tests need."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
tools = extras.pop("dev")

for requirement in project["dependencies"] + [it for extra in extras.values() for it in extra]:
    pinned, floors = re.subn(r"^([\w-]+)>=", r"\1==", requirement)
    assert floors, f"{requirement} declares no floor"
    print(pinned)
linters = ("import-linter", "mypy", "ruff", "types-")
print(*(it for it in tools if not it.startswith((project["name"], *linters))), sep="\n")
