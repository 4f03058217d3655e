"""Patterns from files and by name."""

from collections.abc import Iterator

from . import _core, _reading
from ._errors import InvalidError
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


def read(
    path: Path, rule: str | Pattern | None = None, *, markings: bool = False, rules: Folders = ()
) -> Iterator[Pattern]:
    """Each pattern of a file, a folder or a zip, or of standard input for "-", with its `source`.

    The arguments are those of `load`. A pattern that cannot be read raises, and the iterator can then go on.
    """
    collection, folders = _core.Collection([_reading.expanded(path)]), _reading.folder_list(rules)
    reading = (_reading.in_rule(rule_argument(rule), markings, folders), None, markings, folders)

    def pattern_of(item: tuple[str, _core.Handle | BaseException]) -> Pattern:
        source, outcome = item
        if isinstance(outcome, BaseException):
            is_placed = not isinstance(outcome, InvalidError) or source in str(outcome)
            raise outcome if is_placed else InvalidError(f"{source}: {outcome}")
        pattern = wrap(outcome)
        pattern._source_name = source
        return pattern

    return map(pattern_of, iter(lambda: collection.next(reading), None))


def patterns(word: str | None = None) -> list[str]:
    """The names of the built-in patterns; or of all those, and of all named objects, that have a word.

    >>> hl.patterns()[:2], hl.load("acorn").author
    (['block', 'beehive'], 'Charles Corderman, 1971')
    >>> hl.patterns("galaxy")
    ['koks-galaxy']
    """
    return _core.builtin_names(word)
