//! Inverses modulo a long number, by Lehmer's form of Euclid's algorithm.
//!
//! The first quotients of two long numbers are those of their top words. So several steps are taken
//! on words alone, and then applied to the long numbers at once. A quotient is trusted only if both
//! ends of the range that the lower words allow give the same one.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

/// The top bits that the short steps work on. Sums of two such numbers fit a signed word.
const TOP_BITS: u64 = 61;

/// The inverse of a residue that is coprime to the modulus, up to a multiple of the modulus.
pub(super) fn inverse(residue: BigInt, modulus: &BigInt) -> Option<BigInt> {
    // Each remainder is its cofactor times the residue.
    let (mut remainders, mut cofactors) =
        ([modulus.clone(), residue], [BigInt::ZERO, BigInt::one()]);
    while !remainders[1].is_zero() {
        let shift = remainders[0].bits().saturating_sub(TOP_BITS);
        let steps = short_steps(
            remainders.each_ref().map(|r| (r >> shift).to_i64().expect("it is a top word")),
        );
        if steps[0][1] == 0 {
            euclid_step(&mut remainders, &mut cofactors);
        } else {
            let apply = |[x, y]: &[BigInt; 2]| steps.map(|[a, b]| x * a + y * b);
            (remainders, cofactors) = (apply(&remainders), apply(&cofactors));
        }
    }
    let [cofactor, _] = cofactors;
    remainders[0].is_one().then_some(cofactor)
}

/// One division of the extended Euclidean algorithm. In each pair, the newer number is the second.
pub(crate) fn euclid_step(remainders: &mut [BigInt; 2], cofactors: &mut [BigInt; 2]) {
    let (quotient, rest) = remainders[0].div_rem(&remainders[1]);
    remainders[0] = rest;
    cofactors[0] = &cofactors[0] - quotient * &cofactors[1];
    remainders.swap(0, 1);
    cofactors.swap(0, 1);
}

/// The matrix of the steps that two top words settle.
fn short_steps([mut x, mut y]: [i64; 2]) -> [[i64; 2]; 2] {
    let [[mut a, mut b], [mut c, mut d]] = [[1, 0], [0, 1]];
    while y + c > 0 && y + d > 0 {
        let quotient = (x + a) / (y + c);
        if quotient != (x + b) / (y + d) {
            break;
        }
        (a, b, c, d) = (c, d, a - quotient * c, b - quotient * d);
        (x, y) = (y, x - quotient * y);
    }
    [[a, b], [c, d]]
}
