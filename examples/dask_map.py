"""Maps a function over patterns on a Dask cluster. They travel as pickles, there and back.

python dask_map.py                        # on worker processes of this machine
python dask_map.py --scheduler ADDRESS    # on a cluster whose workers have hashlife
"""

import argparse

import hashlife as hl
from distributed import Client


def collisions() -> list[hl.Pattern]:
    """Two gliders that meet at right angles, in each of some lanes and phases."""
    glider = hl.Pattern("bo$2bo$3o!")
    return [glider | glider[phase].transform("rcw").shift(20, lane) for lane in range(-6, 7) for phase in range(4)]


def outcome(pattern: hl.Pattern) -> hl.Pattern | None:
    """This runs on a worker."""
    return pattern.stabilize()


def outcomes(client: Client, patterns: list[hl.Pattern]) -> list[hl.Pattern | None]:
    settled: list[hl.Pattern | None] = client.gather(client.map(outcome, patterns))
    return settled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scheduler", help="its address")
    args = parser.parse_args()
    with Client(args.scheduler) if args.scheduler else Client(threads_per_worker=1) as client:
        client.run(hl.configure, memory="1G", threads=1)
        # `is not None`, as a collision that leaves nothing is an empty pattern, which is false.
        settled = [ash for ash in outcomes(client, collisions()) if ash is not None]
    for ash in sorted(settled, key=lambda ash: ash.generation)[-5:]:
        print(f"settles at generation {ash.generation}, with {ash.population} cells")


if __name__ == "__main__":
    main()
