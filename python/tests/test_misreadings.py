"""No argument is taken for something else, or dropped."""

from fractions import Fraction

import flint
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sparse
import sympy

import matwalk

# The row sums are 1, 10 and 100, so a count of one move shows which starts were taken.
ROWS = [[0, 1, 0], [4, 0, 6], [0, 100, 0]]
FRAME = pd.DataFrame(ROWS, index=list("abc"), columns=list("abc"))


@pytest.mark.parametrize(
    "mask",
    [
        np.array([False, False, True]),
        [False, False, True],
        (False, False, True),
        pd.array([False, False, True]),
        pd.Series([False, False, True]),
        pd.Series([True, False, False], index=[2, 1, 0]),
        {2: True, 0: False},
    ],
    ids=repr,
)
def test_booleans_are_a_mask(mask):
    assert matwalk.count(ROWS, 1, source=mask) == 100
    assert matwalk.count(ROWS, 1, target=mask) == 6
    assert matwalk.table(ROWS, 1, without=mask) == [[0, 1], [4, 0]]


def test_a_mask_follows_the_vertices():
    assert matwalk.count(FRAME, 1, source=FRAME["b"].iloc[::-1] > 0) == 101
    assert matwalk.count("path:3", 1, source=np.arange(3) == 1) == 2
    flips = matwalk.explore(True, lambda state: [not state] * (1 + state))
    assert matwalk.count(flips, 1, source=[False]) == 1
    for wrong in ([True, False], True, pd.Series({7: True})):
        with pytest.raises(matwalk.InputError):
            matwalk.count(ROWS, 1, source=wrong)


@pytest.mark.parametrize(
    "weights",
    [
        {0: 0.25, 1: 0.75},
        {2: 1},
        np.array([1.0, 0.0, 0.0]),
        np.array([0.0, 1.0], dtype="f4"),
        (0.25, 0.75, 0),
        [Fraction(1), Fraction(0)],
        [1, 0, 0],
        np.array([0, 2, 0]),
        pd.Series([0.5, 0.5, 0]),
        pd.Series({2: 1, 0: 2, 1: 0}),
    ],
    ids=repr,
)
def test_weights_are_no_vertices(weights):
    with pytest.raises(matwalk.InputError, match="left="):
        matwalk.count(ROWS, 1, source=weights)
    with pytest.raises(matwalk.InputError, match="right="):
        matwalk.table(ROWS, 1, target=weights)


def test_collections_of_vertices_are_still_vertices():
    path = nx.path_graph(3)
    assert matwalk.count(path, 1, source=path.nodes, target=path[1]) == 2
    assert matwalk.count(ROWS, 1, source=pd.Series([2, 1]), target=np.array([1])) == 100
    assert matwalk.count(nx.Graph([(0.5, 1.0)]), 1, source=[0.5, 1.0]) == 2


@pytest.mark.parametrize(
    "vector",
    [
        [0.1, 0, 2],
        np.array([0.1, 0, 2], dtype="f4"),
        np.array([[0.1], [0], [2]]),
        sparse.csr_array([[0.1, 0, 2]]),
        sympy.Matrix([0.1, 0, 2]),
        {"c": 2, "a": Fraction(1, 10)},
        pd.Series({"c": 2, "a": 0.1}, dtype="float32"),
        pd.Series({"c": 2, "a": 0.1}, dtype="Float32"),
    ],
    ids=repr,
)
def test_vectors_of_every_kind(vector):
    assert matwalk.count(FRAME, 1, left=vector) == Fraction(2001, 10)
    assert matwalk.count(FRAME, 1, right=vector) == Fraction(124, 10)


def test_a_mapping_of_successors_has_weights():
    half = Fraction(1, 2)
    ruin = matwalk.explore(1, lambda n: {n - 1: 0.25, n + 1: 0.75, 99: 0} if 0 < n < 3 else [n, n])
    assert sorted(ruin.vertices) == [0, 1, 2, 3]
    assert matwalk.count(ruin, 2, per="end") == {1: 3 * half**4, 0: half, 2: 0, 3: 9 * half**4}
    assert matwalk.count(matwalk.explore(0, nx.cycle_graph(5).__getitem__), 3) == 8
    with pytest.raises(matwalk.InputError):
        matwalk.explore(0, lambda _: {0: "half"})


