//! The size ρ of an integer polynomial's largest root, with a proved error.
//!
//! For Q(x) = ∏(1 - rx) = Σ q\[k\] xᵏ of degree d, the coefficients pin ρ within a factor of 2d:
//!
//! ```text
//! max (|q[k]| / C(d, k))^(1/k)  ≤  ρ  ≤  2 max |q[k]|^(1/k)
//! ```
//!
//! Graeffe's step Q(x)Q(-x) squares every root, so each step gives one more bit of log ρ, whether
//! the largest roots are real or complex, alone or many. Coefficients are rounded, and carry bounds
//! on their errors; if those spoil the pinning, it starts again with twice the precision. Small
//! roots soon drop out, so only the first few steps cost d²/4 long products.

use crate::Result;
use crate::machine::heartbeat::beat;
use crate::machine::threads;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

/// How far the bounds on a root may lie apart, beyond what the degree explains.
const TOLERATED_BITS: f64 = 6.0;

/// How far a new rounding error stays below the error that a coefficient inherits.
const GUARD_BITS: f64 = 8.0;

/// Covers the rounding of the floats that hold logarithms, with room to spare.
fn slack(log: f64) -> f64 {
    const ABSOLUTE: f64 = 1e-6;
    const RELATIVE: f64 = 1e-14;
    /// It keeps the slack of the logarithm of zero finite.
    const LARGEST: f64 = 1e18;
    ABSOLUTE + log.abs().min(LARGEST) * RELATIVE
}

/// At least log₂ Σ 2^log.
fn log_of_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    /// A term this many bits below the largest counts as a share that is a little over 2⁻⁴⁰.
    const NEGLIGIBLE_BITS: f64 = 40.0;
    const NEGLIGIBLE_SHARE: f64 = 1e-12;
    let top = logs.clone().fold(f64::NEG_INFINITY, f64::max);
    let shares = logs
        .map(|log| if top - log < NEGLIGIBLE_BITS { (log - top).exp2() } else { NEGLIGIBLE_SHARE });
    top + shares.sum::<f64>().log2() + slack(top)
}

/// A number within 2^error of mantissa · 2^exponent, and no larger than 2^size.
struct BoundedFloat {
    mantissa: BigInt,
    exponent: i64,
    error: f64,
    size: f64,
}

impl BoundedFloat {
    fn new(mantissa: BigInt, exponent: i64, error: f64) -> Self {
        let mut ball = Self { mantissa, exponent, error, size: 0.0 };
        ball.size = log_of_sum([ball.log_of_centre(), error].into_iter());
        ball
    }

    fn log_of_centre(&self) -> f64 {
        let dropped = self.mantissa.bits().saturating_sub(u64::BITS.into());
        let leading = (self.mantissa.magnitude() >> dropped).to_f64().expect("it fits a word");
        // The whole parts may cancel, so they are added as integers.
        leading.log2() + (dropped as i64 + self.exponent) as f64
    }

    fn halve(&mut self, times: i64) {
        self.exponent -= times;
        for log in [&mut self.error, &mut self.size] {
            *log += slack(*log) - times as f64;
        }
    }
}

pub(crate) struct Radius {
    /// An integer within 1 of 2^bits · log₂ ρ.
    pub(crate) log: BigInt,
    /// After so many squarings, one root was proved to be at least four times as large as any other.
    pub(crate) is_alone_after: Option<u64>,
}

