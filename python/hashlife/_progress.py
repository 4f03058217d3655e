"""The line on which a long call shows how far it has come. The compiled module asks for it."""

import os
import sys
import threading
from typing import Any

is_wanted = True


class Line:
    """Shows nothing, as suits a pipe or a log."""

    def show(self, text: str) -> None:
        pass

    def clear(self) -> None:
        pass


class TerminalLine(Line):
    def show(self, text: str) -> None:
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        print(f"\r{text[: columns - 1]}\x1b[K", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        self.show("")


class NotebookLine(Line):
    def __init__(self) -> None:
        self._output: Any = sys.modules["IPython.display"].display({"text/plain": ""}, raw=True, display_id=True)

    def show(self, text: str) -> None:
        self._output.update({"text/plain": text}, raw=True)

    def clear(self) -> None:
        self.show("")


def line() -> Line:
    """A line where this process's user can see it. Threads and worker processes would only fight over it."""
    is_worker = "multiprocessing" in sys.modules and sys.modules["multiprocessing"].parent_process() is not None
    if not is_wanted or is_worker or threading.current_thread() is not threading.main_thread():
        return Line()
    if "IPython.display" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
        return NotebookLine()
    return TerminalLine() if knows_escapes(sys.stderr) else Line()


def knows_escapes(stream: object) -> bool:
    """Whether a stream is a terminal that understands escape sequences."""
    is_terminal = getattr(stream, "isatty", bool)()
    return is_terminal and os.environ.get("TERM") not in ("dumb", "cons25", "emacs")
