"""Matrices whose entries are polynomials in one letter."""

from __future__ import annotations

import re
import sys
from typing import Any

from .._errors import InputError
from .._numbers import is_instance, ratio, shown

# A letter that stands alone, and is not the e of 1e5.
_LETTER = re.compile(r"(?<![^\W\d])(?![eE])[^\W\d_](?![^\W\d])")
_POLYNOMIAL = re.compile(r"[\w+*/^. -]+")


def literal_of_polynomials(given: Any) -> str | None:
    """The matrix as the library reads it, if it is of sympy or of lists and has a polynomial."""
    if is_instance(given, "sympy", "MatrixBase") and given.free_symbols:
        symbol, *others = given.free_symbols
        # The library reads one letter, and a symbol may have any name.
        if not others and not _LETTER.fullmatch(str(symbol)):
            given = given.xreplace({symbol: sys.modules["sympy"].Symbol("x")})
        given = given.tolist()
    if not isinstance(given, list | tuple) or not all(type(row) in (list, tuple) for row in given):
        return None
    # Rows of plain numbers are passed over without a call for each entry.
    unusual = (row for row in given if not {int, float}.issuperset(map(type, row)))
    if not any(_has_letter(entry) for row in unusual for entry in row):
        return None
    return "[[" + "],[".join(",".join(map(_text, row)) for row in given) + "]]"


def _has_letter(entry: Any) -> bool:
    if isinstance(entry, str):
        return _LETTER.search(entry) is not None
    return bool(getattr(entry, "free_symbols", None))


def _text(entry: Any) -> str:
    if not (isinstance(entry, str) or _has_letter(entry)):
        return "{}/{}".format(*ratio(entry))
    text = entry if isinstance(entry, str) else str(entry.expand())
    if not _POLYNOMIAL.fullmatch(text):
        raise InputError(f"{shown(entry)} is no polynomial in one letter, such as 1+2*x^3")
    return text.replace(" ", "")
