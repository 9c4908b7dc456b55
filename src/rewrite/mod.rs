//! Rewrites. Each maps a question forward to an easier one, and that one's answer back.
//!
//! A file here says when its rewrite is valid. Whether it is worth making is for the planner to say.

pub(crate) mod denominators;
pub(crate) mod inversion;
pub(crate) mod levels;
pub(crate) mod own_denominators;
pub(crate) mod reduction;
pub(crate) mod residues;
pub(crate) mod rounding;
pub(crate) mod semirings;
pub(crate) mod totals;
pub(crate) mod transitivity;
pub(crate) mod transposition;

use crate::machine::cost::Cost;
use crate::machine::fault::FaultLayer;
use crate::question::{Question, Sink};
use crate::{Context, Plan, Result};
use std::sync::Arc;

/// Gives a sink the answer to a rewritten question.
pub(crate) type Producer<'a> = dyn FnMut(&mut Sink<'_>) -> Result<()> + 'a;

/// The way back from a rewritten question.
pub(crate) trait Rewrite: Send + Sync {
    /// Adds to a plan what was done.
    fn describe(&self, plan: &mut Plan);

    /// What the way back takes, beside the rewritten question's own work.
    fn cost(&self) -> Cost {
        Cost::default()
    }

    /// Gives `sink` the answer to the question as it was.
    fn answer(&self, produce: &mut Producer<'_>, _: &Context, sink: &mut Sink<'_>) -> Result<()> {
        produce(sink)
    }
}

/// A question after a rewrite.
pub(crate) struct Rewritten {
    pub(crate) question: Question,
    pub(crate) rewrite: Arc<dyn Rewrite>,
    /// Where a test injects a fault into this rewrite.
    pub(crate) layer: FaultLayer,
}

impl Rewritten {
    fn new(layer: FaultLayer, question: Question, rewrite: impl Rewrite + 'static) -> Self {
        Self { question, rewrite: Arc::new(rewrite), layer }
    }
}

/// A rewrite that leaves the answer as it is. It holds its lines of the plan.
struct SameAnswer(Vec<String>);

impl SameAnswer {
    fn noting(note: impl Into<String>) -> Self {
        Self(vec![note.into()])
    }
}

impl Rewrite for SameAnswer {
    fn describe(&self, plan: &mut Plan) {
        plan.notes.extend_from_slice(&self.0);
    }
}
