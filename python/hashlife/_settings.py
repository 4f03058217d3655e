"""How the shared store uses the machine."""

from typing import Literal

from . import _core, _progress
from ._answers import Stats
from ._results import typed


def configure(
    memory: str | int | None = None,
    threads: int | None = None,
    *,
    algorithm: Literal["auto", "hashlife", "streamlife"] | None = None,
    progress: bool | None = None,
) -> None:
    """Changes the settings that are given, at any time. None of them changes a result.

    `memory` bounds the store that all patterns share, in bytes or as "512M" or "1.5GiB". At first it is half of the
    machine's, and `threads` is its cores. `progress` is whether long calls show how far they have come.

    >>> hl.configure(memory="2G", threads=1)
    >>> hl.stats().threads
    1
    """
    _core.configure(None if memory is None else str(memory), threads, algorithm)
    if progress is not None:
        _progress.is_wanted = progress


def stats() -> Stats:
    """What the store holds, and how the engine runs."""
    answer: Stats = typed(_core.stats())
    return answer
