"""The answers to questions. Most are just as `_answers` declares them, and some do more here."""

from __future__ import annotations

import copy
from collections import Counter
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, final

from . import _answers
from ._answers import *
from ._answers import Entry, Rect


def typed(value: Any) -> Any:
    """An answer of the compiled module, with each record made an object of its class."""
    if type(value) is tuple:
        name, fields = value
        return _CLASSES[name](**{key: typed(field) for key, field in fields.items()})
    return [typed(item) for item in value] if type(value) is list else value


class Row(NamedTuple):
    """A pattern's measures at one generation of a `Pattern.series`."""

    generation: int
    population: int
    width: int
    height: int


class Identity(_answers.Identity):
    __doc__ = _answers.Identity.__doc__

    def __init__(self, *values: Any, **fields: Any) -> None:
        super().__init__(*values, **fields)
        vars(self)["output"] = None if self.output is None else tuple(self.output)

    def __repr__(self) -> str:
        known = (f"{key}={value!r}" for key, value in vars(self).items() if value is not None)
        return f"Identity({', '.join(known)})"


class Growth(_answers.Growth):
    __doc__ = _answers.Growth.__doc__
    # Only a pattern without a law has one: see `Pattern.growth_exponent`.
    exponent: ClassVar[None] = None


class Object(_answers.Object):
    __doc__ = _answers.Object.__doc__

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


@final
class Match(Rect):
    """The box of one copy. Pasting the object at its corner, with its `transform` and `phase`, draws the copy."""

    transform: str | None
    phase: int

    def __new__(cls, x: int, y: int, width: int, height: int, transform: str | None = None, phase: int = 0) -> Match:
        match = super().__new__(cls, x, y, width, height)
        match.transform, match.phase = transform, phase
        return match

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, transform={self.transform!r}, phase={self.phase})"


class Matches(_answers.Matches):
    """How many copies were found, and the first in reading order. It is true if there is any."""

    def __bool__(self) -> bool:
        return self.count > 0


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


def _census(objects: list[Entry], counted_at: int, settled: bool) -> Census:
    census = Census({entry.apgcode: entry.count for entry in objects})
    census.names = {entry.apgcode: entry.name for entry in objects if entry.name}
    census.counted_at, census.settled = counted_at, settled
    return census


_CLASSES: dict[str, Any] = {**vars(_answers), **globals(), "Counted": _census, "Fraction": Fraction}
