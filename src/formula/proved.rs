//! The formula of a graph's walks, from the engine's proved recurrence.

use super::scaled::Scaled;
use super::{Evidence, Formula, prime::Prime};
use crate::annihilator::Sequence;
use crate::fraction::Scale;
use crate::polynomial::integer_polynomial::inflate;
use crate::{Options, Result, Walks};
use num_bigint::BigInt;
use num_traits::{One, Pow, Zero};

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
        let options = &*self.settings().started();
        let scaled = match Prime::of(options, "a formula")? {
            // The exact recurrence bounds the order of the shortest one modulo the prime.
            Some(Prime::Wide(_)) => {
                let mut exact = options.clone();
                exact.modulus = None;
                let exact = self.shortest(&exact)?;
                let initial = exact.divided(&exact.sequence.terms);
                Scaled::of(&exact.signature(), &initial, options)?.shortest(options)?
            }
            _ => self.shortest(options)?,
        };
        let terms = options.verify.then(|| scaled.sequence.terms.clone());
        let formula = Formula::of(scaled, Evidence::Matrix, self.settings());
        if let Some(terms) = terms {
            formula.require_fit(&terms, &format!("the first {} counts", terms.len()))?;
        }
        let formula = formula.offset(self.first_index().cloned().unwrap_or_default())?;
        Ok(Formula { meaning: Some(self.meaning(formula.offset)?), ..formula })
    }

    /// The shortest recurrence, with every term that the search has seen.
    fn shortest(&self, options: &Options) -> Result<Scaled> {
        let walks = self.clone().options(options.clone());
        let Some((period, remainder)) = self.support()? else {
            let (sequence, scale) = walks.scaled_sequence()?;
            return Scaled { sequence, scale }.with_least_scale(options);
        };
        // Only every period-th count can be non-zero, and the search for those is far shorter.
        let walks = walks.moves(self.first_moves() + remainder).step(period);
        let (sequence, Scale { factor, .. }) = walks.scaled_sequence()?;
        let one = BigInt::one();
        let base = if options.modulus.is_some() { &one } else { self.graph().denominator() };
        let scale = Scale { factor: factor / Pow::pow(base, remainder), base: base.clone() };
        Scaled { sequence: spread(sequence, period, remainder), scale }.with_least_scale(options)
    }
}

/// The sequence that has term t of `sequence` at the place `remainder` + `period`·t, and zeros
/// elsewhere. A shortest recurrence gives a shortest one.
fn spread(sequence: Sequence, period: usize, remainder: usize) -> Sequence {
    let delay = sequence.polynomial.iter().take_while(|c| c.is_zero()).count();
    let lasting = &sequence.polynomial[delay..];
    let delay = delay.checked_sub(1).map_or(0, |last| remainder + period * last + 1);
    let polynomial = [vec![BigInt::ZERO; delay], inflate(lasting, period)].concat();
    let mut terms = vec![BigInt::ZERO; period * sequence.terms.len()];
    let places = terms.iter_mut().skip(remainder).step_by(period);
    places.zip(sequence.terms).for_each(|(place, term)| *place = term);
    Sequence { polynomial, terms }
}
