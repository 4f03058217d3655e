import csv
import subprocess
import sys
import textwrap
from collections import Counter
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def table(root):
    """Reads a table of expected results that the Rust tests share."""
    return lambda name: list(csv.DictReader((root / "tests" / name).read_text("utf-8").splitlines(), delimiter="\t"))


@pytest.fixture
def plain_step():
    """A set stepper for totalistic rules, which shares nothing with the package."""

    def step(cells, generations, birth=(3,), survival=(2, 3)):
        cells = set(cells)
        for _ in range(generations):
            around = ((x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy)
            cells = {cell for cell, count in Counter(around).items() if count in (survival if cell in cells else birth)}
        return cells

    return step


@pytest.fixture
def live():
    return lambda pattern: set(map(tuple, pattern.cells().tolist()))


@pytest.fixture
def script(tmp_path):
    """Runs code in an interpreter of its own, and returns its output. The time limit only ends a hang."""

    def run(code, **options):
        command = [sys.executable, "-c", "import hashlife as hl\n" + textwrap.dedent(code)]
        options = {"stderr": subprocess.PIPE, **options}
        done = subprocess.run(
            command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, timeout=600, check=False, **options
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
