#!/usr/bin/env python3
"""Time `hashlife` beside its peers on the same work, in one run. See docs/performance.md.

Exits 1 if `hashlife` prints a wrong population or misses a ratio that was asked for.
"""

import argparse
import csv
import math
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

LIFELIB = """
import sys, time, lifelib
tree = lifelib.load_rules('b3s23').lifetree(memory=8000, n_layers=int(sys.argv[3]))
start = time.perf_counter()
population = tree.load(sys.argv[1]).advance(2 ** int(sys.argv[2])).population
print('result', population, time.perf_counter() - start, flush=True)
"""

PIECES = (2, 16, 128)
SHORTEST_STEP = 64


class Run(NamedTuple):
    seconds: float
    mib: int
    population: int | None  # None: it failed or ran out of time


def execute(command: list[str], limit: float) -> tuple[float, int, str]:
    """Wall seconds, peak MiB and standard output, which is empty unless the command succeeded."""
    with tempfile.TemporaryFile("w+") as out:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.DEVNULL)
        signal.signal(signal.SIGALRM, lambda *_: os.kill(child.pid, signal.SIGKILL))
        signal.setitimer(signal.ITIMER_REAL, limit)
        _, status, usage = os.wait4(child.pid, 0)
        signal.setitimer(signal.ITIMER_REAL, 0)
        seconds = time.perf_counter() - start
        child.returncode = status
        out.seek(0)
        return seconds, usage.ru_maxrss // 1024, out.read() if status == 0 else ""


def number(pattern: str, text: str) -> int | None:
    found = re.findall(pattern, text, re.MULTILINE)
    return int(re.sub(r"[,_]", "", found[-1])) if found else None


def run_ours(args: argparse.Namespace, variant: str, file: str, log2: str) -> Run:
    """`variant` is more flags, the name of a vector path, or a number of equal steps such as `16 steps`."""
    simd = [f"HASHLIFE_SIMD={variant}"] if variant in ("portable", "avx2", "avx512") else []
    steps = number(r"^(\d+) steps$", variant)
    flags = args.flags + ([] if simd or steps else variant.split())
    stepping = f"step {2 ** int(log2) // (steps or 1)}; " * (steps or 1)
    command = ["env", *simd, args.binary, file, "-e", stepping + "population", *flags]
    seconds, mib, out = execute(command, args.limit)
    return Run(seconds, mib, number(r"^(\d+)$", out))


def run_peer(args: argparse.Namespace, peer: str, file: str, log2: str) -> Run:
    limit = args.limit
    with tempfile.TemporaryDirectory() as scratch:
        if peer in ("golly", "quicklife"):
            if peer == "quicklife":  # it cannot read macrocell; the conversion is not timed
                execute(["bgolly", "-a", "HashLife", "-m", "0", "-o", f"{scratch}/in.rle", file], 60)
                file = f"{scratch}/in.rle"
            count = str(2 ** int(log2))
            algorithm = "HashLife" if peer == "golly" else "QuickLife"
            command = ["bgolly", "-a", algorithm, "-M", args.golly_memory, "-m", count, "-i", count, file]
            seconds, mib, out = execute(command, limit)
            return Run(seconds, mib, number(r"^[\d,]+: ([\d,]+)$", out))
        if peer in ("lifelib", "streamlife"):
            layers = "1" if peer == "lifelib" else "-1"
            seconds, mib, out = execute([sys.executable, "-c", LIFELIB, file, log2, layers], limit)
            own = re.search(r"^result \d+ (\S+)", out, re.MULTILINE)
            return Run(float(own[1]) if own else seconds, mib, number(r"^result (\d+)", out))
        command = ["gol_engines_cli", "update", file, "-o", f"{scratch}/out.mc", "-m", "2", "-g", log2, "-p"]
        mode = ["-e", "hashlife-st"] if peer == "gol_engines_1" else ["-w", str(os.cpu_count())]
        seconds, mib, out = execute(command + mode, limit)
        own = re.search(r"^Updated pattern .* in ([\d.]+) secs", out, re.MULTILINE)  # in tenths of a second
        return Run(max(float(own[1]), 0.05) if own else seconds, mib, number(r"^Population: (\S+)", out))


