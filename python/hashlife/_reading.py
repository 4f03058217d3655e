"""From rule strings, texts, names and files to the compiled module's handles."""

from __future__ import annotations

import errno
import functools
import os
import re
from collections.abc import Iterable
from typing import TypeAlias

from . import _core
from ._errors import NotFoundError, as_file_error

Path: TypeAlias = str | os.PathLike[str]
Folders: TypeAlias = Path | Iterable[Path]
Rule: TypeAlias = str | _core.Handle | None


def expanded(path: Path) -> str:
    return os.path.expanduser(os.fsdecode(path))


def folder_list(folders: Folders) -> list[str]:
    """The folders of rule files, each of which must exist."""
    listed = [expanded(folder) for folder in ([folders] if isinstance(folders, str | os.PathLike) else folders)]
    for folder in listed:
        if not os.path.isdir(folder):
            raise NotFoundError(errno.ENOENT, "there is no such folder of rules", folder)
    return listed


@functools.cache
def life() -> _core.Handle:
    return _core.rule("B3/S23", False, [])


def in_rule(rule: Rule, markings: bool, folders: list[str]) -> _core.Handle | None:
    """A handle that has the rule, if one is given."""
    if rule is None or isinstance(rule, _core.Handle):
        return rule
    return life() if rule == "B3/S23" else _core.rule(rule, markings, folders)


def from_text(text: str | bytes, rule: Rule, markings: bool, folders: list[str]) -> _core.Handle:
    """The pattern in the text of any format."""
    content = text.encode() if isinstance(text, str) else text
    return _core.read_bytes(content, (in_rule(rule, markings, folders), None, markings, folders))


def from_source(
    source: Path, rule: Rule, markings: bool, folders: list[str], beside: _core.Handle | None = None
) -> _core.Handle:
    """The pattern in a file, or the second for `FILE:2`; or if there is none, a built-in pattern, an apgcode or RLE."""
    path = expanded(source)
    if os.path.isfile(path if os.path.exists(path) else re.sub(r":[0-9]+\Z", "", path)):
        folders = [os.path.dirname(path) or ".", *folders]
        return _core.read_file(path, (in_rule(rule, markings, folders), beside, markings, folders))
    content = (_core.inline_pattern(path) or "").encode() or _read_whole(path)
    return _core.read_bytes(content, (in_rule(rule, markings, folders), beside, markings, folders))


def _read_whole(path: str) -> bytes:
    """The content of a pipe or a device, which can be read only once."""
    try:
        with open(path, "rb") as stream:
            return stream.read()
    except FileNotFoundError:
        raise NotFoundError(errno.ENOENT, _core.no_such_pattern(path)) from None
    except OSError as error:
        raise as_file_error(error) from None
