//! What the ways from a polynomial to its far powers and terms should cost.

use crate::annihilator::PolynomialSize;
use crate::machine::cost::{Cost, MEAN_LENGTH, WORD_BYTES};
use crate::machine::rates::rates;
use crate::machine::tuning::FOLD_UP_TO_DEGREE;
use crate::matrix::model::{Model, real};
use crate::polynomial::{binomials, has_table};
use crate::question::over_squarings;
use crate::ring::{Arithmetic, LIMB_BITS};
use num_bigint::BigUint;

/// Finding a binomial coefficient and changing its radix take about as long as so many products.
const CONVERSION_PRODUCTS: f64 = 20.0;

/// The memory for each word of a term, while its last product is under way.
const ANSWER_BYTES_PER_WORD: f64 = 30.0;

/// What a polynomial with residues for coefficients takes, while its products are under way.
pub(super) fn residue_bytes(arithmetic: &Arithmetic, degree: f64) -> f64 {
    const BYTES_PER_BIT: f64 = 3.5;
    const COPIES: f64 = 8.0;
    const OVERHEAD: f64 = 100.0;
    degree * (BYTES_PER_BIT * arithmetic.bits(0.0) + COPIES * arithmetic.bytes(1.0) + OVERHEAD)
}

/// xⁿ modulo a polynomial of this size, where one step stands for `stride` moves.
pub(super) fn remainder_cost(
    model: Model<'_>,
    n: &BigUint,
    size: PolynomialSize,
    stride: f64,
) -> Cost {
    if !model.arithmetic.is_exact() {
        modular_remainder_cost(model.arithmetic, n, size)
    } else if binomials::suits(n, size.degree as usize) {
        binomial_remainder_cost(model, n, size.degree, stride)
    } else {
        exact_remainder_cost(model, n, size, stride)
    }
}

/// By squaring, on residues.
fn modular_remainder_cost(arithmetic: &Arithmetic, n: &BigUint, size: PolynomialSize) -> Cost {
    /// With a table of remainders, a sum has on average this share of the degree in terms.
    const TABLE_TERMS: f64 = 0.75;
    /// Without one, a step takes so many long products, among so many operands and sums.
    const PRODUCTS: f64 = 2.0;
    const TRANSFORMS: (f64, f64) = (5.0, 3.0);
    let PolynomialSize { degree, words, .. } = size;
    let squarings = (n.bits() as f64 - degree.log2()).max(1.0);
    let step = if has_table(degree as usize, arithmetic.word().is_none()) {
        arithmetic.dots_seconds(2.0 * degree, TABLE_TERMS * degree, (words, words))
    } else {
        arithmetic.convolutions_seconds(degree, words, TRANSFORMS, PRODUCTS)
    };
    Cost::shared(step, 2.0, residue_bytes(arithmetic, 2.0 * degree)).repeated(squarings)
}

/// By binomial coefficients, over the integers.
fn binomial_remainder_cost(model: Model<'_>, n: &BigUint, degree: f64, stride: f64) -> Cost {
    let words = model.words(real(n) * stride);
    let terms = (words * LIMB_BITS / n.bits() as f64 + 1.0).min(degree);
    let products = terms * (degree + CONVERSION_PRODUCTS);
    let seconds = model.arithmetic.dots_seconds(products, 1.0, (words, words));
    Cost::serial(seconds, 3.0 * (degree + 1.0) * model.arithmetic.bytes(words))
}

/// By squaring, over the integers.
fn exact_remainder_cost(model: Model<'_>, n: &BigUint, size: PolynomialSize, stride: f64) -> Cost {
    const BYTES_PER_WORD: f64 = 68.0;
    const BYTES_PER_FOLDED_WORD: f64 = 32.0;
    const BYTES_PER_COEFFICIENT: f64 = 1000.0;
    const BYTES_PER_PAIR: f64 = 14.0;
    let (PolynomialSize { degree, words: short, .. }, arithmetic) = (size, model.arithmetic);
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
            arithmetic.dots_seconds(2.0 * degree, degree / 2.0, (MEAN_LENGTH * short, 2.0 * words));
        if 2.0 * k < degree { 2.0 * degree * rates().allocation } else { square + reduction }
    });
    let words = model.words(real(n) * stride);
    let bytes_a_word = if is_folded { BYTES_PER_FOLDED_WORD } else { BYTES_PER_WORD };
    let a_coefficient = bytes_a_word * words + BYTES_PER_COEFFICIENT + BYTES_PER_PAIR * degree;
    Cost::shared(seconds, degree * words, degree * a_coefficient)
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
        + Cost::shared(
            form,
            degree * half,
            model.words(moves) * (WORD_BYTES * degree + ANSWER_BYTES_PER_WORD),
        )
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
    const BYTES_PER_WORD: f64 = 150.0;
    const PRODUCTS_PER_STEP: f64 = 3.5;
    let (arithmetic, degree, rate) = (model.arithmetic, size.degree, model.growth.rate * stride);
    // After k steps, coefficient i is near the 2^k-th power of the product of the i largest roots.
    let all_roots = size.measure.min(degree * rate).max(rate);
    let roots =
        |count: f64| (rate + (all_roots - rate) * (count / degree).sqrt()).min(count * rate);
    let step = |left: f64| {
        let count = left.min(degree);
        let halved = if model.growth.degree > 0.0 { real(n) / left * stride } else { 0.0 };
        let bits = real(n) / left * roots(count) + model.growth.bits(halved) + size.measure;
        let (length, words) = ((count + 1.0) / 2.0, arithmetic.words(bits));
        // Once the polynomials are cut off, half of each product is not wanted.
        let products = if left < degree { 2.0 } else { PRODUCTS_PER_STEP };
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
        Arithmetic::Exact(_) => BYTES_PER_WORD * most + 4.0 * degree * arithmetic.bytes(size.words),
        _ => residue_bytes(arithmetic, degree),
    };
    (cost.holding(bytes), most)
}
