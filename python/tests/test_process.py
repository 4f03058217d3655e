"""The shared store under signals, threads, forks, panics and a memory limit."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import hashlife as hl
import pytest

unix = pytest.mark.skipif(os.name != "posix", reason="needs signals, forks or terminals")

# Chaos that grows at the speed of light, so this step never ends.
ENDLESS = "hl.soup(64, 64, seed=1, rule='B2/S')[10**9]"


@unix
@pytest.mark.parametrize("call", [ENDLESS, "hl.search(10**12)", "hl.load('acorn').series(10**12)"])
def test_ctrl_c_ends_a_long_call_and_leaves_everything_usable(script, call):
    # That the timer's thread gets to run shows that the call has released the GIL.
    code = f"""
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        acorn = hl.load("acorn")[100]
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(acorn.goto(5206).population)
    """
    assert script(code) == "633"


def test_an_interrupted_search_keeps_its_soups(script):
    code = """
        import _thread, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, _thread.interrupt_main).start()
        try:
            hl.search(10**12, seed="cut")
        except KeyboardInterrupt as stop:
            print(stop.haul.stopped, stop.haul.counts == hl.search(stop.haul.soups, seed="cut").counts)
    """
    assert script(code) == "True True"


def test_ctrl_c_ends_the_wait_for_another_threads_call(script):
    code = f"""
        import _thread, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=lambda: {ENDLESS}, daemon=True).start()
        threading.Timer(0.3, _thread.interrupt_main).start()
        try:
            while True:
                hl.load("block")
        except KeyboardInterrupt:
            print("interrupted")
    """
    assert script(code) == "interrupted"


@unix
def test_a_signal_handler_can_save_a_pattern_during_a_long_call(script, tmp_path):
    code = """
        import signal, sys
        best = hl.load("acorn")
        signal.signal(signal.SIGALRM, lambda *_: sys.exit(best.save("best.rle")))
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        hl.search(10**12)
    """
    script(code)
    assert hl.load(tmp_path / "best.rle") == hl.load("acorn")


@unix
def test_a_call_that_remembers_nothing_finishes_among_endless_forks(script):
    code = """
        import os, time
        from concurrent.futures import ThreadPoolExecutor
        verified = ThreadPoolExecutor().submit(hl.load("acorn").verify, 5206)
        while not verified.done():
            time.sleep(0.06)
            os.waitpid(os.fork() or os._exit(0), 0)
        print(verified.result().population)
    """
    assert script(code) == "633"


def test_the_interpreter_exits_cleanly_while_a_daemon_thread_is_being_warned(script):
    code = """
        import threading, time, warnings
        warnings.simplefilter("ignore")
        far = hl.load("acorn").shift(10**30, 0)
        threading.Thread(target=lambda: all(iter(far.rle, None)), daemon=True).start()
        time.sleep(0.1)
        print("done")
    """
    assert script(code) == "done"


@pytest.fixture
def little_memory():
    hl.configure(memory="4M")
    yield
    hl.configure(memory="2G")


@pytest.mark.usefixtures("little_memory")
def test_eight_threads_at_once_with_collections_between(plain_step, live):
    def work(seed):
        rule, birth = [("B3/S23", (3,)), ("B36/S23", (3, 6))][seed % 2]
        start = hl.soup(16, 16, seed=seed, rule=rule)
        now = start
        for _ in range(30):
            now = now[1]
            assert hl.soup(200, 200, seed=seed)[now.generation] and now == start[now.generation]
        return live(now) == plain_step(live(start), 30, birth), hl.load("acorn").shift(seed, 0)[5206].population

    collections = hl.stats().collections
    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(work, range(16))) == {(True, 633)}
    assert hl.stats().collections > collections


FORK = """
        child = os.fork()
        if child == 0:
            os._exit(0 if hl.soup(600, 600, seed=2)[300] and acorn[5206].population == 633 else 1)
        print(os.waitpid(child, 0)[1], acorn[10**9].population)