def test_a_mapping_of_terms_goes_by_index(tmp_path):
    terms = {n: 3**n for n in (6, 5, 4, 3, 2)}
    b_file = tmp_path / "b.txt"
    b_file.write_text("".join(f"{n} {3**n}\n" for n in sorted(terms)))
    for given in (terms, pd.Series(terms), b_file):
        formula = matwalk.guess(given)
        assert (formula.offset, formula.signature, formula(10)) == (2, [3], 3**10)
    assert matwalk.term(10, signature=[3], initial={2: 9}) == 3**10
    with pytest.raises(matwalk.InputError, match="no term 1"):
        matwalk.guess({0: 1, 2: 4, 3: 8, 4: 16})


def test_a_crosstab_has_the_labels_of_both_axes():
    steps = pd.crosstab(pd.Series([0, 1, 2, 2]), pd.Series([1, 2, 3, 3]))
    from_a_file = steps.rename(columns=str)
    for frame in (steps, from_a_file):
        assert matwalk.count(frame, 3, per="start") == {0: 2, 1: 0, 2: 0, 3: 0}
        assert matwalk.power(frame, 2).loc[1].to_dict() == {0: 0, 1: 0, 2: 0, 3: 2}
    no_last_row = FRAME.loc[["b", "a"]]
    assert matwalk.table(no_last_row, 2, "a").loc["a"].to_dict() == {"a": 4, "b": 0, "c": 6}
    assert matwalk.count(pd.DataFrame(ROWS, columns=list("abc")), 1, "c") == 100
    assert matwalk.count(pd.DataFrame(ROWS, index=list("abc")), 1, target="c") == 6


def test_weights_of_edges():
    graph = nx.DiGraph([(0, 1, {"cost": 5}), (1, 0, {"cost": 7}), (1, 1, {"weight": 3})])
    assert matwalk.count(graph, 1, weight="cost") == 13
    assert matwalk.count(graph, 1, weights=True) == 5
    assert (
        matwalk.count(graph, 1, weight=lambda start, _, edge: edge.get("cost") if start else 2) == 9
    )
    parallel = nx.MultiGraph([(0, 1, {"cost": 5}), (0, 1, {"cost": 7})])

    def cheapest(_start, _end, edges):
        return min(edge["cost"] for edge in edges.values())

    assert matwalk.count(parallel, 1, 0, weight=cheapest) == 5
    with pytest.raises(matwalk.InputError, match="cost"):
        matwalk.count(graph, 1, weight="wieght")


def test_floats_of_other_packages_lose_no_digit():
    for value in (0.1234567890123456, 1 / 3, 0.1, 0.30000000000000004):
        assert matwalk.count(sympy.Matrix([[value]]), 1) == Fraction(repr(value))
    for text in ("0.1234567890123456", "0.1", "0.123456789012345678901234567", "1e-400"):
        assert matwalk.count([[sympy.Float(text)]], 1) == Fraction(text)
    for dtype in ("Float32", "Float64", "float32"):
        assert matwalk.count(pd.DataFrame([[0.1]], dtype=dtype), 1) == Fraction(1, 10)


def test_a_matrix_of_residues_keeps_its_modulus():
    for matrix in (flint.nmod_mat(ROWS, 7), flint.fmpz_mod_mat(ROWS, flint.fmpz_mod_ctx(10**30))):
        assert (
            matwalk.power(matrix, 100) == matwalk.power(matwalk.Graph(matrix), 100) == matrix**100
        )
    assert matwalk.count(flint.nmod_mat(ROWS, 7), 1) == 111 % 7


WORDS = matwalk.Graph("words:01", avoid="111")
CROSSED = pd.Series([0, 1, 1]), pd.Series([1, 0, 1])


