"""Spreads a soup search over a Dask cluster, and adds up the results.

python dask_search.py 100000                           # on worker processes of this machine
python dask_search.py 100000000 --scheduler ADDRESS    # on a cluster whose workers have hashlife
"""

import argparse

import hashlife as hl
from distributed import Client, as_completed


def search(client: Client, soups: int, seed: str, batch: int = 10_000) -> hl.Haul:
    """What `hl.search(soups, seed=seed)` gives, from batches of soups that any worker may take."""
    starts = range(0, soups, batch)
    batches = [client.submit(hl.search, min(batch, soups - start), seed=seed, start=start) for start in starts]
    total = hl.search(0, seed=seed)
    for _, haul in as_completed(batches, with_results=True):
        total += haul
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("soups", type=int)
    parser.add_argument("--seed", default="demo")
    parser.add_argument("--scheduler", help="its address")
    args = parser.parse_args()
    # A process has one store, at which its threads take turns. So workers are processes of one thread.
    with Client(args.scheduler) if args.scheduler else Client(threads_per_worker=1) as client:
        client.run(hl.configure, memory="1G", threads=1)
        haul = search(client, args.soups, args.seed)
    print(haul)
    for entry in haul.objects[-10:]:
        print(f"{entry.count:8}  {entry.name or entry.apgcode}, first in {entry.samples[0]}")


if __name__ == "__main__":
    main()
