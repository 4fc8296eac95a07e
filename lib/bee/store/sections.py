"""Cutting Markdown at its headings."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

_LONGEST_SLUG = 60
# HTML's, and the link definition that Markdown's writers use as one.
_COMMENT = r"<!--(?>(?s:.*?)-->)|\[(?://|comment)\]:[ \t]*(?:#|<>).*+"


class DocumentSection(Struct):
    """`slug` is distinct within the document, and empty for the text above the first heading."""

    slug: str
    text: str


class _Heading(Struct):
    level: int
    title: str
    start: int
    end: int


def _headings(text: str) -> Iterator[_Heading]:
    """Not what looks like one in a code block, a quotation or a list."""
    from markdown_it import MarkdownIt

    for token, following in pairwise(MarkdownIt("commonmark").disable("inline").parse(text)):
        if token.type == "heading_open" and token.level == 0 and token.map:
            yield _Heading(int(token.tag[1]), following.content, *token.map)


def has_comments(text: str) -> bool:
    return re.search(_COMMENT, text) is not None


def is_only_comments(text: str) -> bool:
    return re.fullmatch(rf"(?:\s*+(?:{_COMMENT}))++\s*", text) is not None


def sections_of(text: str) -> Iterator[DocumentSection]:
    """Each with its heading, but none that has only comments. A heading with only a subsection goes with that."""
    lines = text.split("\n")
    headings = [_Heading(0, "", 0, 0), *_headings(text), _Heading(0, "", len(lines), len(lines))]
    taken: dict[str, int] = {}
    # The headings that wait for a subsection.
    above: list[tuple[int, list[str]]] = []
    for heading, following in pairwise(headings):
        body = "\n".join(lines[heading.end : following.start])
        is_comments, is_last = is_only_comments(body), following.level <= heading.level
        above = [it for it in above if it[0] < heading.level]
        if heading.level and not is_last and (is_comments or not body.strip()):
            above.append((heading.level, lines[heading.start : heading.end if is_comments else following.start]))
        elif heading.level or body.strip():
            slug = _distinct(_slug(heading.title), taken) if heading.level else ""
            if not is_comments:
                own = lines[heading.start : following.start]
                yield DocumentSection(slug, "\n".join([line for _, held in above for line in held] + own))
                above = []


def _slug(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:_LONGEST_SLUG] or "section"


def _distinct(slug: str, taken: dict[str, int]) -> str:
    # No slug of a title holds a tilde.
    taken[slug] = taken.get(slug, 0) + 1
    return slug if taken[slug] == 1 else f"{slug}~{taken[slug]}"
