"""Patterns as values: stepping, combining and editing them, against plain sets."""

import copy
import operator
import random

import hashlife as hl
import pytest

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}


def scatter(seed, side=40):
    rng = random.Random(seed)
    return {(rng.randrange(-side, side) // 2, rng.randrange(-side, side) // 2) for _ in range(side * 15)}


@pytest.mark.parametrize("seed", range(4))
def test_steps_agree_with_a_set_stepper(seed, plain_step, live):
    start = hl.Pattern.from_cells(scatter(seed))
    later = start[seed].step(37)
    assert live(later) == plain_step(scatter(seed), seed + 37)
    assert (later.generation, start.generation, live(start)) == (seed + 37, 0, scatter(seed))
    assert later == start.goto(seed + 37) == start.verify(seed + 37)


@pytest.mark.parametrize("distance", [2**63 - 1, 2**63, 2**64, 10**100, 7**9000], ids=int.bit_length)
def test_numbers_of_any_size_go_in_and_out(distance):
    glider = hl.Pattern.from_cells(GLIDER)
    far = glider.shift(-2 * distance, 0)[4 * distance]
    assert (far.generation, far.bbox) == (4 * distance, (-distance, distance, 3, 3))
    assert (far.get(1 - distance, distance), far.get(-distance, distance)) == (1, 0)
    assert len(repr(far)) < 120


@pytest.mark.parametrize("combine", [operator.or_, operator.and_, operator.xor, operator.sub])
def test_operators_combine_cells_and_keep_the_left_generation(combine, live):
    left, right = hl.Pattern.from_cells(scatter(1))[3], hl.Pattern.from_cells(scatter(2))[5]
    both = combine(left, right)
    assert (live(both), both.generation) == (combine(live(left), live(right)), 3)
    with pytest.raises(ValueError, match="the rules differ: B3/S23 and B36/S23"):
        combine(left, right.with_rule("HighLife"))
    with pytest.raises(TypeError):
        combine(left, 1)


def test_equality_and_hash_go_by_rule_and_cells_in_place():
    blinker = hl.load("blinker")
    assert len({blinker, blinker[2], blinker[10**50], hl.Pattern("3o!", "23/3")}) == 1
    assert len({blinker, blinker[1], blinker.shift(1, 0), blinker.with_rule("B36/S23")}) == 4
    assert blinker != "3o!" and blinker and not blinker - blinker and not hl.Pattern()
    assert copy.deepcopy(blinker) is blinker


def test_a_pattern_cannot_be_changed_or_iterated():
    with pytest.raises(AttributeError):
        hl.Pattern().generation = 1
    with pytest.raises(TypeError):
        list(hl.Pattern())


def test_edits(live):
    cells = scatter(5)
    pattern = hl.Pattern.from_cells(cells)
    inside = {(x, y) for x, y in cells if -3 <= x < 7 and 2 <= y < 6}
    assert live(pattern.crop(-3, 2, 10, 4)) == inside
    assert pattern.crop(pattern.bbox) == pattern
    assert live(pattern.clear(-3, 2, 10, 4)) == cells - inside
    assert live(pattern.set(99, 1).unset(*min(cells))) == cells - {min(cells)} | {(99, 1)}
    assert live(pattern.transform("rcw")) == {(-y, x) for x, y in cells}
    assert live(pattern.paste("glider", 4, 5, mode="xor")) == cells ^ {(x + 4, y + 5) for x, y in GLIDER}
    assert live(pattern.paste(hl.load("glider").shift(50, 0))) == cells | {(x + 50, y) for x, y in GLIDER}
    large = pattern.metafy("2o$2o!", hl.Pattern(), 4)
    assert large.population == 4 * len(cells) and large.sample(1, 1, 4) == pattern


def test_rewind_envelope_and_reach(plain_step, live):
    glider = hl.Pattern.from_cells(GLIDER)
    assert plain_step(live(glider.rewind(9)), 9) == GLIDER
    assert live(glider.envelope(9)) == set().union(*(plain_step(GLIDER, age) for age in range(10)))
    assert glider.reach(6, 6, 1, 1).generation == next(age for age in range(99) if (6, 6) in plain_step(GLIDER, age))
    assert glider.reach(-5, 0, 1, 1, limit=100) is None
    assert glider.until(lambda now: now.generation > 10, by=5, limit=14) is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda p: p[-1], "cannot be negative"),
        (lambda p: p[5].goto(4), "cannot go back"),
        (lambda p: p[2**2**21], "must stay below"),
        (lambda p: p.crop(0, 0, -1, 1), "a width cannot be negative"),
        (lambda p: p.transform("left"), "'left' is not one of rcw"),
        (lambda p: p.set(0, 0, 2), "state 2 does not exist"),
        (lambda p: p.with_rule("B9/S"), "B9/S"),
        (lambda p: p.with_rule("B3/S23:T2,2"), "does not fit"),
        (lambda p: p.with_rule("WireWorld").circuit(), "two states"),
        (lambda p: hl.Pattern("block"), r"try load\('block'\)"),
        (lambda p: hl.configure(memory="lots"), "512M"),
        (lambda p: hl.configure(threads=0), "from 1 to 1024"),
        (lambda p: hl.search(1, "C3"), "the symmetry C3 is not one of"),
    ],
)
def test_a_bad_argument_is_a_value_error_that_says_why(call, message):
    with pytest.raises(ValueError, match=message) as raised:
        call(hl.load("glider"))
    assert isinstance(raised.value, hl.Error)


def test_a_float_is_never_taken_for_a_count():
    with pytest.raises(TypeError):
        hl.load("glider")[1e100]
