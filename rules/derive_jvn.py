#!/usr/bin/env python3
"""Writes the rule files of the three JvN rules beside this script. It needs NumPy, and `bgolly` on PATH.

Golly has these rules only as program code. So every neighbourhood is laid out in one pattern and stepped once, and
what comes out is reduced to a decision tree.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

States = NDArray[np.uint8]

RULES = {
    "JvN29": (29, "John von Neumann's rule of 29 states, from the 1940s."),
    "Nobili32": (32, "Renato Nobili's extension of JvN29, from 1994, in which signals can cross."),
    "Hutton32": (32, "Tim Hutton's variant of Nobili32, from 2008, in which construction is simpler."),
}
COLOURS = """
    303030 ff0000 ff7d00 ff9619 ffaf32 ffc84b ffe164 fffa7d fbff00 5959ff 6a6aff 7a7aff 8b8bff 1bb01b 24c824 49ff49
    6aff6a eb2424 ff3838 ff4949 ff5959 b938ff bf49ff c559ff cb6aff 00ff80 ff8040 ffff80 21d7d7 1bb0b0 189c9c 158989
"""
LETTERS = [".", *"ABCDEFGHIJKLMNOPQRSTUVWX", *(f"p{letter}" for letter in "ABCDEFG")]


def de_bruijn(states: int, length: int) -> list[int]:
    """A sequence in which each word of this length occurs once. Always going on with the highest new word gives one."""
    sequence, unused = [0] * (length - 1), dict[tuple[int, ...], int]()
    while left := unused.get(last := tuple(sequence[1 - length :]), states):
        unused[last] = left - 1
        sequence.append(left - 1)
    return sequence


def stepped(rule: str, rows: list[str], width: int) -> States:
    """The next generation of some rows of RLE, in their own box."""
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before.rle"), Path(folder, "after.rle")
        # A cell that never changes, up and to the left, fixes the corner of the result.
        text = "I3$" + "$".join(f"3.{row}" for row in rows) + "!"
        lines = "\n".join(re.findall(r".{0,70}[A-X.$!]", text))
        before.write_text(f"x = 0, y = 0, rule = {rule}\n{lines}\n")
        command = ["bgolly", "-q", "-q", "-a", "JvN", "-M", "4000", "-m", "1", "-o", str(after), str(before)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        body = "".join(after.read_text().splitlines()[1:])
    numbers = {letter: state for state, letter in enumerate(LETTERS)}
    cells, y = np.zeros((len(rows) + 4, width + 4), np.uint8), 0
    for row, ends in re.findall(r"([^$!]*?[A-X])(\d*)[$!]", body):
        counts, letters = zip(*re.findall(r"(\d*)(p?[A-X.])", row), strict=True)
        states = np.repeat([numbers[letter] for letter in letters], [int(count or 1) for count in counts])
        cells[y, : len(states)] = states
        y += int(ends or 1)
    return cells[3:-1, 3:-1]


def transitions(rule: str, states: int) -> States:
    """The next state, by north, west, east, south and centre."""
    middle = de_bruijn(states, 3)
    west, centre, east = middle[:-2], middle[1:-1], middle[2:]
    middle_row, plain = "".join(LETTERS[state] for state in middle), de_bruijn(states, 2)
    table = np.full([states] * 5, 255, np.uint8)
    # That row lies between two plain ones, for each pair of states.
    for first in range(0, len(plain) - 1, states):
        some = plain[first : first + states + 1]
        rows = [row for state in some for row in (f"{len(middle)}{LETTERS[state]}", middle_row)]
        for north, south, row in zip(some, some[1:], stepped(rule, rows, len(middle))[1::2], strict=False):
            table[north, west, east, south, centre] = row[1:-1]
    assert table.max() < states
    return table


def tree_of(table: States) -> list[str]:
    """The distinct nodes, from the lowest level up."""
    lines: list[str] = []
    entries = table.astype(np.uint16)
    for level in range(1, table.ndim + 1):
        numbers: dict[bytes, int] = {}
        rows = entries.reshape(-1, len(table))
        entries = np.array([len(lines) + numbers.setdefault(row.tobytes(), len(numbers)) for row in rows], np.uint16)
        lines += [" ".join(map(str, [level, *np.frombuffer(node, np.uint16)])) for node in numbers]
    return lines


def main() -> None:
    for rule in sys.argv[1:] or RULES:
        states, about = RULES[rule]
        nodes = tree_of(transitions(rule, states))
        colours = [" ".join(map(str, [state, *bytes.fromhex(rgb)])) for state, rgb in enumerate(COLOURS.split())]
        head = [f"@RULE {rule}", "", about, "derive_jvn.py wrote this file.", "", "@TREE", ""]
        settings = [f"num_states={states}", "num_neighbors=4", f"num_nodes={len(nodes)}"]
        lines = [*head, *settings, *nodes, "", "@COLORS", "", *colours[:states], ""]
        Path(__file__).with_name(f"{rule}.rule").write_text("\n".join(lines))


if __name__ == "__main__":
    main()
