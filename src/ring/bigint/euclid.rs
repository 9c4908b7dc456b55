//! Euclid's algorithm, by Lehmer's steps on short numbers and by half-gcds on long ones.
//!
//! The first quotients of two numbers are those of their top bits. So many steps are found on the tops
//! alone, and applied to the whole numbers as one matrix. That matrix has determinant ±1 whatever the
//! lower bits are, so it keeps the gcd. A wrong quotient can only cost time.

use super::{div_rem, dot, product};
use crate::machine::heartbeat::pulse;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// Lehmer's steps take a top of so many bits down by at most so many, so their matrix fits words.
const TOP_BITS: u64 = 127;
const STEP_BITS: u64 = 60;
/// From this many bits to take off, it pays to do that on the top of the numbers.
const HALVING_FROM_BITS: u64 = 1500;
/// With so many spare bits in a top, nearly every quotient is the true one.
const GUARD_BITS: u64 = 64;

/// Two numbers, which are not negative, with the greater first.
type Pair = [BigInt; 2];

/// A pair on its way down, and the columns of the matrix that has taken it there, as far as they
/// are wanted.
struct Descent {
    pair: Pair,
    cofactors: Vec<Pair>,
}

/// The greatest common divisor, which is never negative.
pub(crate) fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    if let Some((a, b)) = a.magnitude().to_u64().zip(b.magnitude().to_u64()) {
        return a.gcd(&b).into();
    }
    let mut descent = Descent { pair: [a.abs(), b.abs()], cofactors: Vec::new() };
    descent.put_in_order();
    descent.down_to(u64::BITS.into());
    let [long, short] = descent.pair;
    if short.is_zero() { long } else { gcd(&(long % &short), &short) }
}

/// The inverse of a number under a positive modulus, if the two are coprime.
pub(crate) fn inverse(value: &BigInt, modulus: &BigInt) -> Option<BigInt> {
    // Each remainder is its cofactor times the value.
    let pair = [modulus.clone(), value.mod_floor(modulus)];
    let mut descent = Descent { pair, cofactors: vec![[BigInt::ZERO, BigInt::one()]] };
    descent.down_to(0);
    descent.pair[0].is_one().then(|| descent.cofactors[0][0].mod_floor(modulus))
}

/// The denominator of a fraction with this residue, if one is so short that it can hardly be chance.
///
/// This is Wang's rational reconstruction.
pub(crate) fn denominator_of(residue: &BigInt, modulus: &BigInt) -> Option<BigInt> {
    const SPARE_BITS: u64 = 32;
    let pair = [modulus.clone(), residue.mod_floor(modulus)];
    let mut descent = Descent { pair, cofactors: vec![[BigInt::ZERO, BigInt::one()]] };
    descent.down_to(modulus.bits() / 2);
    let (above, below) = (&descent.pair[1], &descent.cofactors[0][1]);
    (above.bits() + below.bits() + SPARE_BITS < modulus.bits()).then(|| below.abs())
}

/// One division of the extended Euclidean algorithm. In each pair, the newer number is the second.
pub(crate) fn euclid_step(remainders: &mut Pair, cofactors: &mut [Pair]) {
    let (quotient, rest) = div_rem(&remainders[0], &remainders[1]);
    remainders[0] = rest;
    remainders.swap(0, 1);
    for column in cofactors {
        let multiple = product(&quotient, &column[1]);
        column[0] -= multiple;
        column.swap(0, 1);
    }
}

impl Descent {
    /// Takes steps until the smaller number has at most `goal` bits.
    fn down_to(&mut self, goal: u64) {
        let stride = (self.pair[0].bits().saturating_sub(goal) / 2).min(self.pair[0].bits() / 3);
        while self.pair[1].bits() > goal {
            let bits = self.pair[0].bits();
            pulse(goal as usize..bits as usize);
            let descent = (bits - goal).min(stride + GUARD_BITS).min(bits / 3);
            if descent >= HALVING_FROM_BITS {
                self.by_top(descent);
            } else {
                self.by_words((bits - goal).min(STEP_BITS));
            }
            // The tops settle nothing if the next quotient is long.
            if self.pair[0].bits() >= bits && self.pair[1].bits() > goal {
                euclid_step(&mut self.pair, &mut self.cofactors);
            }
        }
    }

    /// Takes off about so many bits, by the steps that do that to a top of twice as many.
    fn by_top(&mut self, descent: u64) {
        let shift = self.pair[0].bits() - 2 * descent - GUARD_BITS;
        let identity = vec![[BigInt::one(), BigInt::ZERO], [BigInt::ZERO, BigInt::one()]];
        let mut top = Self { pair: self.pair.each_ref().map(|r| r >> shift), cofactors: identity };
        top.down_to(descent + GUARD_BITS);
        let [first, second] = [&top.cofactors[0], &top.cofactors[1]];
        self.apply(|[x, y]| [0, 1].map(|row| dot(&[(&first[row], x), (&second[row], y)])));
    }

    /// The same for a top that fits two words.
    fn by_words(&mut self, descent: u64) {
        let shift = self.pair[0].bits().saturating_sub(TOP_BITS);
        let [mut x, mut y] =
            self.pair.each_ref().map(|r| (r >> shift).to_u128().expect("it fits two words"));
        let (floor, mut rows) = (x >> descent, [[1i64, 0], [0, 1]]);
        while y > floor {
            let quotient = x / y;
            (x, y) = (y, x - quotient * y);
            rows = [rows[1], [0, 1].map(|at| rows[0][at] - quotient as i64 * rows[1][at])];
        }
        self.apply(|[x, y]| rows.map(|[a, b]| x * a + y * b));
    }

    fn apply(&mut self, steps: impl Fn(&Pair) -> Pair) {
        self.columns().for_each(|column| *column = steps(column));
        self.put_in_order();
    }

    fn put_in_order(&mut self) {
        for row in 0..2 {
            if self.pair[row].is_negative() {
                self.columns().for_each(|column| column[row] = -std::mem::take(&mut column[row]));
            }
        }
        if self.pair[0] < self.pair[1] {
            self.columns().for_each(|column| column.swap(0, 1));
        }
    }

    fn columns(&mut self) -> impl Iterator<Item = &mut Pair> {
        self.cofactors.iter_mut().chain([&mut self.pair])
    }
}
