//! Many combinations of the same long integers, as one matrix product that lands in their digits.
//!
//! The long integers are the columns of a table, in balanced limbs of 10^6 or 2^20, so a limb is at
//! most 2^19 + 4 in size. Factors are under 2^22.5. So [`TERMS_BETWEEN_CARRIES`] products and a limb
//! add up to less than 2^52.6, and with a carry from below they are still exact in a double.

use super::primes::FloatModulus;
use crate::machine::simd::{nearest, vectorize};
use crate::matrix::float_product::{View, add_product, pieces};
use crate::ring::{Count, Digits, Notation};
use num_bigint::{BigInt, BigUint, Sign};
use std::ops::Range;

const TERMS_BETWEEN_CARRIES: usize = 2048;

/// What is carried out of the table's top row fits this many limbs.
const CARRY_LIMBS: usize = 2;

const LIMB_DIGITS: usize = 6;
const LIMB_BITS: usize = 20;

/// The base of the limbs.
pub(super) fn base(notation: Notation) -> FloatModulus {
    FloatModulus::new(match notation {
        Notation::Decimal => 10u64.pow(LIMB_DIGITS as u32),
        Notation::Binary => 1 << LIMB_BITS,
    })
}

/// Some numbers of an answer, in order.
pub(crate) enum Numbers {
    /// Where each lies in one text, which spares an allocation for each.
    Decimal(Vec<u8>, Vec<Range<usize>>),
    Binary(Vec<BigInt>),
}

impl Numbers {
    /// For each column of `factors`, that combination of the columns of `table`.
    pub(super) fn combinations(table: View<'_>, factors: View<'_>, notation: Notation) -> Self {
        let (width, base) = (factors.width(), base(notation));
        let mut limbs = vec![0.0; (table.height() + CARRY_LIMBS) * width];
        let mut leading = Vec::new();
        for terms in pieces(table.width(), TERMS_BETWEEN_CARRIES) {
            let sums = &mut limbs[..table.height() * width];
            add_product(table.columns(terms.clone()), factors.rows(terms), sums);
            leading = carry(&mut limbs, width, base);
        }
        let signs = Vec::from_iter(leading.iter().map(|&top| if top < 0.0 { -1.0 } else { 1.0 }));
        take_sizes(&mut limbs, &signs, base);
        while limbs.len() > width && limbs[limbs.len() - width..].iter().all(|&limb| limb == 0.0) {
            limbs.truncate(limbs.len() - width);
        }
        match notation {
            Notation::Decimal => in_decimal(&limbs, &signs),
            Notation::Binary => in_binary(&limbs, &signs),
        }
    }

    /// Gives `take` each number.
    pub(crate) fn try_for_each<E>(
        self,
        mut take: impl FnMut(&Count) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::Binary(integers) => {
                integers.into_iter().try_for_each(|x| take(&Count::Integer(x)))
            }
            Self::Decimal(text, places) => {
                let mut count = Count::Digits(Digits::default());
                places.into_iter().try_for_each(|place| {
                    if let Count::Digits(digits) = &mut count {
                        digits.set(&text[place]);
                    }
                    take(&count)
                })
            }
        }
    }
}

/// Balances the limbs of each column, and gives the highest that is not zero. It has the column's sign.
fn carry(limbs: &mut [f64], width: usize, base: FloatModulus) -> Vec<f64> {
    let (mut carries, mut leading) = (vec![0.0; width], vec![0.0; width]);
    vectorize(
        #[inline(always)]
        || {
            for row in limbs.chunks_mut(width) {
                for ((limb, carry), top) in row.iter_mut().zip(&mut carries).zip(&mut leading) {
                    let (higher, rest) = base.divide(*limb + *carry);
                    let highest = if rest == 0.0 { *top } else { rest };
                    (*carry, *limb, *top) = (higher, rest, highest);
                }
            }
        },
    );
    leading
}

/// From balanced limbs to those of each column's absolute value, in `0..base`.
fn take_sizes(limbs: &mut [f64], signs: &[f64], base: FloatModulus) {
    let mut borrows = vec![0.0; signs.len()];
    vectorize(
        #[inline(always)]
        || {
            for row in limbs.chunks_mut(signs.len()) {
                for ((limb, borrow), sign) in row.iter_mut().zip(&mut borrows).zip(signs) {
                    let value = *limb * sign - *borrow;
                    *borrow = if value < 0.0 { 1.0 } else { 0.0 };
                    *limb = value + *borrow * base.value;
                }
            }
        },
    );
}

