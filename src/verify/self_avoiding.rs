//! Checking self-avoiding walks against a plain search of every path.

use super::Check;
use crate::Result;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::method::self_avoiding::{Counter, Searches};
use crate::number::plain_integer::from_decimal;
use crate::question::{Question, Sink, Value};
use crate::rewrite::Producer;
use crate::self_avoiding::{count_plainly, plain_seconds};
use num_integer::Integer;
use num_traits::{Pow, Zero};

/// What it takes to ready one plain search, for each vertex.
const SETUP_OPERATIONS: f64 = 4.0;

pub(super) fn cost(question: &Question) -> Cost {
    let searches = Searches::of(question);
    let vertices = searches.starts.len() as f64 * searches.matrix.height() as f64;
    let seconds = plain_seconds(&searches.matrix, &searches.from, *searches.lengths().end())
        + SETUP_OPERATIONS * rates().operation * vertices;
    Cost::serial(seconds, 0.0).repeated(searches.searches_per_start() as f64)
}

/// Passes what `produce` gives on to `sink`, and stops at the first number that is wrong.
pub(super) fn check(
    check: &Check<'_>,
    produce: &mut Producer<'_>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    const CHECKED: &str = "the digits as written agree with a plain search of every path";
    let (question, context) = (check.question, check.context);
    let (searches, mut numerators) = (Searches::of(question), Vec::new());
    let count = |from: &[usize], to: &[usize]| {
        count_plainly(&searches.matrix, from, to, searches.closed, searches.lengths(), context)
    };
    context.timed("verify", || {
        searches.numerators(&|_| Box::new(&count) as Box<Counter<'_>>, &mut |numerator| {
            numerators.push(numerator.clone());
            Ok(())
        })
    })?;
    let (moves, scale) = (searches.moves_of_denominators(), &question.scale);
    let is_right = |place: usize, text: &[u8]| {
        let mut terms = text.split(|byte| *byte == b'/').map(from_decimal);
        let (above, below) = (terms.next()??, terms.next().unwrap_or(Some(1.into()))?);
        let numerator = &numerators[place];
        // No walk is longer than the graph has vertices, so any other count needs no denominator.
        let moves = moves.range_of(place / question.system.numbers()).1;
        let moves = moves.min(searches.matrix.height().into());
        let difference = above * &scale.factor * Pow::pow(&scale.base, moves) - below * numerator;
        Some(question.modulus().map_or(difference.is_zero(), |m| difference.is_multiple_of(m)))
    };
    let agrees = |value: &Value<'_>, place| {
        value.exact().with_decimal(|text| is_right(place, text)) == Some(true)
    };
    check.compare_each(0..numerators.len(), agrees, CHECKED, produce, sink)
}
