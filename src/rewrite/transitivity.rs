//! Closed walks in a vertex-transitive graph. Those of the first vertex stand for those of each.

use super::{Rewritten, SameAnswer};
use crate::machine::fault::FaultLayer;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::{Pairing, System};
use crate::question::{Question, Subject};

/// The question from one right vector, if it asks for closed walks from several vertices that are all alike.
pub(crate) fn forward(question: &Question) -> Option<Rewritten> {
    let System { matrix, right_vectors, left_vectors, pairing, .. } = &question.system;
    let is_diagonal = || {
        let is_own_vertex = |row: usize| {
            right_vectors.columns(row).len() == 1
                && right_vectors.columns(row) == left_vectors.columns(row)
        };
        *pairing != Pairing::Every
            && right_vectors.is_all_ones()
            && (0..right_vectors.height()).all(is_own_vertex)
    };
    // With no more arcs than vertices, the closed walks are quicker to count directly.
    let are_alike =
        || matrix.len() > matrix.height() && (question.is_transitive || matrix.is_circulant());
    if !(question.subject == Subject::Powers
        && question.scale.own.is_none()
        && right_vectors.height() > 1
        && is_diagonal()
        && are_alike())
    {
        return None;
    }
    let size = matrix.height();
    let (left_vectors, pairing) = if question.is_total() {
        (left_vectors.mapped(1, size, |_, _| Some((0, 0))), Pairing::Total)
    } else {
        (left_vectors.mapped(left_vectors.height(), size, |row, _| Some((row, 0))), Pairing::Every)
    };
    let system =
        System::new(matrix.clone(), SparseMatrix::picking(&[0], size), left_vectors, pairing);
    let note = SameAnswer::noting("transitivity: all vertices are alike, so one stands for each");
    Some(Rewritten::new(FaultLayer::Transitivity, question.with_system(system), note))
}
