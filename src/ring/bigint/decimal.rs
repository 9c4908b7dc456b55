//! Between decimal and binary, by divide and conquer.
//!
//! A number is cut into short pieces, and each is converted by itself. Neighbours are then joined, level
//! by level, in the radix that is wanted. That takes products only, and no division.

use super::binary_ring;
use crate::machine::threads;
use crate::ring::{Integers, Long, Notation, Radix, Ring, Term};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed};

/// The lengths of a piece, in digits and in 32-bit words.
const PIECE_DIGITS: usize = 1200;
const PIECE_WORDS: usize = 48;
/// A number of fewer pieces is converted whole.
const LEAST_PIECES: usize = 4;
const THREADS_FROM_PIECES: usize = 64;

/// The integer with these ASCII digits, which may follow a minus sign.
pub(crate) fn from_decimal(text: &[u8]) -> BigInt {
    let short = |digits| BigInt::parse_bytes(digits, 10).expect("digits are an integer");
    if text.len() < LEAST_PIECES * PIECE_DIGITS {
        return short(text);
    }
    let (ring, digits) = (binary_ring(), text.strip_prefix(b"-").unwrap_or(text));
    let pieces = Vec::from_iter(digits.rchunks(PIECE_DIGITS));
    let weight = ring.element(&BigInt::from(10).pow(PIECE_DIGITS as u32));
    let size = joined(&ring, pieces.len(), |at| ring.element(&short(pieces[at])), weight);
    if digits.len() < text.len() { -ring.integer(&size) } else { ring.integer(&size) }
}

/// The digits of an integer, after a minus sign if there is one.
pub(crate) fn to_decimal(value: &BigInt) -> String {
    if is_short(value) {
        return value.to_string();
    }
    let radix = Radix::widest(Notation::Decimal);
    String::from_utf8_lossy(to_long(radix, value).to_digits(radix).as_bytes()).into_owned()
}

fn is_short(value: &BigInt) -> bool {
    value.iter_u32_digits().len() < LEAST_PIECES * PIECE_WORDS
}

/// An integer in a decimal radix.
pub(in crate::ring) fn to_long(radix: Radix, value: &BigInt) -> Long {
    if is_short(value) {
        return Long::from_digits(radix, value.to_string().as_bytes());
    }
    let (ring, words) = (Integers::new(radix), value.to_u32_digits().1);
    let short = |piece: BigUint| Long::from_digits(radix, piece.to_string().as_bytes());
    let pieces = Vec::from_iter(words.chunks(PIECE_WORDS));
    let weight = short(BigUint::one() << (u32::BITS as usize * PIECE_WORDS));
    let size = joined(&ring, pieces.len(), |at| short(BigUint::from_slice(pieces[at])), weight);
    if value.is_negative() { ring.neg(&size) } else { size }
}

/// The sum of `piece(i)`·`weight`^i, over so many pieces.
fn joined(
    ring: &Integers,
    count: usize,
    piece: impl Fn(usize) -> Long + Sync,
    mut weight: Long,
) -> Long {
    let parallel = count >= THREADS_FROM_PIECES;
    let mut pieces = threads::map(parallel, count, piece);
    while pieces.len() > 1 {
        // Every product of a level shares the weight's transform, and so does its square.
        let operands = Vec::from_iter([&weight].into_iter().chain(pieces[1..].iter().step_by(2)));
        let factors = (1..operands.len()).chain((pieces.len() > 2).then_some(0));
        let sums = Vec::from_iter(factors.map(|factor| vec![Term::new(1, 0, factor)]));
        let mut products = ring.sums_of_products(&operands, &sums);
        weight = products.split_off(pieces.len() / 2).pop().unwrap_or_default();
        pieces = threads::map(parallel, pieces.len().div_ceil(2), |at| match products.get(at) {
            Some(high) => ring.add(high, &pieces[2 * at]),
            None => pieces[2 * at].clone(),
        });
    }
    pieces.remove(0)
}