def missing(peer: str) -> bool:
    if peer == "lifelib":  # the first call also compiles it
        return not execute([sys.executable, "-c", "import lifelib; print(lifelib.load_rules('b3s23'))"], 600)[2]
    return shutil.which({"golly": "bgolly", "gol_engines": "gol_engines_cli"}[peer]) is None


def median(runs: list[Run], expected: int) -> Run:
    """A wrong or failed run stands for the whole series."""
    bad = [run for run in runs if run.population != expected]
    return bad[0] if bad else Run(statistics.median(r.seconds for r in runs), max(r.mib for r in runs), expected)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patterns", type=Path, required=True, help="the folder that holds the workloads' files")
    parser.add_argument("--binary", default="target/release/hashlife")
    parser.add_argument("--workloads", type=Path, default=Path(__file__).with_name("workloads.tsv"))
    parser.add_argument("--only", help="workload names, separated by commas")
    parser.add_argument("--peers", default="golly", help="any of golly,lifelib,gol_engines")
    parser.add_argument("--extra", action="store_true", help="add each workload's extra peer")
    parser.add_argument("--variant", action="append", default=[], help="also time these flags, or this vector path")
    parser.add_argument("--pieces", action="store_true", help="also time the same distance in 2, 16 and 128 steps")
    parser.add_argument("--golly-memory", default="8000", help="in MiB")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--limit", type=float, default=30, help="seconds allowed for one run")
    parser.add_argument("--geomean", type=float, default=0, help="least geometric mean of the ratios")
    parser.add_argument("--each", type=float, default=0, help="least ratio on any workload")
    parser.add_argument("flags", nargs="*", help="after --: flags for hashlife")
    return parser.parse_args()


def main() -> int:
    args = arguments()
    peers = args.peers.split(",")
    if absent := [peer for peer in peers if missing(peer)]:
        sys.exit(f"not installed: {', '.join(absent)} (see docs/performance.md)")
    if "gol_engines" in peers:
        peers.append("gol_engines_1")
    if not shutil.which(args.binary):
        sys.exit(f"no program at {args.binary}")
    ratios = []
    for row in csv.DictReader(args.workloads.read_text().splitlines(), delimiter="\t"):
        if args.only and row["name"] not in args.only.split(","):
            continue
        file, log2, expected = str(args.patterns / row["file"]), row["log2_generations"], int(row["population"])
        rivals = peers + [row["extra_peer"]] * (args.extra and row["extra_peer"] != "-")
        pieces = [f"{steps} steps" for steps in PIECES if args.pieces and 2 ** int(log2) >= steps * SHORTEST_STEP]
        ours = ["hashlife", *args.variant, *pieces]
        series: dict[str, list[Run]] = {name: [] for name in ours + rivals}
        names = list(series)
        for turn in range(args.runs):
            first = turn % len(names)  # whoever goes first pays for cold memory, so they take turns
            for name in names[first:] + names[:first]:
                if name not in rivals:
                    series[name].append(run_ours(args, name.removeprefix("hashlife"), file, log2))
                elif all(run.population == expected for run in series[name]):
                    series[name].append(run_peer(args, name, file, log2))
        results = {name: median(runs, expected) for name, runs in series.items()}
        for name in ours:
            run = results[name]
            if run.population != expected and (name == "hashlife" or run.seconds < args.limit):
                sys.exit(f"{row['name']}: {name} gave {run.population} after {run.seconds:.1f} s, not {expected}")
        # A peer that ran out of time counts at the limit; one that failed or was wrong does not count.
        finishes = [results[peer] for peer in rivals]
        counted = [run.seconds for run in finishes if run.population == expected or run.seconds >= args.limit]
        if not counted:
            sys.exit(f"{row['name']}: no peer gave {expected}")
        ratios.append(min(counted) / results["hashlife"].seconds)
        cells = [
            f"{name} {run.seconds:.2f}s {run.mib}M"
            + ("" if run.population == expected else " (unfinished)" if run.population is None else " (wrong)")
            for name, run in results.items()
        ]
        print(f"{row['name']:18} {ratios[-1]:5.1f}x | " + " | ".join(cells), flush=True)
    if not ratios:
        sys.exit("no workload was selected")
    geomean = math.exp(statistics.fmean(map(math.log, ratios)))
    print(f"against the fastest peer on each: geometric mean {geomean:.1f}x, least {min(ratios):.1f}x")
    return int(geomean < args.geomean or min(ratios) < args.each)


if __name__ == "__main__":
    sys.exit(main())
