use super::*;
use crate::matrix::sparse::Triplets;

fn matrix_of(size: usize, mut entry: impl FnMut(usize, usize) -> BigInt) -> SparseMatrix {
    let mut triplets = Triplets::default();
    for (row, column) in (0..size * size).map(|at| (at / size, at % size)) {
        triplets.push_wide(row, column, entry(row, column));
    }
    triplets.build(size, size)
}

fn knight_board(rows: usize, columns: usize) -> SparseMatrix {
    let apart = |a: usize, b: usize| {
        (a / columns).abs_diff(b / columns) * (a % columns).abs_diff(b % columns)
    };
    matrix_of(rows * columns, |a, b| u8::from(apart(a, b) == 2).into())
}

fn assert_agrees(matrix: &SparseMatrix, rng: &mut Rng, longest: usize) {
    let mut some = || {
        let odds = [1, 2, 8][rng.usize(..3)];
        (0..matrix.height()).filter(|_| rng.usize(..odds) == 0).collect::<Vec<_>>()
    };
    let (from, to) = (some(), some());
    let (closed, moves) = (rng.bool(), rng.usize(..=longest)..=longest);
    let expected =
        count_plainly(matrix, &from, &to, closed, moves.clone(), &Context::default()).unwrap();
    let found = PreparedSearch::new(matrix, &from, &to, closed, moves.clone())
        .count_by_length(&Context::default());
    assert_eq!(found.unwrap(), expected, "{matrix:?} {from:?} {to:?} {closed} {moves:?}");

    // Searches this small are not worth merging, so ask for it.
    let question = PathQuestion::new(matrix, &from, &to, closed, &moves);
    let mut front = Front::at_starts(&question);
    front.grow(&question, 10f64.powi(rng.i32(5..9)));
    assert_eq!(count_from(&question, &front, moves, &Context::default()).unwrap(), expected);
}

#[test]
fn random_graphs_agree_with_the_plain_twin() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1500 {
        let size = rng.usize(1..=13);
        let values: &[i128] = [&[1][..], &[1], &[1, 2, -1], &[3, -1 << 70]][rng.usize(..4)];
        let matrix = matrix_of(size, |_, _| {
            (i128::from(rng.usize(..size) < 3) * values[rng.usize(..values.len())]).into()
        });
        let longest = if rng.bool() { size } else { rng.usize(..=size) };
        assert_agrees(&matrix, &mut rng, longest);
    }
}

#[test]
fn boards_on_both_sides_of_each_set_width_agree_with_the_plain_twin() {
    let mut rng = Rng::with_seed(2);
    for (rows, columns) in [(8, 8), (5, 13), (8, 16), (3, 43), (16, 16), (13, 20)] {
        (0..6).for_each(|longest| assert_agrees(&knight_board(rows, columns), &mut rng, longest));
    }
    (0..40).for_each(|_| assert_agrees(&knight_board(4, 4), &mut rng, 15));
}

#[test]
fn symmetry_brings_a_complete_graph_within_reach() {
    let (complete, all) = (matrix_of(30, |a, b| u8::from(a != b).into()), Vec::from_iter(0..30));
    let search = PreparedSearch::new(&complete, &all, &all, false, 29..=29);
    assert!(search.plan().seconds < 1.0);
    let paths = search.count_by_length(&Context::default()).unwrap();
    assert_eq!(paths, [(1..=30).map(BigInt::from).product::<BigInt>()]);
}

#[test]
fn a_hopeless_search_is_seen_to_be() {
    let all = Vec::from_iter(0..100);
    let search = PreparedSearch::new(&knight_board(10, 10), &all, &all, false, 40..=40);
    assert!(search.plan().seconds > 1e12);
}
