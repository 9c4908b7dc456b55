//! The coefficients of polynomials, as ordinary counts on a copy of the graph for each power of y.

use super::{Rewritten, SameAnswer};
use crate::digits::EnclosedCoefficients;
use crate::machine::fault::FaultLayer;
use crate::method::Algorithm;
use crate::method::coefficients::polynomials_of;
use crate::question::{Polynomials, Question, Subject};
use crate::{Context, Result};

pub(crate) fn forward(question: &Question, context: &Context) -> Result<Rewritten> {
    let Polynomials { marked, top, .. } = polynomials_of(question);
    let system = marked.on_levels(*top, context)?;
    let mut question =
        Question { subject: Subject::Powers, polynomials: None, ..question.with_system(system) };
    // What was learnt of the small matrix says nothing of the large one.
    question.history.attempts.retain(|attempt| attempt.algorithm != EnclosedCoefficients.name());
    let note =
        SameAnswer::noting(format!("levels: a copy of the graph for each k from 0 to {top}"));
    Ok(Rewritten::new(FaultLayer::Levels, question, note))
}
