"""The sizes of boards, and grids of numbers on them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from . import _native
from ._errors import InputError
from ._numbers import integer, shown
from ._sequences import listed


def sides(rows: Any, columns: Any = None) -> tuple[Any, Any]:
    """The rows and the columns, from both, from a pair, or from text such as "8x8" or "3x1..40"."""
    if columns is not None:
        return rows, columns
    given = (
        re.split("[xX\N{MULTIPLICATION SIGN}]", rows.removeprefix("board:"))
        if isinstance(rows, str)
        else rows
    )
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise InputError(
            f'a board is its rows and columns, such as (8, 8) or "8x8", not {shown(rows)}'
        )
    first, second = (
        _native.parse_integer(side) if isinstance(side, str) and ".." not in side else side
        for side in given
    )
    return first, second


def grid(given: Any, name: str) -> list[list[int]] | list[int]:
    """Rows of integers that are all as long, or one flat list of them."""
    is_array = getattr(given, "ndim", 1) == 2
    lines = list(given.tolist() if is_array and hasattr(given, "tolist") else listed(given, name))
    if not any(isinstance(line, Iterable) for line in lines):
        return [integer(value, f"each number of {name}") for value in lines]
    rows = [
        [integer(value, f"each number of {name}") for value in listed(row, name)] for row in lines
    ]
    if len(set(map(len, rows))) > 1:
        raise InputError(f"the rows of {name} must all be as long as each other")
    return rows
