"""Proves the recurrences of some OEIS entries about arrays, and times each.

    python examples/oeis_arrays.py [ID ...]

The entries are by R. H. Hardin. Their terms and lines are from the OEIS (https://oeis.org, The OEIS
Foundation, CC BY-SA 4.0). Three of them give no recurrence.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import matwalk

At = Callable[[int, int], Any]
Rule = Callable[[At], object]
Offsets = list[tuple[int, int]]

ROOK = [(0, 1), (0, -1), (1, 0), (-1, 0)]
BISHOP = [(1, 1), (-1, -1), (1, -1), (-1, 1)]


def near(at: At, offsets: Offsets) -> list[int]:
    """The values at those offsets that lie on the array."""
    return [value for offset in offsets if (value := at(*offset)) is not None]


def every(rows: int, columns: int, test: Callable[..., object]) -> Rule:
    """The rule that every block of this shape passes a test of its values, row by row."""
    block = [(r, c) for r in range(rows) for c in range(columns)]
    return lambda at: at(rows - 1, columns - 1) is None or test(*near(at, block))


def counts_its(targets: list[int]) -> Rule:
    """The rule that each x has exactly x neighbours equal to `targets[x]`."""
    return lambda at: at(0, 0) == near(at, ROOK).count(targets[at(0, 0)])


def rim(rows: int, columns: int, test: Callable[[list[int]], object]) -> Rule:
    """The rule that every block's rim passes a test. It goes clockwise, back to its first cell."""
    top = [(0, c) for c in range(columns - 1)] + [(r, columns - 1) for r in range(rows - 1)]
    cells = [*top, *((rows - 1 - r, columns - 1 - c) for r, c in top), (0, 0)]
    return lambda at: at(rows - 1, columns - 1) is None or test(near(at, cells))


def two_each_way(values: list[int]) -> bool:
    """Whether the values rise twice and fall twice."""
    return sum(a < b for a, b in pairwise(values)) == sum(a > b for a, b in pairwise(values)) == 2


def line_sum(line: Offsets, is_listed: bool) -> Rule:
    """The rule that this line of every 3 X 3 block has, or has not, one of some sums."""
    return lambda at: at(2, 2) is None or (sum(near(at, line)) in (0, 2, 3, 6, 7)) == is_listed


class Entry(NamedTuple):
    """An entry's definition, its first terms, a later one by its index, and its recurrence."""

    values: int
    width: int
    rules: Rule | list[Rule]
    terms: list[int]
    later: tuple[int, int]
    claim: str | None = None
    #: How many rows the arrays of a(1) have.
    first_rows: int = 1
    renamed: bool = False


