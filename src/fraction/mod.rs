//! Fractions that come from a question about integers.
//!
//! The answer for n moves is an integer over e·dⁿ, so only primes of d and e can cancel. Under a
//! modulus there are no fractions, since d and e are replaced by their inverses.

mod divide;
pub(crate) mod factor;
mod inverse;
mod lowest_terms;
mod running_totals;

pub(crate) use divide::{Division, divide, saturated};
pub(crate) use inverse::{inverse_of_denominator, residue_of};
pub(crate) use running_totals::running_totals;
