#!/usr/bin/env python3
"""Count the soups that `search` gets through while QuickLife runs soup-2048. See docs/search.md.

Exits 1 if one thread counts fewer than apgsearch does, or two threads less than 1.8 times that.
"""

import argparse
import json
import statistics
import sys
import tempfile

from compare import execute

# apgsearch 4.2 counts about this many C1 soups on one thread in QuickLife's time.
APGSEARCH_SOUPS = 3000
LEAST_RATIOS = {1: 1.0, 2: 1.8}
LIMIT_SECONDS = 600


def timed(command: list[str]) -> tuple[float, str]:
    """Wall seconds and standard output of a command that must succeed."""
    seconds, _, out = execute(command, LIMIT_SECONDS)
    if not out:
        sys.exit(f"failed: {' '.join(command)}")
    return seconds, out


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/hashlife")
    parser.add_argument("--pattern", required=True, help="the file of the workload soup-2048")
    parser.add_argument("--soups", type=int, default=30_000)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    quicklife: list[float] = []
    ours: dict[int, list[float]] = {threads: [] for threads in LEAST_RATIOS}
    results = set()
    with tempfile.TemporaryDirectory() as scratch:
        rle = f"{scratch}/soup.rle"
        timed([args.binary, args.pattern, "-e", f'save "{rle}"; population'])
        for _ in range(args.runs):
            quicklife.append(timed(["bgolly", "-a", "QuickLife", "-M", "8000", "-m", "4096", "-i", "4096", rle])[0])
            for threads, times in ours.items():
                search = f"search {args.soups} C1 seed demo"
                seconds, out = timed([args.binary, "--json", "--threads", str(threads), "-e", search])
                times.append(seconds)
                results.add(out)
    if len(results) > 1 or json.loads(results.pop())["soups"] != str(args.soups):
        sys.exit("the searches differ, or are incomplete")

    yardstick = statistics.median(quicklife)
    print(f"QuickLife: {yardstick:.2f} s")
    missed = False
    for threads, times in ours.items():
        rate = args.soups / statistics.median(times)
        ratio = rate * yardstick / APGSEARCH_SOUPS
        print(f"--threads {threads}: {rate:.0f} soups a second, {rate * yardstick:.0f} in that time ({ratio:.1f}x)")
        missed |= ratio < LEAST_RATIOS[threads]
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
