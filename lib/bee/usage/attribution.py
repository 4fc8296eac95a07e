"""What filled the context: by tool and command, and by source."""

import heapq
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import get_args

from bee.usage.contents import ToolOutput
from bee.usage.records import Attribution, AttributionKind, ContextShare, Source

_LARGEST_OUTPUTS = 10
MAIN_ROWS = 10


def _tokens(characters: int) -> int:
    return -(-characters // 4)


def _groups(outputs: Iterable[ToolOutput], key: Callable[[ToolOutput], Hashable]) -> Iterable[list[ToolOutput]]:
    groups: dict[Hashable, list[ToolOutput]] = {}
    for output in outputs:
        groups.setdefault(key(output), []).append(output)
    return groups.values()


def _record(kind: AttributionKind, group: list[ToolOutput]) -> Attribution:
    first = group[0]
    # The first of a run of repeats was needed.
    characters = sum(it.characters for it in group[kind == "repeat" :])
    record = Attribution(kind, first.tool, len(group), characters, _tokens(characters))
    if kind == "tool":
        record.argument_characters = sum(it.argument_characters for it in group)
    else:
        record.command, record.path, record.line = first.command, first.path, first.line
    return record


def _by_command(outputs: Iterable[ToolOutput]) -> Iterator[Attribution]:
    sizes: dict[tuple[str, str], list[int]] = {}
    for output in outputs:
        for share in output.shares:
            sizes.setdefault((output.tool, share.command), []).append(share.characters)
    for (tool, command), each in sizes.items():
        yield Attribution("command", tool, len(each), sum(each), _tokens(sum(each)), command)


def attributions(outputs: Sequence[ToolOutput]) -> Iterator[Attribution]:
    """By tool, repeats, the largest outputs, by command; each kind largest first, with its long tail minor."""
    same = _groups(outputs, lambda it: (it.thread, it.digest))
    for kind in (
        (_record("tool", group) for group in _groups(outputs, lambda it: it.tool)),
        (_record("repeat", group) for group in same if len(group) > 1 and group[0].command),
        (_record("output", [it]) for it in heapq.nlargest(_LARGEST_OUTPUTS, outputs, key=lambda it: it.characters)),
        _by_command(outputs),
    ):
        for rank, record in enumerate(sorted(kind, key=lambda it: -it.characters)):
            record.minor = rank >= MAIN_ROWS
            yield record


def context_shares(passages: Iterable[tuple[Source, int]]) -> list[ContextShare]:
    """Largest first. A source of which the logs hold nothing has no record: it is unknown."""
    sizes: dict[Source, int] = dict.fromkeys(get_args(Source), 0)
    for source, characters in passages:
        sizes[source] += characters
    total = sum(sizes.values())
    shares = [ContextShare(it, size, _tokens(size), round(100 * size / total, 1)) for it, size in sizes.items() if size]
    return sorted(shares, key=lambda it: -it.characters)
