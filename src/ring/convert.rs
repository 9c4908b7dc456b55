//! Long integers to and from `BigInt` and decimal digits, in linear time within their own notation.

use super::long::Long;
use super::radix::{Notation, Radix};
use super::{bigint, words};
use crate::machine::buffer::Buffer;
use crate::machine::heartbeat::pulsing;
use crate::machine::simd::on_simd;
use crate::machine::threads;
use crate::machine::tuning::TASK_POINTS;
use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

const WORD_BITS: usize = u64::BITS as usize;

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
                Self::from_words(radix, value.is_negative(), &value.to_u64_digits().1)
            }
        }
    }

    /// The number of this size, in a binary radix.
    pub(super) fn from_words(radix: Radix, negative: bool, words: &[u64]) -> Self {
        let (mask, word) =
            (radix.base() - 1, |at: usize| u128::from(words.get(at).map_or(0, |word| *word)));
        let limb = |at: usize| {
            let (first, shift) = (at * radix.places).div_rem(&WORD_BITS);
            ((word(first + 1) << WORD_BITS | word(first)) >> shift) as i64 & mask
        };
        Self::balancing(
            radix,
            negative,
            (0..(words.len() * WORD_BITS).div_ceil(radix.places)).map(limb),
        )
    }

    pub(super) fn from_digits(radix: Radix, text: &[u8]) -> Self {
        let digits = text.strip_prefix(b"-").unwrap_or(text);
        Self::balancing(
            radix,
            digits.len() < text.len(),
            digits.rchunks(radix.places).map(|digits| value_of_digits(digits) as i64),
        )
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
                // A limb's slack takes the carry, so no carry waits for another.
                let incoming = std::mem::replace(&mut carry, i64::from(value >= base / 2));
                *limb = (sign * (value + incoming - carry * base)) as f64;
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
        let sign = if self.is_negative() { Sign::Minus } else { Sign::Plus };
        BigInt::from_biguint(sign, words::to_biguint(&self.to_words(radix)))
    }

    /// The size of a number whose radix is binary. There may be zeros on top.
    pub(super) fn to_words(&self, radix: Radix) -> Vec<u64> {
        let mut words = vec![0; self.len() * radix.places / WORD_BITS + 2];
        for (at, limb) in pulsing(self.unsigned_limbs(radix, 0..self.len()).enumerate()) {
            let (first, shift) = (at * radix.places).div_rem(&WORD_BITS);
            let shifted = u128::from(limb) << shift;
            words[first] |= shifted as u64;
            words[first + 1] = (shifted >> WORD_BITS) as u64;
        }
        words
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

/// The value of up to 19 digits, taken four at a time.
#[inline]
pub(super) fn value_of_digits(digits: &[u8]) -> u64 {
    let (first, groups) = digits.as_rchunks::<4>();
    let first = first.iter().fold(0, |sum, digit| 10 * sum + u64::from(digit - b'0'));
    groups.iter().fold(first, |sum, group| {
        let digits = u32::from_le_bytes(*group) - u32::from_le_bytes(*b"0000");
        let pairs = (10 * digits + (digits >> 8)) & 0x00ff_00ff;
        10_000 * sum + u64::from(100 * (pairs & 0xff) + (pairs >> 16))
    })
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
