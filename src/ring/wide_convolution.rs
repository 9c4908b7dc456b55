//! Sums of products of polynomials modulo a wide number.
//!
//! Short ones are taken by the schoolbook, in SIMD lanes where that pays. Long ones go through as
//! many transform primes as their exact coefficients need. Past some thousands of bits the
//! conversions cost too much, and the product is taken over the integers.

use super::wide_cost::lanes_seconds;
use super::wide_lanes::side_by_side::SUMS;
use super::words::{self, WordBuffer, WordVec};
use super::{Convolutions, Ring, Term, WideResidues, convolution};
use crate::machine::rates::rates;
use crate::machine::simd::{to_double, to_integer};
use crate::machine::threads;
use crate::ntt::{
    Codec, CoefficientTile, LIMB_BITS, TILE, TransformBasis, UNIT_BITS, weighted_sum,
};
use num_bigint::BigInt;
use pulp::Simd;
use smallvec::smallvec;
use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

/// A sum of digits times weights is under 2^59·M in size, so M times 2 to this power outweighs it.
const OFFSET_BITS: u32 = 60;

/// A transform must also find its primes and their roots, so a close call goes to the schoolbook.
const TRANSFORM_HANDICAP: f64 = 1.3;

/// The weights for each size of basis that a ring has used.
#[derive(Default)]
pub(super) struct Codecs(Mutex<Vec<(usize, Arc<[f64]>)>>);

pub(super) fn convolutions(
    ring: &WideResidues,
    job: &Convolutions<'_, WordVec>,
) -> Vec<Vec<WordVec>> {
    let (rates, terms) = (rates(), job.sums.iter().map(Vec::len).sum::<usize>());
    let product = WideResidues::product_seconds(ring.width() as f64, ring.width() as f64);
    let reductions = (terms * job.wanted.len()) as f64;
    let by_schoolbook = job.products() * product
        + reductions * WideResidues::reduction_seconds(ring.width() as f64);
    let Some(size) = TransformBasis::size_for(ring.bits() as f64, job.load()) else {
        return over_the_integers(ring, job);
    };
    let transforms = (job.operands.len() + job.sums.len()) as f64;
    let by_transform =
        || TransformBasis::seconds(size, limbs(ring), job.points() as f64, transforms);
    let outputs = (job.sums.len() * job.wanted.len()) as f64;
    let by_lanes = lanes_seconds(ring.width() as f64, job.products(), outputs, terms as f64);
    let least = by_schoolbook.min(by_lanes);
    if least < TransformBasis::least_seconds() || least < TRANSFORM_HANDICAP * by_transform() {
        return if by_lanes < by_schoolbook && ring.has_lanes() {
            in_lanes(ring, job, least > rates.thread_wake / 2.0)
        } else {
            convolution::schoolbook(ring, job, least > rates.thread_wake)
        };
    }
    transformed(ring, TransformBasis::of_size(size), job)
}

/// The schoolbook product, with neighbouring coefficients side by side in SIMD lanes.
pub(super) fn in_lanes(
    ring: &WideResidues,
    job: &Convolutions<'_, WordVec>,
    parallel: bool,
) -> Vec<Vec<WordVec>> {
    let pair = |term: &Term| {
        let (factors, shift) = job.factors(term);
        let [left, right] = factors.map(|index| job.operand(index));
        // Lanes only add, so a weight goes into one of the factors.
        let weighted = |a| ring.combination(&[(term.weight.into(), a)]);
        let left = match term.weight {
            1 => Cow::Borrowed(left),
            _ => left.iter().map(weighted).collect(),
        };
        ring.lanes().pair([&left, right], shift)
    };
    let of_sum = |sum: &Vec<Term>| {
        let pairs = Vec::from_iter(sum.iter().map(pair));
        let mut coefficients = vec![WordVec::new(); job.wanted.len()];
        let blocks = coefficients.chunks_mut(SUMS).zip(job.wanted.clone().step_by(SUMS));
        threads::for_each(parallel, blocks, |(block, first)| {
            let (powers, mut targets) = (first..first + block.len(), block.iter_mut());
            ring.lanes().coefficients(&pairs, powers, &mut |words| {
                *targets.next().expect("each power has a place") = ring.of_folded(words);
            });
        });
        coefficients
    };
    job.sums.iter().map(of_sum).collect()
}

fn limbs(ring: &WideResidues) -> usize {
    ring.bits().div_ceil(LIMB_BITS) as usize
}

pub(super) fn over_the_integers(
    ring: &WideResidues,
    job: &Convolutions<'_, WordVec>,
) -> Vec<Vec<WordVec>> {
    let (vast, integers) = (ring.vast(), &ring.vast().integers);
    let lift = |index| Vec::from_iter(job.operand(index).iter().map(|a| vast.lifted(a)));
    let lifted: Vec<_> = (0..job.operands.len()).map(lift).collect();
    let exact = integers.convolutions(&Convolutions {
        operands: &Vec::from_iter(lifted.iter().map(Vec::as_slice)),
        raised: job.raised,
        sums: job.sums,
        wanted: job.wanted.clone(),
    });
    exact.iter().map(|sum| ring.of_vast_sums(sum)).collect()
}

