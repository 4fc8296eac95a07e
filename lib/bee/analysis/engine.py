"""What the analyzers share: running a program, and reading the logs that it leaves."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence

from bee.analysis.records import Diagnostic
from bee.analysis.sarif import SarifLog
from bee.stream.context import Context
from bee.stream.forms import without_colour
from bee.stream.problems import BeeError
from bee.stream.units import clip
from bee.workspace.running.job import Job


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
        run = self._within_time if self._timeout else self._to_its_end
        printed = run([os.path.abspath(program), *words[1:]], folder, environment or {})
        if self.exit_code is None:
            raise BeeError("timeout", f"{words[0]} ran for over {self._timeout:g} s; raise --timeout")
        return without_colour(printed.decode(errors="replace"))

    def _within_time(self, words: list[str], folder: str, variables: Mapping[str, str]) -> bytes:
        job = Job(words, folder, self._timeout or 0, variables=variables)
        try:
            return b"".join(iter(job.read, None))
        finally:
            job.close(spare_detached=True)
            self.exit_code = job.exit_code

    def _to_its_end(self, words: list[str], folder: str, variables: Mapping[str, str]) -> bytes:
        """Unlike a `Job`, this works on Windows too."""
        # A file, because a pipe would stay open for as long as any process that the program leaves behind.
        with open(os.path.join(self.scratch, "output.txt"), "w+b") as output:
            self.exit_code = subprocess.call(
                words,
                cwd=folder,
                env={**os.environ, **variables},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
            output.seek(0)
            return output.read()

    def read_log(self, path: str, name: str) -> SarifLog:
        """`name` stands for the log in issues, since its own path is gone by then."""
        with self.context.open(path, listed=False) as source:
            source.path, source.encoding = name, None
            return SarifLog(self.context, source)

    def failure(self, what: str, lines: Sequence[str]) -> BeeError:
        said = clip(" ".join(" ".join(lines).split()), 400) or "it printed nothing"
        return BeeError("tool-failed", f"{what} exited {self.exit_code}: {said}")
