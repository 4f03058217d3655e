"""Random soups, and searches of many."""

from __future__ import annotations

import itertools
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _answers, _core
from ._errors import Error, InvalidError
from ._pattern import Pattern, rule_handle, wrap
from ._results import typed

# Pickles of earlier releases name these in this module.
HaulEntry, Lifespan = _answers.HaulEntry, _answers.Lifespan
# Given patterns are counted so many at a time.
_BATCH = 4096


@dataclass(frozen=True)
class Haul(_answers.Totals):
    """What the soups numbered from `from_` up to `next` left.

    `counts` and `objects` have the commonest first. `undecided` lists the seeds of the soups that were seen neither to
    settle nor to grow steadily, and `longest` the ten that took longest to settle. Hauls of one rule, symmetry and
    seed with no soup in common add with `+` or `sum`, to just what one search of them all would give.
    """

    counts: Counter[str]
    _totals: _core.Haul = field(compare=False)
    _like: Pattern = field(compare=False)

    def to_catagolue(self) -> str:
        """Its text in the format of Catagolue's hauls, as `search … haul FILE` writes it.

        >>> hl.search(10, seed="demo").to_catagolue().splitlines()[3:5]
        ['@ROOT demo', '@RULE b3s23']
        """
        return self._totals.to_catagolue()

    def __add__(self, other: Haul) -> Haul:
        if not isinstance(other, Haul):
            return NotImplemented
        return _haul_of(self._totals.plus(other._totals), self._like, self.stopped or other.stopped)

    def __radd__(self, zero: Literal[0]) -> Haul:
        return self if zero == 0 else NotImplemented

    def __repr__(self) -> str:
        soups = f"{self.soups:,} {self.symmetry} soups of {self.seed!r} in {self.rule}"
        return f"<Haul of {soups}: {self.counts.total():,} objects of {len(self.counts):,} kinds>"

    def __getstate__(self) -> tuple[Any, ...]:
        return self._like, self.symmetry, self.seed, self._totals.record(), self.stopped

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        like, symmetry, seed, record, stopped = state
        totals = _core.Haul(like._handle, symmetry or "C1", seed, 0).with_record(record)
        vars(self).update(vars(_haul_of(totals, like, stopped)))


def _haul_of(totals: _core.Haul, like: Pattern, stopped: bool) -> Haul:
    answer = typed(totals.answer(stopped))
    counts = Counter({entry.apgcode: entry.count for entry in answer.objects})
    return Haul(**vars(answer), counts=counts, _totals=totals, _like=like)


def search(
    count: int | Iterable[Pattern],
    symmetry: str = "C1",
    seed: str | None = None,
    start: int = 0,
    *,
    rule: str | Pattern | None = None,
) -> Haul:
    """Counts what the soups of the seeds `seed` + str(`start`), and so on, settle into. It uses all threads.

    Without a seed it chooses one. If Ctrl-C or an error ends it, the exception's attribute `haul` has the soups so far.

    In place of a count it takes any patterns, such as those of `read`, which run in the first one's rule unless a `rule`
    is given. A sample is then a pattern's `source`, or else its place among them, from 0.

    >>> haul = hl.search(60, seed="demo") + hl.search(40, seed="demo", start=60)
    >>> haul == hl.search(100, seed="demo")
    True
    >>> sorted(entry.name for entry in haul.objects[:3])
    ['beehive', 'blinker', 'block']
    """
    if isinstance(count, Iterable):
        if (symmetry, seed, start) != ("C1", None, 0):
            raise TypeError("given patterns have no symmetry, seed or start")
        patterns = iter(count)
        first = list(itertools.islice(patterns, 1))
        like = wrap(rule_handle(_checked(first[0]) if first and rule is None else rule).edit("new", ()))
        totals = _core.Haul.of_patterns(like._handle)
    else:
        like = wrap(rule_handle(rule).edit("new", ()))
        totals = _core.Haul(like._handle, symmetry, os.urandom(6).hex() if seed is None else seed, start)
    try:
        if isinstance(count, Iterable):
            _add_all(totals, itertools.chain(first, patterns))
        else:
            totals.fill(count)
    except InvalidError:
        raise
    except (KeyboardInterrupt, Error) as ending:
        vars(ending)["haul"] = _haul_of(totals, like, stopped=True)
        raise
    return _haul_of(totals, like, stopped=False)


def _add_all(totals: _core.Haul, patterns: Iterable[Pattern]) -> None:
    named = ((_checked(pattern)._handle, pattern.source or str(place)) for place, pattern in enumerate(patterns))
    while batch := list(itertools.islice(named, _BATCH)):
        totals.add(batch)


def _checked(pattern: object) -> Pattern:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"search takes a count or patterns, not {type(pattern).__name__}; for a file, see read")
    return pattern


def hashsoup(symmetry: str, seed: str, *, rule: str | Pattern = "B3/S23") -> Pattern:
    """Catagolue's soup for a seed, such as one of a haul's samples.

    >>> longest = hl.search(20, seed="demo").longest[0]
    >>> hl.hashsoup("C1", longest.seed).stabilize().generation == longest.lifespan
    True
    """
    return wrap(rule_handle(rule).edit("hashsoup", (symmetry, seed)))


def soup(
    width: int, height: int, percent: int = 50, seed: int | None = None, *, rule: str | Pattern = "B3/S23"
) -> Pattern:
    """A random rectangle, with its corner at (0, 0) or centred on a bounded grid.

    A seed gives the same soup in every release. Without one it chooses one, which the pattern's name shows.

    >>> hl.soup(4, 3, percent=100).population
    12
    """
    chosen = int.from_bytes(os.urandom(8), "little") if seed is None else seed
    return wrap(rule_handle(rule).edit("soup", (width, height, percent, chosen)))
