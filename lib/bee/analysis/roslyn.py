"""Roslyn's compiler and analyzers, through `dotnet build`."""

import os
import re
from collections import Counter, defaultdict

import msgspec

from bee.analysis.engine import EngineRun
from bee.analysis.records import Diagnostic
from bee.stream.problems import BeeError

# One ErrorLog would be overwritten by each project and framework, so this gives each compilation its
# own, and a note of whose it is. NonExistentFile is an output of CoreCompile, which is thus never up to date.
_TARGETS = """\
<Project>
  <Target Name="BeeErrorLog" BeforeTargets="CoreCompile">
    <PropertyGroup>
      <BeeLog>$(MSBuildThisFileDirectory)$([System.Guid]::NewGuid())</BeeLog>
      <ErrorLog>$(BeeLog).sarif,version=2.1</ErrorLog>
      <NonExistentFile>$(BeeLog).never</NonExistentFile>
    </PropertyGroup>
    <WriteLinesToFile File="$(BeeLog).project" Lines="$([MSBuild]::Escape($(MSBuildProjectFullPath)))" />
  </Target>
</Project>
"""
_FLAGS = ("-nologo", "-nodeReuse:false", "-p:UseSharedCompilation=false", "-clp:ErrorsOnly;NoSummary")
_ENVIRONMENT = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_UI_LANGUAGE": "en",
    "DOTNET_CLI_USE_MSBUILD_SERVER": "0",
    "DOTNET_NOLOGO": "1",
    "MSBUILDTERMINALLOGGER": "off",
}
_ERROR = r"(?:^|: )(?:fatal )?error ?([\w-]*) ?: "


def analyze(job: EngineRun) -> None:
    targets = os.path.join(job.scratch, "bee.targets")
    with open(targets, "w", encoding="utf-8") as file:
        file.write(_TARGETS)
    # MSBuild splits a property's value at these characters.
    escaped = re.sub(r"[%;,]", lambda found: f"%{ord(found[0]):02X}", targets)
    words = ["dotnet", "build", job.target, *_FLAGS, f"-p:CustomAfterMicrosoftCommonTargets={escaped}"]
    folder = job.target if os.path.isdir(job.target) else os.path.dirname(job.target)
    printed = job.run(words, folder, "install the .NET SDK", _ENVIRONMENT).splitlines()
    compiled = _read_logs(job)
    if job.exit_code:
        _explain_failure(job, printed)
    elif not compiled:
        message = "the build compiled no C# or Visual Basic project; check the target"
        raise BeeError("no-files", message, job.context.display_path(job.target))


def _compilations(job: EngineRun) -> dict[str, list[str]]:
    """Where each project's logs should be."""
    logs = defaultdict(list)
    for name in os.listdir(job.scratch):
        if name.endswith(".project"):
            note = os.path.join(job.scratch, name)
            with open(note, encoding="utf-8-sig", errors="replace") as file:
                logs[job.context.display_path(file.read().strip())].append(note.removesuffix("project") + "sarif")
    return logs


def _read_logs(job: EngineRun) -> bool:
    """A project that is built for several frameworks reports most things once for each; they count once."""
    found: Counter[bytes] = Counter()
    compiled = False
    for project, paths in sorted(_compilations(job).items()):
        logs = [job.read_log(path, project) for path in paths if os.path.exists(path)]
        if len(logs) < len(paths):
            say = job.context.issue if project.lower().endswith((".csproj", ".vbproj")) else job.context.warn
            say("not-analyzed", "Roslyn did not compile this project, so it has no diagnostics", project)
        compiled = compiled or bool(logs)
        job.suppressed += max((log.suppressed for log in logs), default=0)
        for log in logs:
            found |= Counter(map(msgspec.json.encode, log.diagnostics()))
    job.diagnostics = [msgspec.json.decode(line, type=Diagnostic) for line in found.elements()]
    return compiled


def _explain_failure(job: EngineRun, printed: list[str]) -> None:
    """A failed build is a finding if the diagnostics account for all of its errors."""
    rules = {diagnostic.rule for diagnostic in job.diagnostics}
    errors = {line: found[1] for line in printed if (found := re.search(_ERROR, line))}
    unexplained = [line for line, rule in errors.items() if rule not in rules]
    if unexplained or not errors:
        raise job.failure("dotnet build", unexplained or printed[-10:])
    message = "the build failed, so some analyzers and dependent projects may not have run; fix the errors first"
    job.context.warn("build-failed", message)
