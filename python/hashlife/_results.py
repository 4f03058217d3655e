"""The answers to questions. Their attributes are the keys that the program prints with `--json`."""

from __future__ import annotations

import copy
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple


class Rect(NamedTuple):
    """A rectangle of cells. Any tuple of four integers will do for one."""

    x: int
    y: int
    width: int
    height: int


class Row(NamedTuple):
    """A pattern's measures at one generation of a `Pattern.series`."""

    generation: int
    population: int
    width: int
    height: int


class Decided:
    """An undecided question gives `None`, so every answer is decided."""

    decided: ClassVar[bool] = True


class Dated:
    """The key `from` is a keyword in Python. Its attribute is `from_`, and `getattr` takes either."""

    if not TYPE_CHECKING:
        vars()["from"] = property(lambda self: self.from_)


@dataclass(frozen=True)
class Entry:
    """So many objects of one kind."""

    apgcode: str
    name: str | None
    count: int


@dataclass(frozen=True)
class Period(Decided):
    """After `period` generations the cells are the same, moved by (`dx`, `dy`). Only a ship has a `speed`."""

    period: int
    dx: int
    dy: int
    speed: str | None


@dataclass(frozen=True)
class Identity(Decided, Dated):
    """What a pattern is from generation `from_` on. An attribute that does not apply is `None`.

    `output` is what a gun, puffer or rake adds in each period. The attributes after it are for a pattern that returns
    as a whole: `mod` is the generations until it is itself in any orientation, `heat` the mean number of cells that
    change in a generation, `rotor` and `stator` the cells that change and that never do, and the two rules bound the
    isotropic rules in which it runs the same.
    """

    kind: Literal["empty", "still-life", "oscillator", "spaceship", "ash", "gun", "puffer", "rake", "wickstretcher"]
    from_: int
    period: int | None
    dx: int | None
    dy: int | None
    speed: str | None
    apgcode: str | None
    name: str | None
    output: tuple[Entry, ...] | None
    mod: int | None = None
    min_population: int | None = None
    max_population: int | None = None
    heat: Fraction | None = None
    rotor: int | None = None
    stator: int | None = None
    volatility: Fraction | None = None
    min_rule: str | None = None
    max_rule: str | None = None

    def __repr__(self) -> str:
        known = (f"{key}={value!r}" for key, value in vars(self).items() if value is not None)
        return f"Identity({', '.join(known)})"


def identity_of(fields: dict[str, Any]) -> Identity:
    """From the compiled module's plain values."""
    if fields["output"] is not None:
        fields["output"] = tuple(Entry(*entry) for entry in fields["output"])
    if fields.get("heat") is not None:
        # The changes in a period are far too few for the float to have lost one.
        fields["heat"] = Fraction(round(fields["heat"] * fields["period"]), fields["period"])
    if fields.get("rotor") is not None and fields["rotor"] + fields["stator"] > 0:
        fields["volatility"] = Fraction(fields["rotor"], fields["rotor"] + fields["stator"])
    return Identity(**fields)


@dataclass(frozen=True)
class Growth(Decided, Dated):
    """From generation `from_` on, the population is a polynomial of `degree` on each residue class modulo `period`.

    `coefficient` is the mean of the leading coefficients. The law is not proved, but checked as far as `checked_at`.
    """

    degree: int
    period: int
    coefficient: Fraction
    from_: int
    checked_at: int
    # Only a pattern without a law has one: see `Pattern.growth_exponent`.
    exponent: ClassVar[None] = None


class Census(Counter[str]):
    """A `Counter` of objects by apgcode.

    `names` has the common name of each that has one. `counted_at` is the generation at which they were counted, and
    `settled` says whether they are proved never to collide. A sum of censuses is a plain `Counter`.
    """

    names: dict[str, str]
    counted_at: int
    settled: bool

    def copy(self) -> Census:
        return copy.copy(self)

    def __repr__(self) -> str:
        return super().__repr__() + (" (some may yet collide)" if vars(self).get("settled") is False else "")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),), vars(self)


def census_of(entries: list[tuple[str, str | None, int]], counted_at: int, settled: bool) -> Census:
    """From the compiled module's plain values."""
    census = Census({apgcode: count for apgcode, _, count in entries})
    census.names = {apgcode: name for apgcode, name, _ in entries if name}
    census.counted_at, census.settled = counted_at, settled
    return census


@dataclass(frozen=True)
class Object:
    """One object and its box. A cluster that does not cycle alone has no `apgcode`.

    Only a ship has a `lane`, a `direction` such as `"south-east"`, and a `speed` such as `"c/4 diagonal"`.
    """

    apgcode: str | None
    name: str | None
    x: int
    y: int
    width: int
    height: int
    period: int | None
    dx: int | None
    dy: int | None
    lane: int | None
    direction: str | None = None
    speed: str | None = None

    @property
    def bbox(self) -> Rect:
        """The box, as `Pattern.crop` takes it."""
        return Rect(self.x, self.y, self.width, self.height)


class Objects(list[Object]):
    """A list of objects, in reading order."""

    @property
    def objects(self) -> list[Object]:
        """The list itself, under its key."""
        return self


@dataclass(frozen=True)
class Matches:
    """How many copies were found, and the boxes of the first in reading order. It is true if there is any."""

    count: int
    matches: list[Rect]

    def __bool__(self) -> bool:
        return self.count > 0


@dataclass(frozen=True)
class Comparison:
    """The `transform` about (0, 0), and then the shift, that takes the other pattern to this one, if any does."""

    relation: Literal["identical", "shifted", "transformed", "different"]
    transform: str | None = None
    dx: int | None = None
    dy: int | None = None


@dataclass(frozen=True)
class Stats:
    """The bytes that the store holds and may hold, its records, and how the engine last ran."""

    memory: int
    memory_limit: int
    nodes: int
    leaves: int
    memos: int
    collections: int
    threads: int
    simd: str
    algorithm: str
