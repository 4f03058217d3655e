"""The terminal's animation is the program's, which takes over the keys and the signals, so it runs as a child."""

import operator
import subprocess
import sys
import tempfile
from pathlib import Path

from . import _core, _reading
from ._errors import InvalidError


def watch(start: _core.Handle, step: int) -> _core.Handle:
    """Animates a pattern, and gives it as it was left."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "start.mc.gz").write_bytes(start.pack())
        command = [sys.executable, "-m", "hashlife", "start.mc.gz", "-e", f"watch {operator.index(step)}; save end.mc"]
        watched = subprocess.run(command, cwd=folder, stderr=subprocess.PIPE, text=True, check=False)
        if watched.returncode != 0:
            raise InvalidError(watched.stderr.partition("\n")[0].removeprefix("error: "))
        return _reading.from_source(Path(folder, "end.mc"), start, False, [])
