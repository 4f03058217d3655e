"""Nobody else gets in, text stays text, and nothing is lost."""

import http.client
import os
import re
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect


def request(url, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request(
        "GET" if body is None else "POST", path, body, {key.replace("_", "-"): value for key, value in headers.items()}
    )
    return connection.getresponse()


def test_a_request_needs_the_token_and_a_loopback_host_and_origin(serve, tmp_path):
    url = serve().url
    root, save = urlsplit(url).path, '{"text": "save made.rle"}'
    assert urlsplit(url).hostname == "127.0.0.1" and root != urlsplit(serve().url).path
    for path in ["/", "/run", "//run", "/main.js", f"/{'0' * 32}/run", f"{root[:-2]}/run"]:
        assert request(url, path).status == request(url, path, save).status == 403, path
    for host in ["example.org", "localhost.example.org", "127.0.0.1.example.org:80", ""]:
        assert request(url, f"{root}run", save, Host=host).status == 403, host
    for origin in ["http://example.org", "null", "http://localhost@example.org", "http://127.0.0.1:80.example.org"]:
        assert request(url, f"{root}run", save, Origin=origin).status == 403, origin
    assert request(url, f"{root}run", save, Content_Length=str(1 << 30)).status == 413
    assert request(url, f"{root}run", "nonsense").status == 400
    assert request(url, f"{root}../Cargo.toml").status == 404
    assert not (tmp_path / "made.rle").exists()

    assert request(url, f"{root}run", save, Host="localhost:9", Origin="http://localhost:9").status == 200
    assert (tmp_path / "made.rle").exists()
    assert "default-src 'none'; script-src 'self';" in request(url, root).headers["Content-Security-Policy"]


@pytest.mark.skipif(not os.path.exists("/proc"), reason="needs xdg-open")
def test_the_browser_is_opened_with_a_ticket_that_works_once(serve, tmp_path):
    (tmp_path / "xdg-open").write_text('#!/bin/sh\necho "$1" > given; mv given opened')
    (tmp_path / "xdg-open").chmod(0o755)
    url = serve(opens=True, env={**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}).url
    while not (tmp_path / "opened").exists():
        time.sleep(0.02)
    ticket = urlsplit((tmp_path / "opened").read_text().strip()).path
    assert urlsplit(url).path.strip("/") not in ticket
    assert request(url, ticket).headers["Location"] == urlsplit(url).path
    assert request(url, ticket).status == 403


def test_markup_stays_text(open_page, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    (tmp_path / f"{markup}.rle").write_text(f"#N {markup}\n#O {markup}\n#C </pre>{markup}\nx = 1, y = 1\no!")
    tab = open_page()
    tab.click("About", "Open", f"{markup}.rle")
    expect(tab.page.get_by_role("region", name="About")).to_contain_text(f"</pre>{markup}")
    assert markup in tab.ask("info") and markup in tab.page.title()
    tab.type(f"load {markup}")
    tab.shows("toast-text", re.compile(re.escape(markup)))
    assert tab.page.locator("img[src=x]").count() == 0


def test_a_long_step_shows_progress_pans_and_stops_and_other_tabs_see_it_all(serve, visit, program):
    url = serve().url
    tab = visit(url)
    start = "rule B34/S34; soup 64 64 50 1; set 1000 1000"
    tab.ask(start)
    tab.type("step 10^100")
    tab.shows("busy-progress", re.compile("generation [1-9]"))
    tab.press(*["ArrowRight"] * 2, "f", "6")
    tab.page.reload()
    tab.shows("busy-command", "step 10^100")
    other = visit(url)
    other.shows("size", "1,001 × 1,001")
    other.click("Stop")

    generation, digest = other.ask("generation; hash").split()
    assert int(generation) > 0 and digest == program("-e", f"{start}; goto {generation}; hash")
    expect(tab.page.locator("#generation")).to_have_attribute("title", generation)
    expect(tab.log).to_contain_text("interrupted")
    tab.page.reload()
    tab.click("Undo")
    other.shows("generation", "0")


def test_the_view_moves_to_new_cells_while_the_engine_is_busy(open_page):
    tab = open_page("rule B34/S34; soup 64 64 50 1; set 1000 0")
    tab.look_at(1075, 0)
    tab.type("step 10^100")
    tab.shows("busy-command", "step 10^100")
    tab.press(*["ArrowLeft"] * 20)
    tab.sees(0, 0, [22, 36, 78])
    tab.press("Escape")
    expect(tab.log).to_contain_text("interrupted")


def test_the_page_says_when_the_program_has_gone(serve, visit, context):
    child = serve("glider")
    tab = visit(child.url)
    child.terminate()
    assert child.wait() == 130
    expect(tab.page.get_by_role("alert")).to_contain_text("The program has gone")
    # The browser reports each connection that fails.
    tab.page.close()
    context.errors[:] = [error for error in context.errors if "net::" not in error]
