"""The terms of a recurrence, however it was given."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from . import _native
from ._call import Call
from ._errors import InputError
from ._keywords import Average, Detail
from ._lengths import as_range, has_tower, is_limit, is_range, reach, without_tower
from ._numbers import integer
from ._sequences import listed

# Terms that are further apart than this are each a question of their own.
_MAX_STEP_IN_ONE_SWEEP = 64


def terms_of(recurrence: _native.Recurrence, n: Any, call: Call) -> Any:
    """One term, a list of those at some indices, or their sum."""

    def terms(first: int | None, last: int | None, is_sum: bool) -> _native.Terms:
        return _native.Terms(recurrence, first, last, is_sum, call.among(Detail, Average))

    if "average" in call.given and not is_limit(n):
        raise InputError("average=True goes only with a limit, whose index is math.inf")
    if "sum" in call.given and is_limit(n):
        raise InputError('sum=True needs a range: for all the terms, give "0.."')
    if has_tower(n):
        if is_range(n) and "sum" not in call.given:
            raise InputError("the terms up to a tower cannot be listed: sum=True gives their sum")
        find = recurrence.equivalent_index
        ends = without_tower(n, lambda tower, least: find(tower, least, call.control()))
        return call.ask(terms(*ends, is_sum=True))

    def one_by_one(indices: Iterable[int], control: _native.Control) -> list[Any]:
        return [call.numbers(terms(index, index, is_sum=True), control) for index in indices]

    is_list = isinstance(n, list | tuple) or getattr(n, "ndim", 0) > 0
    if is_list and "sum" not in call.given:
        chosen = [integer(index, "each index") for index in listed(n, "the indices")]
        return call.answer(lambda control: one_by_one(chosen, control), _refuse)
    if "sum" in call.given or not is_range(n):
        first, last = reach(n, "the index") or (None, None)
        return call.ask(terms(first, last, is_sum=True))
    indices = as_range(n, "indices")
    if indices and indices.step == 1:
        return call.ask(terms(indices[0], indices[-1], is_sum=False))

    def compute(control: _native.Control) -> Any:
        if not indices or abs(indices.step) > _MAX_STEP_IN_ONE_SWEEP:
            return one_by_one(indices, control)
        first, last = sorted((indices[0], indices[-1]))
        return call.numbers(terms(first, last, is_sum=False), control)[:: indices.step]

    return call.answer(compute, _refuse)


def _refuse(*_: object) -> None:
    raise InputError("terms can only be written for a range with a step of 1, such as range(20)")
