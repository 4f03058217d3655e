"""The answers to questions. Their attributes are the keys that the program prints with `--json`.

This file is generated from the Rust structs, by `INSTA_UPDATE=always cargo test python_answers`.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple


class Answer:
    # An undecided question gives `None`, so every answer is decided.
    decided: ClassVar[bool] = True

    # The key `from` is a keyword in Python. Its attribute is `from_`, and `getattr` takes either.
    if not TYPE_CHECKING:
        vars()["from"] = property(lambda self: self.from_)


class Rect(NamedTuple):
    """A rectangle of cells."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Cell(Answer):
    """One cell."""

    alive: bool
    state: int


@dataclass(frozen=True)
class Entry(Answer):
    """So many objects of one kind."""

    apgcode: str
    name: str | None
    count: int


@dataclass(frozen=True)
class Identity(Answer):
    """What a pattern is proved to be, from some generation on. What does not apply is missing: `output` is what a gun, puffer or rake adds in each period, and the figures after it are for a pattern that returns as a whole."""

    kind: Literal["empty", "still-life", "oscillator", "spaceship", "ash", "gun", "puffer", "rake", "wickstretcher"]
    from_: int
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    output: list[Entry] | None = None
    mod: int | None = None
    min_population: int | None = None
    max_population: int | None = None
    heat: Fraction | None = None
    rotor: int | None = None
    stator: int | None = None
    volatility: Fraction | None = None
    strict_volatility: Fraction | None = None
    temperature: Fraction | None = None
    min_rule: str | None = None
    max_rule: str | None = None


@dataclass(frozen=True)
class Growth(Answer):
    """From some generation on, the population is a polynomial of `degree` on each residue class modulo `period`. The law is not proved, but checked as far as `checked_at`."""

    degree: int
    period: int
    coefficient: Fraction
    from_: int
    checked_at: int


@dataclass(frozen=True)
class Period(Answer):
    """After `period` generations the cells are the same, moved by (`dx`, `dy`). Only a ship has a `speed`."""

    period: int
    dx: int
    dy: int
    speed: str | None = None


@dataclass(frozen=True)
class Counted(Answer):
    """The objects of a pattern."""

    objects: list[Entry]
    counted_at: int
    settled: bool


@dataclass(frozen=True)
class Object(Answer):
    """One object and its box. A cluster that does not cycle alone has no `apgcode`. Only a ship has a `lane`, a `direction` and a `speed`."""

    apgcode: str | None
    name: str | None
    x: int
    y: int
    width: int
    height: int
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    speed: str | None = None
    lane: int | None = None
    direction: str | None = None


@dataclass(frozen=True)
class Match(Answer):
    """One copy. Pasting the object at the corner of its box, with its `transform` and `phase`, draws it."""

    x: int
    y: int
    width: int
    height: int
    transform: Literal["rcw", "rccw", "rot180", "flip_x", "flip_y", "swap_xy", "swap_xy_flip", "identity"] | None
    phase: int


@dataclass(frozen=True)
class Matches(Answer):
    """How many copies were found, and the first in reading order."""

    count: int
    matches: list[Match]


@dataclass(frozen=True)
class Comparison(Answer):
    """The `transform` about (0, 0), and then the shift, that takes a source to a pattern, if any does. Unless they are identical, it has how many cells are `differing` as they lie, and the box of those."""

    relation: Literal["identical", "shifted", "transformed", "different"]
    transform: Literal["rcw", "rccw", "rot180", "flip_x", "flip_y", "swap_xy", "swap_xy_flip", "identity"] | None = None
    dx: int | None = None
    dy: int | None = None
    differing: int | None = None
    x: int | None = None
    y: int | None = None
    width: int | None = None
    height: int | None = None


@dataclass(frozen=True)
class Collision(Answer):
    """One collision, and what it leaves. If it is not seen to settle, it has no `lifespan` or `population`, and its `objects` are its `yl` code if it grows steadily, and else missing."""

    rle: str
    lifespan: int | None = None
    population: int | None = None
    objects: list[Entry] | None = None


@dataclass(frozen=True)
class Collisions(Answer):
    """The distinct collisions of a ship with a target."""

    collisions: list[Collision]


@dataclass(frozen=True)
class Synthesis(Answer):
    """Ships on their way to some targets, or to each other. `objects` and `lifespan` are missing if they are not seen to settle, and `rewindable` if it is not proved either way."""

    ships: int
    targets: list[Entry]
    rewindable: bool | None = None
    objects: list[Entry] | None = None
    lifespan: int | None = None


@dataclass(frozen=True)
class Stream(Answer):
    """Ships that each run just as the one before them did, some generations earlier."""

    apgcode: str
    name: str | None
    direction: str
    lane: int
    count: int
    gaps: list[int]


@dataclass(frozen=True)
class Streams(Answer):
    """The streams of a pattern."""

    streams: list[Stream]


@dataclass(frozen=True)
class Signal(Answer):
    """An output. At its `generation`, pasting its `name` at (`x`, `y`) with its `transform` draws it."""

    name: str
    transform: Literal["rcw", "rccw", "rot180", "flip_x", "flip_y", "swap_xy", "swap_xy_flip", "identity"] | None
    x: int
    y: int
    generation: int


@dataclass(frozen=True)
class Circuit(Answer):
    """What a circuit does with one signal. Only one that is `restored` can have a `repeat_time`."""

    restored: bool
    outputs: list[Signal]
    repeat_time: int | None
    overclocks: list[int]


@dataclass(frozen=True)
class RuleRange(Answer):
    """The isotropic rules that have all of `min_rule`, and nothing beyond `max_rule`."""

    min_rule: str
    max_rule: str


@dataclass(frozen=True)
class Stats(Answer):
    """What the engine holds, and how it runs."""

    memory: int
    memory_limit: int
    nodes: int
    leaves: int
    memos: int
    collections: int
    threads: int
    simd: Literal["portable", "avx2", "avx512"]
    algorithm: Literal["auto", "hashlife", "streamlife"]
    lattice: int
    lifted_period: int | None = None


@dataclass(frozen=True)
class HaulEntry(Answer):
    """So many objects of one kind, with the seeds of the first ten soups that hold it."""

    apgcode: str
    name: str | None
    count: int
    samples: list[str]


class Lifespan(NamedTuple):
    """The generation at which a soup settles."""

    seed: str
    lifespan: int


@dataclass(frozen=True)
class Totals(Answer):
    """What the soups of a search left."""

    soups: int
    seed: str
    symmetry: str
    rule: str
    from_: int
    next: int
    stopped: bool
    objects: list[HaulEntry]
    undecided: list[str]
    longest: list[Lifespan]


@dataclass(frozen=True)
class Return(Answer):
    """The rules in which some cells go through the same phases, and first return after `period` generations."""

    period: int
    dx: int
    dy: int
    speed: str | None
    min_rule: str
    max_rule: str


@dataclass(frozen=True)
class Exploration(Answer):
    """The ways in which some cells return."""

    found: list[Return]
    given_up: int
    stopped: bool


__all__ = ["Circuit", "Collision", "Collisions", "Comparison", "Entry", "Exploration", "HaulEntry", "Lifespan", "Period", "Rect", "Return", "RuleRange", "Signal", "Stats", "Stream", "Streams", "Synthesis"]
