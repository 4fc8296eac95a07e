"""Which class stands behind a record's `type` or a summary's `command`.

A subject keeps both in its `records.py`. Those are imported only when a name is not known yet.
"""

import importlib
import os
from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeVar

from bee.stream.records import Record
from bee.stream.summary import Summary

T = TypeVar("T")


def _subject_modules() -> list[str]:
    package = os.path.dirname(os.path.dirname(__file__))
    subjects = sorted(os.listdir(package), reverse=True)
    return [f"bee.{name}.records" for name in subjects if os.path.isfile(f"{package}/{name}/records.py")]


def _descendants(base: type[T]) -> Iterator[type[T]]:
    for child in base.__subclasses__():
        yield child
        yield from _descendants(child)


def _find(base: type[T], matches: Callable[[type[T]], bool]) -> type[T] | None:
    """Another program's class stands only for a name that none of Bee's has."""
    for module in (__name__, *_subject_modules()):
        importlib.import_module(module)
        own = (it for it in _descendants(base) if it.__module__.startswith("bee."))
        if found := next(filter(matches, own), None):
            return found
    return next(filter(matches, _descendants(base)), None)


def tag_of(record_class: type[Record]) -> str:
    return str(record_class.__struct_config__.tag)


@cache
def record_class(tag: str) -> type[Record] | None:
    return _find(Record, lambda candidate: tag_of(candidate) == tag)


@cache
def summary_class(command: str) -> type[Summary]:
    return _find(Summary, lambda candidate: candidate().command == command) or Summary
