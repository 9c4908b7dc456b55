//! The formula of a graph's walks, from the engine's proved recurrence.

use super::scaled::ScaledSequence;
use super::{Evidence, Formula, prime::PrimeModulus};
use super::{checked_offset, exactly};
use crate::engine::ENGINE;
use crate::{Context, Result, Walks};

impl Walks<'_> {
    /// The shortest recurrence of the counts from the first length on, proved from the matrix.
    ///
    /// That length is 0 moves unless one is given. [`Self::step`] and [`Self::offset`] apply, and a
    /// modulus must be prime. Terms are numbered as in a series or, under a step, from 0.
    ///
    /// ```
    /// use matwalk::{Graph, Piece};
    ///
    /// let formula = Graph::keypad(Piece::KNIGHT).walks().vertices(1).offset(1).formula()?;
    /// assert_eq!(formula.signature(), [0, 6, 0, -4].map(Into::into));
    /// assert_eq!((formula.holds_from(), formula.is_proved()), (6, true));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn formula(&self) -> Result<Formula> {
        let context = &Context::new(&self.options);
        context.options.require_one_method("a formula")?;
        let scaled =
            context.stoppable("planning", || match PrimeModulus::of(context, "a formula")? {
                // The exact recurrence bounds the order of the shortest one modulo the prime.
                Some(PrimeModulus::Wide(_)) => {
                    let exact = self.shortest(&exactly(context))?;
                    let initial = exact.divided(exact.sequence.terms.clone());
                    ScaledSequence::of(&exact.signature(), &initial, context)?.shortest(context)
                }
                _ => self.shortest(context),
            })?;
        let terms = context.options.verify.then(|| scaled.sequence.terms.clone());
        let formula = Formula::of(scaled, Evidence::Matrix, &self.options);
        if let Some(terms) = terms {
            formula.require_fit(&terms, &format!("the first {} counts", terms.len()), context)?;
        }
        let offset = self.offset_of_formula()?;
        Ok(Formula { offset, meaning: Some(self.meaning(offset)?), ..formula })
    }

    pub(super) fn offset_of_formula(&self) -> Result<i64> {
        let advice = "the first term's index, which `Walks::offset` sets";
        checked_offset(self.first_index()).map_err(|error| error.at(advice))
    }

    /// The shortest recurrence, with every term that the search has seen.
    fn shortest(&self, context: &Context) -> Result<ScaledSequence> {
        let series = self.endless_series(context)?.under(&context.options)?;
        let (sequence, scale) = ENGINE.shortest_recurrence(&series, context)?;
        ScaledSequence { sequence, scale }.with_least_scale(context)
    }
}
