"""The make targets, package scripts and script files that command lines run, and those that a project has."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

import msgspec

from bee.context.references import FILE_NAME, CommandLine, Reference, is_placeholder

_NAME = re.compile(r"[A-Za-z][\w:-]*(?<![:-])")
_PLAIN_PATH = re.compile(r"[\w.-]+(?:/[\w.-]+)*/?")
_BEFORE_PROGRAM = r"(?:\$ |\w+=\S* |(?:sudo|time|(?:uv|poetry|pdm) run|npx) )*"
_INTERPRETERS = ("bash", "sh", "source", "python", "python3", "node", "ruby", "tsx")
_NO_TARGETS = {"sure", "it", "the", "a", "an", "this", "target", "command", "commands", "changes", "script", "x"}
# Yarn, pnpm and Bun also run a dependency's program by its name. No common one is named like these.
_SURELY_A_SCRIPT = re.compile(r".+:.+|build|dev|start|test|lint|format|typecheck|type-check|check-types|e2e")
_RULE = re.compile(r"(?m)^(?![\t#])([^\n=#]+?)::?(?!:*=)")
_VARIABLE = r"\$[({].*[)}]"


def run_by(lines: Iterable[CommandLine]) -> Iterator[Reference]:
    """It follows `cd`, and stops where that leads to no place that it can name."""
    folder = ""
    for line in lines:
        for command in re.split(r"&&|\|\||[;|]", re.sub(r"""(?:^|\s)#.*|"[^"]*"|'[^']*'""", " ? ", line.text)):
            program, *words = re.sub(f"^{_BEFORE_PROGRAM}", "", command.strip(" (\t")).rstrip(")").split() or [""]
            if program in ("cd", "pushd"):
                if not (words and _PLAIN_PATH.fullmatch(words[0])):
                    return
                folder = posixpath.join(folder, words[0])
            elif program == "make":
                yield from _targets(words, line.line, folder)
            elif program in ("npm", "pnpm", "yarn", "bun"):
                yield from (Reference("script", name, line.line, folder) for name in _script(program, words))
            else:
                path = words[0] if program in _INTERPRETERS and words else program
                is_script = "/" in path and _PLAIN_PATH.fullmatch(path) and FILE_NAME.search(path)
                if is_script and (path != program or path.endswith("sh")) and not is_placeholder(path):
                    yield Reference("path", path, line.line, folder)


def _targets(words: list[str], line: int, folder: str) -> Iterator[Reference]:
    if words[:1] == ["-C"] and words[1:]:
        folder, words = posixpath.join(folder, words[1]), words[2:]
    names = []
    for word in words:
        if re.fullmatch(r"-[jks]\d*|\w+=.*", word):
            continue
        if word.startswith("-") or word.lower() in _NO_TARGETS:
            return
        if not _NAME.fullmatch(word):
            break
        names.append(word)
    # More words than that are a sentence.
    if len(names) <= 3:
        yield from (Reference("make-target", name, line, folder) for name in names if not is_placeholder(name))


def _script(program: str, words: list[str]) -> list[str]:
    runs = words[:1] in (["run"], ["run-script"])
    name, *rest = words[runs:] or [""]
    if not _NAME.fullmatch(name) or name in _NO_TARGETS or is_placeholder(name) or "--if-present" in rest:
        return []
    if program == "npm":
        return [name] * (runs or name == "test")
    is_sure = (runs and program == "pnpm") or (_SURELY_A_SCRIPT.fullmatch(name) and (runs or program != "bun"))
    return [name] * bool(is_sure)


def scripts_of(manifest: str) -> set[str] | None:
    """None if the package.json cannot be understood."""
    try:
        return set(msgspec.json.decode(manifest).get("scripts") or ())
    except (ValueError, AttributeError, TypeError):
        return None


class Makefile:
    """Read, never run: make would run its `$(shell ...)`."""

    def __init__(self, text: str) -> None:
        text = re.sub(r"\\\r?\n", " ", text)
        rules = [re.sub(_VARIABLE, "$", names) for names in _RULE.findall(text)]
        self._targets = {name for names in rules for name in names.split()}
        self._words = set(re.findall(r"[^\W_]+", text))
        self._computes_names = "$" in self._targets or "$(eval" in text
        self.includes = " ".join(re.findall(r"(?m)^ *[-s]?include\s+([^#\r\n]+)", text)).split()
        self.takes_anything = not self._targets.isdisjoint({"%", ".DEFAULT"})

    def may_have(self, target: str) -> bool:
        patterns = (re.sub(r"[%$]+", "*", name) for name in self._targets if name.strip("%$"))
        if any(fnmatchcase(target, pattern) for pattern in patterns):
            return True
        return self._computes_names and self._words.issuperset(re.findall(r"[^\W_]+", target))
