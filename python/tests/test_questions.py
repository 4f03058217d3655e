"""The analyses: published facts, and the same keys and values as the program's JSON."""

import json
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import hashlife as hl
import pytest


def printed(pattern, command):
    line = subprocess.check_output([sys.executable, "-m", "hashlife", "--json", pattern, "-e", command])
    return {key: value for key, value in json.loads(line).items() if key not in ("command", "generation")}


def assert_same(result, expected):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_same(getattr(result, key), value)
    elif isinstance(expected, list):
        for item, value in zip(result, expected, strict=True):
            assert_same(item, value)
    elif isinstance(expected, float):
        assert isinstance(result, Fraction) and float(result) == pytest.approx(expected)
    elif isinstance(expected, str):
        assert str(result) == expected
    else:
        assert result is expected


@pytest.mark.parametrize(
    ("name", "question", "arguments"),
    [
        ("lwss", "period", []),
        ("pulsar", "identify", []),
        ("loafer", "identify", []),
        ("diehard", "identify", []),
        ("infinite-growth", "identify", []),
        ("space-rake", "growth", []),
        ("2o5b3o9bo$2o16bo$16b3o!", "objects", []),
        ("2o5b2o$2o5b2o!", "find", ["block"]),
        ("3o$o$bo!", "compare", ["glider"]),
        ("block", "compare", ["glider"]),
    ],
)
def test_attributes_are_the_json_keys(name, question, arguments):
    result = getattr(hl.load(name), question)(*arguments)
    assert_same(result, printed(name, " ".join(map(str, [question, *arguments]))))


def test_a_haul_has_the_json_keys():
    assert_same(hl.search(30, "D2_+1", "keys", 7), printed("block", "search 30 D2_+1 seed keys from 7"))


def test_the_pulsars_published_figures():
    pulsar = hl.load("pulsar").identify()
    assert (pulsar.period, pulsar.heat, pulsar.volatility) == (3, Fraction(128, 3), Fraction(8, 11))


def test_the_r_pentominos_published_ash():
    census = hl.load("r-pentomino").census().copy()
    assert isinstance(census, Counter) and (census.counted_at, census.settled) == (1103, True)
    named = {census.names[apgcode]: count for apgcode, count in census.items()}
    assert named == {"block": 8, "glider": 6, "beehive": 4, "blinker": 4, "boat": 1, "loaf": 1, "ship": 1}


@pytest.mark.parametrize("question", ["period", "apgcode", "identify", "stabilize", "census", "growth"])
def test_an_undecided_question_gives_none(question):
    assert getattr(hl.soup(20, 20, seed=1, rule="B2/S"), question)(limit=20) is None


def test_the_exponent_of_a_spacefiller():
    assert hl.load("max").growth_exponent() == 2


def test_a_series_can_multiply():
    rows = hl.load("blinker").series(5, times=3)
    assert rows == [(0, 3, 3, 1), (1, 3, 1, 3), (3, 3, 1, 3), (9, 3, 1, 3), (27, 3, 1, 3)]


def test_soups_are_catagolues(table):
    for row in table("soups/soups.tsv"):
        soup = hl.hashsoup(row["symmetry"], row["seed"])
        assert soup == hl.Pattern().paste(hl.Pattern(row["rle"]), int(row["x"]), int(row["y"]))


def test_a_search_counts_the_census_of_each_soup():
    haul = hl.search(20, seed="each", start=5, rule="B36/S23")
    censuses = (hl.hashsoup("C1", f"each{number}", rule="B36/S23").stabilize().census() for number in range(5, 25))
    assert haul.counts == sum(censuses, Counter())


def test_hauls_add_up_in_any_order_but_never_twice():
    first, middle, last = (hl.search(10, seed="sum", start=start) for start in (0, 10, 20))
    assert sum([last, first, middle]) == hl.search(30, seed="sum")
    with pytest.raises(ValueError, match="both searches count the soup sum0"):
        first + last + first
    with pytest.raises(ValueError, match="one rule, symmetry and seed"):
        first + hl.search(1, seed="other", start=10)
