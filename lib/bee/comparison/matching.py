"""Which finding of the new run is which of the old.

A test is known by its class and name. Any other finding is known by its file, its rule and its words, and not by its
line. Where several are alike, as many are known as there were, and their places tell which.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from bee.comparison.run import BriefFinding
from bee.files.paths import endings_of, is_absolute
from bee.findings.diagnosis import masked, steady

_TEST_FILE = r"(?i)[._-](?:test|spec)\.\w+$"
# How many distances that lines have moved by are looked for, and among how many neighbours.
_SHIFTS = 4
_NEIGHBOURS = 20

_masked = lru_cache(maxsize=4096)(masked)


def renamed_paths(old: Iterable[str], new: Iterable[str]) -> dict[str, str]:
    """A report from another checkout has absolute paths, which end with the other report's relative ones."""
    old, new = set(old), set(new)
    renamed = {}
    for own, other, is_old in ((old - new, new - old, True), (new - old, old - new, False)):
        for path in sorted(filter(is_absolute, own)):
            if ending := next((it for it in endings_of(path) if it in other), None):
                renamed[path if is_old else ending] = ending if is_old else path
    return renamed


def _key(finding: BriefFinding, path: str) -> str:
    if finding.kind == "test":
        return f"{finding.group}\0{finding.name}"
    return "\0".join((finding.kind, finding.group, finding.name, path, _masked(finding.headline())))


def partners(old: Sequence[BriefFinding], new: Sequence[BriefFinding]) -> list[int | None]:
    """For each new finding, the index of the old one that it is."""
    renamed = renamed_paths((it.path for it in old), (it.path for it in new))
    first_old: dict[str, int] = {}
    # Most keys stand once, and need no list.
    alike: defaultdict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for at, finding in enumerate(old):
        if (first := first_old.setdefault(_key(finding, renamed.get(finding.path, finding.path)), at)) != at:
            alike[first][0].append(at)
    found = [first_old.get(_key(finding, finding.path)) for finding in new]
    del first_old
    takers = Counter(found)
    shifts: Counter[tuple[str, int]] = Counter()
    for at, partner in enumerate(found):
        if partner is not None and (partner in alike or takers[partner] > 1):
            alike[partner][1].append(at)
            found[at] = None
        elif partner is not None:
            shifts[new[at].path, new[at].line - old[partner].line] += 1
    for first, (olds, news) in alike.items():
        for one, other in _paired(old, new, [first, *olds], news, shifts):
            found[other] = one
    return [None if it is None or _is_namesake(old[it], new[at]) else it for at, it in enumerate(found)]


def _paired(
    old: Sequence[BriefFinding],
    new: Sequence[BriefFinding],
    olds: list[int],
    news: list[int],
    shifts: Counter[tuple[str, int]],
) -> Iterable[tuple[int, int]]:
    """First those that moved by the same distance as most others, and then the rest in their order."""
    olds.sort(key=lambda at: old[at].line)
    news.sort(key=lambda at: new[at].line)
    for _ in range(_SHIFTS):
        reach = min(abs(len(olds) - len(news)) + 2, _NEIGHBOURS)
        votes: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for position, one in enumerate(olds):
            voted = set()
            for other in news[max(position - reach, 0) : position + reach + 1]:
                shift = new[other].line - old[one].line
                is_alike = (old[one].message, old[one].column) == (new[other].message, new[other].column)
                if is_alike and shift not in voted and other not in votes[shift]:
                    votes[shift][other] = one
                    voted.add(shift)
        if not votes:
            break
        path = new[news[0]].path
        best = votes[max(votes, key=lambda shift: (len(votes[shift]), shifts[path, shift], -abs(shift)))]
        yield from ((one, other) for other, one in best.items())
        taken = set(best.values())
        olds, news = [it for it in olds if it not in taken], [it for it in news if it not in best]
    yield from zip(olds, news, strict=False)


def _is_namesake(old: BriefFinding, new: BriefFinding) -> bool:
    """JavaScript's runners give a test no class, so only its file tells it from another of that name."""
    if new.kind != "test" or old.path == new.path or new.group.strip() not in ("", "test", new.name.strip()):
        return False
    is_elsewhere = not (f"/{old.path}".endswith(f"/{new.path}") or f"/{new.path}".endswith(f"/{old.path}"))
    return is_elsewhere and all(re.search(_TEST_FILE, it.path) for it in (old, new))


def has_changed(old: BriefFinding, new: BriefFinding) -> bool:
    if old.message == new.message:
        return False
    if not (old.is_clipped or new.is_clipped):
        return steady(old.message) != steady(new.message)
    # A long message is condensed in one record and cut in another, perhaps within an address.
    one, other = (steady(it.headline()) for it in (old, new))
    common = min(len(one), len(other))
    is_whole = all("\n" in it.message for it in (old, new))
    return one != other if is_whole else one[: common - common // 4] != other[: common - common // 4]
