"""Real projects with their tests, from the packages that ship those: PyPI's sources, npm's, and Debian's for Go."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import BUILD, PROGRAMS, MissingPeer

_PYTEST = (
    f"PYTHONPATH=src:. {PROGRAMS}/pytest --disable-plugin-autoload -q -p no:cacheprovider --tb=short -W ignore tests"
)
# Tests that a file cannot be written fail for root.
_GO_TEST = "GO111MODULE=off GOPATH=/usr/share/gocode go test -vet=off -count=1 -skip TestFailGen ."
_DOWNLOADS = BUILD / "projects"


@dataclass(frozen=True)
class Project:
    """`source` and `tests` are patterns of files. `command` runs the tests, given the Debian packages in `needs`."""

    name: str
    language: str
    package: str
    source: str
    tests: str
    command: str = ""
    needs: tuple[str, ...] = ()
    # The part of the package that is the project, and the compiled files in it.
    folder: str = ""
    ignored: str = ""

    def test_files(self, home):
        return sorted(home.glob(self.tests))

    def source_files(self, home):
        return sorted(set(home.glob(self.source)) - set(self.test_files(home)))


def _python(package, source):
    return Project(package.partition("=")[0], "Python", package, source, "tests/**/*.py", _PYTEST)


def _go(owner, name, source):
    package, folder = f"golang-github-{owner}-{name}-dev", f"usr/share/gocode/src/github.com/{owner}/{name}"
    return Project(name, "Go", package, source, "**/*_test.go", _GO_TEST, (package,), folder)


PROJECTS = {
    it.name: it
    for it in (
        _python("click==8.1.8", "src/**/*.py"),
        _python("sqlparse==0.5.3", "sqlparse/**/*.py"),
        _go("spf13", "cobra", "*.go"),
        _go("gorilla", "mux", "*.go"),
        _go("gin-gonic", "gin", "**/*.go"),
        Project("zod", "TypeScript", "zod@3.25.76", "src/**/*.ts", "**/*.test.ts", ignored="/v3\n/v4*\n/index.*"),
        Project("fastify", "JavaScript", "fastify@5.2.1", "lib/*.js", "test/**/*.js"),
    )
}


def _run(folder, *words):
    try:
        subprocess.run([str(word) for word in words], cwd=folder, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise MissingPeer(f"could not run {' '.join(map(str, words))}") from error


def _download(project, into):
    with tempfile.TemporaryDirectory() as folder:
        if project.language == "Go":
            _run(folder, "apt-get", "download", project.package)
            package = next(Path(folder).iterdir())
            Path(folder, "files").mkdir()
            _run(folder, "dpkg", "--extract", package, "files/top")
        else:
            if project.language == "Python":
                pip = sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", project.name
                _run(folder, *pip, project.package)
            else:
                _run(folder, "npm", "pack", "--ignore-scripts", project.package)
            with tarfile.open(next(Path(folder).iterdir())) as archive:
                archive.extractall(Path(folder, "files"), filter="data")
        shutil.copytree(next(Path(folder, "files").iterdir()) / project.folder, into, ignore_dangling_symlinks=True)


def checkout(project, home):
    """A fresh copy in `home`, as the one commit of a repository."""
    if not (_DOWNLOADS / project.name).exists():
        _download(project, _DOWNLOADS / project.name)
    shutil.copytree(_DOWNLOADS / project.name, home)
    (home / ".gitignore").write_text(f"node_modules\n__pycache__\n.aider*\n{project.ignored}\n")
    _run(home, "git", "init")
    _run(home, "git", "add", ".")
    _run(home, "git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-m", "As released")
    return home


def install_runner(bench, project, home):
    if project.language == "Go":
        go = BUILD / "peers" / "go"
        if not go.exists():
            _run(home, "micromamba", "create", "-y", "-q", "-p", go, "-c", "conda-forge", "go-nocgo")
        bench.env["PATH"] = f"{go}/bin:{bench.env['PATH']}"
        _run(home, "apt-get", "install", "-y", "-qq", *project.needs)
