"""Reading and saving, on the files and expected results that the Rust tests use."""

import os
import pickle
import threading
import warnings

import hashlife as hl
import pytest

FADE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1002\n2000\n"


def whole(pattern):
    return pattern, pattern.generation, pattern.name, pattern.author, pattern.comments


@pytest.mark.filterwarnings("ignore::hashlife.PatternWarning")
def test_two_state_files_run_as_in_golly_and_pickle(root, table):
    for row in table("conformance/expected.tsv"):
        if row["file"] == "rules/history-state6.rle":
            continue  # Its live cells alone would give a wrong answer, so it is refused.
        later = hl.load(root / "tests/conformance" / row["file"])[int(row["generations"])]
        assert later.population == int(row["population"]), row["file"]
        assert whole(pickle.loads(pickle.dumps(later))) == whole(later), row["file"]


@pytest.mark.filterwarnings("ignore::hashlife.PatternWarning")
def test_multi_state_files_run_as_in_golly_and_pickle(root, table):
    for row in table("conformance/multistate/expected.tsv"):
        if row["family"] == "jvn":
            continue
        later = hl.load(root / "tests/conformance/multistate" / row["file"], markings=True)[int(row["generations"])]
        assert later.population == int(row["population"]), row["file"]
        counts = " ".join(f"{state}:{count}" for state, count in later.states().items())
        assert counts == row["states"].strip("-"), row["file"]
        assert whole(pickle.loads(pickle.dumps(later))) == whole(later), row["file"]


def test_faulty_files_are_refused_by_name(root, table):
    for row in table("conformance/reject.tsv"):
        with pytest.raises(hl.InvalidError, match=os.path.basename(row["file"])):
            hl.load(root / "tests/conformance" / row["file"])


def test_what_a_release_saved_opens(root, table):
    for row in table("released/bcb2978/files.tsv"):
        pattern = hl.load(root / "tests/released/bcb2978" / row["file"])
        words = [pattern.generation, pattern.rule, pattern.population, *(pattern.bbox or ["empty"]), pattern.digest()]
        assert " ".join(map(str, words)) == row["generation rule population bbox hash"]


@pytest.mark.parametrize("name", ["far.rle", "far.mc", "far.mc.gz", "far.cells"])
def test_a_saved_pattern_comes_back_whole(tmp_path, name):
    pattern = hl.load("acorn")[5000]
    pattern.save(tmp_path / name)
    assert whole(hl.load(tmp_path / name)) == whole(pattern) == whole(hl.Pattern(pattern.rle()))


def test_rule_files_are_sought_in_the_folders_given(tmp_path):
    (tmp_path / "Fade.rule").write_text(FADE)
    with pytest.raises(ValueError, match="Fade is unknown"):
        hl.Pattern("o!", "Fade")
    fading = hl.Pattern("o!", "Fade", rules=[tmp_path])
    assert [fading[age].get(0, 0) for age in range(3)] == [1, 2, 0]
    assert hl.Pattern.from_cells([(0, 0, 2)], rule=fading) == fading[1]
    with pytest.raises(FileNotFoundError, match="no such folder"):
        hl.load("glider", rules=[tmp_path / "missing"])


def test_the_working_directory_has_rule_files_too(tmp_path, monkeypatch):
    (tmp_path / "Fade.rule").write_text(FADE)
    monkeypatch.chdir(tmp_path)
    assert hl.Pattern("o!", "Fade")[1].get(0, 0) == 2


def test_a_number_chooses_among_the_patterns_of_a_file(tmp_path):
    (tmp_path / "two.rle").write_text("x = 1, y = 1\no!\nx = 2, y = 1\n2o!\n")
    with pytest.warns(hl.PatternWarning, match="2 patterns"):
        assert hl.load(tmp_path / "two.rle").population == 1
    assert hl.load(tmp_path / "two.rle:2").population == 2
    with pytest.raises(hl.InvalidError, match="no pattern 3"):
        hl.load(tmp_path / "two.rle:3")


def test_file_errors_are_the_usual_kinds(tmp_path):
    with pytest.raises(FileNotFoundError, match="did you mean 'glider'") as raised:
        hl.load("glidr")
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), hl.Error)
    with pytest.raises(FileNotFoundError) as raised:
        hl.load("glider").save(tmp_path / "missing" / "glider.rle")
    assert isinstance(raised.value, hl.Error) and raised.value.filename == str(tmp_path / "missing" / "glider.rle")
    with pytest.raises(hl.FileError):
        hl.load(tmp_path)


def test_warnings_point_at_the_callers_line(tmp_path):
    with pytest.warns(hl.PatternWarning, match="does not keep the position or the generation") as caught:
        hl.load("block")[1].save(tmp_path / "block.json")
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert hl.load("block")[1].shift(4, 4).board() == [[1, 1], [1, 1]]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_pipe_can_be_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_text, args=["3o!"]).start()
    assert hl.load(tmp_path / "pipe").population == 3
