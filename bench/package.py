#!/usr/bin/env python3
"""Time the Python package beside lifelib and NumPy, in one run. See docs/performance.md.

Each run is a process of its own, which prints its seconds and its answer. The answers must agree.
"""

import argparse
import csv
import statistics
import subprocess
import sys
from pathlib import Path

START = {
    "hashlife": "import hashlife as hl; pattern, load = hl.Pattern, hl.load",
    "lifelib": "import lifelib; tree = lifelib.load_rules('b3s23').lifetree(memory=8000, n_layers=1)\n"
    "pattern, load = tree.pattern, tree.load",
}

SMALL_STEPS = """
p = pattern("bo$3bo$2o2b3o!")
for _ in range(100_000):
    p = p[1]
    answer = p.population
"""

COLLISIONS = """
glider, answer = pattern("bo$2bo$3o!"), 0
for number in range(10_000):
    phase, lane, delay = number % 4, number // 4 % 25 - 12, number // 100
    other = glider[phase].transform("rot180").shift(12 + delay + lane, 12 + delay)
    answer += (glider | other)[512] == glider[512] | other[512]
"""

# A million random cells of a square, in no order.
CELLS = """
import hashlife as hl, numpy as np
rng = np.random.default_rng(1)
cells = np.stack(np.divmod(rng.choice({side} ** 2, 1_000_000, replace=False), {side}), axis=1)
"""

SOUPS = """
def peak():
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM")) >> 10

hl.configure(memory="256M")
interpreter = peak()
for seed in range(1_000_000):
    hl.soup(16, 16, seed=seed)[100]
answer = f"a peak of {peak()} MiB, of which the interpreter had {interpreter}"
"""


def timed(setup: str, work: str) -> tuple[float, str]:
    code = f"{setup}\nimport time\nanswer, began = 0, time.perf_counter()\n{work}\n"
    code += "print(time.perf_counter() - began, answer)"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    seconds, answer = printed.splitlines()[-1].split(maxsplit=1)
    return float(seconds), answer


def race(name: str, entrants: dict[str, tuple[str, str]], runs: int) -> float:
    """Prints the median times of two entrants, who take turns, and returns how much faster the first is."""
    times: dict[str, list[float]] = {entrant: [] for entrant in entrants}
    answers = set()
    for run in range(runs):
        for entrant in sorted(entrants, reverse=run % 2 == 1):
            seconds, answer = timed(*entrants[entrant])
            times[entrant].append(seconds)
            answers.add(answer)
    if len(answers) > 1:
        sys.exit(f"{name}: the answers differ: {answers}")
    medians = {entrant: statistics.median(seconds) for entrant, seconds in times.items()}
    ours, theirs = medians.values()
    shown = " | ".join(f"{entrant} {seconds:.3f}s" for entrant, seconds in medians.items())
    print(f"{name:18} {theirs / ours:5.2f}x | {shown}", flush=True)
    return theirs / ours


def beside_lifelib(name: str, work: str, runs: int) -> float:
    return race(name, {entrant: (setup, work) for entrant, setup in START.items()}, runs)


def beside_a_sort(side: int, runs: int) -> None:
    setup = CELLS.format(side=side)
    there_and_back, sort = "answer = len(hl.Pattern.from_cells(cells).cells())", "answer = len(np.sort(cells, 0))"
    race(f"cells in {side}^2", {"hashlife": (setup, there_and_back), "sort": (setup, sort)}, runs)


def workloads(folder: Path, runs: int) -> float:
    ratios = []
    for row in csv.DictReader(Path(__file__).with_name("workloads.tsv").read_text().splitlines(), delimiter="\t"):
        work = f"answer = load({str(folder / row['file'])!r})[2 ** {row['log2_generations']}].population"
        ratios.append(beside_lifelib(row["name"], f"{work}\nassert answer == {row['population']}", runs))
    print(f"workloads: geometric mean {statistics.geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x")
    return statistics.geometric_mean(ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patterns", type=Path, help="the folder that holds the workloads' files, to run those too")
    parser.add_argument("--soups", action="store_true", help="also make and drop a million soups in 256M, on Linux")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    ratios = [
        beside_lifelib("small steps", SMALL_STEPS, args.runs),
        beside_lifelib("collisions", COLLISIONS, args.runs),
    ]
    if args.patterns:
        ratios.append(workloads(args.patterns, args.runs))
    print(f"against lifelib: geometric mean {statistics.geometric_mean(ratios):.1f}x")

    for side in (1414, 10_000, 1_000_000):
        beside_a_sort(side, args.runs)
    race("import", {module: ("", f"import {module}") for module in ("hashlife", "numpy")}, args.runs)
    if args.soups:
        print("a million soups: {:.0f}s, with {}".format(*timed(START["hashlife"], SOUPS)))


if __name__ == "__main__":
    main()
