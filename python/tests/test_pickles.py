"""A pickle is a saved file. `pickles` has those of each release, which are never changed."""

import multiprocessing
import os
import pickle
import subprocess
import sys
from pathlib import Path

import hashlife as hl

KEPT = Path(__file__).with_name("pickles")


def test_the_pickles_of_release_0_1_0_open():
    kept = pickle.loads((KEPT / "0.1.0.pickle").read_bytes())
    far = kept["glider at 4 * 10**100"]
    assert (far.generation, far.bbox, far.name) == (4 * 10**100, (10**100, 10**100, 3, 3), "Glider")
    assert far == hl.Pattern("bo$2bo$3o!").shift(10**100, 10**100)
    assert kept["empty torus"] == hl.Pattern(rule="B36/S23:T30,20")
    assert kept["markings"] == hl.Pattern("ABCDEF!", "LifeHistory", markings=True)
    # Its rule file is in the pickle alone: state 1 becomes 2, which dies.
    assert [kept["rule file"][age].get(0, 0) for age in range(3)] == [1, 2, 0]
    assert kept["20 soups"] + hl.search(5, seed="kept", start=20) == hl.search(25, seed="kept")
    assert (kept["census"], kept["census"].settled) == ({"xp2_7": 1}, True)
    assert (kept["period"].speed, kept["identity"].kind, kept["growth"].degree) == ("c/4 diagonal", "gun", 1)


def test_a_pickle_is_compact_at_any_generation():
    far = hl.load("gosper-gun")[10**100]
    packed = pickle.dumps(far)
    assert len(packed) < 100_000
    assert (pickle.loads(packed), pickle.loads(packed).generation) == (far, 10**100)


def test_a_pickle_carries_even_an_installed_rule_file(script, tmp_path):
    (tmp_path / "Keep.rule").write_text("@RULE Keep\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n")
    installed = {**os.environ, "HASHLIFE_RULES": str(tmp_path)}
    packed = script("import pickle; print(pickle.dumps(hl.Pattern('AB!', 'Keep')).hex())", env=installed)
    assert pickle.loads(bytes.fromhex(packed))[9].states() == {1: 1, 2: 1}


def test_patterns_travel_to_spawned_processes():
    methuselahs = [hl.load(name) for name in ("r-pentomino", "acorn", "diehard")]
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        settled = pool.map(hl.Pattern.stabilize, methuselahs)
    assert [(ash.generation, ash.population) for ash in settled] == [(1103, 116), (5206, 633), (130, 0)]


def test_what_each_release_pickled_prints_the_same(root):
    programs = sorted((root / "tests" / "released").glob("*/kept.py"))
    assert programs
    for program in programs:
        run = subprocess.run([sys.executable, program], cwd=program.parent, capture_output=True, text=True, check=True)
        assert run.stdout == program.with_suffix(".txt").read_text()
