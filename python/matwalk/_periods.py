"""Periods under a modulus."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._call import Call, takes
from ._errors import InputError
from ._formula import Formula
from ._keywords import Computing, Opening, Recurrence, Vectors
from ._question import Walks
from ._recurrences import read_recurrence

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Period(NamedTuple):
    """The least period, and the least exponent or index from which it holds."""

    period: int
    holds_from: int


class _Period(Recurrence, Vectors, Opening, Computing, total=False):
    pass


@takes(_Period)
def period(A: Any = None, mod: int | None = None, **keywords: Unpack[_Period]) -> Any:
    """The proved `Period` of a matrix's powers, or of a recurrence's terms, modulo `mod`.

    >>> period([[1, 1], [1, 0]], 1000)
    Period(period=1500, holds_from=0)
    >>> period("a(n) = 2a(n-1); a(0) = 1", 1000)
    Period(period=100, holds_from=3)

    Args:
        A: A matrix as for `power`, or a recurrence as for `term`. With `signature` or `gf` it is
            left out.
        mod: Any modulus from 1.
        **keywords: Those of the signature.

    Raises:
        LimitError: If a number that the period needs cannot be factored in time.
    """
    call = Call(period, keywords, mod=mod)
    is_text = isinstance(A, str) and _native.Recurrence.resembles(A)
    is_recurrence = A is None or is_text or isinstance(A, Formula)
    for name in call.among(Vectors, Opening) if is_recurrence else call.among(Recurrence):
        raise InputError(
            f"{name}= does not go with a {'recurrence' if is_recurrence else 'matrix'}"
        )
    if is_recurrence:
        find = read_recurrence(A, call).period
    else:
        find = Walks(A, call, is_matrix=True).open_question("power", "moves", 0).period

    def write(format: str, sink: Any, control: _native.Control) -> None:
        find(control).write(format, sink, control)

    return call.answer(lambda control: Period(*find(control).numbers()), write)
