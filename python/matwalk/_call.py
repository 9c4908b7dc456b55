"""What every public function does with its keyword arguments."""

from __future__ import annotations

import inspect
import json
import math
import textwrap
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Protocol, TypeVar, get_args

from . import _native
from ._approximation import Approximation
from ._errors import FLAGS, Error, InputError, Plan
from ._keywords import Options
from ._numbers import flag, from_lowest_terms, shown
from ._output import Sink, text_of, write_to

Function = TypeVar("Function", bound=Callable[..., Any])

#: Writes an answer in a format, by calls of a sink.
Write = Callable[[str, Sink, _native.Control], None]

# The line of a docstring that `takes` replaces with the keywords.
_PLACE_IN_HELP = "**keywords: Those of the signature."
_HELP_WIDTH = 92


class Question(Protocol):
    """A native question whose answer is a number, a list of them, or a list of such lists."""

    def numbers(self, control: _native.Control) -> Any:
        """The exact answer."""

    def write(self, format: str, sink: Sink, control: _native.Control) -> None:
        """The answer as the command line writes it."""


def takes(group: type) -> Callable[[Function], Function]:
    """Puts the keywords of a `TypedDict` in a function's signature and help, for `Call` to check.

    The function is not wrapped, so that a small call pays nothing for this.
    """

    def declare(function: Function) -> Function:
        signature = inspect.signature(function)
        *parameters, _ = signature.parameters.values()
        lines = []
        for name, annotation in group.__annotations__.items():
            kind, help = get_args(annotation)
            default = False if kind is bool else None
            parameters.append(
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            )
            lines += textwrap.wrap(f"{name}: {help}", _HELP_WIDTH, subsequent_indent="    ")
            if kind in (bool, bool | None):
                FLAGS.add(name)
        FLAGS.update(parameter.name for parameter in parameters if parameter.default is False)
        vars(function)["__signature__"] = signature.replace(parameters=parameters)
        help_text = inspect.cleandoc(function.__doc__ or "")
        function.__doc__ = help_text.replace(_PLACE_IN_HELP, "\n    ".join(lines))
        return function

    return declare


@cache
def _names(*groups: type) -> frozenset[str]:
    return frozenset(name for group in groups for name in group.__annotations__)


class Call:
    """The arguments of one call of a function that `takes` keywords.

    Attributes:
        given: The arguments by name, without those that are None or have their default of False.
        is_unweighted: Whether `weight=None` was spelt out, which is how networkx ignores weights.
    """

    def __init__(self, function: Any, keywords: Mapping[str, Any], **named: Any) -> None:
        parameters = function.__signature__.parameters
        self.given: dict[str, Any] = {}
        self.is_unweighted = "weight" in keywords and keywords["weight"] is None
        for name, value in (*named.items(), *keywords.items()):
            if name not in parameters:
                called = function.__qualname__
                raise TypeError(f"{called}() got an unexpected keyword argument {name!r}")
            if value is None or (value is False and parameters[name].default is False):
                continue
            if name in FLAGS:
                value = flag(value, name)
            if value is not False or parameters[name].default is not False:
                self.given[name] = value

    def among(self, *groups: type) -> dict[str, Any]:
        """The arguments that were given of these groups."""
        names = _names(*groups)
        return {name: value for name, value in self.given.items() if name in names}

    @property
    def is_written(self) -> bool:
        """Whether the answer is wanted as text."""
        return "format" in self.given or "output" in self.given

    @property
    def is_exact(self) -> bool:
        """Whether every digit of each number is wanted."""
        return "digits" not in self.given and "summary" not in self.given

    @property
    def has_costs(self) -> bool:
        """Whether the entries and the answers are costs, which may be infinite."""
        return str(self.given.get("semiring", "boolean")) != "boolean"

    def control(self, dry_run: bool = False) -> _native.Control:
        """The modulus, the method, the limits and the observers, for the native module."""
        settings = self.among(Options)
        if "progress" in settings:
            settings["progress"] = _callback(settings["progress"])
        if "mod" in self.given:
            settings["mod"] = self.given["mod"]
        if dry_run:
            settings["dry_run"] = True
        return _native.Control(settings)

    def answer(
        self, compute: Callable[[_native.Control], Any], write: Write, default_format: str = "text"
    ) -> Any:
        """The answer in the form that was asked for: computed, written, or only planned."""
        if "dry_run" in self.given:
            return self._plan(compute, write, default_format)
        if not self.is_written:
            return compute(self.control())
        format, control = self.given.get("format"), self.control()
        if "output" not in self.given:
            return text_of(lambda sink: write(format or "", sink, control))
        output = self.given["output"]
        write_to(output, format, default_format, lambda format, sink: write(format, sink, control))
        return None

    def _plan(
        self, compute: Callable[[_native.Control], Any], write: Write, default_format: str
    ) -> Plan:
        control = self.control(dry_run=True)
        try:
            if self.is_written:
                write(self.given.get("format", default_format), len, control)
            else:
                compute(control)
        except Error as stopped:
            if stopped.plan is None:
                raise
            return stopped.plan
        return Plan()

    def numbers(self, question: Question, control: _native.Control) -> Any:
        """The numbers that answer a question, with as many digits as were asked for."""
        if self.is_exact and not self.has_costs:
            return question.numbers(control)
        # Digits are proved as they are written, so they come as text, and so does infinity.
        written = json.loads(text_of(lambda sink: question.write("json", sink, control)))
        texts = written["counts"] if "counts" in written else written["count"]
        return texts if "summary" in self.given else number_of(texts, "digits" in self.given)

    def ask(self, question: Question) -> Any:
        """The answer to a question whose numbers need no arranging."""
        return self.answer(lambda control: self.numbers(question, control), question.write)


def number_of(text: Any, is_rounded: bool) -> Any:
    """The number that the library has written, or those of nested lists."""
    if not isinstance(text, str):
        return [number_of(one, is_rounded) for one in text]
    if text.endswith("inf"):
        return math.inf if text == "inf" else -math.inf
    if is_rounded:
        return Approximation(text)
    above, *below = map(_native.parse_integer, text.split("/"))
    return from_lowest_terms(above, *below) if below else above


def _callback(progress: Any) -> Callable[[str, float], object]:
    if callable(progress):
        callback: Callable[[str, float], object] = progress
        return callback
    if not hasattr(progress, "set_description"):
        raise InputError(f"progress is a function or a tqdm bar, and cannot be {shown(progress)}")

    def move_bar(stage: str, share: float) -> None:
        progress.total = progress.total or 100
        progress.set_description(stage, refresh=False)
        progress.update(round(share * progress.total) - progress.n)

    return move_bar
