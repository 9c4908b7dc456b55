//! Sums over the roots of a polynomial g that has no repeated root.
//!
//! By partial fractions, h(x)/g(x) = Σ s(k)/x^(k+1) where s(k) is the sum of h(r)·rᵏ/g′(r) over the
//! roots r. So any sequence that obeys g is such a sum, and its h takes no more than a product.
//!
//! With repeated roots a sequence is Σ kʲ·sⱼ(k), where sⱼ obeys the gⱼ that has each root of
//! multiplicity over j. The product A of the gᵢ with i < j, applied to it, clears the lower powers
//! of k, and turns kʲ·rᵏ into rʲ·A⁽ʲ⁾(r)·rᵏ. So the sums are peeled off from the highest j down.

use super::{InitialValues, Numerators, WAY_OUT, cost, mismatch};
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::polynomial::integer_polynomial::stretched;
use crate::polynomial::integer_polynomial::{
    derivative, divide, product, product_of_all, product_start,
};
use crate::polynomial::rational_lift::lift_fractions;
use crate::polynomial::{prime_polynomial, reversed};
use crate::progress::Progress;
use crate::ring::bigint::gcd;
use crate::ring::word::PRIME_BITS;
use crate::{Context, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

/// kʲ/`denominator` times the sum of h(r)·rᵏ/g′(r) over the roots of g, where j is `degree`.
#[derive(Clone, Debug)]
pub(super) struct RootSum {
    /// g, which need not be monic.
    pub(super) polynomial: Vec<BigInt>,
    /// h, with as many coefficients as g has roots.
    pub(super) numerator: Vec<BigInt>,
    pub(super) denominator: BigInt,
    pub(super) degree: usize,
}

/// The sums that make up `sequence`, which obeys the product of `layers` and is scaled as `values`.
pub(super) fn split(
    sequence: &Numerators,
    layers: &[Vec<BigInt>],
    values: &InitialValues<'_>,
    progress: Progress<'_>,
    context: &Context,
) -> Result<Vec<RootSum>> {
    let mut rest = Numerators {
        integers: sequence.integers.clone(),
        denominator: sequence.denominator.clone(),
    };
    let mut lower = product_of_all(layers.iter());
    let mut sums = vec![];
    for (degree, g) in layers.iter().enumerate().rev() {
        lower = divide(&lower, g).ok_or_else(mismatch)?;
        let count = g.len() - 1;
        let isolated = rest.integers.windows(lower.len()).take(count);
        let isolated = isolated.map(|window| lower.iter().zip(window).map(|(a, b)| a * b).sum());
        let mut h = reversed(&product_start(&Vec::from_iter(isolated), &reversed(g), count));
        if h.iter().all(Zero::is_zero) {
            continue;
        }
        let mut denominator = rest.denominator.clone();
        if degree > 0 {
            let slope = (0..degree).fold(lower.clone(), |slope, _| derivative(&slope));
            let below;
            (h, below) =
                quotient_modulo(&h, &[vec![BigInt::ZERO; degree], slope].concat(), g, context)?;
            denominator *= below;
            let integers =
                expansion(&reversed(&h), &reversed(g), degree, rest.integers.len(), progress)?;
            rest = rest.minus(&Numerators { integers, denominator: denominator.clone() });
        }
        sums.push(RootSum::rescaled(g, &h, denominator * &values.divisor, degree, values.ratio));
    }
    Ok(sums)
}

impl RootSum {
    /// The sum for a monic g and its h, rewritten over the roots of g divided by `ratio`.
    fn rescaled(
        g: &[BigInt],
        h: &[BigInt],
        denominator: BigInt,
        degree: usize,
        ratio: &BigInt,
    ) -> Self {
        // With g(qx) = c·G(x), g′(qx) is c·G′(x)/q.
        let (polynomial, content) = primitive(stretched(g, ratio));
        let above = stretched(h, ratio).into_iter().map(|c| c * ratio);
        let (mut numerator, _) = primitive(above.chain([denominator * content]).collect());
        let denominator = numerator.pop().expect("it was put last");
        Self { polynomial, numerator, denominator, degree }
    }

    /// Works out the sum as it will be printed, and scales it as `values` are.
    pub(super) fn values(
        &self,
        values: &InitialValues<'_>,
        progress: Progress<'_>,
    ) -> Result<Numerators> {
        // The series h/g in x/ratio, whose denominator comes out monic.
        let backward = |a: &[BigInt]| stretched(&reversed(a), values.ratio);
        let lead = &self.polynomial[self.polynomial.len() - 1];
        let below = backward(&self.polynomial).into_iter().map(|c| match c.div_rem(lead) {
            (quotient, rest) if rest.is_zero() => Ok(quotient),
            _ => Err(mismatch()),
        });
        let (above, below) = (backward(&self.numerator), below.collect::<Result<Vec<_>>>()?);
        let series = expansion(&above, &below, self.degree, values.integers.len(), progress)?;
        let integers = series.into_iter().map(|term| term * &values.divisor).collect();
        Ok(Numerators { integers, denominator: lead * &self.denominator })
    }
}

/// Coefficient k of the series `above`/`below` times k^`degree`, where `below` starts with 1.
fn expansion(
    above: &[BigInt],
    below: &[BigInt],
    degree: usize,
    length: usize,
    progress: Progress<'_>,
) -> Result<Vec<BigInt>> {
    let mut series: Vec<BigInt> = Vec::with_capacity(length);
    for k in 0..length {
        progress.report(0.5 + (k as f64 / length as f64).powi(3) / 2.0)?;
        let pairs = below[1..].iter().zip(series.iter().rev()).filter(|(c, _)| !c.is_zero());
        let earlier: BigInt = pairs.map(|(c, term)| c * term).sum();
        series.push(above.get(k).unwrap_or(&BigInt::ZERO) - earlier);
    }
    let weighted = series.into_iter().zip(0u64..);
    Ok(weighted.map(|(term, k)| term * BigInt::from(k).pow(degree as u32)).collect())
}

/// The numerators and the denominator of a/b modulo a monic g, which shares no root with b.
fn quotient_modulo(
    a: &[BigInt],
    b: &[BigInt],
    g: &[BigInt],
    context: &Context,
) -> Result<(Vec<BigInt>, BigInt)> {
    let size = b.len().max(g.len()) as f64;
    lift_fractions(
        |prime| {
            let [a, b, g] = [a, b, g].map(|polynomial| prime.of_each(polynomial));
            Ok(prime_polynomial::quotient_modulo(a, b, &g, prime).unwrap_or_default())
        },
        |_, bits| {
            // How long the coefficients are shows only at the end, so the work so far is doubled.
            let (bits, primes) = (2.0 * bits as f64, 2.0 * (bits / PRIME_BITS) as f64);
            let each = 4.0 * size * rates().word_reduction + cost::scaling(bits);
            let seconds = primes * g.len() as f64 * each + cost::gcd(bits);
            cost::check(Cost::serial(seconds, 4.0 * size * cost::bytes(bits)), WAY_OUT, context)?;
            Ok(Progress::of(context, "closed form").report(0.5)?)
        },
        |quotient, denominator| {
            let mut rest = product(quotient, b);
            rest.resize(rest.len().max(a.len()), BigInt::ZERO);
            rest.iter_mut().zip(a).for_each(|(rest, a)| *rest -= a * denominator);
            divide(&rest, g).is_some()
        },
    )
}

/// The integers without their greatest common divisor, and that divisor. They must not all be zero.
pub(crate) fn primitive(integers: Vec<BigInt>) -> (Vec<BigInt>, BigInt) {
    let shortest = integers.iter().filter(|c| !c.is_zero()).min_by_key(|c| c.bits());
    let first = shortest.cloned().unwrap_or_default();
    let content = integers
        .iter()
        .fold(first, |content, c| if content.is_one() { content } else { gcd(&content, c) });
    if content.is_one() {
        return (integers, content);
    }
    (integers.into_iter().map(|c| c / &content).collect(), content)
}
