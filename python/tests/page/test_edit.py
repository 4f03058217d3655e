"""Changing the cells, and files."""

import gzip
import random
import re

import pytest
from playwright.sync_api import expect

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}


def test_drawing_sets_the_very_cell_however_far_out(open_page):
    tab = open_page()
    tab.look_at("10^30", "-10^30")
    tab.click("Draw")
    tab.click_cell(0, 0)
    assert tab.cells() == {(10**30, -(10**30))}
    tab.drag((1, 1), (5, 5))
    assert tab.cells() == {(10**30 + n, n - 10**30) for n in range(6)}
    tab.click("Erase")
    tab.drag((2, 2), (9, 9))
    assert tab.ask("population") == "2"
    tab.press("z", "z")
    assert tab.ask("population") == "1"


def test_the_keyboard_alone_draws_states_and_selects(open_page):
    tab = open_page()
    tab.look_at(0, 0)
    tab.press("Shift+R")
    tab.page.keyboard.type("WireWorld\n")
    expect(tab.page.get_by_role("button", name=re.compile("^State 3"))).to_be_visible()
    tab.press("d", ".", "ArrowRight", "PageDown", ".", "ArrowDown", "PageDown", ".")
    assert tab.cells() == {(0, 0, 1), (1, 0, 2), (1, 1, 3)}
    tab.press("Shift+ArrowUp", "Delete")
    assert tab.cells() == {(0, 0, 1)}
    tab.page.get_by_role("button", name=re.compile("^State 2")).click()
    tab.click_cell(-3, 0)
    assert tab.cells() == {(0, 0, 1), (-3, 0, 2)}


def test_a_selection_is_filled_cropped_cleared_and_cut(open_page):
    tab = open_page()
    tab.look_at(0, 0)
    tab.click("Select")
    tab.drag((-4, -4), (5, 5))
    tab.page.get_by_label("Percent live").fill("100")
    tab.click("Fill at random")
    assert tab.ask("bbox; population") == "-4 -4 10 10\n100"
    tab.drag((2, 1), (0, 0))
    tab.click("Crop")
    tab.drag((0, 0), (-3, -3))
    tab.click("Clear")
    assert tab.cells() == {(1, 0), (2, 0), (0, 1), (1, 1), (2, 1)}
    tab.press("a", "Control+x")
    tab.shows("population", "0")
    assert "b2o$3o!" in tab.page.evaluate("navigator.clipboard.readText()")


def test_a_paste_floats_turns_flips_and_advances(open_page, plain_step):
    tab = open_page("pattern bo$2bo$3o!")
    tab.look_at(0, 0)
    tab.press("Control+c")
    tab.shows("toast-text", "Copied as RLE.")
    tab.press("Control+v")
    tab.click("Turn clockwise")
    tab.press("x", " ")
    tab.shows("paste-phase", "+1")
    tab.click_cell(11, 1)
    expect(tab.log).to_contain_text("10 0 swap_xy phase 1")
    assert tab.cells() == GLIDER | {(y - 1 + 10, x) for x, y in plain_step(GLIDER, 1)}

    tab.click("Paste")
    expect(tab.button("Land")).to_be_visible()
    tab.press("Escape")
    expect(tab.button("Land")).to_be_hidden()
    assert tab.ask("population") == "10"


def test_text_from_a_forum_opens_with_its_rule_and_comments(open_page):
    tab = open_page()
    tab.page.evaluate(
        "text => navigator.clipboard.writeText(text)",
        "#C A replicator\r\nx = 5, y = 5, rule = B36/S23\r\n2b3o$bo2bo$o3bo$\r\no2bo$3o!\r\n",
    )
    tab.press("Control+v")
    expect(tab.page.get_by_label("Rule", exact=True)).to_have_value("B36/S23")
    tab.click("About")
    expect(tab.page.get_by_role("region", name="About")).to_contain_text("A replicator")
    tab.click("Open")
    tab.page.get_by_text("Paste text from a forum").click()
    tab.page.get_by_label("Text of a pattern").fill(".O\nOOO")
    tab.click("Open this text")
    tab.shows("population", "4")


