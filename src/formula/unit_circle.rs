//! Decides exactly whether a sequence of fractions grows, decays or does neither.
//!
//! That depends on where the roots of f lie against a circle of radius q. A root on the circle is
//! also one of f(q²/x), so let S be the factor that the two share. The rest of f has no root on the
//! circle, and enough bits of its largest root show which side that is on. The roots of S are
//! mirrored in the circle, so either one is outside, which enough bits show, or all are on it. By
//! Cohn's theorem they are all on it exactly when those of S′ are all inside, and enough bits show
//! that too.

use super::GrowthKind;
use super::growth::{log_of, log_of_largest};
use super::scaled::{powers, stretched};
use crate::polynomial::integer_polynomial::{
    common_factor, delay, derivative, divide, is_cyclotomic,
};
use crate::progress::Progress;
use crate::{Context, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;
use std::cmp::Ordering;

/// The logarithms are first compared to this many bits, which then double until they decide.
const FIRST_BITS: u64 = 16;

/// The kind of growth when the roots of a monic f are divided by `radius`. `simple` has each once.
pub(super) fn kind_of_fractions(
    f: &[BigInt],
    simple: &[BigInt],
    radius: &BigInt,
    context: &Context,
) -> Result<GrowthKind> {
    let square = radius * radius;
    let mut mirrored = stretched(simple, &square);
    mirrored.reverse();
    let progress = Progress::unmeasured(context, "growth rate");
    let [shared, rest] = common_factor(simple, &mirrored, progress)?;
    // With y = dx, where d is the degree of S, S′ becomes a monic polynomial in y.
    let degree = BigInt::from(shared.len() - 1);
    let slope = derivative(&shared).into_iter().rev().zip(powers(BigInt::one(), &degree));
    let mut slope: Vec<BigInt> = slope.map(|(c, power)| c * power / &degree).collect();
    slope.reverse();

    for bits in std::iter::successors(Some(FIRST_BITS), |bits| Some(2 * bits)) {
        let side = |f: &[BigInt], radius: &BigInt| side_of_largest(f, radius, bits, context);
        let (rest_side, shared_side) = (side(&rest, radius)?, side(&shared, radius)?);
        if rest_side.is_gt() || shared_side.is_gt() {
            return Ok(GrowthKind::Exponential);
        }
        if rest_side.is_lt() && shared.len() == 1 {
            return Ok(GrowthKind::Decaying);
        }
        if rest_side.is_lt() && side(&slope, &(radius * &degree))?.is_lt() {
            break;
        }
    }
    let repeated = divide(f, simple).expect("it has the same roots");
    Ok(if common_factor(&shared, &repeated, progress)?[0].len() > 1 {
        GrowthKind::Polynomial
    } else if rest.len() == 1 && are_roots_of_unity(&shared, radius) {
        GrowthKind::Periodic
    } else {
        GrowthKind::Bounded
    })
}

/// How the largest root of a monic f compares with `radius`. `Equal` means that it is in doubt.
fn side_of_largest(
    f: &[BigInt],
    radius: &BigInt,
    bits: u64,
    context: &Context,
) -> Result<Ordering> {
    let f = &f[delay(f)..];
    if f.len() <= 1 {
        return Ok(Ordering::Less);
    }
    // Each logarithm may be one unit out.
    let difference = log_of_largest(f, bits, context)? - log_of(radius, bits, context)?;
    Ok((difference / 3u8).cmp(&BigInt::ZERO))
}

fn are_roots_of_unity(f: &[BigInt], radius: &BigInt) -> bool {
    let stretched = stretched(f, radius);
    let lead = &stretched[stretched.len() - 1];
    stretched.iter().all(|c| c.is_multiple_of(lead))
        && is_cyclotomic(&Vec::from_iter(stretched.iter().map(|c| c / lead)))
}