@pytest.mark.parametrize(
    "call",
    [
        lambda: matwalk.count(WORDS, 5, closed=True),
        lambda: matwalk.series("tilings:2", range(5), closed=True, tiles="domino"),
        lambda: matwalk.formula(WORDS, closed=True),
        lambda: matwalk.count(WORDS, 5, self_avoiding=True),
        lambda: matwalk.count(WORDS, vertices=5),
        lambda: matwalk.count(WORDS, 5, random_walk=True),
        lambda: matwalk.count("keypad", length=5),
        lambda: matwalk.count("keypad", 5, vertices=5),
        lambda: matwalk.count("keypad"),
        lambda: matwalk.count("keypad", True),
        lambda: matwalk.series("keypad", "0.."),
        lambda: matwalk.count("keypad", range(0, 9, 2)),
        lambda: matwalk.count("keypad", 5, 1, 2, 1000),
        lambda: matwalk.table("keypad", 5, 1, 2, True),
        lambda: matwalk.count("keypad", 5, closed="no"),
        lambda: matwalk.count("keypad", 5, per="both"),
        lambda: matwalk.count("keypad", 5, digits=3, mod=7),
        lambda: matwalk.count("keypad", 5, digits=3, summary=True),
        lambda: matwalk.count("keypad", 5, threads=0),
        lambda: matwalk.series("keypad", range(5), offset=1),
        lambda: matwalk.series("keypad", [range(5)]),
        lambda: matwalk.formula("keypad", moves=range(5)),
        lambda: matwalk.count(ROWS, 1, source=0, left=[1, 0, 0]),
        lambda: matwalk.count(ROWS, 1, left={1, 2, 3}),
        lambda: matwalk.count(ROWS, 1, left=[1, 2]),
        lambda: matwalk.count(ROWS, 1, left={3: 1}),
        lambda: matwalk.count("keypad", 1, left={1: 1, "1": 2}),
        lambda: matwalk.count(ROWS, 1, directed=True),
        lambda: matwalk.count(FRAME, 1, source=FRAME),
        lambda: matwalk.count(nx.path_graph(3), 1, weight=True),
        lambda: matwalk.count(nx.path_graph(3), 1, weight="weight"),
        lambda: matwalk.count(matwalk.Graph(nx.path_graph(3)), 1, weights=True),
        lambda: matwalk.count(FRAME.rename(columns={"a": "A"}), 1),
        lambda: matwalk.count(pd.DataFrame(ROWS, columns=[1, 2, 3]), 1),
        lambda: matwalk.count(pd.crosstab(*CROSSED, margins=True), 1),
        lambda: matwalk.count(pd.DataFrame([[2.0**24]], dtype="Float32"), 1),
        lambda: matwalk.count(pd.DataFrame([[None]], dtype="Int64"), 1),
        lambda: matwalk.count(flint.nmod_mat(ROWS, 7), 1, mod=5),
        lambda: matwalk.guess({1, 2, 4, 8, 16}),
        lambda: matwalk.guess([1, 2, 4, 8, 16], mod=7)(5, mod=11),
        lambda: matwalk.term("a(n) = a(n-1); a(0) = 1", 5, initial=[2]),
        lambda: matwalk.term("a(n) = a(n-1); a(0) = 1", 5, gf="1/(1-x)"),
        lambda: matwalk.term(5, signature={1: 2}, initial=[1]),
        lambda: matwalk.term(range(0, 9, 2), gf="1/(1-x)", sum=True),
        lambda: matwalk.graph("keypad", both_arcs=True),
        lambda: matwalk.slide([[1, 2, 3], [4, 5, 0]], size=(3, 2)),
    ],
)
def test_what_has_no_clear_meaning_is_refused(call):
    with pytest.raises(matwalk.InputError):
        call()


def test_a_keyword_of_another_function_is_refused():
    with pytest.raises(TypeError, match="per"):
        matwalk.table("keypad", 1, per="end")
    with pytest.raises(TypeError, match="dry_run"):
        matwalk.Graph("keypad", dry_run=True)


def test_a_symbol_may_have_any_name():
    for symbol in sympy.symbols("theta p_1 e"):
        matrix = sympy.Matrix([[1 - symbol, symbol], [1, 0]])
        assert matwalk.power(matrix, 3) == (matrix**3).expand()


def test_a_length_may_be_text_whether_or_not_it_is_a_tower():
    assert matwalk.power([[3]], "10^10^3", 1001) == [[pow(3, 10**1000, 1001)]]
    assert matwalk.term("a(n) = 3a(n-1); a(0) = 1", "1e18", 1001) == pow(3, 10**18, 1001)


def test_terms_at_listed_indices_of_a_function_from_sympy():
    function = sympy.sympify("x/(1 - x - x**2)")
    for indices in ([30, 5, 10], np.array([30, 5, 10])):
        assert matwalk.term(indices, gf=function) == [sympy.fibonacci(n) for n in indices]
