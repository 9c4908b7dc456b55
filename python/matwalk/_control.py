"""The keyword arguments that every computing function takes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, Protocol, TypedDict

from . import _native
from ._errors import InputError
from ._numbers import integer, shown


class Bar(Protocol):
    """What matwalk uses of a tqdm progress bar."""

    n: Any
    total: Any

    def update(self, n: Any) -> object:
        """Moves the bar on by so much."""

    def set_description(self, desc: str, refresh: bool) -> object:
        """Names the stage."""


class Options(TypedDict, total=False):
    """The keyword arguments that every computing function takes.

    Attributes:
        progress: A tqdm bar, or a function to call with the name of the current stage and the
            share of it that is done, from 0 to 1. An exception in it cancels the work.
        max_time: Refuses work that would take more seconds than this. The default is a day.
        max_memory: Refuses work that would need more bytes than this. The default is what is free.
        verify: Recomputes the answer another way, and raises `Error` if the two differ.
        method: Forces a method. Every method gives the same answer.
    """

    progress: Callable[[str, float], object] | Bar | None
    max_time: float | None
    max_memory: int | float | None
    verify: bool
    method: Literal["auto", "dp", "squaring", "recurrence"]


def control(options: Options, mod: object = None) -> _native.Control:
    """The settings of one call, for the native module."""
    for name in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    max_memory, max_time = options.get("max_memory"), options.get("max_time")
    if max_memory is not None:
        max_memory = min(integer(max_memory, "max_memory"), 2**64 - 1)
        if max_memory < 0:
            raise InputError("max_memory is a number of bytes, 0 or more")
    if not isinstance(max_time, int | float | None):
        raise InputError(f"max_time is a number of seconds, and cannot be {shown(max_time)}")
    return _native.Control(
        None if mod is None else integer(mod, "mod"),
        str(options.get("method", "auto")),
        bool(options.get("verify")),
        max_memory,
        max_time,
        _callback(options.get("progress")),
    )


def _callback(progress: Any) -> Callable[[str, float], object] | None:
    if progress is None or callable(progress):
        callback: Callable[[str, float], object] | None = progress
        return callback
    if not hasattr(progress, "set_description"):
        raise InputError(f"progress is a function or a tqdm bar, and cannot be {shown(progress)}")

    def move_bar(stage: str, share: float) -> None:
        progress.total = progress.total or 100
        progress.set_description(stage, refresh=False)
        progress.update(round(share * progress.total) - progress.n)

    return move_bar
