//! Checking fractions, as they are written, against the same question modulo a prime.
//!
//! That run has residues for its entries, so it has no denominators to add up, shrink or cancel.

use super::{Fraction, FractionSink, Scale};
use crate::engine::{self, Question};
use crate::ring::word::{self, Modulus};
use crate::ring::{Count, Notation};
use crate::{Options, Result};

/// The numbers of an answer modulo a fresh prime that divides no denominator, and that prime.
pub(super) fn residues(
    question: &Question,
    scale: &Scale,
    options: &Options,
) -> Result<(Vec<u64>, Modulus)> {
    let is_coprime =
        |prime: &Modulus| [&scale.factor, &scale.base].iter().all(|d| prime.of_big(d) != 0);
    let prime = std::iter::repeat_with(word::random_prime).find(is_coprime).expect("it is endless");
    let question =
        Question::new(scale.divide(&question.system, &prime.get().into())?, question.moves.clone());
    let (options, mut residues) =
        (options.for_a_part().modulo(prime.get()).holding_the_answer(), Vec::new());
    engine::answer(&question, Notation::Binary, &options, &mut |count| {
        residues.push(prime.of_big(&count.to_bigint()));
        Ok(())
    })?;
    Ok((residues, prime))
}

/// Passes what `compute` gives on to `sink`, and stops at the first fraction that is wrong.
pub(super) fn answer(
    question: &Question,
    scale: &Scale,
    notation: Notation,
    options: &Options,
    sink: &mut FractionSink<'_>,
    compute: impl FnOnce(&mut FractionSink<'_>) -> Result<()>,
) -> Result<()> {
    const CHECKED: &str = "the fractions in lowest terms agree with a run modulo a random prime";
    // The check waits until the answer itself has been admitted.
    let mut expected = None;
    compute(&mut |fraction: Fraction<'_>| {
        let (residues, prime) = match &mut expected {
            Some(found) => found,
            None => {
                let (residues, prime) =
                    options.timed("verify", || residues(question, scale, options))?;
                expected.insert((residues.into_iter(), prime))
            }
        };
        let read = |count: &Count| match notation {
            Notation::Binary => prime.of_big(&count.to_bigint()),
            // Reading the digits back checks the printing too.
            Notation::Decimal => count.spell(|text| engine::residue_of_text(text, *prime)),
        };
        let below = fraction.denominator.as_deref().map_or(1, read);
        match residues.next().map(|residue| prime.mul(residue, below)) {
            Some(above) if above == read(&fraction.numerator) && below != 0 => sink(fraction),
            _ => options.confirm(false, CHECKED),
        }
    })?;
    options.confirm(expected.is_some_and(|(rest, _)| rest.len() == 0), CHECKED)
}
