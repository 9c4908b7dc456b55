"""The generating function of counts that are split by a statistic."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._call import number_of
from ._output import text_of


@dataclass(frozen=True)
class BivariateFormula:
    """The sum of a(n, k) x^n y^k, proved from the matrix. `formula` makes one for a statistic.

    >>> print(formula("words:01", by="11"))
    (1+x-x*y)/(1-x-x*y-x^2+x^2*y)

    Attributes:
        generating_function: The quotient as text.
        numerator: For each power of x from `offset`, the coefficients of the powers of y from 0.
        denominator: The same, from the constant term 1.
        offset: The index of the first length.
    """

    __module__ = "matwalk"

    generating_function: str
    numerator: list[list[Any]] = field(repr=False)
    denominator: list[list[Any]] = field(repr=False)
    offset: int = field(repr=False)

    def __str__(self) -> str:
        return self.generating_function

    def to_sympy(self) -> Any:
        """The quotient in the sympy symbols x and y."""
        import sympy

        x, y = sympy.symbols("x y")

        def polynomial(rows: list[list[Any]]) -> Any:
            terms = (c * x**n * y**k for n, row in enumerate(rows) for k, c in enumerate(row))
            return sympy.Add(*terms)

        return x**self.offset * polynomial(self.numerator) / polynomial(self.denominator)


def bivariate_formula(question: _native.Walks, control: _native.Control) -> BivariateFormula:
    """The generating function of a native question."""
    found = json.loads(text_of(lambda sink: question.write_bivariate("json", sink, control)))
    above, below = (number_of(found[side], False) for side in ("numerator", "denominator"))
    return BivariateFormula(found["generating_function"], above, below, found["offset"])
