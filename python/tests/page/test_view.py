"""Looking at a pattern, and running it."""

import re

from playwright.sync_api import expect

LIVE, DEAD = [22, 36, 78], [251, 251, 249]


def test_the_picture_has_each_cell_in_its_place_and_follows_the_theme(open_page, plain_step):
    tab = open_page("pattern b2o$2o$bo!; step 9")
    cells = plain_step({(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)}, 9)
    tab.look_at(0, 0)
    for x in range(-4, 5):
        for y in range(-4, 5):
            tab.sees(x, y, LIVE if (x, y) in cells else DEAD)
    tab.page.emulate_media(color_scheme="dark")
    tab.sees(9, 9, [14, 17, 23])


def test_drag_wheel_pinch_and_keys_move_the_view(open_page, context):
    tab = open_page("load block")
    tab.look_at(0, 0)
    tab.drag((0, 0), (5, 3))
    tab.shows("cell", "x 0, y 0 · state 1")
    tab.sees(5, 3, LIVE)
    tab.page.mouse.wheel(0, -600)
    tab.shows("scale", "1:64")
    tab.shows("cell", "x 0, y 0 · state 1")

    tab.look_at(0, 0)
    tab.press(*["ArrowLeft"] * 4)
    tab.sees(15, 0, LIVE)
    tab.press("[")
    tab.shows("scale", "1:8")
    touch = context.new_cdp_session(tab.page)
    for kind, apart in [("touchStart", 2), ("touchMove", 4), ("touchMove", 8)]:
        points = [dict(zip("xy", tab.at(side * apart, 0), strict=True), id=side + 1) for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    tab.shows("scale", "1:32")


def test_fit_reaches_a_universe_10_to_the_100_across_and_the_core_within_it(open_page):
    tab = open_page("load r-pentomino; goto 4*10^100")
    tab.press("f")
    tab.shows("scale", re.compile("2³²[³⁴⁵]:1"))
    tab.wait_until(
        "() => new Set(new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size > 1"
    )
    tab.click("Fit the core")
    tab.shows("scale", re.compile("1:[4-9]"))
    tab.click("Follow")
    tab.ask("load glider; step 10^6")
    tab.page.mouse.move(*tab.at(0, 0))
    tab.shows("cell", re.compile("x 25000., y 25000."))


def test_other_rules_have_their_colours_and_shapes(open_page):
    tab = open_page("rule LifeHistory; set 0 0 4; set 1 0")
    tab.look_at(0, 0)
    tab.sees(0, 0, [255, 0, 0])
    tab.sees(1, 0, [0, 255, 0])
    # Eight rows down, a hexagon lies four cells to the left.
    tab.ask("new; rule B2/S34H; set 0 8")
    tab.look_at(0, 0)
    tab.click("Grid lines")
    tab.sees(-4, 8 * 3**0.5 / 2, LIVE)
    tab.press("d")
    tab.click_cell(-3, 8 * 3**0.5 / 2)
    assert tab.cells() == {(0, 8), (1, 8)}
    # This triangle is wide at the top.
    tab.ask("new; rule R1,C0,S3-5,B4,NL; set 0 0")
    tab.look_at(0, 0)
    tab.sees(0.6, -0.7, LIVE)
    tab.sees(0.6, 0.7, DEAD)
    tab.click_cell(-0.3, 0.7)
    assert tab.cells() == {(0, 0), (-1, 0)}


def test_a_run_is_one_change_to_undo(open_page):
    tab = open_page("load gosper-gun")
    tab.click("Run")
    tab.shows("generation", re.compile(r"\d\d"))
    tab.click("Stop")
    reached = tab.ask("generation")
    tab.click("Undo")
    tab.shows("generation", "0")
    tab.press("Shift+Z")
    assert tab.ask("generation") == reached
    tab.click("Reset")
    tab.shows("generation", "0")


def test_steps_speeds_and_going_to_a_generation(open_page):
    tab = open_page("load gosper-gun")
    tab.press(" ", "+", "+", "+", "n")
    tab.shows("generation", "9")
    tab.page.get_by_label("Base of the speed").fill("10")
    tab.click("Slower", "Step")
    tab.shows("generation", "109")
    tab.press("g")
    tab.page.keyboard.type("6 * 10^30\n")
    expect(tab.page.locator("#population")).to_have_attribute("title", str(10**30 + 36))
    tab.press("Escape", "r", "u", "Enter")
    tab.shows("generation", re.compile(r"\d+,\d+,\d+"))
    tab.press("Enter")
    expect(tab.button("Run")).to_be_visible()
    assert int(tab.page.get_by_label("Exponent of the speed").input_value()) > 3


def test_a_click_on_the_plot_goes_to_that_generation(open_page):
    tab = open_page("load diehard")
    tab.ask("goto 200")
    tab.click("Plot")
    tab.shows("plot-point", re.compile("A click goes"))
    tab.click("Fill in")
    assert tab.ask("generation") == "200"
    plot = tab.page.get_by_label("Population by generation")
    while "100" not in tab.page.locator("#plot-point").text_content():
        plot.hover()
    plot.click()
    tab.shows("generation", "100")
    plot.press("Home")
    plot.press("ArrowRight")
    plot.press("Enter")
    tab.shows("generation", "1")


def test_every_control_has_a_name_and_fits_a_narrow_window(open_page):
    tab = open_page("rule WireWorld; set 0 0")
    tab.page.set_viewport_size({"width": 800, "height": 600})
    tab.press("a", "q")
    assert not re.search(
        r"- (button|textbox|combobox|spinbutton|checkbox)(:|$| \[)",
        tab.page.locator("body").aria_snapshot(),
        re.MULTILINE,
    )
    for control in tab.page.locator("button:visible, input:visible").all():
        box = control.bounding_box()
        assert 0 <= box["x"] <= 800 - box["width"] and 0 <= box["y"] <= 600 - box["height"], control
    tab.press("q", "?")
    expect(tab.page.get_by_role("dialog", name="Keys")).to_contain_text("Fit the pattern")
    assert tab.canvas.bounding_box()["height"] > 300
