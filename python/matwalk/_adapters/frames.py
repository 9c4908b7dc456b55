"""pandas' DataFrames, whose labels say which column belongs to which row."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from .._errors import InputError
from .._kinds import Kind
from .._numbers import shown
from .._sequences import column_array
from .matrix import Matrix, Values, array_places, array_values


def from_pandas(frame: Any) -> Matrix:
    """The vertices are the labels of both axes, and a missing row or column is zeros."""
    import numpy
    import pandas

    rows, columns = list(frame.index), _column_vertices(frame)
    _refuse_margins(frame)
    if _is_unlabelled(frame.index) and not set(rows) & set(columns):
        rows = columns
    vertices = list(dict.fromkeys(rows + columns))
    place = {vertex: index for index, vertex in enumerate(vertices)}
    column_places = numpy.array([place[vertex] for vertex in columns], dtype="int64")
    if len(rows) == len(columns) == len(vertices):
        axes = frame.index, frame.columns[column_places.argsort()]
    else:
        axes = tuple(pandas.Index(vertices, tupleize_cols=False, name=a.name) for a in frame.axes)
    row_at, column_at, values = _entries(frame)
    places = array_places(row_at, column_places[column_at])
    return Matrix(vertices, places, values, Kind("pandas", (*axes, vertices)))


def _entries(frame: Any) -> tuple[Any, Any, Values]:
    """The positions and the values of the entries that may not be zero."""
    import numpy

    types = set(frame.dtypes)
    if len(types) == 1 and isinstance(only := types.pop(), numpy.dtype) and only.kind in "biuf":
        array = frame.to_numpy()
        rows, columns = array.nonzero()
        return rows, columns, array_values(array[rows, columns])
    # One array of them all would round the integers to floats, or widen short floats.
    values = [value for _, column in frame.items() for value in column_array(column)]
    columns, rows = numpy.indices(frame.shape[::-1]).reshape(2, -1)
    return rows, columns, values


def _is_unlabelled(axis: Any) -> bool:
    """Whether the labels may be no more than pandas' own numbering. A crosstab's have a name."""
    return axis.name is None and list(axis) == list(range(len(axis)))


def _column_vertices(frame: Any) -> list[Hashable]:
    """The vertex that each column stands for."""
    import pandas

    rows, columns = list(frame.index), list(frame.columns)
    if len(set(rows)) < len(rows) or len(set(columns)) < len(columns):
        raise InputError("the labels of a DataFrame must all differ")
    columns = _as_rows_spell_them(rows, columns)
    if set(rows) == set(columns):
        return columns
    if not set(rows) & set(columns):
        if len(rows) != len(columns):
            raise InputError(f"a matrix must be square, and this one has the shape {frame.shape}")
        if _is_unlabelled(frame.index):
            return columns
        if _is_unlabelled(frame.columns):
            return rows
        raise InputError(
            "the rows and the columns of this DataFrame have no label in common; to match them by "
            "position, give its to_numpy()"
        )
    if any(isinstance(axis, pandas.RangeIndex) and _is_unlabelled(axis) for axis in frame.axes):
        raise InputError(
            "one axis of this DataFrame has only pandas' own numbers, which differ from the labels "
            "of the other; to match them by position, give its to_numpy(), and to match them by "
            "label, name its axes with rename_axis"
        )
    _refuse_near_misses(rows, columns)
    return columns


def _as_rows_spell_them(rows: list[Hashable], columns: list[Hashable]) -> list[Hashable]:
    """A frame from a file has text for column labels, even if its rows have numbers."""
    row_spelt = {str(row): row for row in rows}
    if set(rows) & set(columns) or len(row_spelt) < len(rows):
        return columns
    if not any(str(column) in row_spelt for column in columns):
        return columns
    # A label that only a column has is then a number too.
    is_numbered = all(type(row) is int for row in rows)
    other: Callable[[Any], Hashable] = _integer_if_spelt if is_numbered else lambda label: label
    return [row_spelt.get(str(column), other(column)) for column in columns]


def _integer_if_spelt(label: Any) -> Hashable:
    is_spelt = isinstance(label, str) and label.removeprefix("-").isdecimal()
    return int(label) if is_spelt and str(int(label)) == label else label


def _refuse_near_misses(rows: list[Hashable], columns: list[Hashable]) -> None:
    """A row and a column that differ only in spelling were probably meant as one vertex."""

    def loosely(label: Hashable) -> str:
        return str(label).strip().casefold()

    lone_rows = {loosely(row): row for row in set(rows) - set(columns)}
    for column in set(columns) - set(rows):
        if loosely(column) in lone_rows:
            raise InputError(
                f"the row {shown(lone_rows[loosely(column)])} and the column {shown(column)} are "
                "spelt differently; rename one, so that they are clearly one vertex or two"
            )


def _refuse_margins(frame: Any) -> None:
    """A crosstab or a pivot table may end with totals, which are no vertex."""
    if min(frame.shape) > 1 and str(frame.index[-1]) == str(frame.columns[-1]) == "All":
        last_row, other_rows = frame.iloc[-1], frame.iloc[:-1]
        if list(last_row) == list(other_rows.sum()):
            raise InputError(
                'the row and the column "All" of this DataFrame hold totals; leave them out'
            )
