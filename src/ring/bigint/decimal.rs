//! Between decimal and binary, by divide and conquer.
//!
//! A number's limbs are cut into short pieces. Each piece is a combination of stored place values, which
//! are in the radix that is wanted. Neighbours are then joined, level by level. That takes products only,
//! and no division.

use crate::machine::threads;
use crate::ring::carry::carry;
use crate::ring::long::PADDING;
use crate::ring::schoolbook::SchoolbookRow;
use crate::ring::{Integers, Long, Notation, Radix, Ring, Term};
use num_bigint::BigInt;
use std::sync::OnceLock;

/// With this many limbs in a piece, the products of each level just fit a power of two.
const PIECE_LIMBS: usize = 126;
/// Shorter numbers are left to num-bigint.
const FROM_DIGITS: usize = 600;
const FROM_BITS: u64 = 1000;
const THREADS_FROM_PIECES: usize = 32;

/// The integer with these ASCII digits, which may follow a minus sign.
pub(crate) fn from_decimal(text: &[u8]) -> BigInt {
    if text.len() < FROM_DIGITS {
        return BigInt::parse_bytes(text, 10).expect("digits are an integer");
    }
    let conversion = Conversion::to(Notation::Binary);
    conversion.of(&Long::from_digits(conversion.from, text)).to_bigint(conversion.to)
}

/// The digits of an integer, after a minus sign if there is one.
pub(crate) fn to_decimal(value: &BigInt) -> String {
    if value.bits() < FROM_BITS {
        return value.to_string();
    }
    let radix = Radix::widest(Notation::Decimal);
    String::from_utf8_lossy(to_long(radix, value).to_digits(radix).as_bytes()).into_owned()
}

/// An integer in a decimal radix.
pub(in crate::ring) fn to_long(radix: Radix, value: &BigInt) -> Long {
    if value.bits() < FROM_BITS {
        return Long::from_digits(radix, value.to_string().as_bytes());
    }
    let conversion = Conversion::to(Notation::Decimal);
    let long = conversion.of(&Long::from_bigint(conversion.from, value));
    if radix == conversion.to { long } else { long.regrouped(conversion.to, radix) }
}

/// From the widest radix of one notation to that of the other.
struct Conversion {
    from: Radix,
    to: Radix,
    /// The limbs of each place value of a piece, between zeros.
    places: Vec<Vec<f64>>,
    /// The place value after those.
    weight: Long,
}

impl Conversion {
    fn to(notation: Notation) -> &'static Self {
        static BOTH: [OnceLock<Conversion>; 2] = [const { OnceLock::new() }; 2];

        let other = if notation == Notation::Binary { Notation::Decimal } else { Notation::Binary };
        BOTH[notation as usize].get_or_init(|| {
            let (from, to) = (Radix::widest(other), Radix::widest(notation));
            let (ring, zeros) = (Integers::new(to), &[0.0; PADDING][..]);
            let (mut places, mut weight) = (Vec::new(), ring.small(1));
            for _ in 0..PIECE_LIMBS {
                places.push([zeros, weight.limbs(), zeros].concat());
                weight = ring.combination(&[(from.base(), &weight)]);
            }
            Self { from, to, places, weight }
        })
    }

    fn of(&self, long: &Long) -> Long {
        let pieces = Vec::from_iter(long.limbs().chunks(PIECE_LIMBS));
        match pieces[..] {
            [] => Long::default(),
            [only] => self.of_piece(only),
            _ => joined(
                &Integers::new(self.to),
                pieces.len(),
                |at| self.of_piece(pieces[at]),
                self.weight.clone(),
            ),
        }
    }

    fn of_piece(&self, limbs: &[f64]) -> Long {
        let mut rows = Vec::with_capacity(limbs.len());
        for (limb, place) in limbs.chunks(1).zip(&self.places) {
            rows.extend(SchoolbookRow::of(1, limb, place));
        }
        carry(self.to, SchoolbookRow::span(&rows), &&rows[..], false)
    }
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
