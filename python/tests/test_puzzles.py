"""Knight's tours and sliding puzzles."""

import itertools
import pickle

import numpy as np
import pytest

import matwalk


@pytest.mark.parametrize("is_open", [False, True])
def test_a_tour_visits_each_cell_by_knights_moves(is_open, tmp_path):
    tour = matwalk.tour.make(6, 7, open=is_open, obfuscate=True, seed=2**64 - 1)
    cells = list(tour)
    assert sorted(cells) == list(itertools.product(range(6), range(7)))
    steps = [abs((a - c) * (b - d)) for (a, b), (c, d) in itertools.pairwise([*cells, cells[0]])]
    assert set(steps[:-1]) == {2}
    assert (steps[-1] == 2) == tour.closed == (not is_open)
    assert [tour.grid[row][column] for row, column in cells] == list(range(1, 43))
    assert sum(tour.stats["moves"]) == pytest.approx(1)
    matwalk.tour.check(tour, output=tmp_path / "tour.json")
    for same in (np.array(tour.grid) - 1, str(tour), tmp_path / "tour.json"):
        assert list(matwalk.tour.check(same)) == cells
    assert list(pickle.loads(pickle.dumps(tour))) == cells


def test_tours_are_counted():
    assert matwalk.tour.count("5x5", open=True) == 864
    assert matwalk.tour.count(range(10, 15), 3) == [16, 0, 176, 0, 1536]


@pytest.mark.parametrize(
    "call",
    [
        lambda: matwalk.tour.check([[1, 2], [3, 4]]),
        lambda: matwalk.tour.check(matwalk.tour.make(5, 5, open=True), closed=True),
        lambda: matwalk.tour.make((5, 5)),
        lambda: matwalk.slide([2, 1, 3, 0]),
    ],
)
def test_the_answer_may_be_no(call):
    with pytest.raises(matwalk.NoSolutionError):
        call()


def test_the_moves_solve_the_puzzle():
    board = np.array([[1, 4, 3, 7], [6, 2, 0, 5]])
    moves = matwalk.slide(board)
    assert matwalk.slide("1 4 3 7 6 2 0 5", size=(2, 4)) == moves
    blank = (1, 2)
    for move in moves:
        row, column = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}[move]
        tile = (blank[0] + row, blank[1] + column)
        board[blank], board[tile], blank = board[tile], 0, tile
    assert board.tolist() == [[1, 2, 3, 4], [5, 6, 7, 0]]
