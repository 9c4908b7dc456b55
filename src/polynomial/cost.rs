//! What arithmetic on num-bigint's integers takes, in seconds, from the lengths in bits.

use crate::machine::cost::{BYTE_BITS, Cost, WORD_BITS};
use crate::machine::rates::rates;
use crate::{Context, Plan, Result};

/// Below this many words a product is schoolbook, and above it Karatsuba's or Toom's.
const SCHOOLBOOK_WORDS: f64 = 32.0;
const KARATSUBA_EXPONENT: f64 = 0.55;

fn words(bits: f64) -> f64 {
    (bits / WORD_BITS).max(1.0)
}

/// A product, added to a sum.
pub(crate) fn product(bits: f64, other_bits: f64) -> f64 {
    let (short, long) = (words(bits.min(other_bits)), words(bits.max(other_bits)));
    let split = SCHOOLBOOK_WORDS * (short / SCHOOLBOOK_WORDS).powf(KARATSUBA_EXPONENT);
    rates().allocation + long * (short.min(split) + 1.0) * rates().word_product
}

pub(crate) use crate::ring::bigint::gcd_seconds as gcd;

/// Writing a number in decimal.
pub(crate) fn decimal(bits: f64) -> f64 {
    const PRODUCTS: f64 = 4.0;
    PRODUCTS * product(bits, bits)
}

/// The seconds to multiply a number by one word.
pub(crate) fn scaling(bits: f64) -> f64 {
    product(bits, WORD_BITS)
}

/// The memory of one number.
pub(crate) fn bytes(bits: f64) -> f64 {
    const OVERHEAD: f64 = 48.0;
    OVERHEAD + bits / BYTE_BITS
}

/// Refuses a step that is past the limits.
pub(crate) fn check(cost: Cost, way_out: &str, context: &Context) -> Result<()> {
    context.check(&Plan { seconds: cost.seconds, bytes: cost.bytes, ..Plan::default() }, way_out)
}
