"""Under default settings, nothing is lost and nothing is misread."""

import hashlife as hl
import pytest


def test_a_mapping_gives_its_states():
    wire = hl.Pattern.from_cells({(0, 0): 2, (1, 0): 1, (2, 0): 3, (3, 0): 0}, "WireWorld")
    assert wire == hl.Pattern("BAC!", "WireWorld")
    with pytest.raises(hl.InvalidError, match="from_cells"):
        hl.Pattern.from_array({(0, 0): 1})


def test_pasted_text_has_the_states_of_the_target():
    assert hl.Pattern(rule="WireWorld").paste("BAC!", 0, 0) == hl.Pattern("BAC!", "WireWorld")


def test_marks_survive_a_step_and_a_save(tmp_path):
    hl.Pattern("3A5.D!", "LifeHistory")[1].save(tmp_path / "marked.rle")
    marked = hl.load(tmp_path / "marked.rle")
    assert (marked.population, marked.with_markings().states()) == (3, {1: 3, 2: 2, 4: 1})
    assert marked.drop_markings().with_markings().states() == {1: 3}


def test_the_same_cells_on_opposite_backgrounds_differ():
    even = hl.Pattern(rule="B0/S")
    assert even != even[1]
    assert even == even[2]
    with pytest.raises(hl.InvalidError):
        even.set(0, 0) | even[1].set(5, 5)
