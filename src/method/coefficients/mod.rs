//! The coefficients of one power of a matrix of polynomials.
//!
//! Any algorithm answers for them on [levels](crate::rewrite::levels). Those here are often cheaper.

mod halves;
mod polynomial_matrix;
mod squaring;

pub(crate) use halves::Halves;
pub(crate) use polynomial_matrix::PolynomialMatrix;
pub(crate) use squaring::{PolynomialSquaring, Powers};

use super::Engine;
use crate::machine::cost::Cost;
use crate::matrix::costs::CostTriplets;
use crate::matrix::marked::{Marked, Monomials};
use crate::matrix::system::{Pairing, System};
use crate::question::{Exponents, Polynomials, Question, Subject, Value};
use crate::semiring::Semiring;
use crate::{Context, Plan, Result};
use num_bigint::Sign;
use num_traits::ToPrimitive;
use std::cmp::Ordering;

pub(crate) fn polynomials_of(question: &Question) -> &Polynomials {
    question.polynomials.as_ref().expect("its subject is coefficients")
}

/// Whether a question is for coefficients, as integers or as residues.
fn takes_integers(question: &Question) -> bool {
    question.subject == Subject::Coefficients
        && question.scale.is_one()
        && question.want.is_exact_or_modular()
}

pub(crate) fn describe(question: &Question, plan: &mut Plan) {
    plan.notes.push(format!("a count for each k from 0 to {}", polynomials_of(question).top));
}

/// What it takes to build the system on levels, and to plan for it.
pub(crate) fn levels_cost(question: &Question) -> Cost {
    const SECONDS_PER_ARC: f64 = 1e-6;

    let Polynomials { marked, top, .. } = polynomials_of(question);
    Cost::serial(marked.arcs_on_levels(*top) * SECONDS_PER_ARC, 0.0)
}

/// A bound on the degrees after these moves, if a word holds one. If it `is_endless`, later lengths count too.
///
/// It is the cost of the dearest walk, where the marks are the costs.
pub(crate) fn degree(
    marked: &Marked,
    moves: Exponents,
    is_endless: bool,
    engine: &dyn Engine,
    context: &Context,
) -> Result<Option<u64>> {
    let costs = |matrix: &Monomials, height: usize| {
        let mut costs = CostTriplets::new(Ordering::Greater);
        matrix.terms.iter().for_each(|term| costs.push(term.row % height, term.column, term.mark));
        costs.build(height, matrix.width).map(|codes| codes.numerators)
    };
    let (arcs, starts, ends) =
        (costs(&marked.arcs, marked.size())?, costs(&marked.starts, 1)?, costs(&marked.ends, 1)?);
    let question = Question::new(System::new(arcs, ends, starts, Pairing::Total), moves);
    let question =
        Question { subject: Subject::Best { semiring: Semiring::MaxPlus, is_endless }, ..question };
    let mut degree = None;
    engine.answer(&question, &context.for_a_part(), &mut |numbers| {
        numbers.try_for_each(|cost| {
            degree = match cost {
                Value::Infinite(sign) => (*sign == Sign::Minus).then_some(0),
                cost => cost.count().to_bigint().to_u64(),
            };
            Ok(())
        })
    })?;
    Ok(degree)
}
