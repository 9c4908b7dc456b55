//! What a caller can change when a question is refused.

use crate::Method;
use crate::matrix::system::Pairing;
use crate::method::Problem;
use crate::question::{Question, SUMMARY_DIGITS, Subject, Want};
use crate::ring::Notation;

/// For work that would fit the limits without its check.
pub(super) const SKIP_THE_CHECK: &str =
    "most of that is for the check, so leave out `Options::verify`";

/// How to make the question that was `asked` smaller. It has led to `problem`, with numbers of so many
/// `digits`.
pub(super) fn way_out(asked: &Question, problem: &Problem<'_>, digits: f64) -> String {
    let is_written_whole = asked.want == Want::Exact && asked.notation == Notation::Decimal;
    match asked.subject {
        Subject::SelfAvoidingWalks { .. } => {
            "ask for fewer moves or a smaller graph, or leave out `Walks::self_avoiding`".into()
        }
        Subject::Best { .. } => {
            "ask for fewer moves, fewer starts (`Walks::from`) or a smaller graph".into()
        }
        Subject::Coefficients => "try `Walks::up_to`, `Walks::exactly` or `Options::modulo`".into(),
        Subject::LongRun(_) => "ask for fewer starts (`Walks::from`), or a smaller graph".into(),
        _ if !problem.want.is_exact_or_modular() => {
            "ask for fewer digits, fewer moves, fewer numbers or a smaller graph".into()
        }
        _ if is_written_whole && digits > 2.0 * SUMMARY_DIGITS as f64 => format!(
            "{}; proved leading digits are given at any exponent by `Walks::significant_digits` \
             and by `Walks::summary`",
            for_a_power(asked)
        ),
        _ => for_a_power(asked).into(),
    }
}

fn for_a_power(asked: &Question) -> &'static str {
    let (is_exact, is_sequence) = (asked.modulus().is_none(), asked.sequence.is_some());
    let is_table = asked.system.pairing == Pairing::Every;
    match (asked.method, is_exact, is_table) {
        (Method::Dp | Method::Squaring, true, _) => {
            "try `Method::Auto`, `Options::modulo`, or fewer moves"
        }
        (Method::Dp | Method::Squaring, false, _) => "try `Method::Auto`, or fewer moves",
        (_, true, _) if is_sequence => {
            "ask for an earlier term, or for this one modulo a number (`Options::modulo`)"
        }
        (_, false, _) if is_sequence => "ask for an earlier term",
        (_, true, _) if asked.has_columns() => {
            "ask for fewer lengths, or for the counts modulo a number (`Options::modulo`)"
        }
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
