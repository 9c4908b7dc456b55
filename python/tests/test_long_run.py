"""Limits, Markov chains, centralities and best walks, against networkx and known values."""

import math
import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import matwalk

WEATHER = [[0.9, 0.1], [0.5, 0.5]]
INF = math.inf


def test_limits_and_sums():
    assert matwalk.power(WEATHER, INF) == [[Fraction(5, 6), Fraction(1, 6)]] * 2
    assert matwalk.power([[0, 1], [1, 0]], INF, average=True, left=[2, 0]) == [1, 1]
    assert matwalk.count("path:5", "0..", 2, until=[0, 4], mean=True, random_walk=True) == 4
    assert matwalk.count(matwalk.Graph("words:HT", avoid="HTH"), "0..", discount=0.5) == 10
    assert matwalk.term("0..", gf="1/(1-x/2)", sum=True) == 2
    assert matwalk.term(INF, signature=[0, 1], initial=[1, 3], average=True) == 2
    with pytest.raises(matwalk.NoSolutionError, match="average=True"):
        matwalk.power([[0, 1], [1, 0]], INF)


def test_a_chain_keeps_its_states_and_weights():
    ruin = nx.DiGraph()
    ruin.add_weighted_edges_from([((1,), "lost", 0.6), ((1,), "won", 0.4)])
    assert matwalk.chain(ruin)[2]["chances"] == {(1,): [Fraction(3, 5), Fraction(2, 5)]}
    assert matwalk.hitting(ruin, None, "won") == {(1,): Fraction(2, 5), "lost": 0, "won": 1}
    assert matwalk.hitting_time(ruin, (1,), ["won", "lost"]) == 1
    assert matwalk.hitting_time(ruin, (1,), "won") == INF
    assert matwalk.stationary(np.array(WEATHER).T) == {0: Fraction(5, 6), 1: Fraction(1, 6)}
    with pytest.raises(matwalk.NoSolutionError, match="2 closed classes"):
        matwalk.stationary(ruin)


@pytest.mark.parametrize("seed", range(4))
def test_centralities_are_those_of_networkx(seed):
    graph = nx.gnm_random_graph(30, 60, seed, directed=seed % 2)
    for at, (*_, edge) in enumerate(graph.edges.data()):
        edge["weight"] = 1 + at % 3
    jumps = {0: 1, 5: 3} if seed > 1 else None
    expected = pytest.approx(nx.pagerank(graph, 0.85, jumps, max_iter=999, tol=1e-14), abs=1e-11)
    assert {v: float(r) for v, r in matwalk.pagerank(graph, 0.85, jumps).items()} == expected
    assert nx.pagerank(graph, 0.85, jumps, backend="matwalk") == expected
    expected = pytest.approx(nx.katz_centrality_numpy(graph, 0.05))
    assert nx.katz_centrality(graph, 0.05, backend="matwalk") == expected
    with pytest.raises(matwalk.NoSolutionError):
        matwalk.katz(graph, 0.9)


def test_costs_come_and_go_with_infinity():
    costs = [[0, 3], [INF, 1]]
    assert matwalk.power(costs, 4, semiring="min-plus") == [[0, 3], [INF, 4]]
    assert matwalk.power(np.array(costs), 4, semiring="max-plus").tolist() == [[0, 6], [-INF, 4]]
    assert matwalk.power([[0, 2], [0, 0]], 2, semiring="min-plus", zeros="gaps")[0] == [INF, INF]
    assert matwalk.power([[0, 2], [0, 0]], 1, semiring="boolean") == [[0, 1], [0, 0]]
    with pytest.raises(matwalk.InputError, match="zeros="):
        matwalk.power([[0, 2], [0, 0]], 2, semiring="min-plus")


def test_shortest_paths_are_those_of_networkx():
    graph = nx.gnm_random_graph(40, 90, 1, directed=True)
    for at, (*_, edge) in enumerate(graph.edges.data()):
        edge["weight"] = Fraction(at % 5, 2)
    expected = dict.fromkeys(graph, INF) | nx.single_source_dijkstra_path_length(graph, 0)
    assert matwalk.count(graph, "0..", 0, per="end", semiring="min-plus") == expected


def test_weights_count_unless_they_are_left_out_as_in_networkx():
    roads = nx.Graph()
    roads.add_weighted_edges_from([(0, 1, 1), (1, 2, 1), (0, 2, 7), (2, 3, 2)])
    expected = pytest.approx(nx.pagerank(roads, weight=None, max_iter=999, tol=1e-14))
    for ranks in (
        matwalk.pagerank(roads, weight=None),
        matwalk.pagerank(matwalk.Graph(roads, weight=None)),
    ):
        assert {v: float(rank) for v, rank in ranks.items()} == expected
    assert matwalk.count(roads, "0..", 0, 3, semiring="min-plus") == 4
    assert matwalk.count(roads, "0..", 0, 3, semiring="min-plus", weight=None) == 2
    kept = matwalk.Graph(roads, weight="weight")
    assert matwalk.count(kept, "0..", 0, 3, semiring="min-plus") == 4


def test_a_graph_gives_no_other_answer_than_its_source_would():
    roads = nx.MultiDiGraph([(0, 1, {"weight": 2}), (0, 1, {"weight": 5}), (1, 0)])
    unweighted = matwalk.Graph(roads)
    for graph in (pickle.loads(pickle.dumps(unweighted)), matwalk.graph(roads, no_loops=True)):
        with pytest.raises(matwalk.InputError, match="made without them"):
            matwalk.pagerank(graph)
    assert matwalk.count(unweighted, 1, 0, 1, semiring="min-plus", pattern=True) == 1
    for source in (roads, nx.DiGraph([(0, 1, {"weight": 0})])):
        with pytest.raises(matwalk.InputError, match="lost some costs"):
            matwalk.count(matwalk.Graph(source, weight="weight"), 1, semiring="min-plus")


def test_hitting_takes_only_chances():
    by_columns = np.array([[1, 0, 0], [0.6, 0, 0.4], [0, 0, 1]]).T
    for function in (matwalk.hitting, matwalk.hitting_time):
        with pytest.raises(matwalk.InputError, match=r"row 0 adds up to 1\.6.*transpose=True"):
            function(by_columns, 1, 2)
    assert matwalk.hitting(by_columns, 1, 2, transpose=True) == Fraction(2, 5)
    assert matwalk.hitting(by_columns.T, range(1, 2), 2) == {1: Fraction(2, 5)}
    assert matwalk.hitting([[0.333, 0.666], [0, 1]], 0, 1, as_typed=True) == Fraction(666, 667)


def test_the_arguments_of_centralities():
    assert matwalk.katz([[0, 1], [0, 0]], 0.5, np.array([2, 3])) == {0: 2, 1: 4}
    assert repr(matwalk.pagerank([[0, 1], [0, 1]], personalization={1: 1})) == "{0: 0, 1: 1}"
    for wrong in ({"digits": 0}, {"personalization": {0: 2, 1: -1}}, {"personalization": {0: 0}}):
        with pytest.raises(matwalk.InputError):
            matwalk.pagerank(WEATHER, **wrong)
