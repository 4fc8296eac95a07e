"""The languages that Bee parses, with their grammars and query files."""

import importlib
import os
import re
from functools import cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:
    import tree_sitter

# Languages of one family can import each other, and share their rules for names.
Family = Literal["c", "csharp", "go", "java", "javascript", "kotlin", "php", "python", "ruby", "rust"]
# These have no resolver: a use is matched by its name alone.
MATCHED_BY_NAME: tuple[Family, ...] = ("c", "kotlin", "php", "ruby")
Section = Literal["declarations", "bindings", "uses"]


class Language(Struct, frozen=True):
    family: Family
    extensions: tuple[str, ...]
    # `module:function` that gives the grammar.
    grammar: str
    queries: tuple[str, ...]
    # Set if every pattern for a declaration starts at the root, or at the node of one of these words.
    keywords: tuple[bytes, ...] = ()
    # Its code is in `<script>` elements, beside a template.
    is_component: bool = False


_TYPESCRIPT = "tree_sitter_typescript:language_typescript", ("typescript", "ecmascript")
LANGUAGES = {
    "c": Language("c", (".c",), "tree_sitter_c:language", ("c",)),
    # A `.h` file may be either, and this grammar reads both.
    "cpp": Language(
        "c",
        (".cpp", ".cc", ".cxx", ".c++", ".h", ".hpp", ".hh", ".hxx", ".ipp"),
        "tree_sitter_cpp:language",
        ("cpp", "c"),
    ),
    "csharp": Language("csharp", (".cs", ".csx"), "tree_sitter_c_sharp:language", ("csharp",)),
    "go": Language("go", (".go",), "tree_sitter_go:language", ("go",)),
    "java": Language("java", (".java",), "tree_sitter_java:language", ("java",)),
    "javascript": Language(
        "javascript",
        (".js", ".jsx", ".mjs", ".cjs"),
        "tree_sitter_javascript:language",
        ("javascript", "ecmascript", "jsx"),
    ),
    "kotlin": Language("kotlin", (".kt", ".kts"), "tree_sitter_kotlin:language", ("kotlin",)),
    "php": Language("php", (".php", ".phtml"), "tree_sitter_php:language_php", ("php",)),
    "python": Language(
        "python", (".py", ".pyi", ".pyw"), "tree_sitter_python:language", ("python",), (b"def", b"class")
    ),
    "ruby": Language("ruby", (".rb", ".rake", ".gemspec", ".ru"), "tree_sitter_ruby:language", ("ruby",)),
    "rust": Language("rust", (".rs",), "tree_sitter_rust:language", ("rust",)),
    "svelte": Language("javascript", (".svelte",), *_TYPESCRIPT, is_component=True),
    "tsx": Language(
        "javascript", (".tsx",), "tree_sitter_typescript:language_tsx", ("typescript", "ecmascript", "jsx")
    ),
    "typescript": Language("javascript", (".ts", ".mts", ".cts"), *_TYPESCRIPT),
    "vue": Language("javascript", (".vue",), *_TYPESCRIPT, is_component=True),
}
_BY_EXTENSION = {extension: language for language in LANGUAGES.values() for extension in language.extensions}


def kin_of(family: Family) -> tuple[Family, ...]:
    """The families that can use this one's declarations."""
    return ("java", "kotlin") if family in ("java", "kotlin") else (family,)


def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(path[path.rfind(".") :].lower())


@cache
def _grammar(language: Language) -> "tree_sitter.Language":
    import tree_sitter

    module, _, function = language.grammar.partition(":")
    return tree_sitter.Language(getattr(importlib.import_module(module), function)())


def parser_of(language: Language) -> "tree_sitter.Parser":
    import tree_sitter

    return tree_sitter.Parser(_grammar(language))


@cache
def _query(language: Language, section: Section) -> "tree_sitter.Query":
    import tree_sitter

    patterns = []
    for name in language.queries:
        with open(os.path.join(os.path.dirname(__file__), "queries", f"{name}.scm"), encoding="utf-8") as file:
            patterns += re.findall(rf"(?ms)^;;; {section}$(.*?)(?=^;;; |\Z)", file.read())
    return tree_sitter.Query(_grammar(language), "".join(patterns))


def cursor(language: Language, section: Section) -> "tree_sitter.QueryCursor":
    """Runs one section of the language's query files. Each is compiled when first needed, which takes a while."""
    import tree_sitter

    return tree_sitter.QueryCursor(_query(language, section))


def text_of(node: "tree_sitter.Node") -> str:
    return (node.text or b"").decode(errors="replace")
