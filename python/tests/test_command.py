"""The `hashlife` command that the package installs."""

import os
import signal
import subprocess
import sysconfig

import pytest

COMMAND = os.path.join(sysconfig.get_path("scripts"), "hashlife")


def test_it_prints_what_the_first_release_printed(root):
    release = root / "tests/released/bcb2978"
    assert subprocess.check_output([COMMAND, "-f", "script.hl"], cwd=release) == (release / "script.out").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "status"), [(["--version"], 0), (["-e", "assert 1 > 2"], 1), (["--nonsense"], 2)]
)
def test_exit_statuses(arguments, status):
    assert subprocess.run([COMMAND, *arguments], capture_output=True, check=False).returncode == status


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_an_interrupt_stops_it_as_it_does_the_program():
    # A child would inherit it if interrupts were ignored, as in a job in the background.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    command = [COMMAND, "-e", "rule B2/S; soup 64 64 50 1; series 1 by 1; step 10^9"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert b"Traceback" not in child.communicate()[1]
    assert child.returncode == 130
