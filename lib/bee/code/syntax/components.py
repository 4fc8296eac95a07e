"""Vue and Svelte files: the scripts in them, and the code in their templates."""

import re
from collections.abc import Iterator

from bee.code.sources.languages import LANGUAGES, Language
from bee.code.syntax.draft import Draft, Span, Substitution, blanked

_ATTRIBUTES = rb"""((?:\s(?:"[^"]*"|'[^']*'|[^>"'])*+)?)"""
_BLOCKS = re.compile(rb"(?is)<!--.*?-->|<(script|style)" + _ATTRIBUTES + rb"(?:(?<=/)>|>(.*?)(?:</\1\s*>|\Z))").finditer
_IS_DATA = re.compile(rb"""(?i)\btype=["']?(?![\w/]*(?:module|script|ts)\b)\w""").search
_TAG = rb"(?<=<)(?:[A-Z][\w.]*|[a-z]\w*-[\w-]+)"
_VUE = re.compile(_TAG + rb"""|\{\{(?s:(.*?))\}\}|\s(?:v-|[:@#])[\w:.\[\]-]*=(?:"([^"]*)"|'([^']*)')""").finditer
_SVELTE = re.compile(_TAG + rb"|\s(?:use|transition|in|out|animate):([\w$.]+)|[{}]").finditer


def scripts_of(draft: Draft) -> Draft:
    edits, done, language = [], 0, draft.language
    for block in _BLOCKS(draft.written):
        if block[3] and block[1].lower() == b"script" and not _IS_DATA(block[2]):
            edits.append(Substitution(done, block.start(3), b";" * bool(done)))
            done = block.end(3)
            language = LANGUAGES["tsx"] if re.search(rb"""lang=["']?[jt]sx""", block[2]) else language
    return Draft(language, draft.written).edited([*edits, Substitution(done, len(draft.written))])


def template_code(language: Language, code: bytes) -> Iterator[Span]:
    """The expressions, and the tags that may be components."""
    markup = bytearray(code)
    for block in _BLOCKS(code):
        markup[block.start() : block.end()] = blanked(block[0])
    depth = start = 0
    for found in (_VUE if language == LANGUAGES["vue"] else _SVELTE)(bytes(markup)):
        if found[0] == b"{":
            start, depth = start if depth else found.end(), depth + 1
        elif found[0] == b"}":
            yield from [(start, found.start())] * (depth == 1)
            depth = max(depth - 1, 0)
        elif not depth:
            yield found.span(found.lastindex or 0)
