"""Conway's Life and other cellular automata, exactly and far into the future.

>>> import hashlife as hl
>>> hl.load("acorn")[10**100].population
633

Start at `load` or `Pattern`. x grows rightwards and y downwards, and every number is exact.
"""

import atexit
import os

from . import _core
from ._errors import Error, FileError, InternalError, InvalidError, OutOfMemoryError, PatternWarning
from ._pattern import Pattern
from ._picture import Picture
from ._results import (
    Census,
    Comparison,
    Entry,
    Growth,
    Identity,
    Matches,
    Object,
    Objects,
    Period,
    Rect,
    Row,
    Stats,
)
from ._settings import configure, stats
from ._soups import Haul, HaulEntry, Lifespan, hashsoup, search, soup
from ._sources import load, patterns

__version__: str = _core.VERSION

__all__ = [
    "Census",
    "Comparison",
    "Entry",
    "Error",
    "FileError",
    "Growth",
    "Haul",
    "HaulEntry",
    "Identity",
    "InternalError",
    "InvalidError",
    "Lifespan",
    "Matches",
    "Object",
    "Objects",
    "OutOfMemoryError",
    "Pattern",
    "PatternWarning",
    "Period",
    "Picture",
    "Rect",
    "Row",
    "Stats",
    "configure",
    "hashsoup",
    "load",
    "patterns",
    "search",
    "soup",
    "stats",
]

atexit.register(_core.before_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_core.before_fork,
        after_in_parent=_core.after_fork_in_parent,
        after_in_child=_core.after_fork_in_child,
    )
