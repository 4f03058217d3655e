"""Patterns from files and by name."""

from . import _core, _reading
from ._pattern import Pattern, rule_argument, wrap
from ._reading import Folders, Path


def load(source: Path, rule: str | Pattern | None = None, *, markings: bool = False, rules: Folders = ()) -> Pattern:
    """The pattern in a file of any format. If there is no such file: a built-in pattern, an apgcode or RLE.

    `rule` overrides the file's. `markings` counts those of History and Super as states. A rule that has only a
    name is sought in the file, in its folder, in the folders `rules`, in HASHLIFE_RULES and in an installed Golly.

    >>> hl.load("gosper-gun")
    <Pattern 'Gosper glider gun' in B3/S23 at generation 0: 36 cells in 36 x 9>
    >>> hl.load("xq4_153", rule="HighLife").rule
    'B36/S23'
    """
    return wrap(_reading.from_source(source, rule_argument(rule), markings, _reading.folder_list(rules)))


def patterns() -> list[str]:
    """The names of the built-in patterns.

    >>> hl.patterns()[:2], hl.load("acorn").author
    (['block', 'beehive'], 'Charles Corderman, 1971')
    """
    return _core.builtin_names()