"""


@unix
def test_a_fork_after_a_threaded_step(script):
    code = """
        import os
        hl.configure(threads=2)
        acorn = hl.load("acorn")
        hl.soup(600, 600, seed=1)[300]
    """
    assert script(code.rstrip() + FORK) == "0 633"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_fork_meets_no_thread_that_python_would_warn_of(script):
    code = """
        import os
        hl.configure(threads=2)
        hl.soup(600, 600, seed=1)[300].population
        os.waitpid(os.fork() or os._exit(0), 0)
        print(len(os.listdir("/proc/self/task")))
    """
    assert script(code) == "1"


@unix
def test_a_fork_in_the_middle_of_another_threads_step(script):
    code = """
        import os, threading, time
        from concurrent.futures import Future
        acorn, soup, later = hl.load("acorn"), hl.soup(1000, 1000, seed=1), Future()
        threading.Thread(target=lambda: later.set_result(soup[4000])).start()
        time.sleep(0.05)
    """
    assert script(code.rstrip() + FORK + "        print(later.result() == soup[1999][2001])") == "0 633\nTrue"


def test_two_rules_in_turn_are_right_and_keep_their_results(script, plain_step, live):
    life = high = start = hl.soup(20, 20, seed=4)
    high = high.with_rule("B36/S23")
    for _ in range(8):
        life, high = life[16], high[16]
    assert (live(life), live(high)) == (plain_step(live(start), 128), plain_step(live(start), 128, (3, 6)))

    # Forgetting a rule's results would drop its memos.
    code = """
        soups = [hl.soup(side, side, seed=5, rule=rule) for side, rule in [(100, "B3/S23"), (5, "B36/S23")]]
        memos = [(soup[1000], hl.stats().memos)[1] for soup in soups * 3]
        print(memos == sorted(memos))
    """
    assert script(code) == "True"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_dropped_patterns_are_collected_within_the_limit(script):
    code = """
        def peak():
            return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM")) >> 10

        hl.configure(memory="96M")
        kept, interpreter = hl.load("acorn"), peak()
        for seed in range(4000):
            hl.soup(128, 128, seed=seed)[100]
        print(peak() - interpreter <= 96, hl.stats().collections > 0, kept[5206].population)
    """
    assert script(code) == "True True 633"


@pytest.mark.skipif(sys.platform != "linux", reason="needs an rlimit on addresses")
def test_other_settings_leave_the_memory_limit_alone_under_an_rlimit(script):
    code = """
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        limit, large = hl.stats().memory_limit, hl.soup(8192, 8192, seed=1)
        hl.configure(threads=1)
        print(hl.stats().memory_limit == limit < 1 << 30)
    """
    assert script(code) == "True"


def test_running_out_of_memory_loses_nothing(script):
    code = """
        large = hl.soup(4096, 4096, percent=50, seed=1)
        digest = large.digest()
        for call in (lambda: hl.configure(memory="1M"), lambda: hl.configure(memory="4M") or large[1000]):
            try:
                call()
            except MemoryError as error:
                print(isinstance(error, hl.Error))
        hl.configure(memory="1G")
        print(large.digest() == digest)
    """
    assert script(code) == "True\nTrue\nTrue"


@pytest.mark.parametrize("seconds", [0, 0.1])
def test_a_panic_is_an_exception(seconds):
    with pytest.raises(hl.InternalError, match="a panic that a test asked for"):
        hl._core.provoke_panic(seconds)
    assert hl.load("acorn")[5206].population == 633


@unix
def test_a_terminal_shows_progress_and_then_clears_it():
    screen, terminal = os.openpty()
    command = [
        sys.executable,
        "-c",
        f"import hashlife as hl, signal as s; s.signal(2, s.default_int_handler); {ENDLESS}",
    ]
    with subprocess.Popen(command, stderr=terminal, env={**os.environ, "TERM": "xterm"}) as child:
        os.close(terminal)
        shown = b""
        while b"collections" not in shown:
            shown += os.read(screen, 1000)
        child.send_signal(2)
        while b"KeyboardInterrupt" not in shown:
            shown += os.read(screen, 1000)
    os.close(screen)
    assert shown.startswith(b"\rgeneration ") and b"\r\x1b[KTraceback" in shown


@unix
def test_watch_gives_the_pattern_where_it_was_left():
    screen, terminal = os.openpty()
    code = "import hashlife as hl; g = hl.load('glider'); end = g.watch(4); exit(end != g[end.generation])"
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    with subprocess.Popen([sys.executable, "-c", code], env={**os.environ, "TERM": "xterm"}, **streams) as child:
        os.close(terminal)
        shown = b""
        while b"generation 8" not in shown:
            shown += os.read(screen, 1000)
        os.write(screen, b"q")
        while b"\x1b[?1049l" not in shown:
            shown += os.read(screen, 1000)
    os.close(screen)
    assert child.returncode == 0
