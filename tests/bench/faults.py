"""Changes of eleven edits, of which one breaks a test."""

import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

from bee.code.declarations.nesting import CALLABLES, declarations_in
from bee.code.sources.languages import language_of
from bee.code.syntax.parsing import parse

EDITS = 11
_WRONG = {
    "==": "!=", "!=": "==", "===": "!==", "!==": "===", "<": ">=", ">": "<=", "<=": "<", ">=": ">", "+": "-", "-": "+",
    "and": "or", "or": "and", "&&": "||", "||": "&&", "is": "is not", "is not": "is", "in": "not in", "not in": "in",
    "True": "False", "False": "True", "true": "false", "false": "true", "0": "1", "1": "2", "2": "3",
}  # fmt: skip
_OPERATIONS = ("binary_expression", "binary_operator", "boolean_operator", "comparison_operator")
_LITERALS = ("true", "false", "integer", "number", "int_literal")


@dataclass
class Site:
    """An expression on one line of a function. `faulty` is the same with another operator or value."""

    path: Path
    function: str
    line: int
    start: int
    end: int
    faulty: bytes


def sites_in(path):
    code, language = path.read_bytes(), language_of(path.name)
    parsed = parse(language, code)
    functions = [it for it in declarations_in(parsed) if it.declaration.kind in CALLABLES]
    pending = [parsed.root] if parsed.code == code else []
    while pending:
        node = pending.pop()
        pending += [] if "type" in node.type else node.children
        token = node.children[1] if node.type in _OPERATIONS else node if node.type in _LITERALS else None
        wrong = token and node.is_named and _WRONG.get(token.text.decode())
        around = wrong and [it for it in functions if it.start <= node.start_byte < it.end]
        if around and node.start_point[0] == node.end_point[0]:
            faulty = code[node.start_byte : token.start_byte] + wrong.encode() + code[token.end_byte : node.end_byte]
            yield Site(path, around[-1].declaration.name, node.start_point[0] + 1, *node.byte_range, faulty)


def changes(project, home, seed):
    """Without end: makes a change in `home`, and yields its sites, the faulty one first.

    The others are in ten other functions, and only get brackets, so that no test can notice them.
    """
    chance, by_function = random.Random(f"{project.name} {seed}"), {}
    for site in (site for path in project.source_files(home) for site in sites_in(path)):
        by_function.setdefault((site.path, site.function), []).append(site)
    while True:
        sites = [chance.choice(it) for it in chance.sample(list(by_function.values()), EDITS)]
        spans = sorted((it.path, it.line) for it in sites)
        if len(set(spans)) < EDITS:
            continue
        for site in sorted(sites, key=lambda it: -it.start):
            code = site.path.read_bytes()
            new = site.faulty if site is sites[0] else b"(" + code[site.start : site.end] + b")"
            site.path.write_bytes(code[: site.start] + new + code[site.end :])
        yield sites
        subprocess.run(["git", "checkout", "-q", "."], cwd=home, check=True)
