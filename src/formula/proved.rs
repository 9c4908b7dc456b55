//! The formula of a graph's walks, from the engine's proved recurrence.

use super::{Formula, prime::Prime};
use crate::annihilator::Sequence;
use crate::polynomial::integer_polynomial::extend_terms;
use crate::{Result, Walks};

impl Walks<'_> {
    /// The shortest recurrence of the counts from the first length on, proved from the matrix.
    ///
    /// That length is 0 moves unless one is given. [`Self::step`] and [`Self::offset`] apply, and a
    /// modulus must be prime.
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
        let options = self.settings();
        let Sequence { polynomial, terms } = match Prime::of(options, "a formula")? {
            // The exact recurrence bounds the order, so twice that many terms fix the shortest.
            Some(prime @ Prime::Wide(_)) => {
                let mut exact = options.clone();
                exact.modulus = None;
                let Sequence { polynomial, mut terms } = self.clone().options(exact).sequence()?;
                extend_terms(&polynomial, &mut terms, 2 * polynomial.len());
                Sequence { polynomial: prime.shortest(&terms), terms }
            }
            _ => self.sequence()?,
        };
        let formula = Formula::new(polynomial, &terms, options);
        if options.verify {
            formula.require_fit(&terms, &format!("the first {} counts", terms.len()))?;
        }
        formula.offset(self.first_index().cloned().unwrap_or_default())
    }
}
