//! Long division by Newton's reciprocal. The estimate is corrected from the true remainder, so the
//! result does not rest on how good it is.

use super::{RING_FROM_BITS, product};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};

/// From a quotient and a divisor of this length, the few products are the quicker way.
const NEWTON_FROM_BITS: u64 = 4 * RING_FROM_BITS;
/// The bits that an estimate carries beyond those that it needs.
const GUARD_BITS: u64 = 32;

/// The quotient, rounded toward zero, and the remainder.
pub(crate) fn div_rem(a: &BigInt, b: &BigInt) -> (BigInt, BigInt) {
    let quotient_bits = a.bits().saturating_sub(b.bits());
    if quotient_bits.min(b.bits()) < NEWTON_FROM_BITS {
        return a.div_rem(b);
    }
    let (size, divisor, precision) = (a.abs(), b.abs(), quotient_bits + GUARD_BITS);
    let top = &size >> (b.bits() - GUARD_BITS);
    let estimate = product(&top, &reciprocal(&divisor, precision)) >> (precision + GUARD_BITS);
    let (correction, remainder) = (size - product(&estimate, &divisor)).div_mod_floor(&divisor);
    ((estimate + correction) * (a.signum() * b.signum()), remainder * a.signum())
}

pub(crate) fn quotient(a: &BigInt, b: &BigInt) -> BigInt {
    div_rem(a, b).0
}

/// About 2^(n + `precision`) / `divisor`, for a positive divisor of n bits.
fn reciprocal(divisor: &BigInt, precision: u64) -> BigInt {
    let top = divisor >> divisor.bits().saturating_sub(precision + GUARD_BITS);
    if precision < RING_FROM_BITS {
        return (BigInt::one() << (top.bits() + precision)) / top;
    }
    let half = precision / 2 + GUARD_BITS;
    let rough = reciprocal(&top, half);
    let shortfall = (BigInt::one() << (top.bits() + half)) - product(&top, &rough);
    let dropped = top.bits().saturating_sub(half);
    let correction = product(&rough, &(shortfall >> dropped));
    (rough << (precision - half)) + (correction >> (top.bits() + 2 * half - precision - dropped))
}
