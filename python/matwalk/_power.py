"""Powers of a matrix, for a number or for the letter n."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._call import Call, takes
from ._errors import Error, InputError
from ._formula import closed_function, typeset
from ._keywords import Computing, Counting, Lengths, Opening, Vectors, Zeros
from ._numbers import is_instance
from ._output import text_of
from ._question import Walks
from ._small import other_small_power

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Power(Vectors, Zeros, Counting, Opening, Computing, total=False):
    pass


@takes(_Power)
def power(A: Any, n: Lengths, mod: int | None = None, **keywords: Unpack[_Power]) -> Any:
    """The square matrix `A` to the power `n`, exactly, or modulo `mod`.

    >>> power([[2, 1], [1, 1]], -2)
    [[2, -3], [-3, 5]]
    >>> power([[1, 1], [1, 0]], 10, right=[1, 2])
    [199, 123]

    Args:
        A: A matrix or a graph of any kind that `Graph` takes. Entries are integers, fractions or
            floats. A float stands for the decimal that it shows, so 0.1 is 1/10.
        n: Any integer, a range of them to add up, or `math.inf` for the limit. A negative one
            asks for a power of the inverse. The letter "n" asks for a `ClosedForm`, and a sympy
            symbol for its `to_sympy`.
        mod: Any modulus from 1.
        **keywords: Those of the signature.

    Returns:
        The power, in the kind of `A`. An array or a DataFrame has `dtype=object`. A scipy matrix
        keeps its class if every entry fits `int64`. A graph of networkx or igraph gives a dict of
        dicts, and a name or a file gives nested lists. With `left` or `right` the answer is a
        vector, and with both it is a number.

    Raises:
        NoSolutionError: If `n` is negative and `A` has no inverse, or if there is no limit.
    """
    if not keywords:
        if (small := _native.small_power(A, n, mod)) is not None:
            return small
        if type(n) is int and (small := other_small_power(A, n, mod)) is not None:
            return small
    call = Call(power, keywords, mod=mod)
    if is_instance(n, "sympy", "Symbol") or (isinstance(n, str) and n == "n"):
        return _closed_form(Walks(A, call, is_matrix=True), None if isinstance(n, str) else n)
    walks = Walks(A, call, is_matrix=True)
    question = walks.question_for("power", "moves", n, "the exponent")
    return call.answer(partial(walks.table, question), question.write, "plain")


def _closed_form(walks: Walks, symbol: Any) -> Any:
    if "nonzero" in walks.call.given:
        raise InputError("nonzero=True needs a number for the exponent")

    def compute(control: _native.Control) -> Any:
        form = ClosedForm(walks, control)
        return form if symbol is None else form.to_sympy(symbol)

    def write(format: str, sink: Any, control: _native.Control) -> None:
        ClosedForm(walks, control)._inner.write(format, sink, control)

    return walks.call.answer(compute, write)


class ClosedForm:
    """Each entry of a matrix's n-th power as a closed form in n. `power(A, "n")` makes one.

    >>> form = power([[2, 1], [0, 2]], "n")
    >>> form[0, 1]
    'a(n) = n*2^n/2 for n >= 0'
    """

    __module__ = "matwalk"

    def __init__(self, walks: Walks, control: _native.Control) -> None:
        self._graph = walks.graph
        self._vectors = {side: walks.settings.get(side) for side in Vectors.__annotations__}
        self._inner = walks.open_question("power", "moves", 0).table_formula(control)

    @property
    def holds_from(self) -> int:
        """The least n from which every entry's form holds. It is 0 if the matrix has an inverse."""
        return self._inner.holds_from

    def __getitem__(self, place: tuple[int, int]) -> str:
        if min(place) < 0 or (entry := self._inner.entry(*place)) is None:
            raise IndexError(f"the power has no entry {place}")
        return entry

    def write(self, format: str = "text") -> str:
        """The closed forms as "text", "json", "latex", "gp", "mathematica" or "sympy"."""
        return text_of(lambda sink: self._inner.write(format, sink, _native.Control({})))

    def to_sympy(self, n: Any = None) -> Any:
        """The power as a sympy matrix, which is exact at every exponent from 0 on.

        Args:
            n: The symbol for the exponent. The default is `sympy.Symbol("n")`.
        """
        import sympy

        n = sympy.Symbol("n") if n is None else n
        closed = closed_function(self.write("sympy"))(n)
        walks = Walks(self._graph, Call(power, self._vectors, as_typed=True))
        questions = (walks.question("power", "moves", (k, k)) for k in range(self.holds_from))
        early = [question.numbers(walks.call.control()) for question in questions]

        def entry(row: int, column: int) -> Any:
            cases = [(table[row][column], sympy.Eq(n, k)) for k, table in enumerate(early)]
            return sympy.Piecewise(*cases, (closed[row, column], True))

        return sympy.Matrix(*closed.shape, entry) if early else closed

    def _repr_latex_(self) -> str | None:
        try:
            return typeset(self.write("latex"))
        except Error:
            return None

    def __str__(self) -> str:
        return self.write().rstrip()

    def __repr__(self) -> str:
        return f"<matwalk.ClosedForm of a power of {len(self._graph)} rows>"

    def __getstate__(self) -> dict[str, Any]:
        return {"graph": self._graph, "vectors": self._vectors}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(power(state["graph"], "n", **state["vectors"])))
