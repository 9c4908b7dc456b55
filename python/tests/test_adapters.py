"""Other packages' matrices and graphs."""

import pickle
import random
import subprocess
import sys
from fractions import Fraction
from typing import Any

import flint
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sparse
import sympy

import matwalk

F100 = 354224848179261915075
ROWS = [[1, 2, 0], [0, 1, 3], [1, 0, 0]]
CUBE = [[7, 6, 12], [6, 7, 3], [1, 4, 6]]


def test_no_other_package_is_imported() -> None:
    program = (
        "import sys, matwalk; matwalk.table([[0.5]], 2);"
        "assert not {'numpy', 'scipy', 'sympy', 'pandas', 'networkx'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-I", "-c", program], check=True)


@pytest.mark.parametrize("options", [{}, {"max_time": 60}], ids=["small path", "engine"])
@pytest.mark.parametrize("dtype", ["i1", "u2", ">i4", "i8", "u8", "f2", "f4", ">f8", "g", "O"])
def test_arrays_of_every_type_and_layout(dtype: str, options: matwalk.Options) -> None:
    array = np.array(ROWS, dtype=dtype)
    strided = np.kron(array, np.ones((2, 2), dtype=dtype))[::2, ::2]
    for given in (array, np.asfortranarray(array), strided):
        power = matwalk.power(given, 3, **options)
        assert power.dtype == object
        assert power.tolist() == CUBE
        assert {type(entry) for entry in power.flat} == {int}


def test_arrays_lose_nothing() -> None:
    assert matwalk.power(np.array([[True, True], [True, False]]), 100)[0, 1] == F100
    assert matwalk.table(np.array([[2**64 - 1]], dtype="u8"), 2)[0, 0] == (2**64 - 1) ** 2
    for dtype in ("f2", "f4", "f8"):
        assert matwalk.power(np.array([[0.1]], dtype=dtype), 2)[0, 0] == Fraction(1, 100)
    assert matwalk.power([[np.float32(0.1)]], np.int64(2)) == [[Fraction(1, 100)]]


@pytest.mark.parametrize(
    "array",
    [
        np.zeros((2, 3), dtype=int),
        np.zeros((2, 2, 2), dtype=int),
        np.zeros((0, 0), dtype=int),
        np.array(1),
        np.array([[np.nan]]),
        np.array([[2.0**24]], dtype="f4"),
        np.array([[1j]]),
        np.array([["1"]]),
        np.array([[None]]),
        np.ma.array([[1]], mask=True),
        sparse.eye(2, 3),
        pd.DataFrame([[1, None], [0, 1]]),
        pd.DataFrame([[1]], index=["a"], columns=["b"]),
        sympy.Matrix([[sympy.sqrt(2)]]),
    ],
)
def test_bad_matrices_are_refused(array: Any) -> None:
    with pytest.raises(matwalk.InputError):
        matwalk.power(array, 2)


@pytest.mark.parametrize(
    "kind", ["csr_array", "csc_matrix", "coo_array", "dok_array", "lil_matrix"]
)
def test_a_sparse_power_stays_sparse_while_it_fits(kind: str) -> None:
    make = getattr(sparse, kind)
    cube = matwalk.power(make(np.array(ROWS)), 3)
    assert type(cube) is make
    assert cube.toarray().tolist() == CUBE
    far = matwalk.power(make(np.array([[1, 1], [1, 0]])), 100)
    assert (far.dtype, far[0, 1]) == (object, F100)


def test_a_large_sparse_power_costs_nothing_for_its_zeros() -> None:
    shift = sparse.eye(100_000, k=1, dtype=int, format="csr")
    assert (matwalk.power(shift, 3) != shift @ shift @ shift).nnz == 0
    halves = matwalk.table(sparse.eye(20, k=1) / 2, 2, source=[5, 0])
    assert (halves.shape, halves[0, 7], halves[1, 2], halves.sum()) == ((2, 20), 0.25, 0.25, 0.5)


def test_a_sparse_power_that_scipy_cannot_hold_stays_sparse():
    size = 100_000
    shift = sparse.eye(size, k=1, format="csr")
    halves = matwalk.power(shift * 0.5, 2)
    assert (halves.nnz, halves[0, 2], halves[-3, -1], halves[2, 0]) == (size - 2, 0.25, 0.25, 0)
    assert type(halves[0, 2]) is Fraction
    assert (halves.astype(float) != shift @ shift / 4).nnz == 0
    assert matwalk.power(shift * 2**40, 2)[5, 7] == 2**80
    small = matwalk.power(sparse.csr_array([[0, 0.5], [3, 0]]), 1)
    assert np.asarray(small).tolist() == small.tolist() == [[0, 0.5], [3, 0]]
    assert dict(matwalk.power(small, 2).items()) == {(0, 0): 1.5, (1, 1): 1.5}


