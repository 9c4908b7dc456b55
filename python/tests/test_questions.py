"""Graphs, walks and formulas."""

import doctest
import pickle
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest
import sympy

import matwalk

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"
README = Path(__file__).parents[1] / "README.md"


def copied(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value))


def test_the_examples_of_the_manual_and_the_docstrings() -> None:
    outcomes = [doctest.testmod(matwalk)]
    for page in [README, *MANUAL.parent.glob("*.md")]:
        outcomes.append(doctest.testfile(str(page), module_relative=False))
    outcomes.append(doctest.testmod(matwalk.tour))
    for name in set(matwalk.__all__) - {"tour"}:
        for test in doctest.DocTestFinder().find(getattr(matwalk, name), globs=vars(matwalk)):
            outcomes.append(doctest.DocTestRunner().run(test))
    assert sum(outcome.attempted for outcome in outcomes) > 25
    assert sum(outcome.failed for outcome in outcomes) == 0


def test_walks_are_selected() -> None:
    assert matwalk.keypad(5, source=None) == 240
    assert matwalk.keypad(10, 1000) == 424
    assert matwalk.count("keypad", range(4), source="1") == 1 + 2 + 5 + 10
    assert matwalk.count("keypad", 1, source=[4, "4", 0]) == 3 + 2
    assert matwalk.count("keypad", 1, source=[]) == 0
    assert matwalk.count("cycle:100", 1, source=range(80), target=iter([0])) == 1
    assert matwalk.series("keypad", range(4, -1, -2)) == [240, 46, 10]
    assert matwalk.series("keypad", [3, 1], mod=100) == [4, 20]
    assert matwalk.series("keypad", range(0)) == []
    assert matwalk.table([[0, 1], [2, 0]], 1, source=1) == [[2, 0]]


@pytest.mark.parametrize(
    "call",
    [
        lambda: matwalk.count("keypad", -1),
        lambda: matwalk.count("keypad", 1, source=10),
        lambda: matwalk.count([[1]], 1, target=-1),
        lambda: matwalk.count([[1]], 1, target=[[0]]),
        lambda: matwalk.count([[1]], 1, weight="weight"),
        lambda: matwalk.count("no such graph", 1),
        lambda: matwalk.count("keypad\ud800", 1),
        lambda: matwalk.series("keypad", range(-1, 3)),
        lambda: matwalk.keypad(0),
        lambda: matwalk.Graph("keypad", piece="pope"),
        lambda: matwalk.Graph("keypad", avoid="11"),
        lambda: matwalk.Graph([[1]], piece="king"),
        lambda: matwalk.Graph("words:01", width=-1),
        lambda: matwalk.read("no such file.csv"),
        lambda: matwalk.term("a(n) = a(n-1)^2; a(0) = 2", 5),
        lambda: matwalk.term("a(n) = \ud800", 5),
        lambda: matwalk.guess([1, None]),
        lambda: matwalk.explore(0, lambda _: [[]]),
    ],
)
def test_bad_questions_are_refused(call: Any) -> None:
    with pytest.raises(matwalk.InputError):
        call()


def test_a_file_is_read_with_its_warnings(tmp_path: Path) -> None:
    path = tmp_path / "roads.txt"
    path.write_text("a b 5\nb c 2\n")
    with pytest.warns(UserWarning, match="weights=True"):
        assert matwalk.count(matwalk.read(path), 2, "a", "a") == 1
    graph = matwalk.read(path, weights=True)
    path.unlink()
    assert matwalk.count(copied(graph), 2, "a", "a") == 25


