"""The exceptions, and the library's messages in the words of Python."""

from __future__ import annotations

import re
import sys
import warnings
from dataclasses import dataclass, field
from typing import Any

#: The keywords that are true or false. `takes` adds each as it meets it.
FLAGS: set[str] = set()

# The library names a setting as `Owner::name` or `Owner::name(value)`.
_SETTING = re.compile(r"`(?:([A-Z]\w*)::(\w+)(?:\(([^`]*)\))?|(guess_fractions))`")

# The settings whose keyword has another name.
_RENAMED = {
    "at_rank": "rank",
    "each": "per",
    "from": "source",
    "guess_fractions": "fractions",
    "matching": "match",
    "modulo": "mod",
    "shares": "stats",
    "significant_digits": "digits",
    "to": "target",
}

# The library's enumerations, and the keyword that takes each.
_CHOICES = {"Method": "method", "InputFormat": "input_format"}


@dataclass(frozen=True)
class Plan:
    """How a question would be answered, and what that should cost. It prints as a few lines.

    Attributes:
        method: The method that was chosen. It is "auto" for work that is no matrix power.
        dimension: The rows of the matrix that is left after reduction.
        digits: The estimated digits of the longest number.
        bytes: The estimated peak memory.
        seconds: The estimated time.
    """

    method: str = "auto"
    dimension: int = 0
    digits: float = 0.0
    bytes: float = 0.0
    seconds: float = 0.0
    _text: str = field(default="The answer takes no work.", repr=False)

    def __str__(self) -> str:
        return self._text


class Error(Exception):
    """The base of every error that matwalk raises."""

    __module__ = "matwalk"

    #: For work that was refused as too large, its estimates.
    plan: Plan | None = None


class InputError(Error, ValueError):
    """The question or its input is malformed."""

    __module__ = "matwalk"


class LimitError(Error):
    """The work is past a limit of time, memory or size."""

    __module__ = "matwalk"


class NoSolutionError(Error, ValueError):
    """The answer is no: there is no inverse, no such tour, or no confirmed recurrence."""

    __module__ = "matwalk"


def exception(kind: str, message: str, plan: tuple[Any, ...] | None) -> Error:
    """The exception for an error of the library. The native module calls this."""
    classes = {"Input": InputError, "Limit": LimitError, "NoSolution": NoSolutionError}
    error = classes.get(kind, Error)(in_python(message))
    if plan is not None:
        error.plan = Plan(*plan)
    return error


def in_python(message: str) -> str:
    """A message of the library, with a keyword argument for each setting that it names."""
    return _SETTING.sub(lambda found: _argument(found[1], found[2] or found[4], found[3]), message)


def _argument(owner: str | None, name: str, value: str | None) -> str:
    if owner in _CHOICES:
        return f'{_CHOICES[owner]}="{name.lower()}"'
    if (owner, name) == ("Walks", "limit"):
        return "math.inf"
    name = _RENAMED.get(name, name)
    if name in FLAGS:
        return f"{name}={value != 'false'}"
    return f'{name}="{value}"' if value and value[0].isalpha() else f"{name}={value or ''}"


def note(line: str) -> None:
    """Prints a line that was asked for on standard error."""
    print(in_python(line), file=sys.stderr)


def warn(message: str) -> None:
    """Gives a warning of the library, at the line that called this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(in_python(message), stacklevel=level)
