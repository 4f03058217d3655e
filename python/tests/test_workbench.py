"""The workbench, from Python."""

import pickle
import random

import hashlife as hl
import pytest


def test_a_match_is_a_box_that_says_how_to_paste_it():
    ash = hl.load("r-pentomino")[1103]
    found = pickle.loads(pickle.dumps(ash.find("glider", listed=None)))
    drawn = hl.Pattern()
    for match in found.matches:
        x, y, _, _ = match
        drawn = drawn.paste("glider", x, y, match.transform, phase=match.phase)
    assert drawn.population == 30 and ash - drawn == ash.remove("glider")
    assert ash.find("glider", rect=found.matches[0]).count == 1
    assert ash.replace("glider", "glider") == ash


def test_match_convolve_and_kronecker_are_their_definitions(live):
    choose = random.Random(1)
    some = lambda count, side: {(choose.randint(-side, side), choose.randint(-side, side)) for _ in range(count)}
    big, sought, dead, wide = some(6000, 50), some(3, 40), some(2, 40), some(9, 70)
    p, q, r, s = map(hl.Pattern.from_cells, [big, sought, dead, wide])
    shifts = [(x, y) for x in range(-95, 95) for y in range(-95, 95)]
    fits = {(x, y) for x, y in shifts if all(((x + a, y + b) in big) == ((a, b) in sought) for a, b in sought | dead)}
    assert fits and live(p.match(q, r)) == fits
    assert live(p.convolve(s)) == {(x + a, y + b) for x, y in big for a, b in wide}
    for pitch in [7, 256]:
        assert live(s.kronecker(q, pitch)) == {(x * pitch + a, y * pitch + b) for x, y in wide for a, b in sought}


def test_the_questions_give_the_published_answers():
    assert len(hl.load("glider").collide().collisions) == 71
    recipe = hl.Pattern("3o$o$bo!").stream([109, 90, 93, 91, 90, 90, 90])
    found = recipe.paste("block", -5, -2).synthesis()
    assert (recipe.bbox, found.ships, found.rewindable, found.objects) == ((0, 0, 166, 166), 8, True, [])
    assert hl.load("gosper-gun").rulerange(10**9).max_rule == "B34ce5k6c7c8/S234cez5ekr6eik7c8"
    explored = hl.load("glider").explore("B/S", "B2345678/S012345678", seconds=0.2)
    assert explored.stopped
    for way in explored.found[:50]:
        assert hl.load("glider", rule=way.max_rule).period().period == way.period


def test_read_goes_on_after_a_bad_pattern_and_feeds_a_search(tmp_path):
    (tmp_path / "a.rle").write_text("x = 2, y = 2\n2o$2o!\nx = 1, y = 1\no?!\nx = 3, y = 1\n3o!\n")
    patterns = hl.read(tmp_path)
    assert next(patterns).source == f"{tmp_path / 'a.rle'}:1"
    with pytest.raises(hl.InvalidError, match=r"a\.rle:2: line 4"):
        next(patterns)
    haul = pickle.loads(pickle.dumps(hl.search(patterns)))
    assert [(entry.name, entry.samples) for entry in haul.objects] == [("blinker", [f"{tmp_path / 'a.rle'}:3"])]
    with pytest.raises(FileNotFoundError):
        next(hl.read(tmp_path / "missing.rle"))
    given = hl.search(hl.hashsoup("C1", f"demo{number}") for number in range(50))
    assert given.counts == hl.search(50, seed="demo").counts and given.objects[0].samples[0] == "0"
