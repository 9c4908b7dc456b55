"""Exact numbers from whatever stands for one. The native module reads `int` and `float` itself."""

from __future__ import annotations

import numbers
import operator
import reprlib
import sys
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from ._errors import InputError, LimitError

Number: TypeAlias = int | Fraction

_DOUBLE_BITS = sys.float_info.mant_dig

# A decimal with a larger exponent would take minutes to write out, with no way to interrupt it.
_MAX_DECIMAL_EXPONENT = 1_000_000


def shown(value: object) -> str:
    """A short form of a value, for a message."""
    try:
        return reprlib.repr(value)
    except ValueError:  # Python refuses to print very long integers.
        return f"this {type(value).__name__}"


def is_instance(given: object, package: str, name: str) -> bool:
    """Whether an object is of a class of another package, which is not imported to find out."""
    return isinstance(given, getattr(sys.modules.get(package), name, ()))


def is_boolean(value: object) -> bool:
    """Whether a value is Python's or numpy's true or false."""
    return isinstance(value, bool) or is_instance(value, "numpy", "bool_")


def flag(value: Any, name: str) -> bool:
    """The argument called `name`, which must be true or false. Anything else is a mistake."""
    if is_boolean(value) or (type(value) is int and value in (0, 1)):
        return bool(value)
    raise InputError(f"{name} must be True or False, and is {shown(value)}")


def is_encodable(text: str) -> bool:
    """Whether a string can cross to Rust, which takes no lone surrogates."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def ratio(value: Any) -> tuple[int, int]:
    """The numerator and the denominator of a number. A float is the decimal that it shows."""
    if isinstance(value, numbers.Rational):
        return int(value.numerator), int(value.denominator)
    if isinstance(value, Decimal):
        return _decimal_ratio(value)
    if isinstance(value, float):
        return _float_ratio(float.__repr__(value), _DOUBLE_BITS)
    if (numpy := sys.modules.get("numpy")) is not None:
        if isinstance(value, numpy.floating):
            text = numpy.format_float_scientific(value)
            return _float_ratio(text, min(numpy.finfo(value).nmant + 1, _DOUBLE_BITS))
        if isinstance(value, numpy.bool_):
            return int(value), 1
    if is_instance(value, "sympy", "Float"):
        return _sympy_float_ratio(value)
    if is_instance(value, "flint", "fmpq"):
        return int(value.p), int(value.q)
    try:
        return operator.index(value), 1
    except TypeError:
        raise InputError(f"{shown(value)} is not an integer, a fraction or a float") from None


def _sympy_float_ratio(value: Any) -> tuple[int, int]:
    """The shortest decimal that rounds to a Float at its own precision. Its repr may be shorter."""
    import mpmath.libmp

    binary, bits = value._mpf_, value._prec
    if bits == _DOUBLE_BITS and mpmath.libmp.from_float(float(value)) == binary:
        return ratio(float(value))
    digits = mpmath.libmp.prec_to_dps(bits)
    while mpmath.libmp.from_str(text := mpmath.libmp.to_str(binary, digits), bits, "n") != binary:
        digits += 1
    return _float_ratio(text, min(bits, _DOUBLE_BITS))


def _float_ratio(text: str, bits: int) -> tuple[int, int]:
    decimal = Decimal(text)
    if decimal.is_finite() and decimal.copy_abs() >= 2**bits:
        raise InputError(
            f"the float {text} is so large that it may have been rounded; give it as an int"
        )
    return _decimal_ratio(decimal)


def _decimal_ratio(value: Decimal) -> tuple[int, int]:
    if not value.is_finite():
        raise InputError(f"{value} is not a finite number")
    if abs(value.adjusted()) > _MAX_DECIMAL_EXPONENT:
        raise LimitError(f"the exponent of {value:.3e} is too large to write out")
    return value.as_integer_ratio()


def integer(value: Any, name: str) -> int:
    """The argument called `name`, which must be a whole number, though it may be a float."""
    if type(value) is int:
        return value
    if is_boolean(value):
        raise InputError(f"{name} must be an integer, and is {value}")
    try:
        numerator, denominator = ratio(value)
    except InputError as error:
        raise InputError(f"{name} must be an integer: {error}") from None
    if denominator != 1:
        raise InputError(f"{name} must be an integer, and is {shown(value)}")
    return numerator


@numbers.Rational.register
class _LowestTerms:
    """`Fraction` copies any `Rational` as it is, which saves it a gcd that takes quadratic time."""

    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator = numerator
        self.denominator = denominator


def from_lowest_terms(numerator: int, denominator: int) -> Fraction:
    """The fraction of two coprime integers, of which the second is positive."""
    pair: Any = _LowestTerms(numerator, denominator)
    return Fraction(pair)
