"""The installed `hashlife --web`, and a browser on it."""

import os
import re
import shutil
import subprocess
import sysconfig

import pytest
from playwright.sync_api import expect, sync_playwright

COMMAND = os.environ.get("HASHLIFE_PROGRAM") or os.path.join(sysconfig.get_path("scripts"), "hashlife")
# It only ends a hang.
PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


class Tab:
    """A tab on the page, driven as a person would."""

    def __init__(self, page):
        self.page = page
        self.canvas = page.get_by_label("The pattern", exact=True)
        self.log = page.get_by_role("log")
        self.asked = 0

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, commands):
        box = self.page.get_by_role("textbox", name="Command")
        box.fill(commands)
        box.press("Enter")
        self.canvas.focus()

    def ask(self, commands):
        """Runs commands in the console, after all that has been sent, and gives what they print."""
        self.asked += 1
        mark = f"#{id(self)}.{self.asked}."
        self.type(f'{commands}; echo "{mark}"')
        result = self.log.locator(".result", has_text=mark)
        return result.text_content().removesuffix(mark).strip()

    def cells(self):
        return {tuple(map(int, line.split())) for line in self.ask("cells").splitlines()}

    def shows(self, name, text):
        expect(self.page.locator(f"#{name}")).to_have_text(text)

    def look_at(self, x, y):
        """Puts a cell in the middle, at 16 pixels a cell."""
        self.click("Go to a place")
        self.page.get_by_label("x", exact=True).fill(str(x))
        self.page.get_by_label("y", exact=True).fill(str(y))
        self.click("Go")
        expect(self.page.get_by_role("dialog")).to_have_count(0)
        self.press("6")
        self.shows("scale", "1:16")

    def at(self, right, down):
        """The pixel that is so many cells from the middle."""
        box = self.canvas.bounding_box()
        return box["x"] + box["width"] / 2 + 16 * right, box["y"] + box["height"] / 2 + 16 * down

    def click_cell(self, right, down):
        self.page.mouse.click(*self.at(right, down))

    def drag(self, start, end, button="left"):
        self.page.mouse.move(*self.at(*start))
        self.page.mouse.down(button=button)
        self.page.mouse.move(*self.at(*end), steps=3)
        self.page.mouse.up(button=button)

    def sees(self, right, down, colour):
        """Waits until the cell so far from the middle is drawn in a colour."""
        is_drawn = """([right, down, colour]) => {
            const canvas = document.querySelector("canvas");
            const pixel = canvas.getContext("2d").getImageData(canvas.width / 2 + 16 * right, canvas.height / 2 + 16 * down, 1, 1);
            return String(pixel.data.slice(0, 3)) === String(colour);
        }"""
        self.wait_until(is_drawn, [right, down, colour])

    def wait_until(self, function, argument=None):
        # `wait_for_function` needs `eval`, which the page forbids.
        for _ in range(PATIENCE // 20):
            if self.page.evaluate(function, argument):
                return
            self.page.wait_for_timeout(20)
        raise AssertionError(f"never true of {argument}: {function}")

    def download(self, button):
        with self.page.expect_download() as download:
            self.click(button)
        return download.value.path().read_bytes()


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def program(tmp_path):
    """Runs the program to its end in the test's folder, and gives what it prints."""
    return lambda *arguments: subprocess.check_output([COMMAND, *arguments], cwd=tmp_path, text=True).strip()


@pytest.fixture
def serve(tmp_path):
    """Starts a program, which has the page's address as its `url`."""
    children = []

    def start(*arguments, opens=False, **options):
        command = [COMMAND, "--web", *([] if opens else ["--no-open"]), *arguments]
        child = subprocess.Popen(
            command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options
        )
        children.append(child)
        child.url = child.stdout.readline().strip()
        return child

    yield start
    for child in children:
        child.kill()
        child.communicate()


@pytest.fixture
def context(browser):
    """A window whose console must stay free of errors."""
    context = browser.new_context(
        viewport={"width": 1200, "height": 800}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(PATIENCE)
    context.errors = []
    context.on("console", lambda message: message.type == "error" and context.errors.append(message.text))
    context.on("weberror", lambda error: context.errors.append(str(error.error)))
    yield context
    errors = list(context.errors)
    context.close()
    assert errors == []


@pytest.fixture
def visit(context):
    def open_tab(url):
        tab = Tab(context.new_page())
        tab.page.goto(url)
        expect(tab.canvas).to_have_attribute("data-generation", re.compile(r"\d"))
        return tab

    return open_tab


@pytest.fixture
def open_page(serve, visit):
    """A tab on a new program, once that has run these commands."""

    def open_with(commands="new"):
        tab = visit(serve().url)
        tab.ask(commands)
        return tab

    return open_with
