//! What the ways from a polynomial to its far powers and terms should cost.

use crate::annihilator::PolynomialSize;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::machine::tuning::FOLD_UP_TO_DEGREE;
use crate::matrix::model::{Model, real};
use crate::method::moves::over_squarings;
use crate::polynomial::{binomials, has_table};
use crate::ring::{Arithmetic, LIMB_BITS};
use num_bigint::BigUint;

/// Finding a binomial coefficient and changing its radix take about as long as so many products.
const CONVERSION_PRODUCTS: f64 = 20.0;

/// What a polynomial with residues for coefficients takes, while its products are under way.
pub(super) fn residue_bytes(arithmetic: &Arithmetic, degree: f64) -> f64 {
    const BYTES_A_BIT: f64 = 3.5;
    degree * (BYTES_A_BIT * arithmetic.bits(0.0) + 8.0 * arithmetic.bytes(1.0) + 100.0)
}

/// xⁿ modulo a polynomial of this size, where one step stands for `stride` moves.
pub(super) fn remainder_cost(
    model: Model<'_>,
    n: &BigUint,
    size: PolynomialSize,
    stride: f64,
) -> Cost {
    let (PolynomialSize { degree, words: short, .. }, arithmetic) = (size, model.arithmetic);
    if !arithmetic.is_exact() {
        let squarings = (n.bits() as f64 - degree.log2()).max(1.0);
        let step = match has_table(degree as usize, arithmetic.word().is_none()) {
            true => arithmetic.dots_seconds(2.0 * degree, 0.75 * degree, (short, short)),
            false => arithmetic.convolutions_seconds(degree, short, (5.0, 3.0), 2.0),
        };
        return Cost::shared(step, 2.0, residue_bytes(arithmetic, 2.0 * degree))
            .repeated(squarings);
    }
    if binomials::suits(n, degree as usize) {
        let words = model.words(real(n) * stride);
        let terms = (words * LIMB_BITS / n.bits() as f64 + 1.0).min(degree);
        let seconds =
            arithmetic.dots_seconds(terms * (degree + CONVERSION_PRODUCTS), 1.0, (words, words));
        return Cost::serial(seconds, 3.0 * (degree + 1.0) * arithmetic.bytes(words));
    }
    let is_folded = degree <= FOLD_UP_TO_DEGREE as f64;
    let seconds = over_squarings(n, |k| {
        let words = model.words((k - degree / 2.0).max(0.0) * stride);
        if is_folded {
            return arithmetic.sums_seconds(
                degree + 0.5,
                degree.powi(3) / 2.0,
                degree,
                (words, words),
            );
        }
        let square =
            arithmetic.sums_seconds(2.0 * degree, degree * degree / 2.0, degree, (words, words));
        let reduction =
            arithmetic.dots_seconds(2.0 * degree, degree / 2.0, (0.7 * short, 2.0 * words));
        if 2.0 * k < degree { 2.0 * degree * rates().allocation } else { square + reduction }
    });
    let words = model.words(real(n) * stride);
    let bytes_a_word = if is_folded { 32.0 } else { 68.0 };
    Cost::shared(seconds, degree * words, degree * (bytes_a_word * words + 1000.0 + 14.0 * degree))
}

/// Term n over the integers, as a quadratic form in the remainder of x^(n/2).
pub(super) fn form_cost(model: Model<'_>, n: &BigUint, size: PolynomialSize, stride: f64) -> Cost {
    let (degree, moves, arithmetic) = (size.degree, real(n) * stride, model.arithmetic);
    let (initial, half) = (model.words(degree * stride), model.words(moves / 2.0));
    let form = if degree <= FOLD_UP_TO_DEGREE as f64 {
        arithmetic.sums_seconds(1.0, degree * degree / 2.0, degree + 0.5, (half, half))
    } else {
        arithmetic.dots_seconds(degree, degree / 2.0, (initial, half))
            + arithmetic.dots_seconds(degree, degree, (size.words, initial))
            + arithmetic.dots_seconds(1.0, degree, (half, half))
    };
    remainder_cost(model, &(n >> 1), size, stride)
        + Cost::shared(form, degree * half, model.words(moves) * (8.0 * degree + 30.0))
}

/// Term n by halving, and the most words that one of its polynomials fills.
pub(super) fn halving_cost(
    model: Model<'_>,
    n: &BigUint,
    size: PolynomialSize,
    stride: f64,
) -> (Cost, f64) {
    /// Steps before so many last ones are either negligible or all alike.
    const EXAMINED: u64 = 40;
    const BYTES_A_WORD: f64 = 150.0;
    let (arithmetic, degree, rate) = (model.arithmetic, size.degree, model.growth.rate * stride);
    // After k steps, coefficient i is near the 2^k-th power of the product of the i largest roots.
    let all_roots = size.measure.min(degree * rate).max(rate);
    let roots =
        |count: f64| (rate + (all_roots - rate) * (count / degree).sqrt()).min(count * rate);
    let step = |left: f64| {
        let count = left.min(degree);
        let bits = real(n) / left * roots(count) + model.growth.bits(0.0) + size.measure;
        let (length, words) = ((count + 1.0) / 2.0, arithmetic.words(bits));
        // Once the polynomials are cut off, half of each product is not wanted.
        let products = if left < degree { 2.0 } else { 3.5 };
        let outputs = if left < degree && arithmetic.is_exact() { 1.0 } else { 2.0 };
        (arithmetic.convolutions_seconds(length, words, (4.0, outputs), products), count * words)
    };
    let (mut cost, mut most) = (Cost::default(), 0f64);
    for steps_left in 1..=n.bits().min(EXAMINED) {
        let (seconds, words) = step(real(n) * (steps_left as f64 - n.bits() as f64).exp2());
        let times = if steps_left == EXAMINED { n.bits() - EXAMINED + 1 } else { 1 };
        cost = cost + Cost::shared(seconds, words, 0.0).repeated(times as f64);
        most = most.max(words);
    }
    let bytes = match arithmetic {
        Arithmetic::Exact(_) => BYTES_A_WORD * most + 4.0 * degree * arithmetic.bytes(size.words),
        _ => residue_bytes(arithmetic, degree),
    };
    (cost.holding(bytes), most)
}
