//! The integers of an answer, each over its denominator.

use super::lowest_terms::LowestTerms;
use crate::fraction::inverse_of_denominator;
use crate::progress::Progress;
use crate::question::{Exponents, Numbers, Scale, Sink};
use crate::ring::{Count, Notation};
use crate::{Context, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

/// Which integers there are, and what is to become of them.
#[derive(Clone, Copy)]
pub(crate) struct Division<'a> {
    /// A sum counts as having its last number of moves.
    pub(crate) moves: &'a Exponents,
    /// How many numbers each length has.
    pub(crate) width: usize,
    pub(crate) scale: &'a Scale,
    pub(crate) modulus: Option<&'a BigInt>,
    pub(crate) notation: Notation,
}

/// Gives `sink` each integer of `produce`, divided by the scale for its number of moves.
pub(crate) fn divide(
    division: Division<'_>,
    context: &Context,
    sink: &mut Sink<'_>,
    produce: impl FnOnce(&mut Sink<'_>) -> Result<()>,
) -> Result<()> {
    let Division { moves, width, scale, modulus, notation } = division;
    if scale.is_one() {
        return produce(sink);
    }
    let (first, step) = match moves {
        Exponents::Series { first, step, .. } => (saturated(first), saturated(step)),
        Exponents::Sum { last, .. } => (saturated(last), 0),
    };
    let moves_at = |place: u64| first.saturating_add(step.saturating_mul(place / width as u64));
    let mut given = 0;
    if let Some(modulus) = modulus {
        let factor = inverse_of_denominator(&scale.factor, modulus)?;
        let base = inverse_of_denominator(&scale.base, modulus)?;
        return produce(&mut |numbers: Numbers<'_>| {
            numbers.try_for_each_count(|count| {
                let power = base.modpow(&moves_at(given).into(), modulus);
                given += 1;
                let residue = (count.to_bigint() * &factor * power).mod_floor(modulus);
                sink((&Count::Integer(residue)).into())
            })
        });
    }
    let mut fractions =
        LowestTerms::new(scale, notation, Progress::of(context, "cancelling"), sink);
    produce(&mut |numbers: Numbers<'_>| {
        let mut next = 0;
        numbers.try_for_each_listed(|offset, value| {
            fractions.push_zeros(offset - next)?;
            next = offset + 1;
            fractions.push(value.count(), moves_at(given + offset))
        })?;
        given += numbers.len();
        fractions.push_zeros(numbers.len() - next)
    })?;
    fractions.flush()
}

/// The moves as a word. More than that are only admitted where the base is 1 or the numerator is 0,
/// and then their number makes no difference.
pub(crate) fn saturated(moves: &BigUint) -> u64 {
    moves.to_u64().unwrap_or(u64::MAX)
}
