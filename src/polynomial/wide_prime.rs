//! Primes wider than a word: plain versions of what the other files do modulo word primes.

use super::berlekamp_massey::shortest_recurrence;
use crate::progress::Progress;
pub(crate) use crate::ring::primes::is_probable_prime;
use crate::ring::{Ring, WideResidues};
use num_bigint::BigInt;

/// The monic polynomial of the shortest recurrence that fits `terms`.
pub(crate) fn shortest(terms: &[BigInt], prime: &BigInt) -> Vec<BigInt> {
    let field = WideResidues::new(prime);
    let m = shortest_recurrence(&field, &field.elements(terms), Progress::none());
    m.expect("nobody can cancel").iter().map(|c| field.integer(c)).collect()
}
