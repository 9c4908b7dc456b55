"""The `Formula` class, and the functions about recurrences."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, overload

from . import _native
from ._control import Options, control
from ._errors import Error, InputError, LimitError
from ._numbers import Number, integer, is_encodable, shown

if TYPE_CHECKING:
    from typing_extensions import Unpack

# A notebook typesets no formula with more initial terms than this, or that takes more seconds.
_MAX_TYPESET_TERMS = 100
_MAX_TYPESET_SECONDS = 5


class Formula:
    """The shortest linear recurrence of a sequence a(n), and what follows from it.

    `formula`, `solve` and `guess` make one. Print it for its generating function, its growth and
    its closed form.
    """

    __module__ = "matwalk"

    def __init__(self, native: _native.Formula) -> None:
        self._inner = native

    @property
    def signature(self) -> list[Number]:
        """The c1, c2, ... of a(n) = c1 a(n-1) + c2 a(n-2) + ..., without trailing zeros."""
        return self._inner.signature

    @property
    def initial(self) -> list[Number]:
        """The terms from the index `offset` up to `holds_from`, which is not included."""
        return self._inner.initial

    @property
    def offset(self) -> int:
        """The index of the first term."""
        return self._inner.first_index

    @property
    def holds_from(self) -> int:
        """The least index from which the recurrence always holds."""
        return self._inner.holds_from

    @property
    def mod(self) -> int | None:
        """The modulus, if there is one."""
        return self._inner.modulus

    @property
    def proved(self) -> bool:
        """Whether it is proved, from a matrix or a recurrence. A guess never is."""
        return self._inner.evidence[1] is None

    def write(self, format: str = "text", **options: Unpack[Options]) -> str:
        """The formula as "text", "json", "latex", "oeis", "gp", "mathematica" or "sympy"."""
        return self._inner.write(str(format), control(options))

    def to_sympy(self, n: Any = None, **options: Unpack[Options]) -> Any:
        """The closed form as a sympy expression, which is exact at every index from `offset` on.

        Args:
            n: The symbol for the index. The default is `sympy.Symbol("n")`.
            **options: See `Options`.
        """
        import sympy

        if self.mod is not None:
            raise InputError("a formula under a modulus has no closed form")
        try:
            program = compile(self.write("sympy", **options), "<matwalk>", "exec")
        except SyntaxError as error:
            raise LimitError(f"Python cannot read this closed form: {error.msg}") from error
        names: dict[str, Any] = {}
        exec(program, names)
        n = sympy.Symbol("n") if n is None else n
        # Any terms before the last that the recurrence needs follow no rule.
        initial = self.initial
        irregular = enumerate(initial[: len(initial) - len(self.signature)], self.offset)
        cases = [(value, sympy.Eq(n, index)) for index, value in irregular]
        closed = names["closed"](n)
        return sympy.Piecewise(*cases, (closed, True)) if cases else closed

    def _repr_latex_(self) -> str | None:
        if self.holds_from - self.offset > _MAX_TYPESET_TERMS:
            return None
        try:
            lines = self.write("latex", max_time=_MAX_TYPESET_SECONDS).splitlines()
        except Error:
            return None
        displays = [line[2:-2].strip() for line in lines if line.startswith(r"\[")]
        return r"$$\begin{gathered}" + r" \\ ".join(displays) + r"\end{gathered}$$"

    def __str__(self) -> str:
        return self.write().rstrip()

    def __repr__(self) -> str:
        modulo = "" if self.mod is None else f" modulo {shown(self.mod)}"
        return (
            f"<matwalk.Formula{modulo} with signature {shown(self.signature)} "
            f"from n = {self.holds_from}>"
        )

    def _key(self) -> tuple[object, ...]:
        return tuple(self.signature), tuple(self.initial), self.offset, self.mod

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Formula) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __getstate__(self) -> tuple[Any, ...]:
        evidence, meaning = self._inner.evidence, self._inner.meaning
        return self.signature, self.initial, self.offset, evidence, meaning, self.mod

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        signature, initial, offset, evidence, meaning, mod = state
        settings = control({}, mod)
        self._inner = _native.Formula(signature, initial, offset, evidence, meaning, settings)


@overload
def term(
    recurrence: str,
    n: int,
    mod: int | None = None,
    *,
    of: str | None = None,
    **options: Unpack[Options],
) -> Number: ...


@overload
def term(
    recurrence: str,
    n: range,
    mod: int | None = None,
    *,
    of: str | None = None,
    **options: Unpack[Options],
) -> list[Number]: ...


def term(
    recurrence: str,
    n: int | range,
    mod: int | None = None,
    *,
    of: str | None = None,
    **options: Unpack[Options],
) -> Number | list[Number]:
    """Term `n` of a recurrence that is written as on paper, or a list of the terms in a range.

    >>> term("a(n) = 3*a(n-1) + 2*n^2 + 1; a(0) = 2", 30)
    1132401226519576

    Args:
        recurrence: Equations and initial values, separated by semicolons, commas or new lines.
        n: An index, as the text counts them. One before the first runs the recurrence backwards.
        mod: Any modulus from 1.
        of: Which sequence of several is meant. The default is the first that is defined.
        **options: See `Options`.
    """
    _check_text(recurrence, of)
    settings = control(options, mod)
    if not isinstance(n, range):
        index = integer(n, "the index")
        return _native.terms(recurrence, of, index, index, settings)[0]
    if not n:
        return []
    first, last = sorted((n[0], n[-1]))
    return _native.terms(recurrence, of, first, last, settings)[:: n.step]


def solve(
    recurrence: str, *, mod: int | None = None, of: str | None = None, **options: Unpack[Options]
) -> Formula:
    """The proved formula of a recurrence, which is written as for `term`. A modulus must be prime.

    >>> solve("h(n) = 2h(n-1) + 1; h(1) = 1").signature
    [3, -2]
    """
    _check_text(recurrence, of)
    return Formula(_native.solve(recurrence, of, control(options, mod)))


def guess(
    terms: Iterable[Any],
    *,
    mod: int | None = None,
    offset: int = 0,
    fractions: bool = False,
    **options: Unpack[Options],
) -> Formula:
    """The shortest recurrence that fits some terms, with at least one term to spare.

    >>> guess([0, 1, 1, 2, 3, 5, 8]).signature
    [1, 1]

    Args:
        terms: Integers or fractions.
        mod: A prime modulus.
        offset: The index of the first term.
        fractions: Allows fractions as coefficients. Terms that are fractions imply it.
        **options: See `Options`.

    Raises:
        NoSolutionError: If the terms are too few to confirm any recurrence.
    """
    if isinstance(terms, str | bytes) or not isinstance(terms, Iterable):
        raise InputError(f"the terms must be a list of numbers, and are {shown(terms)}")
    settings = control(options, mod)
    return Formula(_native.guess(list(terms), integer(offset, "offset"), bool(fractions), settings))


def _check_text(recurrence: object, of: object) -> None:
    if not isinstance(recurrence, str) or not isinstance(of, str | None):
        raise InputError('a recurrence is text, such as "a(n) = 2a(n-1) + 1; a(0) = 0"')
    if not is_encodable(recurrence + (of or "")):
        raise InputError("the recurrence holds a lone surrogate, which is no character")
