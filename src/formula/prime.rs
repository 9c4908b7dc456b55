//! The prime modulus that a shortest recurrence needs.

use crate::number::excerpt;
use crate::polynomial::berlekamp_massey;
use crate::progress::{Interrupted, Progress};
use crate::ring::primes::is_probable_prime;
use crate::ring::word::{self, Modulus};
use crate::ring::{Arithmetic, Residues, WideResidues};
use crate::{Context, Error, Result};
use num_bigint::BigInt;

/// Wider moduli take too long to test for primality.
const MAX_BITS: u64 = 10_000;

/// The prime for a first look at exact work, which bounds its degree from below.
pub(super) fn trial_prime() -> Modulus {
    word::primes().next().expect("there are primes")
}

#[derive(Clone, Copy)]
pub(super) enum PrimeModulus<'a> {
    Word(Modulus),
    Wide(&'a BigInt),
}

impl<'a> PrimeModulus<'a> {
    /// The modulus in `options`, if there is one. `answer` names what needs it to be prime.
    pub(super) fn of(context: &'a Context, answer: &str) -> Result<Option<Self>> {
        let Some(modulus) = context.options.checked_modulus()? else { return Ok(None) };
        match u64::try_from(modulus) {
            Ok(word) if word::is_prime(word) => Ok(Some(Self::Word(Modulus::new(word)))),
            Err(_) if modulus.bits() > MAX_BITS => Err(Error::limit(format!(
                "{answer} takes a prime of up to {MAX_BITS} bits, and this modulus has {}",
                modulus.bits()
            ))),
            Err(_) if is_probable_prime(modulus) => Ok(Some(Self::Wide(modulus))),
            _ => Err(Error::input(format!(
                "{answer} needs a prime modulus, and {} is not prime: \
                 use a prime such as 998244353, or no modulus",
                excerpt(&modulus.to_string())
            ))),
        }
    }

    /// The monic polynomial of the shortest recurrence that fits `terms`.
    pub(super) fn shortest_recurrence(
        self,
        terms: &[BigInt],
        progress: Progress<'_>,
    ) -> Result<Vec<BigInt>, Interrupted> {
        fn over<F: Residues>(
            field: &F,
            terms: &[BigInt],
            progress: Progress<'_>,
        ) -> Result<Vec<BigInt>, Interrupted> {
            let m = berlekamp_massey::shortest_recurrence(field, &field.elements(terms), progress)?;
            Ok(m.iter().map(|coefficient| field.integer(coefficient)).collect())
        }
        match self {
            Self::Word(prime) => over(&prime, terms, progress),
            Self::Wide(prime) => over(&WideResidues::new(prime), terms, progress),
        }
    }

    pub(super) fn arithmetic(self) -> Arithmetic {
        match self {
            Self::Word(prime) => Arithmetic::Word(prime),
            Self::Wide(prime) => Arithmetic::Wide(prime.clone()),
        }
    }
}
