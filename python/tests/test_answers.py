"""Vectors, counts by vertex, digits, closed forms, plans and written answers."""

import bz2
import gzip
import io
import itertools
import pickle
import random
import zipfile
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import sympy

import matwalk

CHAIN = [[0.9, 0.1], [0.5, 0.5]]


def test_counts_by_vertex_agree_with_a_plain_power():
    rng = random.Random(5)
    for _ in range(60):
        size, moves, closed = rng.randint(2, 5), rng.randint(0, 6), rng.random() < 0.4
        matrix = np.array([[rng.randint(-2, 3) for _ in range(size)] for _ in range(size)])
        keywords, sides = {"closed": closed}, []
        for vertices, vector in (("source", "left"), ("target", "right")):
            weights = {v: rng.randint(1, 4) for v in rng.sample(range(size), rng.randint(1, size))}
            way = rng.choice([None, vertices, vector])
            keywords |= {way: weights if way == vector else list(weights)} if way else {}
            sides.append(
                weights if way == vector else dict.fromkeys(weights if way else range(size), 1)
            )
        power, expected = np.linalg.matrix_power(matrix, moves), {"start": {}, "end": {}}
        for start, end in itertools.product(*sides):
            if start == end or not closed:
                count = sides[0][start] * int(power[start, end]) * sides[1][end]
                for per, vertex in (("start", start), ("end", end)):
                    expected[per][vertex] = expected[per].get(vertex, 0) + count
        for per, counts in expected.items():
            assert matwalk.count(matrix, moves, per=per, **keywords) == counts
            if counts:
                lines = matwalk.series(matrix, range(moves + 1), per=per, **keywords)
                assert (len(lines), lines[-1]) == (moves + 1, counts)


def test_a_vector_answers_in_kind():
    frame = pd.DataFrame([[1, 2], [3, 4]], index=list("ab"), columns=list("ab"))
    assert matwalk.power(frame, 2, left={"b": 1}).to_dict() == {"a": 15, "b": 22}
    assert matwalk.power(frame.to_numpy(), 2, right=[0, 1]).tolist() == [10, 22]
    assert matwalk.power(sympy.Matrix(frame), 2, right=[0, 1]) == sympy.Matrix([10, 22])
    assert matwalk.power(frame, 2, left=[1, 1], right=[0, 2]) == 64
    path = nx.path_graph("xyz")
    assert matwalk.table(path, 1, target=["z", "y"], left={"x": 5}) == {"z": 0, "y": 5}
    assert matwalk.power(path, 1, right={"x": 5}, nonzero=True) == {"y": 5}
    assert matwalk.power(path, 2, nonzero=True)["y"] == {"y": 2}


def test_any_graph_can_be_changed():
    star = nx.star_graph(["hub", "a", "b", "c"])
    chances = matwalk.count(star, 1, "hub", per="end", without="a", random_walk=True)
    assert chances == {"hub": 0, "b": Fraction(1, 2), "c": Fraction(1, 2)}
    rest = matwalk.Graph(np.arange(16).reshape(4, 4), without=1)
    assert matwalk.count(rest, 1, per="start", without=[2]) == {0: 3, 3: 27}
    assert matwalk.count(matwalk.Graph("board:3x3", piece="rook"), 1, "b1", without="b2") == 2
    assert matwalk.power(CHAIN, 2, pattern=True) == [[2, 2], [2, 2]]


def test_self_avoiding_walks():
    graph = nx.petersen_graph()
    paths = [path for path in nx.all_simple_paths(graph, 0, 7) if len(path) == 6]
    assert matwalk.count(graph, 5, 0, 7, self_avoiding=True) == len(paths) > 0


