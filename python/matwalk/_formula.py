"""The `Formula` class."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native
from ._approximation import Approximation
from ._call import Call, takes
from ._errors import Error, InputError, LimitError
from ._keywords import Computing, Detail, Lengths, Options
from ._numbers import Number, shown
from ._output import Sink, text_of
from ._terms import terms_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

# A notebook typesets no formula with more initial terms than this, or that takes more seconds.
_MAX_TYPESET_TERMS = 100
_MAX_TYPESET_SECONDS = 5


class _Term(Detail, Computing, total=False):
    pass


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `Formula.check` found. It is true if the claim is, and prints as a few words.

    Attributes:
        holds_from: The least n from which the claim always holds, if there is one.
        fails_at: The first n at which it fails, of those that it is made for.
    """

    holds_from: int | None
    fails_at: int | None
    _text: str

    def __bool__(self) -> bool:
        return self.fails_at is None

    def __repr__(self) -> str:
        return self._text


class Formula:
    """The shortest linear recurrence of a sequence a(n), and what follows from it.

    `formula`, `solve` and `guess` make one. Print it for its generating function, its growth and
    its closed form, and call it for a term.

    >>> fibonacci = guess([0, 1, 1, 2, 3, 5, 8])
    >>> fibonacci(100), fibonacci.generating_function
    (354224848179261915075, 'x/(1 - x - x^2)')
    """

    __module__ = "matwalk"

    def __init__(self, native: _native.Formula, digits: int | None = None) -> None:
        self._inner = native if digits is None else native.with_digits(digits)
        self._digits = digits

    @takes(_Term)
    def __call__(
        self, n: Lengths, mod: int | None = None, *, sum: bool = False, **keywords: Unpack[_Term]
    ) -> Any:
        """Term `n`, or a list of the terms in a range.

        Args:
            n: An index, or a range of them.
            mod: Any modulus from 1, unless the formula has its own.
            sum: Adds up the terms of the range.
            **keywords: Those of the signature.
        """
        call = Call(Formula.__call__, keywords, mod=mod, sum=sum)
        return terms_of(self._recurrence(call), n, call)

    def _recurrence(self, call: Call) -> _native.Recurrence:
        """The sequence, for a call that then has this formula's modulus."""
        if self.mod is not None and call.given.setdefault("mod", self.mod) != self.mod:
            raise InputError(f"this formula holds modulo {shown(self.mod)}, so leave mod= out")
        return self._inner.recurrence()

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

    @property
    def spare(self) -> int | None:
        """For a guess, how many terms agree beyond those that fix it."""
        return self._inner.evidence[1]

    @property
    def numerator(self) -> list[Number]:
        """The coefficients above the line of the generating function, lowest first."""
        return self._inner.numerator

    @property
    def denominator(self) -> list[Number]:
        """The coefficients below that line, lowest first. The first is 1."""
        return self._inner.denominator

    @cached_property
    def generating_function(self) -> str:
        """The sum of a(n) x^n, as text that `term` and `sympy.sympify` both read."""
        return self._inner.generating_function(_native.Control({}))

    @cached_property
    def _growth(self) -> tuple[str, str] | None:
        return self._inner.growth(_native.Control({}))

    @property
    def growth(self) -> Approximation | None:
        """The factor by which the terms grow in the long run. Under a modulus it is None."""
        return None if self._growth is None else Approximation(self._growth[1])

    @property
    def growth_kind(self) -> str | None:
        """How the terms go on, such as "exponential", "polynomial", "periodic" or "decaying"."""
        return None if self._growth is None else self._growth[0]

    @cached_property
    def closed_form(self) -> str | None:
        """The closed form as text. Under a modulus it is None."""
        return self._inner.closed_form(_native.Control({}))

    @cached_property
    def asymptotic(self) -> str | None:
        """The form a(n) ~ c n^k r^n as text, or None unless one root outgrows the others."""
        return self._inner.asymptotic(_native.Control({}))

    @takes(Options)
    def check(self, claim: str, **keywords: Unpack[Options]) -> Verdict:
        """Proves or refutes a recurrence for this sequence, for every n.

        >>> solve("a(n) = 2a(n-1) + 1; a(0) = 0").check("Empirical: a(n) = 3*a(n-1) - 2*a(n-2).")
        holds from n = 2

        Args:
            claim: A recurrence, a closed form in powers, or a generating function after "G.f.:",
                such as a line of an OEIS entry. It is made for the range that it states, or else
                wherever all its terms exist.
            **keywords: Those of the signature.
        """
        return Verdict(*self._inner.check(claim, Call(Formula.check, keywords).control()))

    @takes(Options)
    def write(self, format: str = "text", **keywords: Unpack[Options]) -> str:
        """The formula as text.

        Args:
            format: One of "text", "json", "latex", "oeis", "gp", "mathematica" and "sympy".
            **keywords: Those of the signature.
        """
        control = Call(Formula.write, keywords).control()
        return text_of(lambda sink: self._inner.write(format, sink, control))

    @takes(Options)
    def to_sympy(self, n: Any = None, **keywords: Unpack[Options]) -> Any:
        """The closed form as a sympy expression, which is exact at every index from `offset` on.

        Args:
            n: The symbol for the index. The default is `sympy.Symbol("n")`.
            **keywords: Those of the signature.
        """
        import sympy

        if self.mod is not None:
            raise InputError("a formula under a modulus has no closed form")
        n = sympy.Symbol("n") if n is None else n
        # Any terms before the last that the recurrence needs follow no rule.
        initial = self.initial
        irregular = enumerate(initial[: len(initial) - len(self.signature)], self.offset)
        cases = [(value, sympy.Eq(n, index)) for index, value in irregular]
        closed = closed_function(self.write("sympy", **keywords))(n)
        return sympy.Piecewise(*cases, (closed, True)) if cases else closed

    def _repr_latex_(self) -> str | None:
        if self.holds_from - self.offset > _MAX_TYPESET_TERMS:
            return None
        try:
            return typeset(self.write("latex", max_time=_MAX_TYPESET_SECONDS))
        except Error:
            return None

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
        return self.signature, self.initial, self.offset, evidence, meaning, self.mod, self._digits

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        signature, initial, offset, evidence, meaning, mod, *digits = state
        control = _native.Control({} if mod is None else {"mod": mod})
        native = _native.Formula(signature, initial, offset, evidence, meaning, control)
        vars(self).update(vars(Formula(native, *digits)))


def answer_formula(call: Call, find: Callable[[_native.Control], _native.Formula]) -> Any:
    """The formula that `find` gives, in the form that a call asks for."""

    def compute(control: _native.Control) -> Formula:
        return Formula(find(control), call.given.get("digits"))

    def write(format: str, sink: Sink, control: _native.Control) -> None:
        compute(control)._inner.write(format, sink, control)

    return call.answer(compute, write)


def closed_function(program: str) -> Callable[[Any], Any]:
    """The function `closed` that the library's program for sympy defines."""
    try:
        compiled = compile(program, "<matwalk>", "exec")
    except SyntaxError as error:
        raise LimitError(f"Python cannot read this closed form: {error.msg}") from error
    names: dict[str, Any] = {}
    exec(compiled, names)
    closed: Callable[[Any], Any] = names["closed"]
    return closed


def typeset(latex: str) -> str:
    """The library's displayed lines of LaTeX as one display, for a notebook."""
    displays = [line[2:-2].strip() for line in latex.splitlines() if line.startswith(r"\[")]
    return r"$$\begin{gathered}" + r" \\ ".join(displays) + r"\end{gathered}$$"
