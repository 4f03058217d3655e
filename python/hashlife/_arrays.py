"""From NumPy's arrays and plain lists to handles, and back. NumPy is imported only to make an array."""

from __future__ import annotations

import array
import itertools
import operator
import sys
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import TYPE_CHECKING, Any

from . import _core
from ._errors import InvalidError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_INT64 = range(-(2**63), 2**63)
# Any number that equals a state finds it here, be it a float or one of NumPy's booleans.
_STATES = {state: state for state in range(256)}
_NOT_CELLS = "cells must be rows of x and y, or of x, y and a state"
_NOT_A_BOARD = "an array of states must have two dimensions, and rows of one length"
_NOT_STATES = "states must be whole numbers from 0 to 255"


def as_numpy(memory: _core.Array) -> NDArray[Any]:
    try:
        import numpy
    except ImportError as error:
        raise ImportError("this needs NumPy: pip install numpy", name="numpy") from error
    return numpy.asarray(memory)


def _numpy_view(values: object) -> NDArray[Any] | None:
    """The values as an array, if they are one of numbers or can pass for one, as a table of pandas can."""
    if "numpy" not in sys.modules or not (hasattr(values, "__array__") or hasattr(values, "__array_interface__")):
        return None
    viewed: NDArray[Any] = sys.modules["numpy"].asarray(values)
    return viewed if viewed.dtype.kind in "biuf" else None


def _exactly(values: NDArray[Any], kind: str, complaint: str) -> bytes:
    """The values as integers of another kind, which must hold every one."""
    numpy = sys.modules["numpy"]
    with numpy.errstate(invalid="ignore"):
        converted = values.astype(kind, copy=False)
    if not numpy.can_cast(values.dtype, kind) and (converted != values).any():
        raise InvalidError(complaint)
    return converted.tobytes()


def from_cells(like: _core.Handle, cells: Iterable[Any]) -> _core.Handle:
    if isinstance(cells, Mapping):
        return _from_mapping(like, cells)
    table = _numpy_view(cells)
    if table is None:
        return _from_listed_cells(like, cells)
    if table.size == 0:
        return like.edit("new", ())
    if table.ndim != 2 or table.shape[1] not in (2, 3):
        raise InvalidError(f"{_NOT_CELLS}, but the shape is {table.shape}")
    return like.draw(_exactly(table, "int64", "cells must be whole numbers that fit in 64 bits"), table.shape[1] == 3)


def _from_mapping(like: _core.Handle, states: Mapping[Any, Any]) -> _core.Handle:
    if not all(hasattr(cell, "__len__") and len(cell) == 2 for cell in states):
        raise InvalidError("a mapping must go from (x, y) to a state")
    return _from_listed_cells(like, [(*cell, _state(state)) for cell, state in states.items()])


def _state(value: Any) -> int:
    try:
        return _STATES[value]
    except (KeyError, TypeError):
        raise InvalidError(_NOT_STATES) from None


def _from_listed_cells(like: _core.Handle, cells: Iterable[Any]) -> _core.Handle:
    rows = list(cells)
    lengths = {len(row) if hasattr(row, "__len__") else 0 for row in rows}
    if len(lengths) > 1 or not lengths <= {2, 3}:
        raise InvalidError(_NOT_CELLS)
    with_states = lengths == {3}
    try:
        return like.draw(array.array("q", itertools.chain.from_iterable(rows)).tobytes(), with_states)
    except OverflowError:
        return _from_far_cells(like, rows, with_states)


def _from_far_cells(like: _core.Handle, rows: list[Any], with_states: bool) -> _core.Handle:
    """Cells beyond 64 bits are set one by one."""
    near: list[Any] = []
    far: list[Any] = []
    for row in rows:
        (near if all(operator.index(number) in _INT64 for number in row) else far).append(row)
    drawn = _from_listed_cells(like, near)
    for row in far:
        drawn = drawn.edit("set", tuple(row))
    return drawn


def from_array(like: _core.Handle, states: Iterable[Any], x: int | None, y: int | None) -> _core.Handle:
    board = _numpy_view(states)
    if board is None:
        return _from_listed_states(like, states, x, y)
    if board.ndim != 2:
        raise InvalidError(f"{_NOT_A_BOARD}, but the shape is {board.shape}")
    return like.draw_board(_exactly(board, "uint8", _NOT_STATES), board.shape[1], x, y)


def _from_listed_states(like: _core.Handle, states: Iterable[Any], x: int | None, y: int | None) -> _core.Handle:
    rows = list(states)
    if isinstance(states, Mapping) or any(isinstance(row, Mapping | AbstractSet) for row in rows):
        raise InvalidError(f"{_NOT_A_BOARD}; from_cells takes a mapping or a set")
    lengths = {len(row) if hasattr(row, "__len__") else -1 for row in rows}
    if len(lengths) > 1 or -1 in lengths:
        raise InvalidError(_NOT_A_BOARD)
    content = bytes(_state(state) for row in rows for state in row)
    return like.draw_board(content, max(lengths, default=0), x, y)
