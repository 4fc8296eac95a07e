"""Ruff, with the project's own rules and all fixing off."""

import os

from bee.analysis.engine import EngineRun
from bee.stream.problems import BeeError

# The project's configuration can turn on `fix` and `fix-only`.
_FLAGS = ("--no-fix", "--no-fix-only", "--no-cache", "--output-format", "sarif")
# Ruff's rule for a file that it cannot read.
_UNREADABLE = "E902"


def analyze(job: EngineRun) -> None:
    context, log = job.context, os.path.join(job.scratch, "ruff.sarif")
    printed = _check(job, "--output-file", log)
    if job.exit_code not in (0, 1) or not os.path.exists(log):
        raise job.failure("ruff", printed)
    found = job.read_log(log, "ruff's log")
    job.diagnostics, job.suppressed = list(found.diagnostics()), found.suppressed
    for diagnostic in job.diagnostics:
        if diagnostic.rule == _UNREADABLE:
            context.issue("unreadable", f"{diagnostic.message}; ruff could not check it", diagnostic.path)
    for line in printed:
        if "Failed to lint" in line or line.startswith("error:"):
            context.issue("tool-failed", f"ruff left something unchecked: {line}")
    if job.exit_code and not job.diagnostics:
        raise job.failure("ruff, without a diagnostic,", printed)
    if not job.diagnostics and not any(map(_is_source, _check(job, "--show-files"))):
        raise BeeError("no-files", "ruff found no Python file; check the target", context.display_path(job.target))


def _check(job: EngineRun, *flags: str) -> list[str]:
    words = ["ruff", "check", *_FLAGS, *flags, "--", job.target]
    return job.run(words, job.context.root, "install it with pip install ruff").splitlines()


def _is_source(line: str) -> bool:
    # Ruff also checks its own configuration, and passes if that is all there is.
    return os.path.isabs(line) and not line.endswith(".toml")
