"""Whether a command asks to see something, such as a file, a search or a diff, or only runs something."""

import os
import re

from bee.workspace.policy.shellwords import printing_pipelines

_VIEWERS = re.compile(
    r"bee(?:-[a-z]+)?|[bz]?cat|bat|tac|nl|head|tail|less|more|sed|[gm]?awk|cut|sort|uniq|column|strings|xxd|od|hexdump"
    r"|[efz]?grep|rg|ag|ack|ast-grep|fd|find|ls|tree|diff|cmp|comm|[jy]q|man|journalctl|curl|wget|gh|glab"
)
_SHOWING_SUBCOMMANDS = {
    "git": ("annotate", "blame", "cat-file", "diff", "grep", "log", "ls-files", "range-diff", "show", "status"),
    **dict.fromkeys(("hg", "jj", "svn"), ("annotate", "blame", "cat", "diff", "log", "show", "status")),
    **dict.fromkeys(("docker", "docker-compose", "kubectl", "podman"), ("describe", "get", "inspect", "logs")),
}
# With these, a run's own report is not all that is wanted of it.
_SHOWING_OPTIONS = re.compile(
    r"--(?:help|diff|dry-run|collect-only|co|fixtures|durations|list[-\w]*|no-?capture|show-output|capture=no)(?:=.*)?"
    r"|--cov-report=term.*|term-missing"
)
_WRAPPERS = ("command", "env", "exec", "nice", "sudo", "time", "timeout", "xargs")
_SHELLS = ("bash", "sh", "zsh")


def asks_to_see(command: str) -> bool:
    """One such part is enough. So is a command that cannot be parsed, since passing output on is always safe."""
    try:
        pipelines = printing_pipelines(command)
    except (ValueError, RecursionError):
        return True
    # As in `make > log; code=$?; cat log; exit $code`, which is a run.
    if pipelines and pipelines[-1][0][0] == "exit":
        return False
    return any(_shows(_printer_of(pipeline)) for pipeline in pipelines)


def ends_by_comparing(command: str) -> bool:
    try:
        words = printing_pipelines(command)[-1][-1]
    except (ValueError, RecursionError, IndexError):
        return False
    return words[0] in ("diff", "grep", "rg", "find") or words[:2] in (["git", "diff"], ["git", "grep"])


def _printer_of(pipeline: list[list[str]]) -> list[str]:
    """Its last command that does not just pass its input on."""
    return next((words for words in pipeline[:0:-1] if words != ["cat"] and words[0] != "tee"), pipeline[0])


def _shows(words: list[str]) -> bool:
    program, arguments = os.path.basename(words[0]), words[1:]
    if program in _WRAPPERS:
        start = next((at for at, word in enumerate(arguments) if not re.match(r"[-\d{]|\w+=", word)), None)
        return start is not None and _shows(arguments[start:])
    if program in _SHELLS and len(arguments) > 1 and re.fullmatch(r"-[a-z]*c", arguments[-2]):
        return asks_to_see(arguments[-1])
    if _VIEWERS.fullmatch(program) or any(word in _SHOWING_SUBCOMMANDS.get(program, ()) for word in arguments):
        return True
    is_uncaptured = "pytest" in (program, *arguments) and any(re.fullmatch(r"-[vxq]*s[vxq]*", it) for it in arguments)
    return is_uncaptured or any(map(_SHOWING_OPTIONS.fullmatch, arguments))
