//! The shortest recurrence that fits a list of terms, when its coefficients may be fractions.

use super::fractions::residue;
use super::guess::{guess, spare};
use super::recurrence::rationals;
use super::scaled::ScaledSequence;
use super::{Evidence, Formula, cost};
use crate::machine::cost::{Cost, WORD_BITS};
use crate::machine::rates::rates;
use crate::polynomial::rational_lift::lift_fractions;
use crate::polynomial::{berlekamp_massey, lift};
use crate::progress::Progress;
use crate::rational::{lowest_terms, over_common_denominator};
use crate::ring::word::PRIME_BITS;
use crate::{Context, Number, Options, Plan, Rational, Result};
use std::f64::consts::LOG10_2;

const WAY_OUT: &str = "give fewer terms";

/// The same as [`guess()`], but the terms and the coefficients may be fractions.
///
/// ```
/// use matwalk::{Options, formula::guess_fractions};
///
/// let halving = guess_fractions([16, 8, 4, 2, 1], &Options::new())?;
/// assert_eq!(halving.rational_signature()[0].to_string(), "1/2");
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn guess_fractions(
    terms: impl IntoIterator<Item = impl Number>,
    options: &Options,
) -> Result<Formula> {
    let terms = rationals(terms)?;
    if let Some(modulus) = options.checked_modulus()? {
        let residues = terms.iter().map(|term| residue(term, modulus));
        return guess(&residues.collect::<Result<Vec<_>>>()?, options);
    }
    if terms.is_empty() {
        return guess(&[], options);
    }
    let context = &Context::new(options);
    options.require_one_method("a guess")?;
    let bits = terms.iter().map(super::fractions::bits).max().unwrap_or(0) as f64;
    let (count, notes) = (terms.len() as f64, format!("Berlekamp-Massey on {} terms", terms.len()));
    let plan = Plan {
        notes: vec![notes],
        digits: bits * LOG10_2,
        bytes: 3.0 * count * cost::bytes(2.0 * bits),
        seconds: count * cost::product(bits, bits),
        ..Plan::default()
    };
    context.admit(&plan, WAY_OUT)?;
    let allows = |order| spare(terms.len(), order).map(drop);
    let signature =
        context.timed("guess", || shortest_signature(&terms, allows, WAY_OUT, context))?;
    let evidence = Evidence::Guess { spare: spare(terms.len(), signature.len())? };
    let scaled = ScaledSequence::of(&signature, &terms[..signature.len()], context)?;
    let formula = Formula::of(scaled, evidence, options);
    if options.verify {
        formula.require_terms(&terms, "every term given", context)?;
    }
    Ok(formula)
}

/// The shortest signature that fits all of `terms`, with any trailing zeros.
///
/// `allows` must refuse an order of over half their count, since many signatures of such an order fit.
pub(super) fn shortest_signature(
    terms: &[Rational],
    allows: impl Fn(usize) -> Result<()>,
    way_out: &str,
    context: &Context,
) -> Result<Vec<Rational>> {
    let (terms, _) = over_common_denominator(terms);
    let (count, term_bits) = (terms.len() as f64, lift::most_bits(&terms));
    let progress = Progress::unmeasured(context, "finding the recurrence");
    let (polynomial, denominator) = lift_fractions(
        |prime| {
            Ok(berlekamp_massey::shortest_recurrence(&prime, &prime.of_each(&terms), progress)?)
        },
        |order, bits| {
            allows(order)?;
            // How long the coefficients are shows only at the end, so the work so far is doubled.
            let primes = 2.0 * (bits / PRIME_BITS) as f64;
            let products = count * (2.0 * order as f64 + term_bits as f64 / WORD_BITS) * primes;
            let joining = order as f64 * primes * cost::scaling(bits as f64);
            let seconds = products * rates().word_product + joining + cost::gcd(bits as f64);
            cost::check(Cost::serial(seconds, 0.0), way_out, context)?;
            let most = 2 * lift::hadamard_bits(order, term_bits);
            Ok(Progress::of(context, "finding the recurrence").report(bits as f64 / most as f64)?)
        },
        |polynomial, _| lift::annihilates(polynomial, &terms),
    )?;
    let lower = polynomial.into_iter().rev().skip(1);
    Ok(lower.map(|c| lowest_terms(-c, denominator.clone())).collect())
}
