//! The shortest recurrence that fits a list of terms.
//!
//! 2L terms fix a recurrence that holds from index L, so only those beyond them are evidence. A
//! sequence of integers that obeys any recurrence for ever obeys its shortest one with integer
//! coefficients (Fatou's lemma), so a fit with fractions is no law of the list.

use super::{Formula, prime::Prime, reduced};
use crate::polynomial::{berlekamp_massey, lift};
use crate::ring::word::{self, PRIME_BITS};
use crate::{Error, ErrorKind, Event, Options, Plan, Result};
use num_bigint::BigInt;
use num_traits::Zero;
use std::f64::consts::LOG10_2;

/// The shortest recurrence that fits `terms`, over the integers or modulo a prime.
///
/// It fails with [`ErrorKind::NoSolution`] unless some term is left over to confirm it.
///
/// ```
/// use matwalk::{Options, formula::guess};
///
/// let squares = guess(&[0, 1, 4, 9, 16, 25, 36, 49].map(Into::into), &Options::new())?;
/// assert_eq!(squares.signature(), [3, -3, 1].map(Into::into));
/// assert_eq!((squares.is_proved(), squares.spare()), (false, Some(2)));
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn guess(terms: &[BigInt], options: &Options) -> Result<Formula> {
    if terms.is_empty() {
        return Err(Error::input("there are no terms: give a list such as 1,1,2,3,5"));
    }
    let prime = Prime::of(options, "a guess")?;
    let (count, bits) = (terms.len() as f64, lift::most_bits(terms) as f64);
    let plan = Plan {
        notes: vec![format!("Berlekamp-Massey on {count} terms")],
        digits: bits * LOG10_2,
        bytes: count * (bits / 4.0 + 128.0),
        seconds: count * count * prime.map_or(1e-9, Prime::product_seconds),
        ..Plan::default()
    };
    options.admit(&plan, "give fewer terms")?;
    let polynomial = options.timed("guess", || match prime {
        Some(prime) => Ok(prime.shortest(terms)),
        None => over_the_integers(terms, options),
    })?;
    let spare = Some(spare(terms.len(), polynomial.len() - 1)?);
    let formula = Formula { spare, ..Formula::new(polynomial, terms, options) };
    if options.verify {
        formula.require_fit(terms, "every term given")?;
    }
    Ok(formula)
}

fn spare(terms: usize, length: usize) -> Result<usize> {
    terms.checked_sub(2 * length).filter(|&spare| spare > 0).ok_or_else(|| {
        Error::no_solution(format!(
            "no recurrence is confirmed: the shortest that fits holds from index {length}, and \
             that takes {} terms to confirm, not {terms}",
            2 * length + 1
        ))
    })
}

fn over_the_integers(terms: &[BigInt], options: &Options) -> Result<Vec<BigInt>> {
    let term_bits = lift::most_bits(terms);
    lift::lift_until(
        word::primes(),
        |prime| berlekamp_massey::shortest(&prime.of_each(terms), prime),
        |joined| {
            let length = joined.coefficients.len() - 1;
            spare(terms.len(), length)?;
            if joined.is_settled() && lift::annihilates(&joined.coefficients, terms) {
                return Ok(true);
            }
            // Coefficients far longer than the terms would make the very next terms explode.
            let plausible = 2 * term_bits + 4 * length as u64 + 10_000;
            let bits = lift::hadamard_bits(length, term_bits);
            let share =
                joined.product.bits() as f64 / (bits.min(plausible) + 2 * PRIME_BITS) as f64;
            options.progress("guessing", share)?;
            if share <= 1.0 {
                return Ok(false);
            }
            let or_long = format!(", or over {:.0} digits long", plausible as f64 * LOG10_2);
            Err(Error::no_solution(format!(
                "no recurrence is confirmed: the shortest that fits, from index {length}, has \
                 coefficients that are fractions{}; no endless sequence of integers has such a law",
                if plausible < bits { &or_long } else { "" }
            )))
        },
    )
}

impl Formula {
    /// Checks by plain arithmetic that the initial terms and the signature give `terms`.
    pub(super) fn require_fit(&self, terms: &[BigInt], what: &str) -> Result<()> {
        let signature = self.signature();
        let wrong = (0..terms.len()).find(|&n| {
            let expected = self.initial.get(n).cloned().unwrap_or_else(|| {
                signature.iter().zip(terms[..n].iter().rev()).map(|(c, term)| c * term).sum()
            });
            !reduced(expected - &terms[n], &self.options).is_zero()
        });
        match wrong {
            Some(n) => Err(Error::new(ErrorKind::Mismatch, format!("the formula misses term {n}"))),
            None => self.options.tell(Event::Verified(&format!("the formula gives {what}"))),
        }
    }
}