def test_files_are_picked_and_dropped_and_a_bad_one_changes_nothing(open_page):
    tab = open_page()
    tab.click("Open")
    with tab.page.expect_file_chooser() as chooser:
        tab.click("Pick a file")
    chooser.value.set_files(
        {"name": "a.rle.gz", "mimeType": "application/gzip", "buffer": gzip.compress(b"x = 3, y = 1\n3o!")}
    )
    tab.shows("population", "3")
    for text, population in [("2o$2o!", "4"), ("x = 1, y = 1, rule = Nonsense\no!", "4")]:
        dropped = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'b.rle')); return data }"
        tab.canvas.dispatch_event("drop", {"dataTransfer": tab.page.evaluate_handle(dropped, text)})
        tab.shows("population", population)
    tab.shows("toast-text", re.compile("cannot load b.rle.*Nonsense"))
    tab.page.get_by_label("Rule", exact=True).fill("B9/S")
    tab.press("Enter")
    tab.shows("toast-text", re.compile("B9"))
    assert tab.ask("rule; population") == "B3/S23\n4"


def test_the_library_is_searched_and_has_thumbnails(open_page, tmp_path):
    (tmp_path / "my {own}; line.rle").write_text("7o!")
    tab = open_page()
    for words, name, population in [
        ("own", "my {own}; line.rle", "7"),
        ("long boat", "long-boat", "7"),
        ("gosper", "gosper-gun", "36"),
    ]:
        tab.press("o")
        tab.page.get_by_label("Search the library").fill(words)
        expect(tab.button(name).locator("canvas")).to_have_attribute("data-drawn", "")
        tab.click(name)
        assert tab.ask("population") == population
    tab.press("o")
    tab.page.keyboard.type("beehive")
    tab.button("Paste beehive").first.press("Enter")
    tab.click("Land")
    expect(tab.log).to_contain_text("paste beehive")


def test_downloads_are_the_files_that_commands_write(open_page, program, tmp_path):
    tab = open_page("load lwss")
    commands = {"png": "image a.png", "gif": "gif a.gif 60"}
    for extension in ["rle", "mc", "mc.gz", "cells", "lif", "json", "png", "gif"]:
        tab.press("Control+s")
        tab.page.get_by_label("Format").select_option(extension)
        program("lwss", "-e", commands.get(extension, f"save a.{extension}"))
        assert tab.download("Download") == (tmp_path / f"a.{extension}").read_bytes(), extension
    assert tab.ask("generation") == "0"


def reproduces(tab, program, tmp_path):
    """The command file gives the same cells, in the same place, rule and generation."""
    question = "hash; bbox; generation; rule"
    expected = tab.ask(question)
    tab.click("Save")
    (tmp_path / "saved.hl").write_bytes(tab.download("Save as command file"))
    assert program("-f", "saved.hl", "-e", question) == expected
    return (tmp_path / "saved.hl").read_text()


@pytest.mark.parametrize("seed", range(3))
def test_the_command_file_reproduces_random_gestures(open_page, program, tmp_path, seed):
    tab, choose = open_page("load acorn; let n = 3; store kept"), random.Random(seed)
    tab.look_at(0, 0)

    def drag(tool, *keys):
        tab.press(tool)
        tab.drag(*[(choose.randint(-9, 9), choose.randint(-9, 9)) for _ in "ab"])
        tab.press(*keys)

    def paste():
        tab.page.evaluate("navigator.clipboard.writeText('bo$2bo$3o!')")
        tab.ask("set 0 0")
        tab.press("v")
        expect(tab.button("Land")).to_be_visible()
        tab.press(*choose.choices("<>xy ", k=3), "Enter")
        expect(tab.button("Land")).to_be_hidden()

    def run():
        tab.click("Run")
        tab.page.wait_for_timeout(choose.randint(0, 150))
        tab.press("Escape")

    typed = [
        "rule HighLife",
        "rule LifeHistory",
        "soup 9 9",
        "fill 0 0 5 5",
        "recall kept",
        "shift n 1",
        "paste kept 4 4",
    ]
    typed += [
        "for i in 0..3; step 2; set i i; end",
        "load glider",
        "save own.rle; load own.rle",
        "pattern 5o!",
        "stabilize 50",
    ]
    gestures = [
        lambda: drag("d"),
        lambda: drag("e"),
        lambda: drag("s", choose.choice(["5", "Delete", "Shift+Delete"])),
        paste,
        run,
    ]
    gestures += [lambda: tab.press(choose.choice(["z", "z", "Shift+Z", "r", " "]))] * 2 + [
        lambda: tab.ask(choose.choice(typed))
    ]
    for _ in range(3):
        for gesture in choose.choices(gestures, k=8):
            gesture()
        reproduces(tab, program, tmp_path)


def test_the_command_file_has_the_commands_that_count(open_page, program, tmp_path):
    tab = open_page("load block; load glider; step 3; step 4; set 9 9; undo; shift 2 0; population; stabilize")
    assert reproduces(tab, program, tmp_path) == "load glider\ngoto 7\nshift 2 0\n"
