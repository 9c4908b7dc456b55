"""Arrays under any local rule."""

import pickle
import random
import re
import runpy
import subprocess
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import matwalk

ROOT = Path(__file__).parents[2]
OEIS = runpy.run_path(str(ROOT / "python" / "examples" / "oeis_arrays.py"))


def apart(at):
    return at(0, 0) == 0 or 1 not in (at(0, 1), at(1, 0))


@pytest.mark.parametrize("name", ["A188702", "A203184", "A206113", "A231524", "A251313", "A260012"])
def test_empirical_recurrences_are_proved(name):
    entry = OEIS["ENTRIES"][name]
    assert OEIS["proved"](entry).check(entry.claim)


def test_a_published_recurrence_is_refuted():
    entry = OEIS["ENTRIES"]["A196074"]
    formula = OEIS["proved"](entry)
    verdict = formula.check(entry.claim)
    assert (bool(verdict), verdict.fails_at, formula(38)) == (False, 38, 299231374661523)


def random_function(rng, outcomes):
    offsets = [(rng.randint(-2, 2), rng.randint(-1, 1)) for _ in range(3)]
    table = {seen: rng.choice(outcomes) for seen in product([None, *"abc"], repeat=3)}
    return lambda at: table[tuple(at(*offset) for offset in offsets)]


@pytest.mark.parametrize("seed", range(12))
def test_random_rules_against_brute_force(seed):
    rng = random.Random(seed)
    (values, width, rows), renamed = (
        rng.choice([("ba", 3, 3), ("cab", 2, 3), ("ab", 2, 5)]),
        seed % 2,
    )
    rule, mark = random_function(rng, [True] * 9 + [False]), random_function(rng, [0, 0, 1, 2])
    places, expected = list(product(range(rows), range(width))), Counter()
    for cells in product(values, repeat=len(places)):
        array = dict(zip(places, cells, strict=True))
        views = [lambda r, c, i=i, j=j, a=array: a.get((i + r, j + c)) for i, j in places]
        if all(map(rule, views)) and (
            not renamed or values.startswith("".join(dict.fromkeys(cells)))
        ):
            expected[sum(map(mark, views))] += 1
    plain = matwalk.arrays(values, width, rule, renamed=bool(renamed))
    assert matwalk.count(plain, length=rows) == expected.total()
    marked = matwalk.arrays(values, width, [rule], mark, bool(renamed))
    assert [matwalk.count(marked, rows, exactly=k) for k in range(9)] == [
        expected[k] for k in range(9)
    ]
    assert matwalk.count(marked, rows, exactly="2..4") == expected[2] + expected[3] + expected[4]


def test_a_rule_is_not_called_for_each_state():
    def calls(width):
        made = []
        matwalk.arrays(2, width, lambda at: made.append(0) or apart(at))
        return len(made)

    assert calls(3) == calls(12) < 20


def test_a_wide_graph_is_pickled_and_saved(tmp_path):
    graph = matwalk.arrays(2, 11, apart)
    expected = matwalk.count("words:01", 6, width=11, avoid="11,1/1")
    assert matwalk.count(pickle.loads(pickle.dumps(graph)), 6) == expected
    with pytest.raises(matwalk.InputError, match="whole_rows=True"):
        graph.to_scipy()
    assert matwalk.table(graph, 0, source=0, target=0, whole_rows=True) == [[1]]

    path = tmp_path / "arrays.mtx"
    with pytest.warns(UserWarning, match="--from") as caught:
        matwalk.graph(graph, output=path)
    flags = re.findall(r"--\w+|[\d,]*\d", str(caught[0].message))
    command = [ROOT / "target" / "debug" / "matwalk", "count", path, "--moves", "6", *flags]
    assert int(subprocess.check_output(command)) == expected


def test_marks_are_pickled():
    ones = matwalk.arrays(2, 3, [], mark=lambda at: np.equal(at(0, 0), 1))
    assert matwalk.count(pickle.loads(pickle.dumps(ones)), 2, exactly=2) == 15


def test_an_exception_passes_through():
    with pytest.raises(ZeroDivisionError):
        matwalk.arrays(2, 2, lambda at: 1 / at(0, 0))
    with pytest.raises(TypeError, match="NoneType"):
        matwalk.arrays(2, 2, [], mark=lambda at: at(0, 0) + at(1, 0))


def test_a_rule_that_explodes_is_refused():
    with pytest.raises(matwalk.LimitError, match="calls"):
        matwalk.arrays(9, 1, lambda at: len({at(r, 0) for r in (8, -8, *range(-7, 8))}) > 3)
    with pytest.raises(matwalk.LimitError, match="max_memory="):
        matwalk.arrays(2, 20, lambda at: at(0, 0) != at(2, 0), max_memory=1e6)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: matwalk.arrays(2, 2, lambda at: at(9, 0) > 0), "8 rows"),
        (lambda: matwalk.arrays(2, 2, lambda at: (at(r, 0) for r in (0, 1))), "generator"),
        (lambda: matwalk.arrays(2, 2, "at(0, 0) > 0"), "function"),
        (lambda: matwalk.arrays(2, 2, [], True), "function"),
        (lambda: matwalk.arrays(2, 2, [], lambda at: -1), "whole number"),
        (lambda: matwalk.arrays(2, 2, [], lambda at: 0.5), "whole number"),
        (lambda: matwalk.arrays(0, 2, []), "one value"),
        (lambda: matwalk.arrays(2, 0, []), "width"),
        (lambda: matwalk.arrays([1, 1], 2, []), "differ"),
        (lambda: matwalk.arrays([1, None], 2, []), "edge"),
        (lambda: matwalk.count(matwalk.arrays(2, 2, apart), 3, closed=True), "closed="),
        (lambda: matwalk.count(matwalk.arrays(2, 2, apart), 3, exactly=1), "needs a statistic"),
        (lambda: matwalk.count("keypad", 3, exactly=1), "needs a statistic"),
        (lambda: matwalk.count(matwalk.arrays(2, 2, apart), 3, by=1), "mark="),
        (lambda: matwalk.count(matwalk.arrays(2, 2, [], apart), 3, exactly=-1), "0 or more"),
    ],
)
def test_mistakes_are_named(call, words):
    with pytest.raises(matwalk.InputError, match=words):
        call()