def test_explored_states_are_the_vertices() -> None:
    def successors(state: tuple[int, int]) -> Iterator[tuple[int, int]]:
        yield from [state, state, (state[1], state[0])]

    graph = matwalk.explore((0, 1), successors, lambda state: state[0])
    assert graph.vertices == [(0, 1), (1, 0)]
    for same in (graph, copied(graph)):
        assert matwalk.series(same, range(5)) == [(3**n - 1) // 2 for n in range(5)]
        assert matwalk.count(same, 1, source=(1, 0)) == 2
        assert matwalk.table(same, 1) == [[1]]


def test_an_exploration_ends_with_its_own_error_or_at_a_limit() -> None:
    with pytest.raises(ZeroDivisionError):
        matwalk.explore(3, lambda n: [n - 1 + 0 // n])
    with pytest.raises(matwalk.LimitError):
        matwalk.explore(0, lambda n: [n + 1], max_memory=1e6)
    with pytest.raises(matwalk.LimitError, match="max_memory="):
        matwalk.explore((b"",), lambda s: [(s[0] + b"x",)] * (len(s[0]) < 9000), max_memory=1e7)
    shared = bytes(1_000_000)
    assert (
        len(matwalk.explore((shared, 0), lambda s: [(shared, (s[1] + 1) % 999)], max_memory=1e7))
        == 999
    )


def test_a_wide_strip_has_a_matrix_only_by_whole_rows() -> None:
    with pytest.raises(matwalk.InputError, match="whole_rows=True"):
        matwalk.power(matwalk.Graph("words:01", width=11, avoid="11,1/1"), 1)
    rows = matwalk.Graph("words:01", width=11, avoid=["11", "1/1"], whole_rows=True)
    assert matwalk.count(rows, 1, source=0, target=rows.vertices) == 233


def test_named_graphs_pickle() -> None:
    board = copied(matwalk.Graph("board:8x8", piece="king", without=["b2"]))
    assert matwalk.count(board, 1, "a1") == 2
    assert matwalk.count(copied(matwalk.Graph("tilings:12", tiles="domino")), 2) == 233
    assert matwalk.power(copied(matwalk.Graph([[0.5]])), 2) == [[Fraction(1, 4)]]


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        (lambda: matwalk.formula("keypad"), [10, 20, 46, 104, 240, 544, 1256]),
        (lambda: matwalk.solve("t(n)=t(n-1)+t(n-2)+t(n-3); t(1)=t(2)=t(3)=1"), [1, 1, 1, 3, 5, 9]),
        (lambda: matwalk.guess([16, 8, 4, 2], fractions=True), [16, 8, 4, 2, 1, Fraction(1, 2)]),
    ],
)
def test_a_formula_pickles_and_has_a_closed_form(formula: Any, terms: list[Any]) -> None:
    original = formula()
    copy = copied(original)
    assert (copy, str(copy), copy.proved) == (original, str(original), original.proved)
    closed = copy.to_sympy()
    for index, term in enumerate(terms, copy.offset):
        assert sympy.simplify(closed.subs("n", index).doit() - term) == 0


def test_terms_of_a_recurrence() -> None:
    pell = "a(n)=a(n-1)+2b(n-1); b(n)=a(n-1)+b(n-1); a(0)=1; b(0)=1"
    assert matwalk.term(pell, range(5, 0, -2), of="b") == [70, 12, 2]
    assert matwalk.term("F(n) = F(n-1) + F(n-2); F(0) = 0; F(1) = 1", 2**64, 10**9 + 7) == 973194846
    assert matwalk.term("a(n) = 2a(n-1); a(0) = 1", -2) == Fraction(1, 4)
    with pytest.raises(matwalk.NoSolutionError):
        matwalk.guess([1, 5, 2])


def test_a_notebook_shows_latex_and_a_picture() -> None:
    latex = matwalk.guess([0, 1, 1, 2, 3, 5, 8])._repr_latex_() or ""
    assert latex.startswith("$$") and r"\sqrt{5}" in latex and "%" not in latex
    picture = matwalk.explore("egg", lambda _: ["egg", "hen"])._repr_svg_() or ""
    assert "<svg" in picture and "hen" in picture
    assert matwalk.Graph("board:50x50")._repr_svg_() is None
