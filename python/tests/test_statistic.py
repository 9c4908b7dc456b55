"""The walks themselves, and counts that are split by a statistic."""

import itertools
import math
import pickle
from collections import Counter
from fractions import Fraction

import networkx as nx
import pytest
import sympy

import matwalk


def as_list(counts):
    return [counts[k] for k in range(max(counts) + 1)]


def test_patterns_in_a_graph_of_words():
    words = ["".join(letters) for letters in itertools.product("ACGT", repeat=5)]
    found = Counter(sum(word.startswith("ATA", at) for at in range(5)) for word in words)
    graph = matwalk.Graph("words:ACGT")
    assert matwalk.count(graph, 5, by="ATA") == as_list(found)
    assert matwalk.count(graph, 5, by="ATA", exactly="1..") == found[1] + found[2]
    assert list(matwalk.walk(graph, 5, by="ATA", exactly=2)) == ["ATATA"]
    assert matwalk.series(graph, range(2, 4), by="ATA") == [[16], [63, 1]]
    assert matwalk.walk(graph, 5, rank=700) == words[700]


def test_letter_weights_and_digits():
    coin = {"by": "H", "letter_weights": {"H": 0.25, "T": Fraction(3, 4)}}
    chances = [Fraction(math.comb(3, k) * 3 ** (3 - k), 64) for k in range(4)]
    assert matwalk.count("words:HT", 3, **coin) == chances
    assert [float(x) for x in matwalk.count("words:HT", 3, digits=6, **coin)] == chances


def test_explore_takes_weights_and_marks():
    die = matwalk.explore(0, lambda _: dict.fromkeys(range(1, 7), Fraction(1, 6)), mark=max)
    rolls = Counter(a + max(a, b) for a in range(1, 7) for b in range(1, 7))
    expected = [Fraction(count, 36) for count in as_list(rolls)]
    assert matwalk.count(die, 2) == matwalk.count(pickle.loads(pickle.dumps(die)), 2) == expected
    assert matwalk.count(die, 2, exactly=7) == expected[7]


def test_a_network_keeps_its_vertices_and_its_parallel_edges():
    network = nx.MultiDiGraph()
    network.add_weighted_edges_from([((0, 0), "b", 0), ((0, 0), "b", 2), ("b", (0, 0), 1)])
    assert matwalk.count(network, 2, source="b", by_weight=True) == [0, 1, 0, 1]
    assert matwalk.count(network, 2, by="b", per="start") == {(0, 0): [0, 2], "b": [0, 0, 2]}
    assert list(matwalk.walk(network, 1, source="b")) == [["b", (0, 0)]]
    assert matwalk.walk(network, 2, source="b", semiring="min-plus") == ["b", (0, 0), "b"]


def test_polynomials_as_entries():
    t = sympy.Symbol("t")
    matrix = sympy.Matrix([[(1 - t) ** 2, t / 2], [sympy.Rational(1, 3), 0]])
    assert matwalk.power(matrix, 4) == (matrix**4).expand()
    assert matwalk.power([[1, "x"], [1, 0]], 5)[0][0] == [1, 4, 3]
    with pytest.raises(matwalk.InputError, match="polynomials in x"):
        matwalk.polynomial(matwalk.Graph([["x"]]))


def test_a_generating_function():
    x, y = sympy.symbols("x y")
    assert matwalk.formula("words:01", by="1").to_sympy() == 1 / (1 - x - x * y)


def test_arrays_have_their_own_values():
    arrays = matwalk.arrays(
        "xo", 2, lambda at: at(0, 0) != at(0, 1), mark=lambda at: at(1, 0) == "x"
    )
    assert list(matwalk.walk(arrays, 1)) == [[["x", "o"]], [["o", "x"]]]
    assert matwalk.count(arrays, 3) == [0, 0, 8]


def test_lists_are_lazy_and_samples_repeat():
    assert next(matwalk.walk("words:ab", 500)) == "a" * 500
    assert list(matwalk.keypad(2, list=True)) == [["1", "6"], ["1", "8"]]
    samples = matwalk.walk("words:ab", 50, avoid="bb", sample=20, seed=1)
    assert samples == matwalk.walk("words:ab", 50, avoid="bb", sample=20, seed=1, threads=1)
    assert len(set(samples)) == 20
    assert not any("bb" in word for word in samples)
