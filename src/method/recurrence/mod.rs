//! The recurrence methods: if m(M) annihilates a question, then Mⁿ acts as xⁿ modulo m.
//!
//! A squaring then costs d long numbers instead of d².

pub(crate) mod cayley_hamilton;
mod cost;
pub(crate) mod interpolation;
pub(crate) mod krylov;
pub(crate) mod terms;

use super::{Estimate, Problem};
use crate::Plan;
use crate::machine::cost::Cost;

/// For work that starts from the annihilator, and whose numbers are as long as the answer.
fn estimate(problem: &Problem<'_>, cost: Cost) -> Estimate {
    Estimate {
        growth: problem.answer_growth,
        longest_sum: problem.polynomial_size().degree,
        needs_annihilator: true,
        ..Estimate::new(problem, cost)
    }
}

fn note_the_order(problem: &Problem<'_>, plan: &mut Plan) {
    plan.notes.extend(problem.known_degree().map(|order| format!("recurrence: order {order}")));
}
