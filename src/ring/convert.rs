//! Long integers to and from `BigInt` and decimal digits, in linear time within their own notation.

use super::bigint;
use super::long::Long;
use super::radix::{Notation, Radix};
use crate::machine::buffer::Buffer;
use crate::machine::heartbeat::pulsing;
use crate::machine::simd::on_simd;
use crate::machine::threads;
use crate::machine::tuning::TASK_POINTS;
use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{Signed, ToPrimitive};

/// An integer in ASCII.
#[derive(Clone, Debug, Default)]
pub(crate) struct Digits {
    text: Buffer<u8>,
    start: usize,
}

impl Digits {
    /// Takes on other digits, in the same memory if they fit.
    pub(crate) fn set(&mut self, text: &[u8]) {
        if self.text.len() < text.len() {
            self.text = Buffer::zeroed(text.len());
        }
        self.start = self.text.len() - text.len();
        self.text[self.start..].copy_from_slice(text);
    }

    /// The digits, after a minus sign if there is one.
    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.text[self.start..]
    }

    pub(super) fn to_bigint(&self) -> BigInt {
        bigint::from_decimal(self.as_bytes())
    }
}

impl Long {
    pub(super) fn from_bigint(radix: Radix, value: &BigInt) -> Self {
        if let Some(word) = value.to_i64() {
            return Self::from_coefficients(radix, &[word.into()]);
        }
        match radix.notation {
            Notation::Decimal => bigint::to_long(radix, value),
            Notation::Binary => {
                let mut words = value.iter_u64_digits();
                let (mut window, mut held) = (0u128, 0);
                let limbs = (0..value.bits().div_ceil(radix.places as u64) as usize).map(|_| {
                    if held < radix.places {
                        window |= u128::from(words.next().unwrap_or(0)) << held;
                        held += 64;
                    }
                    let limb = window as i64 & (radix.base() - 1);
                    (window, held) = (window >> radix.places, held - radix.places);
                    limb
                });
                Self::balancing(radix, value.is_negative(), limbs)
            }
        }
    }

    pub(super) fn from_digits(radix: Radix, text: &[u8]) -> Self {
        let digits = text.strip_prefix(b"-").unwrap_or(text);
        let value =
            |limb: &[u8]| limb.iter().fold(0, |sum, digit| 10 * sum + i64::from(digit - b'0'));
        Self::balancing(radix, digits.len() < text.len(), digits.rchunks(radix.places).map(value))
    }

    pub(super) fn balancing(
        radix: Radix,
        negative: bool,
        unsigned: impl ExactSizeIterator<Item = i64>,
    ) -> Self {
        let (base, sign) = (radix.base(), if negative { -1 } else { 1 });
        Self::build(unsigned.len() + 1, |limbs| {
            let mut carry = 0;
            for (limb, value) in limbs.iter_mut().zip(unsigned.chain([0])) {
                let value = value + carry;
                carry = i64::from(value >= base / 2);
                *limb = (sign * (value - carry * base)) as f64;
            }
        })
    }

    /// The same number in another radix of the same notation.
    pub(super) fn regrouped(&self, from: Radix, to: Radix) -> Self {
        match from.notation {
            Notation::Decimal => Self::from_digits(to, self.to_digits(from).as_bytes()),
            Notation::Binary => Self::from_bigint(to, &self.to_bigint(from)),
        }
    }

    /// The value, if it has three limbs or fewer.
    pub(super) fn to_small(&self, radix: Radix) -> Option<i128> {
        let base = i128::from(radix.base());
        let append = |value: i128, limb: &f64| value * base + i128::from(*limb as i64);
        (self.len() <= 3).then(|| self.limbs().iter().rfold(0, append))
    }

    pub(super) fn to_bigint(&self, radix: Radix) -> BigInt {
        if let Some(small) = self.to_small(radix) {
            return small.into();
        }
        if radix.notation == Notation::Decimal {
            return self.to_digits(radix).to_bigint();
        }
        let mut words = Vec::with_capacity(self.len() * radix.places / 32 + 1);
        let (mut window, mut held) = (0u128, 0);
        for limb in pulsing(self.unsigned_limbs(radix, 0..self.len())) {
            window |= u128::from(limb) << held;
            held += radix.places;
            while held >= 32 {
                words.push(window as u32);
                (window, held) = (window >> 32, held - 32);
            }
        }
        words.push(window as u32);
        BigInt::from_biguint(
            if self.is_negative() { Sign::Minus } else { Sign::Plus },
            BigUint::new(words),
        )
    }

    /// The digits of a number whose radix is decimal.
    pub(super) fn to_digits(&self, radix: Radix) -> Digits {
        // The first byte is for a sign, or for the one digit of zero.
        let mut text = Buffer::zeroed(1 + self.len() * radix.places);
        text[0] = b'0';
        let tasks = text[1..].rchunks_mut(TASK_POINTS * radix.places).enumerate();
        threads::for_each(self.len() > TASK_POINTS, tasks, |(task, text)| {
            let first = task * TASK_POINTS;
            let limbs = self.unsigned_limbs(radix, first..first + text.len() / radix.places);
            on_simd!(|_| match radix.places {
                12 => write_limbs::<12>(text, limbs),
                11 => write_limbs::<11>(text, limbs),
                _ => write_limbs::<10>(text, limbs),
            });
        });
        let mut start = text.iter().position(|digit| *digit != b'0').unwrap_or(0);
        if self.is_negative() {
            start -= 1;
            text[start] = b'-';
        }
        Digits { text, start }
    }
}

/// Writes limbs from the end of `text` backward: first as groups of four digits, then in ASCII.
#[inline(always)]
fn write_limbs<const PLACES: usize>(text: &mut [u8], mut limbs: impl Iterator<Item = u64>) {
    const AT_A_TIME: usize = 128;
    let mut groups = [[0u32; 3]; AT_A_TIME];
    for text in text.as_chunks_mut::<PLACES>().0.rchunks_mut(AT_A_TIME) {
        let groups = &mut groups[..text.len()];
        for (groups, limb) in groups.iter_mut().rev().zip(&mut limbs) {
            let (high, low) = ((limb / 100_000_000) as u32, (limb % 100_000_000) as u32);
            *groups = [high, low / 10_000, low % 10_000];
        }
        for group in groups.as_flattened_mut() {
            *group = ascii(*group).to_le();
        }
        for (text, groups) in text.iter_mut().zip(&*groups) {
            text.copy_from_slice(&bytemuck::bytes_of(groups)[12 - PLACES..]);
        }
    }
}

/// Four digits, the first in the lowest byte. The multiplications divide by 100 and by 10.
#[inline(always)]
fn ascii(group: u32) -> u32 {
    let hundreds = (group * 5243) >> 19;
    let pairs = hundreds | (group - 100 * hundreds) << 16;
    let tens = (pairs * 103) >> 10 & 0x000f_000f;
    tens | (pairs - 10 * tens) << 8 | u32::from_le_bytes(*b"0000")
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_group_is_spelt_right() {
        for group in 0..10_000 {
            assert_eq!(super::ascii(group).to_le_bytes(), format!("{group:04}").as_bytes());
        }
    }
}