def test_digits_at_any_exponent():
    share = matwalk.count(CHAIN, 10**18, source=0, target=0, digits=6)
    assert (str(share), float(share), f"{share:.2f}") == ("0.833333", 0.833333, "0.83")
    assert share == 0.833333 == pickle.loads(pickle.dumps(share))
    assert Fraction(4, 5) < share < 1
    by_end = matwalk.count(CHAIN, 10**18, source=0, per="end", digits=3)
    assert sorted(by_end, key=by_end.get) == [1, 0]
    assert matwalk.power(np.array(CHAIN), 10**18, digits=2).astype(float)[1, 1] == 0.17
    lines = matwalk.series(CHAIN, range(2), source=0, per="end", digits=2)
    assert lines == [{0: 1, 1: 0}, {0: 0.9, 1: 0.1}]
    huge = [matwalk.count([[-2]], 10**30 + n, digits=4) for n in range(3)]
    assert huge[1] < -(10**100) < huge[0] < huge[2]
    # log10(2) is 0.301029995663981195213738894724493...
    assert (huge[0].significand, huge[0].exponent) == (3112, 301029995663981195213738894721)
    assert matwalk.term(range(1, 3), gf="1/(3-x)", digits=2) == [0.11, 0.037]


def test_summaries():
    digits = str(3**200)
    summary = f"{digits[:20]}...{digits[-20:]} ({len(digits)} digits)"
    assert matwalk.power([[3]], 200, summary=True) == [[summary]]
    assert matwalk.term(200, signature=[3], initial=[1], summary=True) == summary


def test_polynomials():
    matrix = sympy.Matrix([[2, 1, 0], [0, 2, 0], [sympy.Rational(1, 3), 0, sympy.Rational(1, 2)]])
    assert matwalk.polynomial(matrix) == matrix.charpoly().all_coeffs()[::-1]
    assert matwalk.polynomial(nx.complete_graph(4), minimal=True) == [-3, -2, 1]


def test_the_closed_form_of_a_power():
    n = sympy.Symbol("k")
    for rows in ([[1, 1], [1, 0]], [[0, 1, 0], [0, 0, 1], [0, 0, 3]]):
        form = pickle.loads(pickle.dumps(matwalk.power(rows, "n")))
        assert form.to_sympy(n) == matwalk.power(rows, n)
        for k in range(5):
            assert sympy.simplify(form.to_sympy(n).subs(n, k)) == sympy.Matrix(rows) ** k
    assert matwalk.power([[2, 0], [0, 3]], n, left=[1, 5]) == sympy.Matrix([[2**n, 5 * 3**n]])


def test_a_formula_has_terms_growth_and_a_generating_function():
    formula = pickle.loads(pickle.dumps(matwalk.solve(signature=[1, 1], initial=[2, 1], digits=5)))
    assert formula(range(-1, 4)) == [-1, 2, 1, 3, 4]
    assert formula(range(0, 300, 100), mod=1000) == [sympy.lucas(n) % 1000 for n in (0, 100, 200)]
    assert formula("0..3", sum=True) == matwalk.term(formula, 5) - 1
    assert (str(formula.growth), formula.growth_kind) == ("1.6180", "exponential")
    assert (formula.numerator, formula.denominator) == ([2, -1], [1, -1, -1])
    x = sympy.Symbol("x")
    assert (
        sympy.simplify(sympy.sympify(formula.generating_function) - (2 - x) / (1 - x - x**2)) == 0
    )
    assert "1.6180" in formula.asymptotic and "sqrt(5)" in formula.closed_form
    residues = matwalk.guess([1, 2, 4, 1, 2], mod=7)
    assert (residues(10**20), residues.growth) == (pow(2, 10**20, 7), None)
    assert "from egg" in str(matwalk.formula(nx.path_graph(["egg", "hen"]), "egg"))


def test_methods_are_compared(capsys):
    assert matwalk.count("complete:5", 300, compare=True) == 5 * 4**300
    times = capsys.readouterr().err
    assert all(method in times for method in ("dp", "squaring", "recurrence", "auto"))