ENTRIES = {
    "A188702": Entry(
        2, 5, lambda at: at(0, 0) == 1 or 0 not in near(at, [(1, 0), (1, 1)]),
        [32, 144, 1665, 11556], (19, 628477682370006669),
        "Empirical: a(n) = a(n-1) +49*a(n-2) +107*a(n-3) -154*a(n-4) -404*a(n-5) +250*a(n-6) "
        "+472*a(n-7) -278*a(n-8) -168*a(n-9) +131*a(n-10) -9*a(n-11) -7*a(n-12) +a(n-13)",
    ),
    "A196074": Entry(
        5, 4, counts_its([0, 3, 2, 1, 4]), [0, 0, 1, 8, 39], (30, 195823809542),
        "Empirical: a(n) = a(n-2) +4*a(n-3) +14*a(n-4) +23*a(n-5) -2*a(n-6) +24*a(n-7) +44*a(n-8) "
        "-133*a(n-9) -186*a(n-10) -317*a(n-11) -363*a(n-12) +372*a(n-13) +825*a(n-14) -50*a(n-15) "
        "-513*a(n-16) +173*a(n-17) +42*a(n-18) +441*a(n-19) +835*a(n-20) +563*a(n-21) "
        "+336*a(n-22) -1995*a(n-23) -4044*a(n-24) -1095*a(n-25) +4154*a(n-26) +1656*a(n-27) "
        "-395*a(n-28) +3391*a(n-29) -709*a(n-30) -3210*a(n-31) -1608*a(n-32) -2382*a(n-33) "
        "-47*a(n-34) -219*a(n-35) +91*a(n-36) +1032*a(n-37)",
    ),
    "A196076": Entry(5, 6, counts_its([0, 3, 2, 1, 4]), [0, 2, 8, 60], (23, 114445600714047)),
    "A203184": Entry(
        5, 1, lambda at: at(0, 0) <= max(near(at, ROOK), default=0),
        [1, 5, 25, 95], (24, 9474416502527),
        "Empirical: a(n) = 5*a(n-1) -10*a(n-2) +20*a(n-3) -15*a(n-4) +21*a(n-5) -7*a(n-6) "
        "+8*a(n-7) -a(n-8) +a(n-9).",
    ),
    "A206113": Entry(
        4, 4, [rim(2, 3, two_each_way), rim(3, 2, two_each_way)],
        [6028, 22624, 88596], (18, 1887667465500000),
        "Empirical: a(n) = 115*a(n-3) for n>6.", first_rows=2,
    ),
    # This entry is about 2 X n arrays, so its horizontal neighbours are vertical here.
    "A231524": Entry(
        2, 2, lambda at: at(0, 0) == 1 or 2 * sum(v := near(at, ROOK[2:] + BISHOP)) <= len(v),
        [4, 10, 34, 107], (25, 3349844553061),
        "Empirical: a(n) = 4*a(n-1) - 3*a(n-2) + a(n-3) + 6*a(n-4) - 18*a(n-5).",
    ),
    "A234225": Entry(
        5, 7, every(2, 2, lambda a, b, c, d: abs(a + d - b - c) == 3),
        [137536, 293316, 648536], (19, 110246083106456),
        "Empirical: a(n) = 10*a(n-1) +16*a(n-2) -460*a(n-3) +789*a(n-4) +7170*a(n-5) "
        "-23944*a(n-6) -39920*a(n-7) +246076*a(n-8) -38440*a(n-9) -1115136*a(n-10) "
        "+1151040*a(n-11) +2005056*a(n-12) -3657600*a(n-13) -331776*a(n-14) +3456000*a(n-15) "
        "-1658880*a(n-16).", first_rows=2,
    ),
    "A251313": Entry(
        2, 5, every(2, 2, lambda a, b, c, d: max(a, d) <= abs(b - c)),
        [149, 720, 3369], (20, 1105323374632293),
        "Empirical: a(n) = 13*a(n-1) -77*a(n-2) +305*a(n-3) -889*a(n-4) +1888*a(n-5) -2951*a(n-6) "
        "+3420*a(n-7) -2877*a(n-8) +1673*a(n-9) -645*a(n-10) +176*a(n-11) -83*a(n-12) +28*a(n-13) "
        "-6*a(n-14) +4*a(n-15) for n>17", first_rows=2,
    ),
    "A252530": Entry(
        4, 8,
        [
            *(line_sum([(r, c) for c in range(3)], True) for r in range(3)),
            *(line_sum([(r, c) for r in range(3)], False) for c in range(3)),
            line_sum([(k, k) for k in range(3)], True),
            line_sum([(k, 2 - k) for k in range(3)], False),
        ],
        [932, 1000, 1760], (26, 13501202432),
        "Empirical: a(n) = 12*a(n-3) - 32*a(n-6) for n>8.", first_rows=3,
    ),
    "A260012": Entry(
        2, 7,
        rim(3, 3, lambda v: any(
            "".join(map(str, v[1:])) in 2 * p for p in ("00000101", "00010101", "01010101")
        )),
        [436, 1232, 6944], (21, 114381212785152),
        "Empirical: a(n) = 8*a(n-2) +108*a(n-4) -288*a(n-6) -1828*a(n-8) +4768*a(n-10) "
        "+4128*a(n-12) -11008*a(n-14) -4608*a(n-16) +4096*a(n-18) for n>21", first_rows=3,
    ),
    "A275263": Entry(
        3, 5, lambda at: at(0, 0) not in near(at, [(-2, -1), (-2, 1), (-1, -1)]),
        [41, 1944, 3728], (18, 159957516502554584), renamed=True,
    ),
    "A298052": Entry(
        2, 5, lambda at: near(at, ROOK + BISHOP).count(at(0, 0)) in (1, 2, 4, 6),
        [3, 23, 23, 73], (31, 4051405413), renamed=True,
    ),
}  # fmt: skip


def proved(entry: Entry) -> matwalk.Formula:
    """The entry's formula, once it has given the entry's terms."""
    graph = matwalk.arrays(entry.values, entry.width, entry.rules, renamed=entry.renamed)
    formula: matwalk.Formula = matwalk.formula(graph, length=entry.first_rows, offset=1)
    assert formula(range(1, len(entry.terms) + 1)) == entry.terms
    assert formula(entry.later[0]) == entry.later[1]
    return formula


if __name__ == "__main__":
    for name in sys.argv[1:] or ENTRIES:
        began, entry = time.perf_counter(), ENTRIES[name]
        formula = proved(entry)
        verdict = f"; the entry's line {formula.check(entry.claim)}" if entry.claim else ""
        seconds = time.perf_counter() - began
        print(f"{name}: order {len(formula.signature)} in {seconds:.3f} s{verdict}", flush=True)
