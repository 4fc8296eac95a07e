"""Which lines of a page some rule is interested in.

Most lines of a long log concern no reader. Those of a kind that is known for that are passed over. The rules are tried
once on each shape of the others: the line with 0 for every digit.
"""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import chain, compress

from bee.console.lines import LONGEST_LINE, clean_all
from bee.console.rules import OwnRule, from_first_match, possible_rules
from bee.console.service_lines import START, own_text
from bee.text.alarms import without_ids
from bee.text.page import Page, with_words_apart, wording_of, zeroed

_REMEMBERED_BYTES = 1 << 21
_HEX_ZEROS = bytes.maketrans(b"123456789abcdef", b"0" * 15)
# What makes a line's shape. A log moves on to the next, which hides more, if its ids make most lines distinct.
_MASKS: tuple[Callable[[bytes], bytes], ...] = (
    zeroed,
    lambda data: data.translate(_HEX_ZEROS),
    lambda data: re.sub(rb"\b[A-Za-z]*+0\w*+", b"0", with_words_apart(zeroed(data))),
)
_MANY_SHAPES = 500
# One line speaks for its kind only if this much is left of its text: `1..5` and `..` are of one kind.
_TELLING_LENGTH = 12

_DULL, _ROUTINE, _BY_SHAPE = range(3)


class Sieve:
    """`count_routine` is told how many lines of a page are routine, and the number of the last."""

    def __init__(self, count_routine: Callable[[int, int], None]) -> None:
        self.lines_tried = 0
        # Whether any line so far starts as those of a service do. Other logs need not be searched for events.
        self.has_service_lines = False
        self._count_routine = count_routine
        self._mask = self._pages = 0
        self._forget()

    def _forget(self) -> None:
        self._known_bytes = 0
        self._by_kind: dict[bytes, int] = {}
        self._by_wording: dict[bytes, int] = {}
        self._shapes: set[bytes] = set()
        self._routine: set[bytes] = set()
        self._wanted: dict[bytes, list[OwnRule]] = {}
        # The text of wanted shapes that only have clues so far. A line that a reader takes is never tried.
        self._untried: dict[bytes, str] = {}

    def sift(self, page: Page, is_long: bool, claimed: Container[int]) -> Iterator[tuple[int, list[OwnRule]]]:
        """The index of each line that a rule matches, with that rule and the later ones that may."""
        self._pages += 1
        if self._known_bytes > _REMEMBERED_BYTES:
            self._forget()
        indexes = self._of_open_kinds(page) if is_long else range(page.line_count)
        return self._by_shape(page, indexes, claimed) if indexes else iter(())

    def _of_open_kinds(self, page: Page) -> Sequence[int]:
        if new := [kind for kind in page.kinds if kind not in self._by_kind]:
            self._learn_kinds(new, page.examples_of(new))
        open_kinds = []
        for kind, indexes in page.kinds.items():
            if (verdict := self._by_kind[kind]) == _ROUTINE:
                self._count_routine(len(indexes), page.first + indexes[-1])
            elif verdict == _BY_SHAPE:
                open_kinds.append(kind)
        return page.indexes_of(open_kinds) if len(open_kinds) < len(page.kinds) else range(page.line_count)

    def _learn_kinds(self, kinds: list[bytes], examples: list[bytes]) -> None:
        lines = [zeroed(line[:LONGEST_LINE]) for line in examples]
        wordings = [wording_of(line) if ord("0") in line else line for line in lines]
        new = {wording: line for wording, line in zip(wordings, lines, strict=True) if wording not in self._by_wording}
        verdicts = _verdicts_on(self._texts_of(list(new.values())))
        self._by_wording.update(zip(new, verdicts, strict=True))
        self._by_kind.update(zip(kinds, map(self._by_wording.__getitem__, wordings), strict=True))
        self._known_bytes += sum(map(len, chain(kinds, new))) + 50 * (len(kinds) + len(new))
        self.lines_tried += len(verdicts) - verdicts.count(_BY_SHAPE)

    def _by_shape(
        self, page: Page, indexes: Sequence[int], claimed: Container[int]
    ) -> Iterator[tuple[int, list[OwnRule]]]:
        data = page.data[:-1] if len(indexes) == page.line_count else b"\n".join(page.lines_at(indexes))
        shapes = _MASKS[self._mask](data).split(b"\n")
        distinct = set(shapes)
        if new := distinct - self._shapes:
            if self._mask + 1 < len(_MASKS) and self._pages > 1 and len(new) > max(len(shapes) // 4, _MANY_SHAPES):
                self._mask += 1
                self._shapes, self._routine, self._wanted, self._untried = set(), set(), {}, {}
                return self._by_shape(page, indexes, claimed)
            pairs = zip(shapes, data.split(b"\n"), strict=True)
            self._learn_shapes({shape: line for shape, line in pairs if shape in new})
        if not distinct.isdisjoint(self._routine):
            routine = list(compress(indexes, map(self._routine.__contains__, shapes)))
            self._count_routine(len(routine), page.first + routine[-1])
        if self._wanted.keys().isdisjoint(distinct):
            return iter(())
        wanted = compress(zip(indexes, shapes, strict=True), map(self._wanted.__contains__, shapes))
        return ((at, rules) for at, shape in wanted if page.first + at not in claimed and (rules := self._tried(shape)))

    def _learn_shapes(self, examples: dict[bytes, bytes]) -> None:
        self._shapes.update(examples)
        self._known_bytes += sum(map(len, examples)) + 50 * len(examples)
        self.lines_tried += len(examples)
        texts = self._texts_of(list(map(zeroed, examples.values())))
        possible = possible_rules(set(texts))
        for shape, text in zip(examples, texts, strict=False):
            if rules := possible.get(text):
                may_be_routine = rules[-1].is_routine and any(it.is_routine and it.pattern.match(text) for it in rules)
                if may_be_routine and from_first_match(rules, text)[0].is_routine:
                    self._routine.add(shape)
                elif rules := [rule for rule in rules if not rule.is_routine]:
                    self._wanted[shape], self._untried[shape] = rules, text

    def _tried(self, shape: bytes) -> list[OwnRule]:
        if shape in self._untried:
            self._wanted[shape] = from_first_match(self._wanted[shape], self._untried.pop(shape))
        return self._wanted[shape] or self._wanted.pop(shape)

    def _texts_of(self, lines: list[bytes]) -> list[str]:
        texts = clean_all(lines) if lines else []
        if not self.has_service_lines:
            # A time stamp goes as a prefix, so a line that has one is also tried with it.
            stamped = (own_text(line[:300].decode(errors="replace")) for line in lines if b":00" in line[:300])
            self.has_service_lines = any(map(re.compile(START).match, chain(texts, stamped)))
        return texts


def _verdicts_on(texts: list[str]) -> list[int]:
    """What each of these lines says of its whole kind."""
    telling = {text for text in texts if len(without_ids(text.lstrip().encode())) >= _TELLING_LENGTH}
    verdicts = dict.fromkeys(telling, _DULL)
    for text, possible in possible_rules(telling).items():
        if rules := from_first_match(possible, text):
            verdicts[text] = _ROUTINE if rules[0].is_routine else _BY_SHAPE
    return [verdicts.get(text, _BY_SHAPE) for text in texts]
