"""Questions, and the console."""

import re

from playwright.sync_api import expect


def test_a_click_names_an_object(open_page):
    tab = open_page("pattern bo$2bo$3o!; paste blinker 9 0")
    tab.look_at(0, 0)
    tab.click_cell(1, 2)
    tab.shows("label", re.compile("glider.*period 4 · c/4 diagonal, going south-east"))
    tab.look_at(10, 0)
    tab.press(".")
    tab.shows("label", re.compile("blinker.*period 2"))


def test_answers_are_tables_and_a_row_highlights_its_objects(open_page):
    tab = open_page("load gosper-gun")
    pane = tab.page.get_by_role("region", name="Ask")
    tab.click("Ask", "Identify")
    expect(pane.get_by_role("row", name="kind gun")).to_be_visible()
    expect(pane.get_by_role("row", name="glider").locator("canvas")).to_have_attribute("data-drawn", "")
    tab.click("Growth")
    expect(pane.get_by_role("row", name="coefficient 1/6")).to_be_visible()
    tab.ask("step 30; compare gosper-gun")
    expect(pane.get_by_role("row", name="relation different")).to_be_visible()

    tab.ask("new; paste block 0 0; paste block 8 0; paste xs4_252 0 8")
    tab.look_at(0, 0)
    tab.click("Census")
    pane.get_by_role("button", name="block").press("Enter")
    is_tinted = """([right, down]) => {
        const [red, , blue] = canvas.getContext("2d").getImageData(canvas.width / 2 + 16 * right, canvas.height / 2 + 16 * down, 1, 1).data;
        return red > 40 && red < 200 && blue < 78;
    }"""
    tab.wait_until(is_tinted, [8, 0])
    assert tab.page.evaluate(is_tinted, [0, 0]) and not tab.page.evaluate(is_tinted, [1, 8])


def test_the_workbench_answers_with_pictures_and_rows_that_act(open_page):
    tab = open_page("load block")
    pane = tab.page.get_by_role("region", name="Ask")
    tab.click("Ask", "Collide")
    expect(pane.locator("canvas[data-drawn]")).to_have_count(6)
    pane.get_by_role("row", name="none").first.click()
    assert tab.ask("population; step 99; population") == "9\n0"
    tab.ask("load snark")
    tab.click("Circuit")
    expect(pane.get_by_role("row", name="repeat time 43")).to_be_visible()
    tab.ask("load glider; explore B3/S23 B3/S238")
    expect(pane.get_by_role("row", name="c/4 diagonal")).to_be_visible()


def test_a_search_shows_its_totals_as_it_goes_and_a_click_loads_a_soup(open_page, program):
    tab = open_page()
    pane = tab.page.get_by_role("region", name="Soups")
    tab.click("Soups")
    pane.get_by_label("How many").fill("10^9")
    pane.get_by_label("Symmetry").select_option("D2_+1")
    pane.get_by_label("Seed").fill("demo")
    tab.click("Search")
    expect(pane.get_by_role("row", name="xs4_33")).to_be_visible()
    tab.click("Stop")
    expect(tab.log).to_contain_text("to go on")
    pane.get_by_role("row", name="xs4_33").click()
    assert tab.ask("hash") == program("-e", "hashsoup D2_+1 demo0; hash")


def test_the_console_has_history_completion_and_errors(open_page):
    tab = open_page()
    box = tab.page.get_by_role("textbox", name="Command")
    tab.press(":")
    tab.page.keyboard.type("load gos")
    tab.press("Tab")
    expect(box).to_have_value("load gosper-gun ")
    tab.press("Enter")
    tab.shows("population", "36")
    tab.page.keyboard.type("stpe\nst")
    expect(tab.log).to_contain_text("did you mean 'step'?")
    tab.press("Tab")
    tab.shows("completions", re.compile("stabilize.*step"))
    tab.press("ArrowUp", "ArrowUp")
    expect(box).to_have_value("load gosper-gun ")
    for command, message in [("quit", "cannot quit"), ("watch", "needs a terminal"), ("load -", "no standard input")]:
        tab.type(command)
        expect(tab.log).to_contain_text(message)


def test_the_prompt_and_the_page_share_one_universe(serve, visit):
    child = serve("-i")
    tab = visit(child.url)
    print("load pulsar; period", file=child.stdin, flush=True)
    assert "period 3" in child.stdout.readline()
    tab.shows("population", "48")
    expect(tab.log).to_contain_text("period 3")
    tab.press(" ")
    tab.shows("generation", "1")
    print("generation", file=child.stdin, flush=True)
    assert child.stdout.readline() == "1\n"
