//! Trimming and merging, which make a system smaller and change none of its counts.

use super::{Rewritten, SameAnswer};
use crate::machine::fault::FaultLayer;
use crate::question::{Exponents, Question};
use crate::reduce::Reduced;
use num_bigint::BigUint;

/// The question without the vertices that no walk of up to `horizon` moves needs, if it has any.
///
/// With no cycle left, a sum also loses the lengths that no walk has.
pub(crate) fn trim(question: &Question, horizon: u64) -> Option<Rewritten> {
    let mut reduced = Reduced::as_given(&question.system);
    reduced.trim(horizon);
    let mut moves = question.moves.clone();
    if let (Some(longest), Exponents::Sum { first, last }) = (reduced.longest_walk, &mut moves) {
        let past = BigUint::from(longest + 1);
        if *last > past {
            reduced.notes.push(format!("no cycle: the longest walk has {longest} moves"));
            (*first, *last) = (past.clone().min(first.clone()), past);
        }
    }
    rewritten(question, reduced, moves)
}

/// The question with its alike vertices merged and its period split off, if that changes it. It must
/// have been trimmed.
pub(crate) fn merge(question: &Question) -> Option<Rewritten> {
    let mut reduced = Reduced::as_given(&question.system);
    reduced.merge();
    with_period(question, reduced)
}

/// The same without merging.
pub(crate) fn split_period(question: &Question) -> Option<Rewritten> {
    with_period(question, Reduced::as_given(&question.system))
}

fn with_period(question: &Question, mut reduced: Reduced<'_>) -> Option<Rewritten> {
    if question.system.readings() == 1 && !question.moves.is_range() && question.is_of_integers() {
        reduced.split_period();
    }
    rewritten(question, reduced, question.moves.clone())
}

fn rewritten(question: &Question, reduced: Reduced<'_>, moves: Exponents) -> Option<Rewritten> {
    let Reduced { system, notes, .. } = reduced;
    if notes.is_empty() {
        return None;
    }
    let question = Question { moves, ..question.with_system(system.into_owned()) };
    Some(Rewritten::new(FaultLayer::Reduction, question, SameAnswer(notes)))
}
