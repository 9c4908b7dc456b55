//! The shortest recurrence that fits a list of terms.
//!
//! 2L terms fix a recurrence that holds from index L, so only those beyond them are evidence. A
//! sequence of integers that obeys any recurrence for ever obeys its shortest one with integer
//! coefficients (Fatou's lemma), so a fit with fractions cannot go on for ever.

use super::prime::{PrimeModulus, trial_prime};
use super::{Formula, reduced};
use crate::machine::cost::WORD_BITS;
use crate::machine::rates::rates;
use crate::polynomial::{berlekamp_massey, lift, reversed};
use crate::progress::Progress;
use crate::ring::word::Modulus;
use crate::{Context, Error, ErrorKind, Event, Options, Plan, Result};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};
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
    let context = &Context::new(options);
    options.require_one_method("a guess")?;
    let prime = PrimeModulus::of(context, "a guess")?;
    context.admit(&plan(terms, prime, context)?, "give fewer terms")?;
    let polynomial = context.timed("guess", || match prime {
        Some(prime) => Ok(prime.shortest_recurrence(terms, Progress::of(context, "guessing"))?),
        None => over_the_integers(terms, context),
    })?;
    let spare = spare(terms.len(), polynomial.len() - 1)?;
    let formula = Formula::guessed(polynomial, terms, spare, options);
    if options.verify {
        formula.require_fit(terms, "every term given", context)?;
    }
    Ok(formula)
}

/// Plans the search modulo one prime. The first terms show whether the recurrence is short, as most
/// are.
fn plan(terms: &[BigInt], prime: Option<PrimeModulus<'_>>, context: &Context) -> Result<Plan> {
    /// This many terms are searched in advance.
    const SAMPLE: usize = 240;
    /// Their recurrence is believed if this many of them are left over to confirm it.
    const CONFIRMING: usize = 16;
    let is_exact = prime.is_none();
    let prime = prime.unwrap_or_else(|| PrimeModulus::Word(trial_prime()));
    let mut fixing = terms.len();
    if terms.len() > 4 * SAMPLE {
        let sampled = 2 * prime
            .shortest_recurrence(&terms[..SAMPLE], Progress::of(context, "planning"))?
            .len();
        fixing = if sampled + CONFIRMING <= SAMPLE { sampled } else { fixing };
    }
    let (count, bits, field) =
        (terms.len() as f64, lift::most_bits(terms) as f64, prime.arithmetic());
    let (order, words, rates) = (fixing as f64 / 2.0, field.words(0.0), rates());
    let reading = count * (1.0 + bits / WORD_BITS) * rates.word_reduction;
    let checking = count / order * field.convolutions_seconds(order, words, (2.0, 1.0), 1.0);
    let plain_product = match prime {
        PrimeModulus::Word(_) if !is_exact => rates.word_product,
        _ => rates.allocation + bits / WORD_BITS * words * rates.word_product,
    };
    let verifying =
        if context.options.verify { (count - order) * order * plain_product } else { 0.0 };
    let searching = berlekamp_massey::seconds(&field, fixing as f64);
    Ok(Plan {
        notes: vec![format!("Berlekamp-Massey on {count} terms")],
        digits: bits * LOG10_2,
        bytes: 2.0 * count * field.bytes(words)
            + fixing as f64 * words * berlekamp_massey::BYTES_PER_TERM,
        seconds: reading + searching + checking + verifying,
        ..Plan::default()
    })
}

/// How many terms are left over to confirm a recurrence that holds from index `length`. It is an error
/// if there are none.
pub(super) fn spare(terms: usize, length: usize) -> Result<usize> {
    terms.checked_sub(2 * length).filter(|&spare| spare > 0).ok_or_else(|| {
        Error::no_solution(format!(
            "no recurrence is confirmed: the shortest that fits holds from index {length}, and \
             that takes {} terms to confirm, not {terms}",
            2 * length + 1
        ))
    })
}

fn over_the_integers(terms: &[BigInt], context: &Context) -> Result<Vec<BigInt>> {
    const SPARE_BITS_PER_ROOT: u64 = 4;
    const SPARE_BITS: u64 = 10_000;
    let term_bits = lift::most_bits(terms);
    // Coefficients far longer than the terms would make the very next terms explode.
    let plausible = |order: usize| 2 * term_bits + SPARE_BITS_PER_ROOT * order as u64 + SPARE_BITS;
    let possible = |order: usize| lift::hadamard_bits(order, term_bits);
    let allowed_bits =
        |order| spare(terms.len(), order).map(|_| possible(order).min(plausible(order)));
    let too_long = |order: usize| {
        let or_long = format!(", or over {:.0} digits long", plausible(order) as f64 * LOG10_2);
        Error::no_solution(format!(
            "no recurrence is confirmed: the shortest that fits, from index {order}, has \
             coefficients that are fractions{}; no endless sequence of integers has such a \
             recurrence, but `guess_fractions` allows it",
            if plausible(order) < possible(order) { &or_long } else { "" }
        ))
    };
    lift::fit(terms, terms.len(), allowed_bits, too_long, Progress::of(context, "guessing"))
}

impl Formula {
    /// Checks by plain arithmetic that the initial terms and the signature give `terms`.
    pub(super) fn require_fit(
        &self,
        terms: &[BigInt],
        what: &str,
        context: &Context,
    ) -> Result<()> {
        let (signature, progress) =
            (reversed(&self.signature()), Progress::of(context, "verifying"));
        let modulus = self.options.modulus.as_ref().and_then(BigInt::to_u64).map(Modulus::new);
        let residues =
            modulus.map(|modulus| (modulus, modulus.of_each(&signature), modulus.of_each(terms)));
        let used = Vec::from_iter((0..signature.len()).filter(|&at| !signature[at].is_zero()));
        for (n, term) in terms.iter().enumerate() {
            progress.step(n as u64, terms.len() as u64, false)?;
            let expected = self.initial().get(n).cloned().unwrap_or_else(|| {
                let before = n - signature.len()..n;
                match &residues {
                    Some((modulus, signature, terms)) => {
                        modulus.dot(signature, &terms[before]).into()
                    }
                    None => used.iter().map(|&at| &signature[at] * &terms[before.start + at]).sum(),
                }
            });
            if !reduced(expected - term, &self.options).is_zero() {
                return Err(Error::new(
                    ErrorKind::Mismatch,
                    format!("the formula misses term {n}"),
                ));
            }
        }
        context.tell(Event::Verified(&format!("the formula gives {what}")))
    }
}
