"""`Pattern.viewer` in JupyterLab."""

import json
import os
import re
import subprocess
import sys
import time

import nbformat
from playwright.sync_api import expect


def test_a_viewer_plays_in_jupyterlab(browser, tmp_path):
    cell = nbformat.v4.new_code_cell("import hashlife as hl\nhl.load('gosper-gun').viewer()")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), tmp_path / "gun.ipynb")
    folders = ["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR"]
    environment = {**os.environ, **{name: str(tmp_path / name) for name in folders}}
    flags = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
    ]
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *flags], cwd=tmp_path, env=environment) as lab:
        page = browser.new_page()
        try:
            while not (notes := [path for path in tmp_path.glob("*/jpserver-*.json") if path.stat().st_size]):
                assert lab.poll() is None
                time.sleep(0.1)
            server = json.loads(notes[0].read_text())
            page.goto(f"{server['url']}lab/tree/gun.ipynb?token={server['token']}")
            expect(page.get_by_text(re.compile(r"\| Idle"))).to_be_visible()
            page.locator(".jp-Cell .cm-content").click()
            page.keyboard.press("Shift+Enter")
            output = page.locator(".jp-OutputArea").first
            expect(output).to_contain_text("generation 0 · population 36")
            output.get_by_role("button", name="Run").click()
            expect(output.locator("canvas")).to_have_attribute("data-generation", re.compile(r"\d\d"))
            output.get_by_role("button", name="Stop").click()
            for name in ["Reset", "Faster", "Step"]:
                output.get_by_role("button", name=name).click()
            expect(output).to_contain_text("generation 2 · population 43")
        finally:
            page.close()
            lab.terminate()
