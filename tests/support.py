"""Ways to call a command from a test."""

import importlib
import io
import json
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from bee.cli.definition import load_command
from bee.cli.runner import Streams, execute
from bee.stream.validation import faults_in

CHECKOUT = Path(__file__).resolve().parent.parent
PROGRAMS = Path(sys.executable).parent
TIMEOUT_SECONDS = 300


def units(text):
    return len(text.encode("utf-16-le")) // 2


def write(path, content=""):
    """Create a file and its folders, with exactly these bytes or this text as UTF-8. Returns the path as text."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(as_bytes(content))
    return str(path)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


@dataclass
class Result:
    exit_code: int
    raw: bytes
    stderr: str

    @property
    def stdout(self):
        return self.raw.decode()

    @property
    def lines(self):
        return [json.loads(line) for line in self.raw.split(b"\n") if line]

    @property
    def document(self):
        return json.loads(self.raw)

    @property
    def summary(self):
        last = self.lines[-1]
        assert last["type"] == "summary"
        return last

    @property
    def records(self):
        return [line for line in self.lines if line.get("type") != "summary"]

    @property
    def issue_codes(self):
        return [issue["code"] for issue in self.summary["issues"]]

    @property
    def warning_codes(self):
        return [warning["code"] for warning in self.summary["warnings"]]

    def of(self, record_type):
        return [line for line in self.lines if line.get("type") == record_type]

    def assert_valid(self):
        """Every line matches its published schema, and the last carries the exit code."""
        assert [fault for line in self.lines for fault in faults_in(line)] == []
        assert self.summary["exitCode"] == self.exit_code
        assert "internal-error" not in self.issue_codes, self.summary["issues"]
        return self


def run(name, *arguments, stdin=b"", entrance="filter"):
    """bee-NAME in this process, which is quick."""
    stdout, stderr = io.BytesIO(), io.StringIO()
    streams = Streams(stdout, stderr, io.BytesIO(as_bytes(stdin)))
    exit_code = execute(load_command(name), [str(word) for word in arguments], streams, entrance)
    return Result(exit_code, stdout.getvalue(), stderr.getvalue())


def spawn(*words, stdin=b"", **settings):
    """A real process, such as `spawn("bee", "test", "summarize", path)`."""
    done = subprocess.run(
        [str(word) for word in words], input=as_bytes(stdin), capture_output=True, timeout=TIMEOUT_SECONDS, **settings
    )
    return Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))


def shell(script, **settings):
    """Real pipes, in a shell without pipefail."""
    return spawn("/bin/sh", "-c", script, **settings)


@dataclass
class Sample:
    """One ordinary call of a command, for the contract test.

    tests/samples/NAME.py has `sample()`, which sets the working directory up and returns one. It is
    called before every call, so it must be able to start over.
    """

    arguments: list = field(default_factory=list)
    stdin: bytes | str = b""
    exit_code: int = 0
    # JSON names of fields that differ between two calls: run ids, session ids and measured times.
    varying: tuple = ()


def sample_of(name):
    return importlib.import_module(f"samples.{name}").sample()
