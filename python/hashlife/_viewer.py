"""The page's canvas as a widget for notebooks."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any

try:
    import anywidget
    import traitlets
except ImportError as error:
    raise ImportError("a viewer needs anywidget: pip install anywidget, and reload the notebook's page") from error

from . import _core
from ._errors import Error

if TYPE_CHECKING:
    from ._pattern import Pattern

# Each needs only those before it.
_MODULES = ("numbers.js", "dom.js", "camera.js", "frame.js", "painter.js", "viewport.js", "widget.js")


def _one_module() -> str:
    """A widget is a single module, so these are joined, without their imports of each other."""
    return "".join(re.sub(r"(?m)^import .*\n", "", _core.page_file(name)) for name in _MODULES)


class Viewer(anywidget.AnyWidget):
    """Shows a pattern and plays it. `pattern` is the generation that it has reached."""

    _esm = _one_module()
    height = traitlets.Int().tag(sync=True)

    def __init__(self, pattern: Pattern, height: int) -> None:
        super().__init__(height=height)
        self._first = pattern
        self._show(pattern)
        self.on_msg(self._answer)

    def _show(self, pattern: Pattern) -> None:
        self._scene = pattern._handle.scene()
        self.pattern = pattern

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        """A request may ask for a step or a reset. It is answered with the facts, and a frame if it has a view."""
        try:
            if "step" in request:
                self._show(self.pattern.step(int(request["step"])))
            if "reset" in request:
                self._show(self._first)
            frames = [self._scene.frame(json.dumps(request["view"]))] if "view" in request else []
            self.send({"id": request["id"], "facts": json.loads(self._scene.facts())}, frames)
        except (Error, KeyboardInterrupt) as error:
            self.send({"id": request["id"], "error": str(error) or "interrupted"})
