"""Times the page in chromium on a canvas of 1600x1000: the first picture, playing, panning and stopping.

pip install playwright && python3 bench/page.py --caterpillar FILE
"""

import argparse
import contextlib
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator

from playwright.sync_api import Browser, Page, sync_playwright

CANVAS = {"width": 1600, "height": 1000}
SECONDS = 3

# Counts the pictures that reach the canvas for the first time, and notes when the first did.
COUNTER = """
window.pictures = 0;
const [seen, drawImage] = [new WeakSet(), CanvasRenderingContext2D.prototype.drawImage];
CanvasRenderingContext2D.prototype.drawImage = function (picture, ...place) {
  if (!seen.has(picture)) window.pictures++;
  window.firstPicture ??= performance.now();
  seen.add(picture);
  drawImage.call(this, picture, ...place);
};
"""
# Pans up and down by the keyboard, once for each frame of the display.
PAN = """async (seconds) => {
  for (let frame = 0, end = performance.now() + 1000 * seconds; performance.now() < end; frame++) {
    dispatchEvent(new KeyboardEvent("keydown", { key: frame % 12 < 6 ? "ArrowUp" : "ArrowDown" }));
    await new Promise(requestAnimationFrame);
  }
}"""


@contextlib.contextmanager
def opened(browser: Browser, binary: str, pattern: str) -> Iterator[Page]:
    """A tab on a pattern that the program has loaded."""
    command = [binary, pattern, "--web", "--no-open", "-e", "population"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as program:
        assert program.stdout
        url, _population = program.stdout.readline(), program.stdout.readline()
        page = browser.new_page(viewport={"width": CANVAS["width"], "height": CANVAS["height"]})
        try:
            page.add_init_script(COUNTER)
            page.goto(url)
            page.wait_for_selector("canvas[data-generation]")
            around = CANVAS["height"] - page.evaluate("canvas.clientHeight")
            page.set_viewport_size({"width": CANVAS["width"], "height": CANVAS["height"] + around})
            yield page
        finally:
            page.close()
            program.kill()


def rate(page: Page, script: str) -> float:
    """The new pictures a second, while a script runs."""
    before, began = page.evaluate("pictures"), time.perf_counter()
    page.evaluate(script, SECONDS)
    return float(page.evaluate("pictures") - before) / (time.perf_counter() - began)


def first_picture(browser: Browser, binary: str, pattern: str) -> float:
    with opened(browser, binary, pattern) as page:
        return float(page.evaluate("firstPicture")) / 1000


def stopping(page: Page) -> float:
    """The seconds from Stop until a step of chaos has ended."""
    page.get_by_role("textbox", name="Command").fill("rule B34/S34; soup 1000 1000 50 1; step 10^100")
    page.keyboard.press("Enter")
    page.wait_for_timeout(1000 * SECONDS)
    began = time.perf_counter()
    page.keyboard.press("Escape")
    page.get_by_role("log").get_by_text("interrupted").wait_for()
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/hashlife")
    parser.add_argument("--caterpillar", required=True, help="the file of the caterpillar, or of any large pattern")
    options = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for pattern in ["gosper-gun", options.caterpillar]:
            seconds = statistics.median(first_picture(browser, options.binary, pattern) for _ in range(3))
            print(f"first picture of {pattern}: {seconds:.2f} s")
        with opened(browser, options.binary, "gosper-gun") as page:
            page.keyboard.press("Enter")
            waiting = "(seconds) => new Promise((done) => setTimeout(done, 1000 * seconds))"
            print(f"a gun playing: {rate(page, waiting):.0f} frames a second")
            print(f"stopping chaos: {stopping(page):.2f} s")
        with opened(browser, options.binary, options.caterpillar) as page:
            page.keyboard.press("f")
            while True:
                frames, scale = rate(page, PAN), page.locator("#scale").text_content()
                print(f"panning at {scale}: {frames:.0f} frames a second")
                if scale == "1:64":
                    break
                page.keyboard.press("]")


if __name__ == "__main__":
    main()