def test_a_rounded_chain_is_refused_where_that_matters():
    chain, question = [[2 / 3, 1 / 3], [0.5, 0.5]], {"source": 0, "target": 0, "digits": 3}
    with pytest.raises(matwalk.InputError, match="as_typed=True"):
        matwalk.count(chain, 10**18, **question)
    assert float(matwalk.count(chain, 10**18, random_walk=True, **question)) == 0.6
    assert float(matwalk.count(chain, 10**18, as_typed=True, **question)) < 1e-20


def test_a_dry_run_gives_the_plan(tmp_path):
    plan = matwalk.count([[2]], 10**15, dry_run=True)
    assert plan.digits == pytest.approx(0.30103e15, rel=0.01)
    assert "estimate" in str(plan)
    with pytest.raises(matwalk.LimitError) as refusal:
        matwalk.count([[2]], 10**15)
    assert pickle.loads(pickle.dumps(refusal.value)).plan.digits == plan.digits
    path = tmp_path / "table.csv"
    assert matwalk.table("board:8x8", 1000, method="dp", output=path, dry_run=True).method == "dp"
    assert not path.exists()


def test_explanations_and_times_go_to_standard_error(capsys):
    assert matwalk.count("keypad", 9, 1, explain=True, time=True, verify=True) == 1424
    printed = capsys.readouterr()
    assert printed.out == ""
    assert all(word in printed.err for word in ("read as", "estimate", " ms", "verified"))


def test_a_table_is_streamed_to_a_file(tmp_path):
    graph, csv = nx.path_graph(["é", "b"]), ",é,b\né,0,1\nb,1,0\n"
    for name, read in [("t.csv", open), ("t.csv.gz", gzip.open), ("t.csv.bz2", bz2.open)]:
        assert matwalk.table(graph, 3, output=tmp_path / name) is None
        with read(tmp_path / name, "rb") as file:
            assert file.read().decode() == csv
        assert matwalk.read(tmp_path / name).vertices == ["é", "b"]
    text, binary = io.StringIO(), io.BytesIO()
    for file in (text, binary):
        matwalk.table(graph, 3, output=file, format="csv")
    assert (
        text.getvalue()
        == binary.getvalue().decode()
        == matwalk.table(graph, 3, format="csv")
        == csv
    )


def test_a_long_table_arrives_in_pieces_and_a_failed_write_ends_the_work():
    class SmallDisk(io.BytesIO):
        def write(self, piece):
            if self.tell() > 10**6:
                raise OSError("the disk is full")
            return super().write(piece)

    disk = SmallDisk()
    with pytest.raises(OSError, match="full"):
        matwalk.table("path:30000", 1, output=disk, format="plain")
    assert disk.getvalue().startswith(b"0 1 0 0")


def test_a_file_appears_whole_or_not_at_all(tmp_path):
    path, link = tmp_path / "table.csv", tmp_path / "link.csv"
    path.write_text("older")
    path.chmod(0o600)
    link.symlink_to(path)
    with pytest.raises(matwalk.LimitError):
        matwalk.table("keypad", 10**15, output=link)
    assert (path.read_text(), len(list(tmp_path.iterdir()))) == ("older", 2)
    matwalk.count("keypad", 1, output=link, format="plain")
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == (
        "20\n",
        0o600,
        True,
    )


def test_archives_and_files_of_several_graphs(tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("one.edges", "a b\n")
        archive.writestr("two.g6", "Bw\nDQc\n")
    with pytest.raises(matwalk.InputError, match="member="):
        matwalk.read(tmp_path / "both.zip")
    assert matwalk.count(tmp_path / "both.zip", 1, member="one.edges", directed=True) == 1
    assert list(map(len, matwalk.read_all(tmp_path / "both.zip", member="two.g6"))) == [3, 5]
    assert len(matwalk.read(tmp_path / "both.zip", member="two.g6", index=2)) == 5