pub(super) fn transformed(
    ring: &WideResidues,
    basis: &TransformBasis,
    job: &Convolutions<'_, WordVec>,
) -> Vec<Vec<WordVec>> {
    let mut known = ring.codecs.0.lock().unwrap_or_else(PoisonError::into_inner);
    let size = basis.primes().len();
    let index = known.iter().position(|entry| entry.0 == size).unwrap_or_else(|| {
        known.push((size, weights(ring, basis)));
        known.len() - 1
    });
    let weights = Arc::clone(&known[index].1);
    drop(known);
    basis.convolve(&WideCodec { ring, weights: &weights }, job)
}

/// A row for each limb: that limb of P/p for each prime p, and then of −P, all modulo M.
fn weights(ring: &WideResidues, basis: &TransformBasis) -> Arc<[f64]> {
    let product: BigInt = basis.primes().product();
    let weights = basis.primes().map(|prime| &product / prime).chain([-&product]);
    let weights: Vec<WordVec> = weights.map(|weight| ring.element(&weight)).collect();
    let row = |place: usize| weights.iter().map(move |weight| limb(weight, place));
    (0..limbs(ring)).flat_map(row).collect()
}

#[inline(always)]
fn limb(words: &[u64], place: usize) -> f64 {
    let word = words.get(place / 2).map_or(0, |word| word >> (place as u64 % 2 * LIMB_BITS));
    to_double(i64::from(word as u32))
}

struct WideCodec<'a> {
    ring: &'a WideResidues,
    weights: &'a [f64],
}

impl WideCodec<'_> {
    /// Carries each element's columns into `sum`, and reduces that. A word has four tiles: the high
    /// and the low part for each of its two limbs.
    #[inline(always)]
    fn finish(
        &self,
        columns: &[[CoefficientTile; 4]],
        divisor: &[u64],
        sum: &mut [u64],
        elements: &mut [WordVec],
    ) {
        const PER_UNIT: f64 = 1.0 / (1u64 << UNIT_BITS) as f64;
        for (at, element) in elements.iter_mut().enumerate() {
            let value = |high: &CoefficientTile, low: &CoefficientTile| {
                let high = i128::from(to_integer(high.0[at % TILE] * PER_UNIT)) << UNIT_BITS;
                high + i128::from(to_integer(low.0[at % TILE]))
            };
            let mut carry = 0;
            for ((word, &divisor), tiles) in sum.iter_mut().zip(divisor).zip(columns) {
                carry += value(&tiles[0], &tiles[1]) + (value(&tiles[2], &tiles[3]) << LIMB_BITS);
                carry += i128::from(divisor) << OFFSET_BITS;
                (*word, carry) = (carry as u64, carry >> 64);
            }
            sum[divisor.len()] = carry as u64;
            *element = self.ring.remainder(sum, divisor);
        }
    }

    /// The same with a constant number of words, so that the compiler unrolls its loops.
    #[inline(always)]
    fn finish_short<const WIDTH: usize>(
        &self,
        columns: &[[CoefficientTile; 4]],
        elements: &mut [WordVec],
    ) {
        let divisor = words::padded::<WIDTH>(self.ring.divisor());
        self.finish(&columns[..WIDTH], &divisor, &mut [0; 5][..=WIDTH], elements);
    }
}

impl Codec for WideCodec<'_> {
    type Element = WordVec;

    fn limbs(&self) -> usize {
        limbs(self.ring)
    }

    #[inline(always)]
    fn split(&self, elements: &[WordVec], limbs: &mut [CoefficientTile]) {
        for (at, element) in elements.iter().enumerate() {
            let words: &[u64] = element;
            for (place, tile) in limbs.iter_mut().enumerate() {
                tile.0[at % TILE] = limb(words, place);
            }
        }
    }

    fn scratch(&self) -> usize {
        4 * self.ring.divisor().len()
    }

    #[inline(always)]
    fn join<S: Simd>(
        &self,
        simd: S,
        digits: &[CoefficientTile],
        scratch: &mut [CoefficientTile],
        elements: &mut [WordVec],
    ) {
        for (weights, [high, low]) in
            self.weights.chunks(digits.len()).zip(scratch.as_chunks_mut().0)
        {
            weighted_sum(simd, weights, digits, high, low);
        }
        let (columns, divisor) = (scratch.as_chunks().0, self.ring.divisor());
        match divisor.len() {
            2 => self.finish_short::<2>(columns, elements),
            3 => self.finish_short::<3>(columns, elements),
            4 => self.finish_short::<4>(columns, elements),
            width => {
                let mut sum: WordBuffer = smallvec![0; width + 1];
                self.finish(columns, divisor, &mut sum, elements);
            }
        }
    }
}
