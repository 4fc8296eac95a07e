"""JSON Pointers, as in RFC 6901."""

import re
from json.encoder import encode_basestring

from bee.stream.entries import decode
from bee.stream.problems import UsageError


def child(pointer: str, name: str | int) -> str:
    if isinstance(name, str) and ("~" in name or "/" in name):
        name = name.replace("~", "~0").replace("/", "~1")
    return f"{pointer}/{name}"


def parent(pointer: str) -> str:
    return pointer.rpartition("/")[0]


def shown(pointer: str) -> str:
    """In quotes if a line or a marker could not hold it as it is."""
    is_plain = pointer.isprintable() and not pointer.endswith(" ") and ">" not in pointer
    return pointer if is_plain else encode_basestring(pointer)


def shown_key(key: str) -> str:
    """Without quotes where none are needed to tell it from its neighbours."""
    return key if re.fullmatch(r"[\w$@./+-]+", key) else encode_basestring(key)


def names_in(pointer: str) -> list[str]:
    """The keys and indexes of a pointer, which may be in quotes as `shown` gives it."""
    try:
        plain = decode(pointer.encode()) if pointer.startswith('"') else pointer
    except ValueError:
        plain = pointer
    if plain[:1] not in ("", "/") or re.search("~(?![01])", plain):
        raise UsageError("--at takes a JSON Pointer such as /items/0/name, with ~1 for a / in a key and ~0 for a ~")
    return [name.replace("~1", "/").replace("~0", "~") for name in plain.split("/")[1:]]
