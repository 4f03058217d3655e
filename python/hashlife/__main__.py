"""The `hashlife` command, which is also `python -m hashlife`."""

import signal
import sys

from . import _core


def main() -> int:
    """Runs the same program that `cargo install` builds, and returns its exit status."""
    # The program listens for Ctrl-C itself, unless it was started with that ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.main(["hashlife", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
