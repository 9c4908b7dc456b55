"""The functions that find a formula or a polynomial: from a matrix, or from some terms."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._bivariate import bivariate_formula
from ._call import Call, takes
from ._errors import InputError
from ._formula import answer_formula
from ._graph import open_graph
from ._keywords import Computing, Kept, Lengths, Opening, OtherLengths, Page, Selection, Steps
from ._lengths import span
from ._numbers import integer
from ._question import Walks
from ._sequences import by_index

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Formula(OtherLengths, Selection, Steps, Kept, Opening, Page, total=False):
    pass


class _Polynomial(Opening, Computing, total=False):
    pass


@takes(_Formula)
def formula(
    G: Any,
    source: Any = None,
    target: Any = None,
    closed: bool = False,
    *,
    moves: Lengths | None = None,
    mod: int | None = None,
    **keywords: Unpack[_Formula],
) -> Any:
    """The `Formula` of a(n), the number of walks with n moves, proved from the matrix.

    Counts that are split by a statistic have a `BivariateFormula`.

    >>> formula("keypad", source=1).signature
    [0, 6, 0, -4]

    Args:
        G: A matrix or a graph of any kind that `Graph` takes, or a name such as "board:8x8".
        source: Where walks may start, given as for `count`.
        target: Where they may end.
        closed: Keeps the walks that end where they began.
        moves: The moves of the first term, such as 1 or "1..". The default is 0.
        mod: A prime modulus.
        **keywords: Those of the signature.
    """
    call = Call(
        formula, keywords, moves=moves, source=source, target=target, closed=closed, mod=mod
    )
    walks = Walks(G, call)
    # Here the digits are those of the growth rate, and the counts stay exact.
    walks.settings.pop("digits", None)
    name, lengths = walks.lengths(default=0)
    first, last = span(lengths, name)
    if last not in (first, None):
        raise InputError(f"a formula has no last term, so give only the first: {name}={first}")
    question = walks.open_question("series", name, first)
    if walks.is_split:
        return call.answer(partial(bivariate_formula, question), question.write_bivariate)
    return answer_formula(call, question.formula)


@takes(Page)
def guess(
    terms: Any,
    *,
    mod: int | None = None,
    offset: int | None = None,
    fractions: bool = False,
    **keywords: Unpack[Page],
) -> Any:
    """The `Formula` of the shortest recurrence that fits some terms, with at least one to spare.

    >>> guess([0, 1, 1, 2, 3, 5, 8]).signature
    [1, 1]

    Args:
        terms: Integers or fractions: a sequence, a mapping or pandas Series by index, or the
            `pathlib.Path` of a file such as a b-file.
        mod: A prime modulus.
        offset: The index of the first term. The default is the terms' own, or else 0.
        fractions: Allows fractions as coefficients. Terms that are fractions imply it.
        **keywords: Those of the signature.

    Raises:
        NoSolutionError: If the terms are too few to confirm any recurrence.
    """
    call = Call(guess, keywords, mod=mod, fractions=fractions)
    if isinstance(terms, os.PathLike):
        values, first, step = _native.read_terms(terms, call.control())
        if step != 1 and offset is None:
            raise InputError(
                f"the indices rise by {step}, but a recurrence numbers its terms one by one: give "
                "offset= to number them from there"
            )
    else:
        values, first = by_index(terms, "the terms")
    first = (first or 0) if offset is None else integer(offset, "offset")
    return answer_formula(call, partial(_native.guess, values, first, "fractions" in call.given))


@takes(_Polynomial)
def polynomial(
    A: Any, *, minimal: bool = False, mod: int | None = None, **keywords: Unpack[_Polynomial]
) -> Any:
    """The coefficients of det(xI - A), lowest first.

    >>> polynomial([[1, 2], [3, 4]])
    [-2, -5, 1]

    Args:
        A: A matrix or a graph of any kind that `Graph` takes.
        minimal: Gives the minimal polynomial instead. A modulus must then be prime.
        mod: Any modulus from 1.
        **keywords: Those of the signature.
    """
    call = Call(polynomial, keywords, minimal=minimal, mod=mod)
    matrix = open_graph(A, call, is_matrix=True)._matrix
    return call.ask(_native.Polynomial(matrix, "minimal" in call.given))
