"""A picture file in memory."""

from __future__ import annotations

import base64
import os

from . import _core
from ._errors import InvalidError
from ._reading import Path, expanded


class Picture(bytes):
    """The bytes of a PNG, GIF or SVG file, which a notebook shows.

    >>> hl.load("glider").gif(4).format
    'gif'
    """

    @property
    def format(self) -> str:
        """One of "png", "gif" and "svg"."""
        return {b"\x89PNG": "png", b"GIF8": "gif"}.get(self[:4], "svg")

    def save(self, path: Path) -> None:
        """Writes the file, atomically."""
        if os.path.splitext(path)[1].lower() not in ("", f".{self.format}"):
            raise InvalidError(f"this picture is {self.format.upper()}, so the name must end in .{self.format}")
        _core.write_file(expanded(path), self)

    def __repr__(self) -> str:
        return f"<Picture: {len(self):,} bytes of {self.format.upper()}>"

    __str__ = __repr__

    def _repr_png_(self) -> bytes | None:
        return bytes(self) if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.decode() if self.format == "svg" else None

    def _repr_html_(self) -> str | None:
        # Not every notebook viewer knows the type image/gif, but all take HTML.
        if self.format != "gif":
            return None
        return f'<img alt="An animation of the pattern" src="data:image/gif;base64,{base64.b64encode(self).decode()}">'


def picture(content: bytes, path: Path | None) -> Picture:
    """A picture, which is also saved if there is a path."""
    made = Picture(content)
    if path is not None:
        made.save(path)
    return made
