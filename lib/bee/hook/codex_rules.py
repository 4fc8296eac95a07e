"""Whether one of the user's rules for Codex could be about a command. In doubt, one could."""

import os

from bee.hook.light import folders_upwards

_ONLY_THE_TREE = 0x400
_SEPARATORS = {**dict.fromkeys(b";&|()<>", " "), **dict.fromkeys(b"'\"\\")}


def codex_home() -> str:
    return os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")


def may_have_rule(command: str) -> bool:
    words = command.translate(_SEPARATORS).split()
    names = {*words, *map(os.path.basename, words)}
    for path in _rule_files():
        try:
            with open(path, encoding="utf-8-sig") as file:
                patterns = _patterns_in(file.read())
        except (OSError, ValueError, SyntaxError, AttributeError, IndexError):
            return True
        if any(all(any(_is_in(it, names) for it in choices) for choices in pattern) for pattern in patterns):
            return True
    return False


def _is_in(word: str, names: set[str]) -> bool:
    parts = word.translate(_SEPARATORS).split()
    return all(os.path.basename(part) in names or part in names for part in parts)


def _rule_files() -> list[str]:
    folders = ["/etc/codex", codex_home(), *(os.path.join(folder, ".codex") for folder in folders_upwards())]
    paths = [path for folder in dict.fromkeys(folders) if os.path.isdir(path := os.path.join(folder, "rules"))]
    return [os.path.join(path, name) for path in paths for name in os.listdir(path) if name.endswith(".rules")]


def _patterns_in(text: str) -> list[list[list[str]]]:
    """Rules are Starlark, which Python can parse. Raises AttributeError unless all are calls with literal patterns."""
    patterns = []
    for statement in compile(text, "rules", "exec", _ONLY_THE_TREE).body:
        if (call := statement.value).func.id == "prefix_rule":
            named = [keyword.value for keyword in call.keywords if keyword.arg == "pattern"]
            pattern = [
                [it.value.strip() for it in getattr(word, "elts", [word])] for word in [*named, *call.args][0].elts
            ]
            # A rule for a whole script starts with the shell that Codex runs it in.
            patterns.append(pattern[2:] if pattern[1:2] in ([["-lc"]], [["-c"]]) else pattern)
    return patterns
