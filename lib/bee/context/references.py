"""What an instruction file refers to, where its words say that the thing exists now."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from markdown_it import MarkdownIt
from msgspec import Struct

from bee.context.records import ReferenceKind

_EXTENSIONS = (
    r"mdx?|mdc|rst|txt|adoc|json[c5l]?|ya?ml|toml|ini|cfg|conf|xml|csv|sql|proto|graphql|prisma|tf|html?|s?css|vue"
    r"|svelte|[cm]?[jt]sx?|pyi?|ipynb|rb|go|rs|java|kts?|gradle|scala|swift|dart|cs|csproj|sln|[ch](?:pp)?|cc|php|lua"
    r"|exs?|zig|nix|(?:ba|z)?sh|ps1|mk|cmake|png|svg|jpe?g|pdf"
)
FILE_NAME = re.compile(rf"[^/]\.(?:{_EXTENSIONS})\Z|(?:^|/)(?:Makefile|Dockerfile)\Z")
_PATH = r"[\w.@+-]+(?:/[\w.@+-]+)*/?"
# A line, a range or a symbol after a path.
_WITHIN_FILE = r"(?::{1,2}[\w.:()-]+|#[\w-]+)?"
_PLACEHOLDER = re.compile(
    r"(?i:path/to|\.\.\.|(?:^|[/_.-])(?:foo|bar|baz|xyz|x{3,}|y{4}|n{3,}|your|my|some|specific|new|name)(?![^/_.-])"
    r"|(?:^|/)(?:test_)?(?:file|filename|module|feature|example|provider|something)(?![^/.]))"
    r"|(?:^|/)(?:My|Your|Some|New|Foo|Example)[A-Z.]|Name[/.]|[/_-][XN][/.]|/[A-Z]{4,}/|[a-z]_[A-Z]+\."
)
_INLINE = re.compile(
    r"(?s:<!--.*?-->)|(?P<ticks>`++)(?P<code>(?s:.{1,500}?))(?<!`)(?P=ticks)(?!`)"
    r"|\[(?:[^\[\]]|\[[^\[\]]*\])*+\]\(\s*(?:<(?P<spaced>[^>\n]*)>|(?P<link>(?:[^\s()]|\([^\s()]*\))*+))[^()\n]*\)"
    r"|(?<![^\s(*])(?:@(?P<import>[\w./+-]*\w)|(?P<bare>[\w.-]++(?:/[\w.+-]*\w)++))(?=[.,;:)*]*(?:\s|\Z))"
)
_SENTENCE_END = r"[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!Ex\.)\s|[。！？]|\n(?=\s*\|)"
_GONE = r"removed?|deleted?|renamed|no longer|formerly|previously|used to|obsolete|retired"
# In its sentence, these say that a reference need not exist.
_NOT_MEANT = rf"(?i)\b(?:{_GONE}|not?|never|don.t|avoid|instead of|rather than|replace[sd]|(?:moved|migrated) from)\b"
_YET_TO_BE = (
    r"(?i)\b(?:creat\w+|add(?:s|ing)?|new|generat\w+|writ\w+|outputs?|saves?d?|produces?|emits?|copy|puts?|places?"
    r"|e\.?g|examples?|such as|like|say|if|unless|optional\w*|will|would|might|planned|todo|upstream"
    r"|repos?|repository)\b|例|[创新]建|作成|生成|생성|예:|созда|например"
)
_SAID_AFTERWARDS = (
    rf"(?i)\b(?:{_GONE}|exists?|present|missing|optional|if any|(?:auto-?)?generated|created|(?:git-?)?ignored"
    r"|moved|untracked|planned|will|not yet|upstream|repos?|repository)\b|→|->"
)
_SHELLS = ("", "sh", "bash", "zsh", "shell", "console", "shell-session", "fish")


class Reference(Struct, frozen=True):
    """`folder` is where a command runs, from where the instructions start."""

    kind: ReferenceKind
    text: str
    line: int
    folder: str = ""


class CommandLine(Struct):
    line: int
    text: str


def references_in(markdown: str) -> Iterator[Reference | list[CommandLine]]:
    """Paths, links and imports, and the lines of each piece of code that a shell may be meant to run."""
    found: dict[str, dict[str, dict[str, list[int]]]] = {}
    tokens = MarkdownIt("commonmark").disable("inline").parse(markdown, found)
    # The sentence that leads into a list or a block of code speaks for it.
    lead, lead_level = "", 0
    for token in tokens:
        line = token.map[0] + 1 if token.map else 0
        if token.type == "inline":
            lead = lead if token.level > lead_level else ""
            yield from _inline(token.content, line, lead)
            if not lead and token.content.rstrip("*").endswith((":", "：")):
                lead, lead_level = re.split(_SENTENCE_END, token.content)[-1], token.level
        elif token.type in ("fence", "code_block") and token.info.strip().lower() in _SHELLS:
            lines = enumerate(token.content.split("\n"), line + (token.type == "fence"))
            if not re.search(_NOT_MEANT, lead):
                yield [CommandLine(*it) for it in lines]
    for definition in found.get("references", {}).values():
        yield from _link(str(definition["href"]), definition["map"][0] + 1)


def _inline(text: str, line: int, lead: str) -> Iterator[Reference | list[CommandLine]]:
    # Names in code are no words of the sentence.
    prose = _INLINE.sub(lambda it: "_" * len(it[0]), text)
    position = 0
    for found in _INLINE.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        before = re.split(_SENTENCE_END, prose[max(position - 300, 0) : position])[-1]
        after = re.split(_SENTENCE_END, prose[found.end() : found.end() + 100])[0]
        code = (found["code"] or "").strip()
        if target := found["link"] or found["spaced"]:
            yield from _link(target, line)
        elif found["import"]:
            if FILE_NAME.search(found["import"]) and not is_placeholder(found["import"]):
                yield Reference("import", found["import"], line)
        elif re.search(_NOT_MEANT, f"{lead} {before}") or re.search(_SAID_AFTERWARDS, after):
            continue
        elif " " in code:
            yield [CommandLine(line, code)]
        elif (path := _path_in(found["bare"] or code, before)) and not re.search(_YET_TO_BE, f"{lead} {before}"):
            yield Reference("path", path, line)


def is_placeholder(path: str) -> bool:
    return _PLACEHOLDER.search(path) is not None


def _path_in(text: str, before: str) -> str | None:
    """A word with a slash may be a branch, a package or a route, and one without it a file of any project."""
    found = re.fullmatch(f"({_PATH}){_WITHIN_FILE}", text)
    if not found or is_placeholder(path := found[1]):
        return None
    if "/" in path.rstrip("/"):
        return path if FILE_NAME.search(path) or path.endswith("/") else None
    return path if path.endswith(".md") and re.search(r"(?i)\b(?:see|read|follow|refer to)\W+\Z", before) else None


def _link(target: str, line: int) -> Iterator[Reference]:
    # Cursor writes its links with a scheme of its own.
    path = unquote(re.split(r"[#?]", target.removeprefix("mdc:"))[0])
    if re.search(r"^//|^~|[:$*{}<>\\\0]", path) or is_placeholder(path):
        return
    if FILE_NAME.search(path) or (path.endswith("/") and not path.startswith("/")):
        yield Reference("link", path, line)
