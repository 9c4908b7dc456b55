"""The functions that start from a recurrence."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._call import Call, takes
from ._errors import InputError
from ._formula import Formula, answer_formula
from ._keywords import Average, Computing, Detail, Lengths, Page, Recurrence
from ._numbers import integer, is_instance, shown
from ._sequences import by_index, listed
from ._terms import terms_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Term(Recurrence, Average, Detail, Computing, total=False):
    pass


class _Solve(Recurrence, Page, total=False):
    pass


# The ways to give a recurrence, each with the keywords that go with it.
_WAYS = {
    "recurrence": {"of", "initial", "offset"},
    "signature": {"signature", "initial", "offset"},
    "gf": {"gf"},
}


@takes(_Term)
def term(
    recurrence: Any = None,
    n: Lengths | Sequence[int] | None = None,
    mod: int | None = None,
    *,
    sum: bool = False,
    **keywords: "Unpack[_Term]",
) -> Any:
    """Term `n` of a linear recurrence, or a list of the terms in a range.

    >>> term("a(n) = 3*a(n-1) + 2*n^2 + 1; a(0) = 2", 30)
    1132401226519576
    >>> term(range(8), signature=[1, 1], initial=[0, 1])
    [0, 1, 1, 2, 3, 5, 8, 13]
    >>> term("0..10", gf="1/(1-2x)", sum=True)
    2047

    Args:
        recurrence: Equations and initial values as on paper, separated by semicolons, commas or new
            lines. Or a `Formula`. With `signature` or `gf` it is left out, and `n` comes first.
        n: An index, a range or a list of them, or `math.inf` for the limit. An index before the
            first runs the recurrence backwards.
        mod: Any modulus from 1.
        sum: Adds up the terms of the range, which may have no end, as in "0..".
        **keywords: Those of the signature.
    """
    call = Call(term, keywords, mod=mod, sum=sum)
    if n is None and ("signature" in call.given or "gf" in call.given):
        recurrence, n = None, recurrence
    return terms_of(read_recurrence(recurrence, call), n, call)


@takes(_Solve)
def solve(recurrence: Any = None, *, mod: int | None = None, **keywords: "Unpack[_Solve]") -> Any:
    """The proved `Formula` of a recurrence.

    >>> solve("h(n) = 2h(n-1) + 1; h(1) = 1").signature
    [3, -2]

    Args:
        recurrence: Text as for `term`. With `signature` or `gf` it is left out.
        mod: A prime modulus.
        **keywords: Those of the signature.
    """
    if isinstance(recurrence, Formula):
        raise InputError("this is a Formula already, so there is nothing to solve")
    call = Call(solve, keywords, mod=mod)
    return answer_formula(call, read_recurrence(recurrence, call).formula)


def read_recurrence(recurrence: Any, call: Call) -> _native.Recurrence:
    """The recurrence of a call, in whichever way it is given."""
    given = call.among(Recurrence)
    ways = [way for way in _WAYS if way in given] + ["recurrence"] * (recurrence is not None)
    if len(ways) != 1:
        raise InputError(
            "give a recurrence in one way: as text, as signature= and initial=, or as gf=. With "
            "the last two, give mod= by its name"
        )
    allowed = set() if isinstance(recurrence, Formula) else _WAYS[ways[0]]
    for name in given.keys() - allowed:
        raise InputError(f"{name}= does not go with a recurrence that is given in this way")
    if "gf" in given:
        text = str(given["gf"]) if is_instance(given["gf"], "sympy", "Expr") else given["gf"]
        return _native.Recurrence.of_generating_function(text, call.control())
    initial, first = by_index(given.get("initial", []), "initial")
    offset = integer(given.get("offset", first or 0), "offset")
    if "signature" in given:
        if "initial" not in given:
            raise InputError("signature= needs the first terms, as initial=")
        signature = listed(given["signature"], "signature")
        return _native.Recurrence.of_signature(signature, initial, offset)
    if isinstance(recurrence, Formula):
        return recurrence._recurrence(call)
    if not isinstance(recurrence, str):
        raise InputError(
            f'a recurrence is text, such as "a(n) = 2a(n-1) + 1; a(0) = 0", and cannot be '
            f"{shown(recurrence)}"
        )
    if "of" in given and "initial" in given:
        raise InputError("initial= is for the first sequence: with of=, put the values in the text")
    return _native.Recurrence.typed(recurrence, given.get("of"), initial, offset, call.control())
