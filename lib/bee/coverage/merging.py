"""Putting reports together. Two entries merge only if they are one file.

Reports name files from the folder that their tool ran in, so in a monorepo one path stands for many files, and many
paths for one. The checkout settles that where it can. Where it cannot, the entries merge and the file is marked as
ambiguous, which a threshold takes into account.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from bee.coverage.model import FileCoverage, Origin
from bee.coverage.report import CoverageReport, add_file
from bee.files.paths import endings_of, is_absolute, key_of, name_of
from bee.stream.context import Context

if TYPE_CHECKING:
    from bee.coverage.checkout import Checkout


class Merger:
    def __init__(self, context: Context, strict: bool) -> None:
        self.source_roots: dict[str, None] = {}
        self._context, self._strict = context, strict
        # By path and, for a path that stays as written, by the file of the checkout that it ends with.
        self._files: dict[tuple[str, str | None], FileCoverage] = {}

    @cached_property
    def checkout(self) -> "Checkout":
        from bee.coverage.checkout import Checkout

        return Checkout(self._context.root)

    def merge(self, reports: Iterable[CoverageReport], named: set[str]) -> list[FileCoverage]:
        """A lone report keeps its paths. `named` holds the reports that were not found by a search."""
        held, is_alone = None, True
        for report in reports:
            if held and not named & {held.source.location, report.source.location} and _is_same_run(held, report):
                rendering, report = sorted((held, report), key=_detail)
                rendering.tell(self._context, self._strict, only_faults=True)
            elif held:
                is_alone = False
                self._add(held, is_alone)
            held = report
        if held:
            self._add(held, is_alone)
        return list(self._named_apart())

    def _add(self, report: CoverageReport, is_alone: bool) -> None:
        origin = report.origin
        self.source_roots |= dict.fromkeys(origin.source_roots)
        for file in report.files.values():
            # Tracefiles are often joined with `cat`.
            is_doubtful = origin.format == "lcov" and file.missed_apart is not None and self._fits_several(file, origin)
            place = None if is_alone else self._place(file, origin)
            known = self._files.setdefault((key_of(file.path), place), file)
            if known is not file:
                is_doubtful |= place is None and not known.is_from_root and self._may_differ(known, file)
                known.merge(file)
            if is_doubtful:
                known.is_ambiguous = True
                what = f"{file.path} may stand for different files, which are merged"
                report.note(
                    "doubt", "ambiguous-path", f"{what}; read each report where its tool wrote it, beside the source"
                )
        report.tell(self._context, self._strict)

    def _place(self, file: FileCoverage, origin: Origin) -> str | None:
        """Names the file from the root if its whole path is found. Otherwise gives the file that it ends with."""
        if file.is_from_root:
            return None
        places = self.checkout.places(file, origin)
        if not places and not _is_qualified(file, origin) and not origin.source_roots:
            places = set(self.checkout.fitting(file.path, origin))
        if len(places) != 1:
            return None
        (place,) = places
        is_whole = origin.format == "jacoco" or file.path.startswith("../") or file.path in endings_of(place)
        if is_whole and not is_absolute(file.path):
            file.move_to(place)
            return None
        return place

    def _fits_several(self, file: FileCoverage, origin: Origin) -> bool:
        checkout = self.checkout
        if _is_qualified(file, origin) or len(checkout.places(file, origin)) == 1:
            return False
        return len(checkout.fitting(file.path, origin) or checkout.namesakes(file.path, origin)) > 1

    def _may_differ(self, known: FileCoverage, file: FileCoverage) -> bool:
        """For one path in two reports, which the checkout does not settle."""
        first, second = known.origins[0], file.origins[0]
        if _is_qualified(file, second):
            return False
        roots = [
            {key_of(it).rstrip("/") for it in origin.source_roots if is_absolute(it)} for origin in (first, second)
        ]
        if all(roots) and not file.includes_source_root:
            return roots[0] != roots[1]
        if self._fits_several(file, second):
            return True
        if not first.folder or not second.folder or first.folder == second.folder:
            return False
        # A project's runs write to folders side by side, and list the same lines.
        if os.path.dirname(first.folder) != os.path.dirname(second.folder):
            return True
        return bool(
            first.format == second.format and known.lines and file.lines and not known.lines.is_like(file.lines)
        )

    def _named_apart(self) -> Iterator[FileCoverage]:
        """Files that were written alike take the names that they have in the checkout."""
        uses = Counter(path for path, _ in self._files)
        if len(uses) == len(self._files):
            return iter(self._files.values())
        files: dict[str, FileCoverage] = {}
        for (path, place), file in self._files.items():
            if place and uses[path] > 1:
                file.move_to(place)
            add_file(files, file)
        return iter(files.values())


def _is_qualified(file: FileCoverage, origin: Origin) -> bool:
    """Whether the path says the same in any report."""
    return file.is_from_root or origin.format == "go" or is_absolute(file.path)


def _is_same_run(one: CoverageReport, other: CoverageReport) -> bool:
    """Tools write a run in several formats into one folder, each with its own spelling of the paths."""

    def lines_of(report: CoverageReport) -> list[tuple[str, int]]:
        files = report.files.values()
        return sorted((name_of(it.path), it.lines.fingerprint()) for it in files if it.lines and it.lines.counts()[1])

    if one.origin.format == other.origin.format or one.origin.folder != other.origin.folder:
        return False
    is_whole = not any(file.lacks_lines for report in (one, other) for file in report.files.values())
    return is_whole and lines_of(one) == lines_of(other)


def _detail(report: CoverageReport) -> tuple[int, bool, bool]:
    """Most branches first, then branches with an identity, then LCOV for its short paths."""
    has_identity = any(file.branches for file in report.files.values())
    return report.counted()[1][1], has_identity, report.origin.format == "lcov"
