//! A matrix whose entries have denominators of their own, trimmed or put over a common one.

use super::{Rewritten, SameAnswer};
use crate::machine::fault::FaultLayer;
use crate::matrix::system::System;
use crate::question::{Question, Scale};
use crate::{Context, Result};
use num_traits::ToPrimitive;

/// The question without the vertices that none of its walks needs, if it has any.
pub(crate) fn trim(question: &Question) -> Option<Rewritten> {
    let trimmed = question.trimmed(question.moves.last().to_u64().unwrap_or(u64::MAX))?;
    let [before, after] = [question, &trimmed].map(|question| question.system.dimension());
    let note = SameAnswer::noting(format!("trimming: {before} vertices to {after}"));
    Some(Rewritten::new(FaultLayer::Reduction, trimmed, note))
}

/// The same question over a common denominator.
pub(crate) fn clear(question: &Question, context: &Context) -> Result<Rewritten> {
    let cleared = question.fractions().cleared(context)?;
    let system = System { matrix: cleared.numerators, ..question.system.clone() };
    let scale = Scale::new(question.scale.factor.clone(), cleared.denominator);
    let note = SameAnswer::noting("fractions: the entries are put over a common denominator");
    let question = Question { scale, ..question.with_system(system) };
    Ok(Rewritten::new(FaultLayer::Denominators, question, note))
}