def test_flint_matrices_answer_in_kind():
    integers = flint.fmpz_mat(ROWS)
    fractions = flint.fmpq_mat(integers) / 6
    for matrix, n, expected in [
        (integers, 90, integers**90),
        (integers, -1, flint.fmpq_mat(integers).inv()),
        (fractions, 9, fractions**9),
    ]:
        power = matwalk.power(matrix, n)
        assert (type(power), power) == (type(expected), expected)


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
def test_igraph_agrees_with_networkx(kind):
    edges = [(0, 1, 2), (0, 1, 3), (1, 2, 5), (2, 2, 7), (2, 0, 0.5)]
    theirs = kind()
    theirs.add_weighted_edges_from(edges)
    graph = igraph.Graph([edge[:2] for edge in edges], directed=theirs.is_directed())
    assert matwalk.table(graph, 4) == nx.number_of_walks(theirs, 4)
    graph.es["weight"], graph.vs["name"] = [edge[2] for edge in edges], list("abc")
    expected = np.linalg.matrix_power(nx.to_numpy_array(theirs), 4)
    assert matwalk.power(graph, 4, weight="weight")["c"]["a"] == expected[2, 0]


def test_a_graph_keeps_its_kind_and_converts():
    frame = pd.DataFrame(ROWS, index=list("abc"), columns=list("abc"))
    directed = nx.from_pandas_adjacency(frame, create_using=nx.DiGraph)
    graph = pickle.loads(pickle.dumps(matwalk.Graph(frame)))
    assert matwalk.power(graph, 3).loc["c"].to_dict() == {"a": 1, "b": 4, "c": 6}
    assert matwalk.power(matwalk.Graph(directed, weight="weight"), 3)["c"]["b"] == 4
    assert type(matwalk.power(matwalk.Graph(sparse.csc_array(ROWS)), 3)) is sparse.csc_array
    assert graph.to_scipy().toarray().tolist() == ROWS
    assert nx.utils.graphs_equal(graph.to_networkx(), directed)
    assert nx.is_isomorphic(matwalk.Graph("cycle:5").to_networkx(), nx.cycle_graph(5))
    assert matwalk.Graph([[0.5]]).to_scipy(float)[0, 0] == 0.5
    for rows in ([[0.5]], [[2**63]]):
        with pytest.raises(matwalk.InputError, match="float"):
            matwalk.Graph(rows).to_scipy()


@pytest.mark.filterwarnings("ignore:.*conversions to backend graphs are saved")
@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph])
def test_the_backend_counts_triangles_as_networkx_does(kind):
    graph = kind(nx.karate_club_graph())
    graph.add_edges_from([(0, 0), (0, 1), ("alone", "alone")])
    for nodes in (None, 0, [5, 0, 5, "absent"], []):
        assert nx.triangles(graph, nodes, backend="matwalk") == nx.triangles(nx.Graph(graph), nodes)
    assert nx.triangles(kind(), backend="matwalk") == {}


def test_repeated_sparse_entries_add_up_without_overflow() -> None:
    repeated = sparse.coo_array((np.array([100, 100], dtype="i1"), ([0, 0], [0, 0])))
    assert matwalk.count(repeated, 2) == 200**2


def test_sympy_matrices_answer_in_kind() -> None:
    for kind in (sympy.Matrix, sympy.ImmutableMatrix, sympy.SparseMatrix):
        matrix = kind([[sympy.Rational(1, 2), 3], [0, -2]])
        power = matwalk.power(matrix, 7)
        assert type(power) is kind
        assert power == matrix**7


def test_a_frame_is_read_by_its_labels() -> None:
    frame = pd.DataFrame(ROWS, index=list("abc"), columns=list("abc"))
    cube = matwalk.power(frame[list("cab")], 3)
    assert cube.loc[list("abc"), list("abc")].to_numpy().tolist() == CUBE
    assert matwalk.table(frame, 3, "b", ["c", "a"]).to_dict("index") == {"b": {"c": 3, "a": 6}}
    from_a_file = pd.DataFrame(ROWS, index=[5, 6, 7], columns=["5", "6", "7"])
    assert matwalk.count(from_a_file, 3, 5, 7) == 12
    mixed = pd.DataFrame({0: [2**60 + 1, 0], 1: [0.5, 0.1]})
    assert matwalk.power(mixed, 1).iloc[0].tolist() == [2**60 + 1, Fraction(1, 2)]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx_graphs_of_every_class(kind: Any) -> None:
    rng, nodes = random.Random(3), [(0, 1), "a,b", 7, frozenset([7]), "all"]
    graph = kind()
    graph.add_nodes_from([*nodes, "alone"])
    for _ in range(12):
        graph.add_edge(rng.choice(nodes), rng.choice(nodes), weight=rng.randint(2, 5))
    graph.add_edge(7, "all")
    assert matwalk.table(graph, 5) == nx.number_of_walks(graph, 5)
    weighted = np.linalg.matrix_power(nx.to_numpy_array(graph, dtype=int), 5)
    assert matwalk.count(graph, 5, (0, 1), ["a,b", 7], weight="weight") == weighted[0, 1:3].sum()
    with pytest.raises(matwalk.InputError, match=r"\(8, 9\)"):
        matwalk.count(graph, 5, (8, 9))


@pytest.mark.filterwarnings("ignore:.*conversions to backend graphs are saved")
def test_the_networkx_backend_is_exact() -> None:
    graph = nx.complete_graph(4)
    assert nx.number_of_walks(graph, 90, backend="matwalk")[0][0] == (3**90 + 3) // 4
    graph.remove_node(3)
    assert nx.number_of_walks(graph, 90, backend="matwalk")[0][1] == (2**90 - 1) // 3
    with pytest.raises(ValueError, match="-1"):
        nx.number_of_walks(graph, -1, backend="matwalk")