fn in_decimal(limbs: &[f64], signs: &[f64]) -> Numbers {
    // Each number's slot has a byte before it for a sign, and two after it to write past.
    const SPARE: usize = size_of::<u64>() - LIMB_DIGITS;
    let (width, length) = (signs.len(), limbs.len() / signs.len() * LIMB_DIGITS);
    let slot = 1 + length + SPARE;
    let (mut text, mut words) = (vec![0; width * slot], vec![0; width]);
    vectorize(
        #[inline(always)]
        || {
            for (place, row) in limbs.rchunks(width).enumerate() {
                words.iter_mut().zip(row).for_each(|(word, &limb)| *word = ascii(limb));
                for (slot, word) in text.chunks_exact_mut(slot).zip(&words) {
                    slot[1 + place * LIMB_DIGITS..][..8].copy_from_slice(&word.to_le_bytes());
                }
            }
        },
    );
    let place = |(column, &sign): (usize, &f64)| {
        let (start, end) = (column * slot + 1, column * slot + 1 + length);
        let zeros = text[start..end - 1].iter().take_while(|&&digit| digit == b'0').count();
        text[start + zeros - 1] = b'-';
        start + zeros - usize::from(sign < 0.0)..end
    };
    let places = signs.iter().enumerate().map(place).collect();
    Numbers::Decimal(text, places)
}

/// A limb's six digits, the first in the lowest byte, by steps that SIMD lanes can take.
#[inline(always)]
fn ascii(limb: f64) -> u64 {
    const TWO_TO_52: f64 = (1u64 << 52) as f64;
    const LOW_NIBBLES: u64 = 0x000f_000f_000f;
    const PAIR: f64 = (1 << 16) as f64;
    let floor = |value: f64, divisor: f64| nearest((value + 0.5) * divisor.recip() - 0.5);
    let (high, upper) = (floor(limb, 1e4), floor(limb, 1e2));
    let (middle, low) = (upper - 100.0 * high, limb - 100.0 * upper);
    let pairs = (high + PAIR * (middle + PAIR * low) + TWO_TO_52).to_bits() - TWO_TO_52.to_bits();
    // For a pair of digits, 103/1024 is as good as a tenth.
    let tens = (pairs * 103) >> 10 & LOW_NIBBLES;
    tens | (pairs - 10 * tens) << 8 | u64::from_le_bytes(*b"00000000")
}

fn in_binary(limbs: &[f64], signs: &[f64]) -> Numbers {
    let integer = |(column, &sign): (usize, &f64)| {
        let mut words = Vec::with_capacity(limbs.len() / signs.len() * LIMB_BITS / 32 + 1);
        let (mut window, mut held) = (0u64, 0);
        for &limb in limbs[column..].iter().step_by(signs.len()) {
            window |= u64::from(limb as u32) << held;
            held += LIMB_BITS;
            if held >= 32 {
                words.push(window as u32);
                (window, held) = (window >> 32, held - 32);
            }
        }
        words.push(window as u32);
        BigInt::from_biguint(if sign < 0.0 { Sign::Minus } else { Sign::Plus }, BigUint::new(words))
    };
    Numbers::Binary(signs.iter().enumerate().map(integer).collect())
}

/// The bits in a limb of an entry on its way in. It is then no larger than a balanced residue.
pub(super) const INPUT_BITS: u32 = 22;

/// So many limbs of each integer, with its sign, as a column each.
pub(super) fn of_each(integers: &[&BigInt], count: usize) -> Vec<f64> {
    let mut limbs = vec![0.0; count * integers.len()];
    for (column, integer) in integers.iter().enumerate() {
        let sign = if **integer < BigInt::ZERO { -1.0 } else { 1.0 };
        let (mut words, mut window, mut held) = (integer.iter_u32_digits(), 0u64, 0);
        let used = integer.bits().div_ceil(INPUT_BITS.into()) as usize;
        for limb in limbs[column..].iter_mut().step_by(integers.len()).take(used) {
            if held < INPUT_BITS {
                window |= u64::from(words.next().unwrap_or(0)) << held;
                held += u32::BITS;
            }
            *limb = sign * f64::from(window as u32 & ((1 << INPUT_BITS) - 1));
            (window, held) = (window >> INPUT_BITS, held - INPUT_BITS);
        }
    }
    limbs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limbs_are_spelt_right() {
        for limb in (0..1_000_000).filter(|limb| limb % 97 == 0 || (limb + 1) % 100 < 2) {
            assert_eq!(&ascii(limb.into()).to_le_bytes()[..6], format!("{limb:06}").as_bytes());
        }
    }

    #[test]
    fn the_heaviest_sums_are_exact() {
        let (terms, factor) = (2 * TERMS_BETWEEN_CARRIES, 5_900_003i64);
        for notation in [Notation::Decimal, Notation::Binary] {
            let base = base(notation).value as i64;
            let limb = base / 2 + 3;
            let table = vec![limb as f64; 3 * terms];
            let factors = [factor as f64, -factor as f64, 0.0].repeat(terms);
            let mut found = Vec::new();
            Numbers::combinations(View::new(&table, terms), View::new(&factors, 3), notation)
                .try_for_each(|count| {
                    found.push(
                        count.with_decimal(|text| String::from_utf8_lossy(text).into_owned()),
                    );
                    Ok::<(), ()>(())
                })
                .unwrap();
            let sum = BigInt::from(limb * (1 + base + base * base)) * factor * terms;
            assert_eq!(found, [sum.to_string(), (-sum).to_string(), "0".into()]);
        }
    }
}
