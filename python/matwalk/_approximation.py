"""A number to so many proved digits."""

from __future__ import annotations

import decimal
from decimal import Decimal
from fractions import Fraction
from functools import total_ordering


@total_ordering
class Approximation:
    """A number to so many significant digits, as `digits=` gives it.

    Its error is proved to be under one unit of its last digit, and it is zero only if the number is
    exactly zero. It can be compared, and `float` converts it. It has no arithmetic, which would
    lose the proof.

    >>> fifth = count([[0.9, 0.1], [0.5, 0.5]], 10**18, source=0, target=0, digits=6)
    >>> print(fifth, float(fifth), fifth.significand, fifth.exponent)
    0.833333 0.833333 833333 -6

    Attributes:
        exponent: The power of ten that the significand is multiplied by. It has no bound.
    """

    __module__ = "matwalk"

    def __init__(self, text: str) -> None:
        self._text = text
        digits, _, power = text.partition("e")
        whole, _, fraction = digits.partition(".")
        # Decimal reads any number of digits, where int has a limit.
        self._digits = Decimal(whole + fraction)
        self.exponent = int(Decimal(power or 0)) - len(fraction)

    @property
    def significand(self) -> int:
        """The digits as one integer, with the number's sign."""
        return int(self._digits)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Approximation({self._text!r})"

    def __format__(self, spec: str) -> str:
        if not spec:
            return self._text
        if abs(self.exponent) >= _MAX_EXPONENT:
            raise OverflowError(f"{self} is too far from 1 for any format but str()")
        return format(self._shifted(0), spec)

    def __float__(self) -> float:
        """The nearest float, which is zero or infinite beyond the range of floats."""
        return float(self._text)

    def __bool__(self) -> bool:
        return bool(self._digits)

    def __hash__(self) -> int:
        return hash(self._shifted(0))

    def __eq__(self, other: object) -> bool:
        pair = self._beside(other)
        return NotImplemented if pair is None else pair[0] == pair[1]

    def __lt__(self, other: object) -> bool:
        pair = self._beside(other)
        return NotImplemented if pair is None else pair[0] < pair[1]

    def _beside(self, other: object) -> tuple[Decimal, float | Fraction | Decimal] | None:
        """Two numbers that compare as this one and `other` do."""
        if isinstance(other, Approximation):
            return self._shifted(other.exponent), other._digits
        if isinstance(other, float):
            # As everywhere in this package, a float is the decimal that it shows.
            return self._shifted(0), Decimal(float.__repr__(other))
        return (self._shifted(0), other) if isinstance(other, int | Fraction | Decimal) else None

    def _shifted(self, places: int) -> Decimal:
        """This number over 10^places, with an exponent that is cut to what a Decimal holds."""
        exponent = max(-_MAX_EXPONENT, min(self.exponent - places, _MAX_EXPONENT))
        return Decimal(f"{self._digits}e{exponent}")


_MAX_EXPONENT = decimal.MAX_EMAX // 2
