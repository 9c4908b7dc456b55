//! Comparing an answer, as it is written, with one that a plain twin has computed in full.
//!
//! Each side's numbers are read modulo a fresh 61-bit prime and folded into one residue, as the
//! value of a polynomial at a random point. Two answers with n numbers that differ agree there with
//! a chance of about n/2^61, and no memory is needed to compare them.

use crate::method::Sink;
use crate::ring::word::{self, Modulus};
use crate::{Options, Result};

#[derive(Clone, Copy)]
pub(crate) struct Checksum {
    prime: Modulus,
    point: u64,
    value: u64,
    numbers: u64,
}

impl Checksum {
    pub(crate) fn new() -> Self {
        let prime = word::random_prime();
        Self { prime, point: fastrand::u64(1..prime.get()), value: 0, numbers: 0 }
    }

    /// Adds every number that `produce` gives. These are never printed, so their digits play no part.
    pub(crate) fn of(mut self, produce: impl FnOnce(&mut Sink<'_>) -> Result<()>) -> Result<Self> {
        produce(&mut |count| {
            self.add(self.prime.of_big(&count.to_bigint()));
            Ok(())
        })?;
        Ok(self)
    }

    fn add(&mut self, residue: u64) {
        self.value = self.prime.add(self.prime.mul(self.value, self.point), residue);
        self.numbers += 1;
    }

    /// Passes what `produce` gives on to `sink`. If its checksum differs from this one, the last number
    /// is held back and the call fails.
    pub(crate) fn guard(
        self,
        what: &str,
        options: &Options,
        sink: &mut Sink<'_>,
        produce: impl FnOnce(&mut Sink<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut found = Self { value: 0, numbers: 0, ..self };
        produce(&mut |count| {
            found.add(count.spell(|text| residue_of_text(text, self.prime)));
            if found.numbers == self.numbers && found.value != self.value {
                options.confirm(false, what)
            } else {
                sink(count)
            }
        })?;
        options.confirm(found.numbers == self.numbers, what)
    }
}

/// The residue of an integer that is written in decimal.
pub(crate) fn residue_of_text(text: &[u8], prime: Modulus) -> u64 {
    const DIGITS_A_WORD: usize = 18;
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    let size = digits.chunks(DIGITS_A_WORD).fold(0, |residue, group| {
        let value = group.iter().fold(0, |value, digit| 10 * value + u64::from(digit - b'0'));
        prime.reduce(u128::from(residue) * 10u128.pow(group.len() as u32) + u128::from(value))
    });
    if digits.len() < text.len() { prime.neg(size) } else { size }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;
    use crate::ring::{Count, Integers, Notation, Radix, Ring};
    use num_bigint::BigInt;

    #[test]
    fn any_corrupted_digit_is_caught_before_the_count_is_written() {
        let (right, ring) =
            (-BigInt::from(7).pow(200), Integers::new(Radix::widest(Notation::Decimal)));
        let mut expected = Checksum::new();
        expected.add(expected.prime.of_big(&right));
        let check = |value: &BigInt| {
            let (mut written, count) = (0, ring.count(&ring.element(value)));
            let mut sink = |_: &Count| {
                written += 1;
                Ok(())
            };
            let outcome = expected.guard("", &Options::new(), &mut sink, |sink| sink(&count));
            (outcome.map_err(|error| error.kind()), written)
        };
        assert_eq!(check(&right), (Ok(()), 1));
        assert_eq!(check(&-&right), (Err(ErrorKind::Mismatch), 0));
        for place in 0..169 {
            assert_eq!(
                check(&(&right + BigInt::from(10).pow(place))),
                (Err(ErrorKind::Mismatch), 0)
            );
        }
    }
}
