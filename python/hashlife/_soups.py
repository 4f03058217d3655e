"""Random soups, and searches of many."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _answers, _core
from ._errors import Error, InvalidError
from ._pattern import Pattern, rule_handle, wrap
from ._results import typed

# Pickles of earlier releases name these in this module.
HaulEntry, Lifespan = _answers.HaulEntry, _answers.Lifespan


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
        totals = _core.Haul(like._handle, symmetry, seed, 0).with_record(record)
        vars(self).update(vars(_haul_of(totals, like, stopped)))


def _haul_of(totals: _core.Haul, like: Pattern, stopped: bool) -> Haul:
    answer = typed(totals.answer(stopped))
    counts = Counter({entry.apgcode: entry.count for entry in answer.objects})
    return Haul(**vars(answer), counts=counts, _totals=totals, _like=like)


def search(
    count: int, symmetry: str = "C1", seed: str | None = None, start: int = 0, *, rule: str | Pattern = "B3/S23"
) -> Haul:
    """Counts what the soups of the seeds `seed` + str(`start`), and so on, settle into. It uses all threads.

    Without a seed it chooses one. If Ctrl-C or an error ends it, the exception's attribute `haul` has the soups so far.

    >>> haul = hl.search(60, seed="demo") + hl.search(40, seed="demo", start=60)
    >>> haul == hl.search(100, seed="demo")
    True
    >>> sorted(entry.name for entry in haul.objects[:3])
    ['beehive', 'blinker', 'block']
    """
    like = wrap(rule_handle(rule).edit("new", ()))
    totals = _core.Haul(like._handle, symmetry, os.urandom(6).hex() if seed is None else seed, start)
    try:
        totals.fill(count)
    except InvalidError:
        raise
    except (KeyboardInterrupt, Error) as ending:
        vars(ending)["haul"] = _haul_of(totals, like, stopped=True)
        raise
    return _haul_of(totals, like, stopped=False)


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
