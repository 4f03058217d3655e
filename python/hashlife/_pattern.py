"""`Pattern`: the compiled module's handle, with names, defaults and documentation."""

from __future__ import annotations

import operator
import os
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar

from . import _arrays, _core, _progress, _reading
from . import _results as results
from ._errors import Error, InvalidError
from ._picture import Picture, picture
from ._reading import Folders, Path

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    from ._viewer import Viewer

Box: TypeAlias = tuple[int, int, int, int]
Transform: TypeAlias = Literal["rcw", "rccw", "rot180", "flip_x", "flip_y", "swap_xy", "swap_xy_flip", "identity"]
Mode: TypeAlias = Literal["or", "xor", "and", "copy", "subtract"]
_Answer = TypeVar("_Answer")

# The generations after which a question is undecided, unless it is told otherwise.
LIMIT = 10**6
_BUILT_IN = frozenset(_core.builtin_names(None))


class Pattern:
    """An immutable value: cells, with a rule and a generation.

    `text` is the content of a file in any format. The other arguments are those of `load`. Wherever a rule is asked
    for, another pattern may stand for its own.

    >>> glider = hl.Pattern("bo$2bo$3o!")
    >>> glider[4] == glider.shift(1, 1)
    True
    >>> (glider | glider.shift(10, 0)).population
    10

    `p[n]` is `p.step(n)`. `|`, `&`, `^` and `-` combine the cells of two patterns of one rule, and keep the left one's
    generation. A rectangle is four numbers, or one tuple of them.

    `==` and `hash` go by the rule and the cells where they lie, and under B0 by whether the background is live. A
    pattern is true unless it is empty.
    """

    __slots__ = ("__weakref__", "_handle", "_hash", "_source_name")
    _handle: _core.Handle
    _hash: int
    _source_name: str

    def __init__(
        self, text: str | bytes = "", rule: str | Pattern | None = None, *, markings: bool = False, rules: Folders = ()
    ) -> None:
        if not isinstance(text, str | bytes):
            raise TypeError(f"Pattern() takes text, not {type(text).__name__}: see load, from_cells and from_array")
        if text in _BUILT_IN:
            raise InvalidError(f"Pattern() takes the text of a file; try load({text!r})")
        if text:
            self._handle = _reading.from_text(text, rule_argument(rule), markings, _reading.folder_list(rules))
        else:
            self._handle = rule_handle(rule, markings, rules).edit("new", ())

    @staticmethod
    def from_cells(cells: Iterable[Any], rule: str | Pattern = "B3/S23") -> Pattern:
        """The pattern of an array or list of (x, y), or of (x, y, state), or of a mapping from (x, y) to states.

        >>> hl.Pattern.from_cells([(0, 0), (1, 0), (2, 0)]).apgcode()
        'xp2_7'
        """
        return wrap(_arrays.from_cells(rule_handle(rule), cells))

    @staticmethod
    def from_array(
        array: Iterable[Any], rule: str | Pattern = "B3/S23", *, x: int | None = None, y: int | None = None
    ) -> Pattern:
        """The pattern of an array or list of rows of states, whose first is the cell (`x`, `y`).

        By default that is (0, 0), but on a bounded grid the array is centred.

        >>> hl.Pattern.from_array([[0, 1, 1], [0, 1, 1]], x=10).bbox
        (11, 0, 2, 2)
        """
        return wrap(_arrays.from_array(rule_handle(rule), array, x, y))

    # What it is now

    @property
    def generation(self) -> int:
        """The generation of the cells."""
        return self._handle.generation()

    @property
    def rule(self) -> str:
        """The rule in canonical form, with its bounded grid if it has one."""
        return self._handle.rule()

    @property
    def state_count(self) -> int:
        """How many states the rule has, from 2 to 256."""
        return self._handle.state_count()

    @property
    def population(self) -> int:
        """The number of live cells, which are those in any state but 0."""
        return self._handle.population()

    @property
    def bbox(self) -> Box | None:
        """The smallest (x, y, width, height) that holds every live cell, if there is one."""
        return self._handle.bbox()

    @property
    def name(self) -> str | None:
        """The name that its file gave it."""
        return self._handle.notes()[0]

    @property
    def author(self) -> str | None:
        """Who found it, if its file says."""
        return self._handle.notes()[1]

    @property
    def comments(self) -> list[str]:
        """Its file's other lines of comment."""
        return self._handle.notes()[2]

    @property
    def source(self) -> str | None:
        """Where `read` found it, such as `guns.rle:2`. What is made from it has none."""
        return getattr(self, "_source_name", None)

    def get(self, x: int, y: int) -> int:
        """The state of a cell: 0 if it is dead."""
        return self._handle.get(x, y)

    def states(self) -> dict[int, int]:
        """The number of cells in each state that occurs, but 0.

        >>> hl.Pattern("BA3C!", rule="WireWorld").states()
        {1: 1, 2: 1, 3: 3}
        """
        return {int(state): count for state, count in self._handle.ask("states", ()).items()}

    def digest(self) -> str:
        """What the command `hash` prints: the same for the same cells, wherever they lie and in every release."""
        return self._ask("hash")

    def core(self) -> Box | None:
        """The bounding box without the ships that are leaving the rest behind."""
        return self._handle.core()

    def cells(self, *, states: bool = False) -> NDArray[numpy.int64]:
        """An (n, 2) array of the live cells' x and y, in reading order; (n, 3) with their `states`.

        >>> hl.Pattern("bo$2o!").cells().tolist()
        [[1, 0], [0, 1], [1, 1]]
        """
        return _arrays.as_numpy(self._handle.cells(states))

    def to_array(
        self, x: int | Box | None = None, y: int | None = None, width: int | None = None, height: int | None = None
    ) -> NDArray[numpy.uint8]:
        """An array of states, indexed [y, x], over a rectangle (x, y, width, height) or else the bounding box.

        >>> hl.Pattern("bo$2o!").to_array(-1, 0, 4, 2).tolist()
        [[0, 0, 1, 0], [0, 1, 1, 0]]
        """
        return _arrays.as_numpy(self._handle.to_array(_box_if_any(x, y, width, height) or self.bbox or (0, 0, 0, 0)))

    def board(self) -> list[list[int]]:
        """Lists of 0 and 1, a row each: a finite grid whole, and otherwise the bounding box. For states, see `to_array`."""
        import json  # It is slow to import, and little else needs it.

        rows: list[list[int]] = json.loads(self._handle.board())
        return rows

    def rle(self) -> str:
        """The pattern as RLE, with its place, generation, rule and comments."""
        return self._handle.rle()

    def save(self, path: Path) -> None:
        """Saves atomically, in the format that the name ends in: .rle, .mc, .cells, .lif or .json, each also .gz."""
        self._handle.save(_reading.expanded(path))

    # Running

    def step(self, generations: int = 1) -> Pattern:
        """The pattern exactly so many generations later.

        >>> hl.load("gosper-gun").step(6 * 10**30).population
        1000000000000000000000000000036
        """
        return wrap(self._handle.step(generations))

    def __getitem__(self, generations: int) -> Pattern:
        if isinstance(generations, tuple):
            raise TypeError("p[n] steps n generations; for cells, see get(x, y) and crop(x, y, width, height)")
        return wrap(self._handle.step(generations))

    def goto(self, generation: int) -> Pattern:
        """The pattern at a generation, which cannot be earlier than its own."""
        if generation < self.generation:
            raise InvalidError("goto cannot go back; keep the earlier pattern, or try rewind")
        return self.step(operator.index(generation) - self.generation)

    def verify(self, generations: int = 1) -> Pattern:
        """As `step`, but it fails unless a plain stepper, which shares nothing with the engine, agrees cell for cell."""
        return wrap(self._handle.verify(generations))

    def until(self, condition: Callable[[Pattern], object], by: int = 1, limit: int = LIMIT) -> Pattern | None:
        """The first pattern, stepping `by` so many generations, of which a condition holds; `None` past the limit.

        >>> hl.load("diehard").until(lambda p: not p).generation
        130
        """
        if by < 1:
            raise InvalidError("by must be at least 1")
        now, last = self, self.generation + operator.index(limit)
        while not condition(now):
            if now.generation + operator.index(by) > last:
                return None
            now = now.step(by)
        return now

    def reach(self, x: int, y: int, width: int, height: int, limit: int | None = None) -> Pattern | None:
        """The pattern when a cell in a rectangle is first live; `None` past the limit.

        That is by default 10**6 generations, and 1000 more for each cell of the way.

        >>> hl.Pattern("bo$2bo$3o!").reach(0, 10**9 + 2, 10**10, 1).generation
        3999999997
        """
        return _wrap_if_any(self._handle.reach((x, y, width, height), limit))

    def stabilize(self, limit: int = LIMIT) -> Pattern | None:
        """The pattern when it is first only still lifes, oscillators, and ships that will never collide.

        >>> hl.load("r-pentomino").stabilize().generation
        1103
        """
        return _wrap_if_any(self._handle.stabilize(limit))

    def series(self, count: int, *, by: int | None = None, times: int | None = None) -> list[results.Row]:
        """Measures at `count` generations from this one: each adds `by` (by default 1), or multiplies by `times`.

        >>> [row.population for row in hl.load("gosper-gun").series(3, by=30)]
        [36, 41, 46]
        """
        return [results.Row(*row) for row in self._handle.series(count, *_spacing(by, times))]

    # Questions. Each answer is `None` if it is undecided after `limit` generations.

    def period(self, limit: int = LIMIT) -> results.Period | None:
        """The least period of the pattern as it is now, and its move.

        >>> hl.Pattern("bo$2bo$3o!").period()
        Period(period=4, dx=1, dy=1, speed='c/4 diagonal')
        """
        return self._ask("period", limit)

    def apgcode(self, limit: int = LIMIT) -> str | None:
        """The Catagolue code of a still life, oscillator or ship."""
        return self._ask("apgcode", limit)

    def identify(self, limit: int = LIMIT) -> results.Identity | None:
        """What the pattern is proved to be or to become.

        >>> gun = hl.load("gosper-gun").identify()
        >>> gun.kind, gun.period, gun.output
        ('gun', 30, (Entry(apgcode='xq4_153', name='glider', count=1),))
        """
        return self._ask("identify", limit)

    def growth(self, limit: int = LIMIT) -> results.Growth | None:
        """The law of the population.

        >>> law = hl.load("gosper-gun").growth()
        >>> law.degree, law.coefficient
        (1, Fraction(1, 6))
        """
        return self._ask("growth", limit)

    def growth_exponent(self, limit: int = LIMIT) -> float | None:
        """The power of time that the population grows as: the degree of its law, or without one a measured slope."""
        return self._handle.growth_exponent(limit)

    def census(self, limit: int = LIMIT) -> results.Census | None:
        """A `Counter` of the objects by apgcode. If not all of them cycle, it is of what they settle into.

        Ships on their way to a collision do cycle, so `stabilize` first to count what they leave.

        >>> hl.load("r-pentomino").census().most_common(2)
        [('xs4_33', 8), ('xq4_153', 6)]
        """
        return self._ask("census", limit)

    def objects(
        self, x: int | Box | None = None, y: int | None = None, width: int | None = None, height: int | None = None
    ) -> results.Objects:
        """A list of the objects present now, or of those whose boxes meet a rectangle (x, y, width, height).

        >>> [(each.name, each.x) for each in hl.Pattern("2o5b3o$2o!").objects()]
        [('block', 0), ('blinker', 7)]
        """
        return results.Objects(self._ask("objects", _box_if_any(x, y, width, height) or ()))

    def find(self, other: Pattern | Path, listed: int | None = 10_000, *, rect: Box | None = None) -> results.Matches:
        """The copies of an object that no other live cell touches, in any orientation and phase.

        It lists the first so many, or with `None` all. With a `rect`, only those wholly in it count.
        Here and below, a pattern may be given as anything that `load` takes.

        >>> hl.load("r-pentomino")[1103].find("glider").count
        6
        """
        return self._ask(
            "find", self._source(other), _box_if_any(rect) or (), "all" if listed is None else (), listed or 0
        )

    def compare(self, other: Pattern | Path) -> results.Comparison:
        """How the other pattern's cells can be turned and moved to be these, if they can.

        >>> hl.load("glider")[8].compare("glider")
        Comparison(relation='shifted', transform='identity', dx=2, dy=2, differing=10, x=0, y=0, width=5, height=5)
        """
        return self._ask("compare", self._source(other))

    # The workbench

    def collide(self, ship: Pattern | Path | None = None) -> results.Collisions:
        """Every distinct collision of a ship, by default the glider, with this still life, oscillator or ship.

        >>> [each.population for each in hl.load("block").collide().collisions].count(0)
        3
        """
        return self._ask("collide", () if ship is None else self._source(ship))

    def synthesis(self, limit: int = LIMIT) -> results.Synthesis:
        """How many ships come in, what they meet, whether they could have come from afar, and what is left."""
        return self._ask("synthesis", limit)

    def stream(self, gaps: Iterable[int]) -> Pattern:
        """This ship, with copies on its lane that are each so many generations behind the one before.

        >>> hl.load("glider").stream([90, 93]).gaps().streams[0].gaps
        [90, 93]
        """
        return wrap(self._handle.stream(list(gaps)))

    def gaps(self, rect: Box | None = None) -> results.Streams:
        """The streams of like ships, or of those whose boxes meet a rectangle."""
        return self._ask("gaps", _box_if_any(rect) or ())

    def circuit(self, input: Pattern | Path | None = None) -> results.Circuit | None:
        """What the rest makes of the one copy of `input`, or else of the only ship.

        >>> hl.load("snark").circuit().repeat_time
        43
        """
        return self._ask("circuit", () if input is None else self._source(input))

    def rulerange(self, generations: int) -> results.RuleRange | None:
        """The isotropic rules in which it runs as it does here for so many generations, if there are any."""
        return self._ask("rulerange", generations)

    def explore(
        self, min_rule: str | Pattern, max_rule: str | Pattern, limit: int = 100, *, seconds: float | None = None
    ) -> results.Exploration:
        """Every way in which the cells return within `limit` generations, in any isotropic rule of a range.

        After `seconds` it gives what it has. If Ctrl-C or an error ends it, that is the exception's `exploration`.

        >>> hl.load("glider").explore("B3/S23", "B36/S23").found[0].speed
        'c/4 diagonal'
        """
        found = _core.Exploration()
        try:
            found.fill(self._handle, rule_handle(min_rule), rule_handle(max_rule), limit, seconds)
        except (KeyboardInterrupt, Error) as ending:
            vars(ending)["exploration"] = results.typed(found.answer())
            raise
        exploration: results.Exploration = results.typed(found.answer())
        return exploration

    def replace(self, old: Pattern | Path, new: Pattern | Path, rect: Box | None = None) -> Pattern:
        """With `new` in the place of each copy of `old`, lying beside it as it does, and turned and advanced alike."""
        return wrap(self._handle.replace(self._source(old), self._source(new), _box_if_any(rect)))

    def remove(self, other: Pattern | Path, rect: Box | None = None) -> Pattern:
        """Without the copies that `find` finds.

        >>> hl.load("r-pentomino")[1103].remove("glider").population
        86
        """
        return wrap(self._handle.replace(self._source(other), None, _box_if_any(rect)))

    def match(
        self, live: Pattern | Path, dead: Pattern | Path | None = None, halo: Pattern | Path | None = None
    ) -> Pattern:
        """A cell at each shift that puts `live` on live cells, and the rest of `dead` on dead ones.

        A `halo` is centred on each cell of `live` to make `dead`. Nothing is turned or advanced.

        >>> hl.Pattern("3o2$2o!").match("2o!", halo="3o$3o$3o!").bbox
        (0, 2, 1, 1)
        """
        sought = self._source(live)
        if halo is not None:
            around = wrap(self._source(halo))
            x, y, width, height = around.bbox or (0, 0, 0, 0)
            dead = wrap(sought).convolve(around.shift(-x - width // 2, -y - height // 2))
        return wrap(self._handle.fits(sought, sought if dead is None else self._source(dead)))

    def convolve(self, other: Pattern | Path) -> Pattern:
        """A copy of the other pattern, with its (0, 0) on each live cell."""
        return wrap(self._handle.convolve(self._source(other)))

    def kronecker(self, other: Pattern | Path, pitch: int | None = None) -> Pattern:
        """A copy of the other pattern for each live cell, so many cells apart: by default its width and its height.

        >>> hl.Pattern("obo!").kronecker("3o$3o!").bbox
        (0, 0, 9, 2)
        """
        tile = wrap(self._source(other))
        across, down = (tile.bbox or (0, 0, 1, 1))[2:] if pitch is None else (pitch, pitch)
        if across == down and across.bit_count() == 1:
            return self.metafy(tile, Pattern(rule=tile), across)
        return wrap(self._handle.spread(across, down)).convolve(tile)

    # Edits. Each keeps the generation, and fails if it would put live cells outside a bounded grid.

    def with_rule(self, rule: str | Pattern, *, markings: bool = False, rules: Folders = ()) -> Pattern:
        """The same cells in another rule."""
        return wrap(self._handle.with_rule(rule_handle(rule, markings, rules)))

    def set(self, x: int, y: int, state: int = 1) -> Pattern:
        """With one cell in a state."""
        return self._edit("set", x, y, state)

    def unset(self, x: int, y: int) -> Pattern:
        """With one cell dead."""
        return self.set(x, y, 0)

    def recolor(self, old: int, new: int) -> Pattern:
        """With every cell of one state, which may be a mark, in another.

        >>> hl.Pattern("BA3C!", rule="WireWorld").recolor(3, 0).states()
        {1: 1, 2: 1}
        """
        return self._edit("recolor", old, new)

    def with_markings(self) -> Pattern:
        """A History or Super pattern whose marks count as states, as if it had been loaded with `markings`.

        >>> trail = hl.Pattern("3A!", rule="LifeHistory")[1]
        >>> trail.population, trail.with_markings().states()
        (3, {1: 3, 2: 2})
        """
        return wrap(self._handle.with_markings())

    def drop_markings(self) -> Pattern:
        """The live cells of a History or Super pattern, in their two-state rule."""
        return wrap(self._handle.drop_markings())

    def clear(self, x: int | Box, y: int | None = None, width: int | None = None, height: int | None = None) -> Pattern:
        """Without the cells inside a rectangle."""
        return self._edit("clear", _box(x, y, width, height))

    def crop(self, x: int | Box, y: int | None = None, width: int | None = None, height: int | None = None) -> Pattern:
        """Without the cells outside a rectangle."""
        return self._edit("crop", _box(x, y, width, height))

    def fill(self, rect: Box, percent: int = 50, seed: int | None = None) -> Pattern:
        """With the cells of a rectangle replaced by a soup of its size."""
        return self._edit("fill", _box(rect), percent, () if seed is None else seed)

    def shift(self, dx: int, dy: int) -> Pattern:
        """With every cell moved."""
        return self._edit("shift", dx, dy)

    def transform(self, transform: Transform) -> Pattern:
        """With every cell rotated or reflected about (0, 0).

        >>> hl.Pattern("3o!").transform("rcw").bbox
        (0, 0, 1, 3)
        """
        return self._edit("transform", transform)

    def paste(
        self,
        source: Pattern | Path,
        x: int | None = None,
        y: int | None = None,
        transform: Transform = "identity",
        mode: Mode = "or",
        phase: int = 0,
    ) -> Pattern:
        """With a source, advanced by `phase` in this rule and then transformed, pasted with its box's corner at (x, y).

        Without a place, the corner stays where it is. The modes "and" and "copy" act within the source's box.

        >>> hl.Pattern().paste("blinker", 5, 5, phase=1).bbox
        (5, 5, 1, 3)
        """
        if (x is None) != (y is None):
            raise TypeError("paste takes both x and y, or neither")
        return self._edit("paste", self._source(source), () if x is None else (x, y), transform, mode, phase or ())

    def rewind(self, generations: int) -> Pattern:
        """With every object as it was so many generations ago. It fails unless stepping as many gives these cells."""
        return self._edit("rewind", generations)

    def envelope(self, generations: int) -> Pattern:
        """Every cell that is live now or in any of so many more generations."""
        return self._edit("envelope", generations)

    def metafy(self, on: Pattern | Path, off: Pattern | Path, pitch: int) -> Pattern:
        """With a copy of `on` for each live cell, and of `off` for each dead one in the box, a power of two apart."""
        return self._edit("metafy", self._source(on), self._source(off), pitch)

    def sample(self, x: int, y: int, pitch: int) -> Pattern:
        """The reverse of `metafy`: the cell (x + i * pitch, y + j * pitch) becomes the cell (i, j)."""
        return self._edit("sample", x, y, pitch)

    def __or__(self, other: Pattern) -> Pattern:
        return wrap(self._handle.combine(other._handle, "|")) if isinstance(other, Pattern) else NotImplemented

    def __and__(self, other: Pattern) -> Pattern:
        return wrap(self._handle.combine(other._handle, "&")) if isinstance(other, Pattern) else NotImplemented

    def __xor__(self, other: Pattern) -> Pattern:
        return wrap(self._handle.combine(other._handle, "^")) if isinstance(other, Pattern) else NotImplemented

    def __sub__(self, other: Pattern) -> Pattern:
        return wrap(self._handle.combine(other._handle, "-")) if isinstance(other, Pattern) else NotImplemented

    # Pictures. `rect` is (x, y, width, height), or "core" to leave out the escaping ships.

    def show(self, rect: Box | Literal["core"] | None = None) -> None:
        """Prints the pattern in characters, zoomed to fit the terminal.

        >>> hl.Pattern("bo$2bo$3o!").show()
        x 0  y 0  size 3 x 3  scale 1:1
        · ██·
        · · ██
        ██████
        """
        may_colour = _progress.knows_escapes(sys.stdout) and not os.environ.get("NO_COLOR")
        print(self._handle.show(self._area(rect), may_colour))

    def watch(self, step: int = 1) -> Pattern:
        """Animates in the terminal, so many generations a frame, until the key q. It gives the pattern then."""
        from ._watch import watch  # It is slow to import.

        return wrap(watch(self._handle, step))

    def viewer(self, height: int = 400) -> Viewer:
        """A canvas for a notebook, so many pixels high, to pan, zoom and play. It needs `pip install anywidget`."""
        from ._viewer import Viewer  # It is slow to import, and may be missing.

        return Viewer(self, height)

    def image(
        self, path: Path | None = None, rect: Box | Literal["core"] | None = None, scale: int | None = None
    ) -> Picture:
        """A PNG of up to 1600 pixels a side, or with `scale` pixels to a cell. It is saved if there is a path."""
        return picture(self._handle.png(self._area(rect), rect == "core", scale), path)

    def gif(
        self,
        frames: int,
        step: int = 1,
        path: Path | None = None,
        rect: Box | Literal["core"] | None = None,
        scale: int | None = None,
    ) -> Picture:
        """An animation from this generation on, of up to 800 pixels a side or as an `image` is scaled."""
        return picture(self._handle.gif(frames, step, self._area(rect), rect == "core", scale), path)

    def plot(self, count: int, *, by: int | None = None, times: int | None = None, path: Path | None = None) -> Picture:
        """An SVG of the populations of a `series`, on log axes with `times`. It is saved if there is a path."""
        return picture(self._handle.plot(count, *_spacing(by, times)).encode(), path)

    def _ask(self, command: str, *arguments: object) -> _Answer:  # type: ignore[type-var]
        """The answer to a question of the program's table. An argument that is left out is `()`."""
        answer: _Answer = results.typed(self._handle.ask(command, arguments))
        return answer

    def _edit(self, command: str, *arguments: object) -> Pattern:
        return wrap(self._handle.edit(command, arguments))

    def _source(self, source: Pattern | Path) -> _core.Handle:
        """Text that names no rule may use the states of this one."""
        if isinstance(source, Pattern):
            return source._handle
        return _reading.from_source(source, None, False, [], beside=self._handle)

    def _area(self, rect: Box | Literal["core"] | None) -> Box | None:
        if rect is None:
            return None
        return self.core() if isinstance(rect, str) and rect == "core" else _box(rect)

    def _repr_png_(self) -> bytes:
        return self._handle.png(None, False, None)

    # As a value

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        _, _, width, height = self.bbox or (0, 0, 0, 0)
        cells = f"{_core.brief(self.population)} cells in {_core.brief(width)} x {_core.brief(height)}"
        return (
            f"<Pattern{name} in {self.rule} at generation {_core.brief(self.generation)}: {cells if self else 'empty'}>"
        )

    def __bool__(self) -> bool:
        return not self._handle.is_empty()

    def __eq__(self, other: object) -> bool:
        return self._handle.equals(other._handle) if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        if not hasattr(self, "_hash"):
            self._hash = hash((self.rule, self.bbox, self.digest()))
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        # Every later release must open this. It is no more than a saved file, and this class in this module.
        return Pattern, (self._handle.pack(),)

    def __copy__(self) -> Pattern:
        return self

    def __deepcopy__(self, _copies: object) -> Pattern:
        return self

    # Without this, `list(p)` would step for ever.
    __iter__ = None


def wrap(handle: _core.Handle) -> Pattern:
    pattern = object.__new__(Pattern)
    pattern._handle = handle
    return pattern


def _wrap_if_any(handle: _core.Handle | None) -> Pattern | None:
    return None if handle is None else wrap(handle)


def rule_argument(rule: str | Pattern | None) -> str | _core.Handle | None:
    return rule._handle if isinstance(rule, Pattern) else rule


def rule_handle(rule: str | Pattern | None, markings: bool = False, rules: Folders = ()) -> _core.Handle:
    """A handle in the rule, or in Life if there is none."""
    return _reading.in_rule(rule_argument(rule), markings, _reading.folder_list(rules)) or _reading.life()


def _box(x: Any, y: int | None = None, width: int | None = None, height: int | None = None) -> Box:
    """A rectangle that was given as four numbers, or as one sequence of them."""
    numbers = tuple(x) if isinstance(x, Iterable) and y is width is height is None else (x, y, width, height)
    if len(numbers) != 4 or not all(hasattr(number, "__index__") for number in numbers):
        raise TypeError("a rectangle is four integers: x, y, width and height")
    return numbers


def _box_if_any(*arguments: Any) -> Box | None:
    return None if all(argument is None for argument in arguments) else _box(*arguments)


def _spacing(by: int | None, times: int | None) -> tuple[int, bool]:
    """The amount, and whether it multiplies."""
    if by is not None and times is not None:
        raise TypeError("a series goes either by or times a number, not both")
    return (1 if by is None else by, False) if times is None else (times, True)
