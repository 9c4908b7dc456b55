//! Natural numbers as a few 64-bit words, least significant first.

use super::word::WideSum;
use num_bigint::BigUint;
use smallvec::SmallVec;

/// The words of a number, with no zero on top. Up to 256 bits need no allocation.
pub(crate) type WordVec = SmallVec<[u64; 4]>;

/// Room for a sum of products while it is being reduced.
pub(super) type WordBuffer = SmallVec<[u64; 24]>;

#[inline]
pub(super) fn trimmed(words: &[u64]) -> WordVec {
    WordVec::from_slice(
        &words[..words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)],
    )
}

pub(super) fn to_biguint(words: &[u64]) -> BigUint {
    let halves = Vec::from_iter(words.iter().map(|&word| [word as u32, (word >> 32) as u32]));
    BigUint::from_slice(halves.as_flattened())
}

/// The words, with zeros on top to make `N`.
#[inline(always)]
pub(super) fn padded<const N: usize>(words: &[u64]) -> [u64; N] {
    words
        .try_into()
        .unwrap_or_else(|_| std::array::from_fn(|at| words.get(at).map_or(0, |word| *word)))
}

/// Whether a < b, for equally many words.
#[inline(always)]
pub(super) fn is_less(a: &[u64], b: &[u64]) -> bool {
    a.iter().rev().lt(b.iter().rev())
}

/// Adds a number that is no longer than `target`, and gives the carry.
#[inline(always)]
pub(super) fn add(target: &mut [u64], source: &[u64]) -> bool {
    let mut carry = 0;
    for (at, target) in target.iter_mut().enumerate() {
        let sum = u128::from(*target) + u128::from(*source.get(at).unwrap_or(&0)) + carry;
        (*target, carry) = (sum as u64, sum >> 64);
    }
    carry != 0
}

/// Subtracts a number that is no longer than `target`, and gives the borrow.
#[inline(always)]
pub(super) fn subtract(target: &mut [u64], source: &[u64]) -> bool {
    let mut borrow = 0;
    for (at, target) in target.iter_mut().enumerate() {
        let difference = i128::from(*target) - i128::from(*source.get(at).unwrap_or(&0)) + borrow;
        (*target, borrow) = (difference as u64, difference >> 64);
    }
    borrow != 0
}

/// Subtracts `factor` times equally many words, and gives what is borrowed from the next word.
#[inline(always)]
pub(super) fn subtract_multiple(target: &mut [u64], factor: u64, source: &[u64]) -> u64 {
    let mut borrow = 0;
    for (target, &source) in target.iter_mut().zip(source) {
        let product = u128::from(factor) * u128::from(source) + u128::from(borrow);
        let (difference, is_short) = target.overflowing_sub(product as u64);
        (*target, borrow) = (difference, (product >> 64) as u64 + u64::from(is_short));
    }
    borrow
}

/// Adds a·b to `columns`, where column k holds the products that stand at 2^64k.
#[inline(always)]
pub(super) fn add_product(columns: &mut [WideSum], a: &[u64], b: &[u64]) {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    // Two rows at a time halve the loads and stores of columns.
    let (pairs, last) = short.as_chunks::<2>();
    for (index, &[lower, upper]) in pairs.iter().enumerate() {
        let (columns, mut before) = (&mut columns[2 * index..][..=long.len()], 0);
        for (column, &word) in columns.iter_mut().zip(long) {
            column.add_product(lower, word);
            column.add_product(upper, before);
            before = word;
        }
        columns[long.len()].add_product(upper, before);
    }
    for &factor in last {
        for (column, &word) in columns[short.len() - 1..].iter_mut().zip(long) {
            column.add_product(factor, word);
        }
    }
}

/// Carries `columns` into `words`, which must be enough to hold their value.
#[inline(always)]
pub(super) fn carry(columns: &[WideSum], words: &mut [u64]) {
    let mut carry = 0;
    for (at, word) in words.iter_mut().enumerate() {
        (*word, carry) = columns.get(at).copied().unwrap_or_default().carried(carry);
    }
}
