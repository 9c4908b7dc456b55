"""Lengths, exponents and indices: one number, or a range of them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from . import _native
from ._errors import InputError
from ._numbers import integer


class Span(NamedTuple):
    """The numbers from `first` to `last`, both included. Without a last one they go on for ever."""

    first: int
    last: int | None

    def closed(self, name: str) -> tuple[int, int]:
        """The two ends, for a question that needs both."""
        if self.last is None:
            raise InputError(f'the range of {name} needs an end, as in "1..10"')
        return self.first, self.last


def is_range(given: object) -> bool:
    """Whether this is a `range`, or a range as the command line writes it."""
    return isinstance(given, range) or (isinstance(given, str) and ".." in given)


def is_limit(given: object) -> bool:
    """Whether this is infinity, as a number or as the command line writes it."""
    return not isinstance(given, int) and str(given) in (str(math.inf), "oo", "Infinity")


def reach(given: Any, name: str) -> Span | None:
    """The same as `span`, or None for the limit."""
    return None if is_limit(given) else span(given, name)


def has_tower(given: object) -> bool:
    """Whether this is text for a number that is too long to write out, or for a range up to one."""
    return isinstance(given, str) and _native.is_tower(given.rpartition("..")[2])


def without_tower(given: str, equivalent: Callable[[str, int], int]) -> Span:
    """The same with a number for the tower. `equivalent` finds one from a least number on."""
    start, dots, tower = given.rpartition("..")
    first = _native.parse_integer(start) if dots else 1
    last = equivalent(tower, first)
    return Span(first if dots else last, last)


def span(given: Any, name: str) -> Span:
    """One number, or a range that is not empty and has a step of 1."""
    if not is_range(given):
        only = _native.parse_integer(given) if isinstance(given, str) else integer(given, name)
        return Span(only, only)
    if isinstance(given, range):
        if not given or given.step != 1:
            raise InputError(f"this range of {name} must have a step of 1, and not be empty")
        return Span(given[0], given[-1])
    first, _, last = given.partition("..")
    if not first.strip():
        raise InputError(f'the range of {name} needs a start, as in "0..10"')
    is_endless = not last.strip() or is_limit(last.strip())
    return Span(_native.parse_integer(first), None if is_endless else _native.parse_integer(last))


def as_range(given: Any, name: str) -> range:
    """A range of either spelling, which must have an end."""
    if isinstance(given, range):
        return given
    first, last = span(given, name).closed(name)
    if last < first:
        raise InputError(f"the range {given} is empty: put the smaller end first")
    return range(first, last + 1)
