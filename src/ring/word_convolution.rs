//! Sums of products of polynomials modulo a word, through one to four transform primes.

use super::convolution::partners;
use super::word::Modulus;
use super::{Convolutions, Term};
use crate::machine::rates::rates;
use crate::machine::simd::{Lanes, ROUNDER, to_double, to_integer};
use crate::ntt::{Codec, CoefficientTile, Field, LIMB_BITS, TILE, TransformBasis};
use pulp::Simd;

/// Residues under this are one limb, and their digits are joined in doubles.
const ONE_LIMB: u64 = 1 << 49;

/// The schoolbook's time for so many products, in so many dot products.
pub(super) fn schoolbook_seconds(modulus: Modulus, products: f64, dots: f64) -> f64 {
    const MULTIPLY_ADDS: f64 = 2.5;
    let rates = rates();
    let in_lanes =
        if modulus.is_narrow() { MULTIPLY_ADDS * rates.multiply_add } else { f64::INFINITY };
    products * in_lanes.min(rates.word_product) + 3.0 * dots * rates.word_reduction
}

pub(super) fn convolutions(modulus: Modulus, job: &Convolutions<'_, u64>) -> Vec<Vec<u64>> {
    let dots = job.sums.iter().map(Vec::len).sum::<usize>() * job.wanted.len();
    let by_schoolbook = schoolbook_seconds(modulus, job.products(), dots as f64);
    if by_schoolbook < TransformBasis::least_seconds() {
        return schoolbook(modulus, job);
    }
    let (points, transforms) = (job.points(), job.operands.len() + job.sums.len());
    let size = TransformBasis::size_for((modulus.get() as f64).log2(), job.load())
        .expect("a word needs few");
    let own = (size > 1).then(|| TransformBasis::of_modulus(modulus.get(), points)).flatten();
    let primes = if own.is_some() { 1 } else { size };
    if by_schoolbook < TransformBasis::seconds(primes, 1, points as f64, transforms as f64) {
        return schoolbook(modulus, job);
    }
    transformed(modulus, own.as_deref().unwrap_or_else(|| TransformBasis::of_size(size)), job)
}

fn schoolbook(modulus: Modulus, job: &Convolutions<'_, u64>) -> Vec<Vec<u64>> {
    let add_term = |total: &mut [u64], term: &Term| {
        let (factors, shift) = job.factors(term);
        let [mut short, mut long] = factors.map(|index| job.operand(index));
        if short.len() > long.len() {
            (short, long) = (long, short);
        }
        let reversed: Vec<u64> = short.iter().rev().copied().collect();
        for (total, power) in total.iter_mut().zip(job.wanted.clone()) {
            let Some(power) = power.checked_sub(shift) else { continue };
            let range = partners([long.len(), short.len()], power);
            let skipped = (short.len() + range.start).saturating_sub(power + 1);
            let part = modulus.dot(&long[range], &reversed[skipped..]);
            *total = match term.weight {
                1 => modulus.add(*total, part),
                -1 => modulus.sub(*total, part),
                weight => modulus.add(*total, modulus.mul(modulus.of_i64(weight.into()), part)),
            };
        }
    };
    let of_sum = |sum: &Vec<Term>| {
        let mut total = vec![0; job.wanted.len()];
        sum.iter().for_each(|term| add_term(&mut total, term));
        total
    };
    job.sums.iter().map(of_sum).collect()
}

pub(super) fn transformed(
    modulus: Modulus,
    basis: &TransformBasis,
    job: &Convolutions<'_, u64>,
) -> Vec<Vec<u64>> {
    let all_but = |skipped: u64| {
        let others = basis.primes().filter(|&prime| prime != skipped);
        others.fold(modulus.one(), |product, prime| modulus.mul(product, prime))
    };
    let weights = basis.primes().map(all_but).chain([modulus.neg(all_but(0))]);
    let weights = weights.map(|weight| modulus.balanced(weight)).collect();
    basis.convolve(&WordCodec { modulus, weights }, job)
}

struct WordCodec {
    modulus: Modulus,
    /// P/p for each prime p, and then −P, as balanced residues.
    weights: Vec<i64>,
}

impl WordCodec {
    /// A digit is under 2^50, so each product is within the field's bound and leaves under 5M/8.
    #[inline(always)]
    fn join_in_doubles<S: Simd>(&self, simd: S, digits: &[CoefficientTile], elements: &mut [u64]) {
        let (field, mut total) = (Field::new(simd, self.modulus.get()), CoefficientTile::default());
        for (digit, &weight) in digits.iter().zip(&self.weights) {
            let weight = field.splat(weight as f64);
            for at in (0..TILE).step_by(Lanes::<S>::COUNT) {
                let sum =
                    field.load(&total.0[at..]) + field.mul(field.load(&digit.0[at..]), weight);
                sum.store(&mut total.0[at..]);
            }
        }
        let modulus = self.modulus.get() as f64;
        let reciprocal = modulus.recip();
        for (element, total) in elements.iter_mut().zip(&total.0) {
            let rest = (ROUNDER - total.mul_add(reciprocal, ROUNDER)).mul_add(modulus, *total);
            *element = to_integer(if rest < 0.0 { rest + modulus } else { rest }) as u64;
        }
    }

    /// The sum is under 2^52·M in size, so adding that much makes it positive.
    #[inline(always)]
    fn join_in_words(&self, digits: &[CoefficientTile], elements: &mut [u64]) {
        let mut sums = [i128::from(self.modulus.get()) << 52; TILE];
        for (digit, &weight) in digits.iter().zip(&self.weights) {
            for (sum, digit) in sums.iter_mut().zip(digit.0.map(to_integer)) {
                *sum += i128::from(digit) * i128::from(weight);
            }
        }
        for (element, sum) in elements.iter_mut().zip(sums) {
            *element = self.modulus.reduce(sum as u128);
        }
    }
}

impl Codec for WordCodec {
    type Element = u64;

    fn limbs(&self) -> usize {
        // With a single prime, a residue is under that prime already, and so is not cut up.
        let primes = self.weights.len() - 1;
        if self.modulus.get() <= ONE_LIMB || primes == 1 { 1 } else { 2 }
    }

    #[inline(always)]
    fn split(&self, elements: &[u64], limbs: &mut [CoefficientTile]) {
        let mask = if limbs.len() == 1 { u64::MAX } else { (1 << LIMB_BITS) - 1 };
        for (place, limbs) in (0..).zip(limbs) {
            for (limb, element) in limbs.0.iter_mut().zip(elements) {
                *limb = to_double((element >> (place * LIMB_BITS) & mask) as i64);
            }
        }
    }

    #[inline(always)]
    fn join<S: Simd>(
        &self,
        simd: S,
        digits: &[CoefficientTile],
        _: &mut [CoefficientTile],
        elements: &mut [u64],
    ) {
        if self.limbs() == 1 {
            self.join_in_doubles(simd, digits, elements);
        } else {
            self.join_in_words(digits, elements);
        }
    }
}
