"""To and from NumPy and plain lists."""

import hashlife as hl
import numpy as np
import pytest


def test_cells_come_back_in_reading_order():
    cells = np.random.default_rng(1).integers(-300, 300, (20_000, 2))
    back = hl.Pattern.from_cells(cells).cells()
    assert back.dtype == np.int64 and back.flags.writeable
    assert np.array_equal(back, np.unique(cells[:, ::-1], axis=0)[:, ::-1])


def test_states_come_back_as_an_array_or_as_cells():
    states = np.random.default_rng(2).integers(0, 4, (70, 90))
    pattern = hl.Pattern.from_array(states, "WireWorld", x=-7, y=10)
    assert pattern.to_array().dtype == np.uint8 and np.array_equal(pattern.to_array(), states)
    assert np.array_equal(pattern.to_array(-9, 12, 10, 3), np.pad(states, 2)[4:7, :10])
    assert pattern.cells(states=True).tolist() == [[x - 7, y + 10, states[y, x]] for y, x in np.argwhere(states)]
    assert hl.Pattern.from_cells(pattern.cells(states=True), pattern) == pattern


@pytest.mark.parametrize("kind", [bool, np.int8, np.uint64, np.float32, ">i4", object])
def test_any_layout_and_kind_of_number_will_do(kind):
    board = np.array([[0, 1, 1], [1, 0, 0]]).astype(kind)
    assert hl.Pattern.from_array(board.T) == hl.Pattern.from_array(list(board.T)) == hl.Pattern("bo$o$o!")
    assert hl.Pattern.from_cells(board[:, :2][::-1]) == hl.Pattern("bo$o!")


def test_numpy_integers_are_integers():
    assert hl.load("glider").shift(np.int8(-1), np.uint64(2**63))[np.int32(4)].bbox == (0, 2**63 + 1, 3, 3)


def test_empty_patterns_have_empty_arrays():
    assert (hl.Pattern().cells().shape, hl.Pattern().to_array().shape) == ((0, 2), (0, 0))
    assert not any([hl.Pattern.from_cells([]), hl.Pattern.from_array([]), hl.Pattern.from_array(np.zeros((3, 0)))])


def test_far_cells_can_be_listed_going_in_and_seen_through_a_rectangle():
    far = hl.Pattern.from_cells([(0, 0), (10**30, 5), (10**30 + 1, 5)])
    assert far.to_array(10**30 - 1, 5, 3, 1).tolist() == [[0, 1, 1]]
    with pytest.raises(ValueError, match="do not fit in 64 bits"):
        far.cells()
    with pytest.raises(ValueError, match="give a smaller rectangle"):
        far.to_array()


def test_a_bounded_grid_goes_out_and_in():
    torus = hl.soup(9, 8, seed=3, rule="B3/S23:T9,8")
    assert (
        hl.Pattern.from_array(torus.to_array(-4, -4, 9, 8), torus)
        == torus
        == hl.Pattern.from_array(torus.board(), torus)
    )


@pytest.mark.parametrize(
    "cells",
    [[1, 2], [(0, 0), (1, 1, 1)], [(0, 0, 2)], np.zeros((2, 4)), np.array([[0.5, 1]]), np.full((1, 2), 2**63, "u8")],
)
def test_doubtful_cells_are_refused(cells):
    with pytest.raises(hl.InvalidError):
        hl.Pattern.from_cells(cells)


@pytest.mark.parametrize("states", [[1, 0], [[1], [1, 0]], [[2]], np.array([[257]]), np.array([[np.nan]]), np.ones(3)])
def test_doubtful_states_are_refused(states):
    with pytest.raises(hl.InvalidError):
        hl.Pattern.from_array(states)


def test_numpy_is_imported_only_to_make_an_array(script):
    code = """
        import sys
        both = hl.Pattern.from_cells([(0, 0)]) | hl.Pattern.from_array([[0, 1]])
        print(both.population, "numpy" in sys.modules)
    """
    assert script(code) == "2 False"
