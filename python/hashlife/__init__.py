"""Conway's Life and other cellular automata, exactly and far into the future.

>>> import hashlife as hl
>>> hl.load("acorn")[10**100].population
633

Start at `load` or `Pattern`. x grows rightwards and y downwards, and every number is exact.
"""

import atexit
import os

from . import _answers, _core
from ._answers import *
from ._errors import Error, FileError, InternalError, InvalidError, OutOfMemoryError, PatternWarning
from ._pattern import Pattern
from ._picture import Picture
from ._results import Census, Growth, Identity, Match, Matches, Object, Objects, Row
from ._settings import configure, stats
from ._soups import Haul, hashsoup, search, soup
from ._sources import load, patterns, read

__version__: str = _core.VERSION

__all__ = [
    "Census",
    "Error",
    "FileError",
    "Growth",
    "Haul",
    "Identity",
    "InternalError",
    "InvalidError",
    "Match",
    "Matches",
    "Object",
    "Objects",
    "OutOfMemoryError",
    "Pattern",
    "PatternWarning",
    "Picture",
    "Row",
    "configure",
    "hashsoup",
    "load",
    "patterns",
    "read",
    "search",
    "soup",
    "stats",
]
__all__ += _answers.__all__

atexit.register(_core.before_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_core.before_fork,
        after_in_parent=_core.after_fork_in_parent,
        after_in_child=_core.after_fork_in_child,
    )
