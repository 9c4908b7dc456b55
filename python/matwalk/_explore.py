"""The graph of the states that a rule reaches."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._call import Call, takes
from ._errors import InputError
from ._export import arcs
from ._graph import Graph
from ._keywords import Options
from ._numbers import ratio, shown
from ._sequences import is_keyed, items

if TYPE_CHECKING:
    from typing_extensions import Unpack

State = TypeVar("State", bound=Hashable)

# So many states are each weighed. After them, one is weighed for each so many.
_STATES_PER_WEIGHING = 64


@takes(Options)
def explore(
    start: State,
    successors: Callable[[State], Iterable[State] | Mapping[State, Any]],
    accept: Callable[[State], object] | None = None,
    mark: Callable[[State, State], int] | None = None,
    **keywords: Unpack[Options],
) -> Graph:
    """The graph of every state that can be reached from `start`: a transfer matrix in a few lines.

    Its vertices are the states. It has its own start and ends, which walks use by default.

    >>> no_three_ones = explore(0, lambda run: [0, run + 1] if run < 2 else [0])
    >>> count(no_three_ones, 10)
    504

    Args:
        start: The first state. States may be anything hashable.
        successors: Gives the states that one move leads to. A state given twice is two arcs. It
            may also give a mapping from each such state to the weight of its arc.
        accept: Says whether a walk may end at a state. By default it may end at any.
        mark: Gives the arc from a state to the following one a whole number. Counts are then
            split by the sum of those numbers, unless `exactly` keeps some sums.
        **keywords: Those of the signature.
    """
    call = Call(explore, keywords)
    if not callable(successors) or not (accept is None or callable(accept)):
        raise InputError("successors and accept must be functions of a state")
    if not (mark is None or callable(mark)):
        raise InputError("mark must be a function of a state and the following one")
    control = call.control()
    search = _Search(start, successors, accept, control)
    native = _native.Graph.explore(search.next_places, search.is_end, control)
    if search.weights:
        entries = native.entries()
        values = [search.weights.get((row, column), count) for row, column, count in arcs(entries)]
        weighted = _native.Graph(len(search.states), entries[:2], values, control)
        native = weighted.between(native.starts() or [], native.ends() or [])
    if mark is not None:
        entries, states = native.entries(), search.states
        marks = [mark(states[row], states[column]) for row, column, _ in arcs(entries)]
        marked = _native.Graph.of_marks(len(states), entries, marks, [], [], None)
        native = marked.between(native.starts() or [], native.ends() or [])
    return Graph._of(native, search.states)


class _Search:
    """Numbers the states as they are met, so that the native search handles only numbers."""

    def __init__(
        self,
        start: Any,
        successors: Callable[[Any], Any],
        accept: Callable[[Any], object] | None,
        control: _native.Control,
    ) -> None:
        self.states: list[Any] = []
        #: The weights that were stated, by the places of an arc's two ends.
        self.weights: dict[tuple[int, int], Any] = {}
        self._places: dict[Any, int] = {}
        self._successors, self._accept = successors, accept
        self._control, self._bytes = control, 0
        self._weighed: set[int] = set()
        self._place(start)

    def _place(self, state: Any) -> int:
        try:
            index = self._places.setdefault(state, len(self.states))
        except TypeError as error:
            raise InputError(f"a state must be hashable, and {shown(state)} is not") from error
        if index == len(self.states):
            self.states.append(state)
            if index <= _STATES_PER_WEIGHING:
                self._weigh(state, 1)
            elif index % _STATES_PER_WEIGHING == 0:
                self._weigh(state, _STATES_PER_WEIGHING)
        return index

    def _weigh(self, state: Any, copies: int) -> None:
        """Counts a state toward the limit on memory, without what it shares with earlier ones."""
        parts = [state]
        while parts:
            part = parts.pop()
            if id(part) not in self._weighed:
                self._weighed.add(id(part))
                self._bytes += copies * sys.getsizeof(part)
                is_collection = isinstance(part, tuple | frozenset | list)
                parts += part if is_collection else getattr(part, "__dict__", {}).values()
        self._control.admit_memory(self._bytes, "the states so far")

    def next_places(self, index: int) -> Iterator[int]:
        """The places of the states that follow one."""
        following = self._successors(self.states[index])
        if type(following) is not list:
            if is_keyed(following):
                return self._weighted_places(index, following)
            if not isinstance(following, Iterable):
                raise InputError(f"successors must give states, and gave {shown(following)}")
        return map(self._place, following)

    def _weighted_places(self, index: int, following: Any) -> Iterator[int]:
        for state, weight in items(following):
            # networkx's views of neighbours map them to attributes, which are no weights.
            if isinstance(weight, Mapping):
                yield self._place(state)
            elif ratio(weight)[0] != 0:
                self.weights[index, self._place(state)] = weight
                yield self._place(state)

    def is_end(self, index: int) -> bool:
        """Whether a walk may end at a state."""
        return self._accept is None or bool(self._accept(self.states[index]))
