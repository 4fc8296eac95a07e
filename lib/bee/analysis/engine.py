"""What the analyzers share: running a program, and reading the logs that it leaves."""

import os
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress

from bee.analysis.records import Diagnostic
from bee.analysis.sarif import SarifLog
from bee.stream.context import Context
from bee.stream.forms import without_colour
from bee.stream.problems import BeeError
from bee.stream.units import clip


class EngineRun:
    """One analysis of `target`, an absolute path. `scratch` is an empty folder that is removed afterwards."""

    def __init__(self, context: Context, target: str, scratch: str, timeout: float | None) -> None:
        self.context, self.target, self.scratch, self._timeout = context, target, scratch, timeout
        self.exit_code: int | None = None
        self.diagnostics: list[Diagnostic] = []
        self.suppressed = 0

    def run(self, words: Sequence[str], folder: str, remedy: str, environment: Mapping[str, str] | None = None) -> str:
        """Run a program from PATH to its end, and return what it printed. `remedy` says how to get the program."""
        program = shutil.which(words[0])
        if program is None:
            raise BeeError("missing-tool", f"{words[0]} is not on PATH; {remedy}")
        # Otherwise it stays in our process group, so that whoever ends that ends it too.
        own_group = bool(self._timeout)
        # A file, because a pipe would stay open for as long as any process that the program leaves behind.
        with open(os.path.join(self.scratch, "output.txt"), "w+b") as output:
            process = subprocess.Popen(
                [os.path.abspath(program), *words[1:]], cwd=folder, env={**os.environ, **(environment or {})},
                stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=own_group,
            )  # fmt: skip
            try:
                self.exit_code = process.wait(self._timeout or None)
            except subprocess.TimeoutExpired:
                raise BeeError("timeout", f"{words[0]} ran for over {self._timeout:g} s; raise --timeout") from None
            finally:
                if process.poll() is None:
                    with suppress(ProcessLookupError):
                        (os.killpg if own_group else os.kill)(process.pid, signal.SIGKILL)
                    process.wait()
            output.seek(0)
            return without_colour(output.read().decode(errors="replace"))

    def read_log(self, path: str, name: str) -> SarifLog:
        """`name` stands for the log in issues, since its own path is gone by then."""
        with self.context.open(path, listed=False) as source:
            source.path, source.encoding = name, None
            return SarifLog(self.context, source)

    def failure(self, what: str, lines: Sequence[str]) -> BeeError:
        said = clip(" ".join(" ".join(lines).split()), 400) or "it printed nothing"
        return BeeError("tool-failed", f"{what} exited {self.exit_code}: {said}")
