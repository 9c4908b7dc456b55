//! The part of a question that some of its numbers need.

use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::{Pairing, System};
use crate::question::Question;
use num_integer::Integer;

/// Some right vectors and left vectors of a system. Numbers have places in the order of the whole answer: by
/// length, then by right vector, then by left vector.
pub(super) struct Subproblem {
    pub(super) system: System,
    /// The place in one length of the whole answer, of each number in one length of this part.
    places: Vec<usize>,
    numbers_a_length: usize,
}

impl Subproblem {
    /// The fewest right vectors and left vectors that give the numbers at these places.
    pub(super) fn covering(whole: &System, places: &[usize]) -> Self {
        let numbers_a_length = whole.numbers();
        if whole.pairing == Pairing::Total {
            return Self { system: whole.clone(), places: vec![0], numbers_a_length };
        }
        let width = whole.lefts_of(0).len();
        let right_vectors = distinct(
            whole.right_vectors.height(),
            places.iter().map(|at| at % numbers_a_length / width),
        );
        let columns = distinct(width, places.iter().map(|at| at % width));
        let left_vectors = if whole.pairing == Pairing::Every { &columns } else { &right_vectors };
        let pairing =
            if right_vectors.len() * columns.len() == 1 { Pairing::Total } else { whole.pairing };
        let (kept_rights, kept_lefts) =
            (rows(&whole.right_vectors, &right_vectors), rows(&whole.left_vectors, left_vectors));
        let places =
            right_vectors.iter().flat_map(|right| columns.iter().map(move |at| right * width + at));
        Self {
            system: System::new(whole.matrix.clone(), kept_rights, kept_lefts, pairing),
            places: places.collect(),
            numbers_a_length,
        }
    }

    /// The question for this part, in which only the numbers at these places of `whole` are open.
    pub(super) fn question(&self, whole: &Question, places: &[usize]) -> Question {
        let own_place = |place: &usize| {
            let (length, number) = place.div_rem(&self.numbers_a_length);
            let at = self.places.binary_search(&number).expect("the part covers it");
            length * self.places.len() + at
        };
        let mut question = whole.with_system(self.system.clone());
        question.history.open = Some(places.iter().map(own_place).collect());
        question
    }
}

/// Those numbers under `bound` that occur, in order.
fn distinct(bound: usize, numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut occurs = vec![false; bound];
    numbers.for_each(|number| occurs[number] = true);
    (0..bound).filter(|&number| occurs[number]).collect()
}

/// These rows, which are in order.
fn rows(matrix: &SparseMatrix, kept: &[usize]) -> SparseMatrix {
    let place = |row, column| Some((kept.binary_search(&row).ok()?, column));
    matrix.mapped(kept.len(), matrix.width(), place)
}
