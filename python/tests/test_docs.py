"""The docstrings, the manual, the stubs and the examples are true."""

import doctest
import importlib
import pkgutil
import subprocess
import sys

import hashlife as hl
import nbclient
import nbformat
import pytest
from distributed import Client, LocalCluster

MODULES = ["hashlife"] + [f"hashlife.{module.name}" for module in pkgutil.iter_modules(hl.__path__)]


def test_docstring_examples():
    threads = hl.stats().threads
    flags = doctest.NORMALIZE_WHITESPACE
    results = [
        doctest.testmod(importlib.import_module(name), extraglobs={"hl": hl}, optionflags=flags) for name in MODULES
    ]
    hl.configure(threads=threads)
    assert sum(result.failed for result in results) == 0 < sum(result.attempted for result in results)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples(root, page, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    text = (root / page).read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.failed == 0 < result.attempted


def test_the_manual_names_everything_public(root):
    manual = (root / "docs/python.md").read_text("utf-8")
    names = [name for name in hl.__all__ if name.islower() or name.endswith(("Error", "Warning"))]
    names += [name for name in vars(hl.Pattern) if not name.startswith("_")]
    assert [name for name in names if f"{name}`" not in manual and f"{name}(" not in manual] == []


def test_the_stubs_match_the_compiled_module(tmp_path):
    checked = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "hashlife._core"], cwd=tmp_path, capture_output=True, check=False
    )
    assert checked.returncode == 0, checked.stdout.decode()


def test_the_notebook_shows_its_pictures(root, tmp_path):
    notebook = nbformat.read(root / "examples/collision.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    forms = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {"image/png", "image/svg+xml", "text/html"} <= {kind for form in forms for kind in form}
    assert any("kind='oscillator'" in form.get("text/plain", "") for form in forms)


def test_the_dask_examples_on_two_worker_processes(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "examples")
    dask_search, dask_map = importlib.import_module("dask_search"), importlib.import_module("dask_map")
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, processes=True, dashboard_address=None)
    with cluster, Client(cluster) as client:
        haul = dask_search.search(client, 250, "demo", batch=40)
        outcomes = dask_map.outcomes(client, dask_map.collisions())
    assert haul == hl.search(250, seed="demo")
    for collision, ash in zip(dask_map.collisions(), outcomes, strict=True):
        assert (ash, ash.generation) == (collision[ash.generation], collision.stabilize().generation)