/// The size of the largest root of a monic f with f(0) ≠ 0 and some root.
///
/// `watch` gets the share done and the precision in use, and may stop the work.
pub(crate) fn radius(
    f: &[BigInt],
    bits: u64,
    watch: impl Fn(f64, u64) -> Result<()>,
) -> Result<Radius> {
    // The last step leaves log ρ in doubt by under 2^6 units.
    const SPARE_STEPS: u64 = 8;
    let (degree, steps) = (f.len() - 1, bits + SPARE_STEPS);
    let mut log_binomials = vec![0.0];
    for k in 1..=degree {
        log_binomials.push(log_binomials[k - 1] + ((degree + 1 - k) as f64 / k as f64).log2());
    }
    const THREADS_FROM_DEGREE: usize = 128;
    let mut precision = steps + steps / 4 + degree as u64 + 64;
    'attempt: loop {
        let exact = f.iter().rev().map(|c| BoundedFloat::new(c.clone(), 0, f64::NEG_INFINITY));
        let (mut q, mut log): (Vec<BoundedFloat>, _) = (exact.collect(), BigInt::ZERO);
        let mut is_alone_after = None;
        for step in 0..=steps {
            watch(step as f64 / steps as f64, precision)?;
            let Some(floor) = pinned_log(&q, &log_binomials) else {
                precision *= 2;
                continue 'attempt;
            };
            is_alone_after = is_alone_after.or_else(|| has_a_lone_root(&q).then_some(step));
            log = log * 2 + floor;
            q.iter_mut().zip(0..).for_each(|(ball, k)| ball.halve(k * floor));
            let parallel = degree >= THREADS_FROM_DEGREE;
            q = threads::map(parallel, q.len(), |k| squared_roots(&q, k, precision as f64));
        }
        let log = (log + (1 << (SPARE_STEPS - 1))) >> SPARE_STEPS;
        return Ok(Radius { log, is_alone_after });
    }
}

/// Pellet's test. If |q\[1\]| ≥ L and each later |q\[k\]| ≤ (L/16)ᵏ, then the term q\[1\]·x outweighs
/// all others where |x| is 2/L and where it is 8/L. So Q has one root within the first circle, and
/// no other within the second.
fn has_a_lone_root(q: &[BoundedFloat]) -> bool {
    let centre = q[1].log_of_centre();
    let log_of_ratio = centre - 1.0 - 4.0;
    let mut later = q.iter().zip(0u32..).skip(2);
    centre > q[1].error + 2.0 && later.all(|(ball, k)| ball.size <= f64::from(k) * log_of_ratio)
}

/// A whole lower bound on log₂ ρ, if the upper bound is about as near as exact numbers give.
fn pinned_log(q: &[BoundedFloat], log_binomials: &[f64]) -> Option<i64> {
    let (mut lower, mut upper) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
    for (k, ball) in q.iter().enumerate().skip(1) {
        upper = upper.max(ball.size / k as f64 + 1.0);
        let centre = ball.log_of_centre();
        if centre > ball.error + 2.0 {
            lower = lower.max((centre - 1.0 - log_binomials[k]) / k as f64);
        }
    }
    (upper - lower < (q.len() as f64).log2() + TOLERATED_BITS).then(|| lower.floor() as i64)
}

/// Coefficient k of Graeffe's step, on a Q whose largest root is at least 1.
fn squared_roots(q: &[BoundedFloat], k: usize, precision: f64) -> BoundedFloat {
    if k == 0 {
        return BoundedFloat::new(1.into(), 0, f64::NEG_INFINITY);
    }
    beat();
    let first = (2 * k).saturating_sub(q.len() - 1);
    let window = &q[first..=2 * k - first];
    let pairs = window.iter().zip(window.iter().rev());
    let inherited = log_of_sum(pairs.clone().map(|(a, b)| a.size + b.error)) + 1.0;
    let top = pairs.clone().map(|(a, b)| a.size + b.size).fold(0.0, f64::max);
    let log_count = (window.len() as f64 + 1.0).log2();
    // Each product is cut to a whole number of these units, or dropped if it is under one.
    let unit = (top - precision).max(inherited - log_count - GUARD_BITS).floor();
    let mut sum = BigInt::ZERO;
    for ((a, b), i) in pairs.zip(first..=k) {
        if a.size + b.size < unit || a.mantissa.is_zero() || b.mantissa.is_zero() {
            continue;
        }
        let shift = a.exponent + b.exponent + i64::from(i < k) - unit as i64;
        let product = &a.mantissa * &b.mantissa;
        let product = if shift < 0 { product >> -shift } else { product << shift };
        if i % 2 == 0 { sum += product } else { sum -= product }
    }
    BoundedFloat::new(sum, unit as i64, log_of_sum([inherited, unit + log_count].into_iter()))
}
