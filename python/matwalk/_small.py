"""Small powers of arrays and of fractions, by way of the native path for small lists of `int`."""

from __future__ import annotations

import math
import sys
from fractions import Fraction
from typing import Any

from ._native import small_power

# The native path takes no larger matrix.
_MAX_SIZE = 64

# Python's own gcd, which takes quadratic time, reduces the fractions.
_MAX_DENOMINATOR_BITS = 2000


def other_small_power(matrix: Any, n: int, mod: object) -> Any:
    """The power of a small integer array, or of small lists with fractions. Otherwise None."""
    if type(matrix) is list:
        return _of_fractions(matrix, n) if mod is None and len(matrix) <= _MAX_SIZE else None
    numpy = sys.modules.get("numpy")
    if numpy is None or type(matrix) is not numpy.ndarray or matrix.size > _MAX_SIZE**2:
        return None
    rows = small_power(matrix.tolist(), n, mod) if matrix.dtype.kind in "iuO" else None
    return None if rows is None else numpy.array(rows, dtype=object)


def _of_fractions(rows: list[Any], n: int) -> list[list[int | Fraction]] | None:
    if not all(type(row) is list and len(row) == len(rows) for row in rows):
        return None
    if {type(entry) for row in rows for entry in row} - {int} != {Fraction}:
        return None
    common = math.lcm(*[entry.denominator for row in rows for entry in row])
    if not 0 <= n * common.bit_length() <= _MAX_DENOMINATOR_BITS:
        return None
    scaled = [[entry.numerator * (common // entry.denominator) for entry in row] for row in rows]
    if (numerators := small_power(scaled, n, None)) is None:
        return None
    below = common**n
    return [
        [Fraction(above, below) if above % below else above // below for above in row]
        for row in numerators
    ]
