//! What a caller can change when a question is refused.

use super::Question;
use crate::Method;
use crate::matrix::system::Pairing;
use crate::method::Problem;

/// For work that would fit the limits without its check.
pub(super) const SKIP_THE_CHECK: &str =
    "most of that is for the check, so leave out `Options::verify`";

/// How to make the question itself smaller.
pub(super) fn way_out(question: &Question, problem: &Problem<'_>) -> &'static str {
    let (is_exact, is_sequence) = (problem.arithmetic.is_exact(), question.sequence.is_some());
    let is_table = problem.system.pairing == Pairing::Every;
    match (problem.method, is_exact, is_table) {
        (Method::Dp | Method::Squaring, true, _) => {
            "try `Method::Auto`, `Options::modulo`, or fewer moves"
        }
        (Method::Dp | Method::Squaring, false, _) => "try `Method::Auto`, or fewer moves",
        (_, true, _) if is_sequence => {
            "ask for an earlier term, or for this one modulo a number (`Options::modulo`)"
        }
        (_, false, _) if is_sequence => "ask for an earlier term",
        (_, true, true) => {
            "ask for the counts modulo a number (`Options::modulo`), for fewer rows \
             (`Walks::from`), or for fewer moves"
        }
        (_, true, false) => {
            "ask for the count modulo a number (`Options::modulo`), or for fewer moves"
        }
        (_, false, true) => "ask for fewer rows (`Walks::from`), fewer moves, or a smaller graph",
        (_, false, false) => "ask for fewer moves, or a smaller graph",
    }
}
