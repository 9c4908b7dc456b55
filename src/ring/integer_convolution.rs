//! Sums of products of polynomials over the integers.
//!
//! With few coefficients, each is transformed by itself, and only the wanted ones come back. With
//! many, a polynomial's limbs are laid end to end as one long number (Kronecker's substitution).
//! A limb depends on four coefficients of a convolution only, so with three spare limbs between
//! neighbours nothing is carried from one into the next.

use super::arithmetic::{schoolbook_seconds, transform_seconds};
use super::carry::{SPARE_LIMBS, carry};
use super::convolution::partners;
use super::{Convolutions, Integers, Long, Ring, Term};
use crate::machine::buffer::Buffer;
use crate::machine::threads;
use crate::machine::tuning::THREADS_FROM_POINTS;
use crate::ntt;

/// Up to this many wanted coefficients, products with a one-limb factor get no transform.
const FEW_COEFFICIENTS: usize = 8;

pub(super) fn convolutions(ring: &Integers, job: &Convolutions<'_, Long>) -> Vec<Vec<Long>> {
    let longest = |index| job.operand(index).iter().map(Long::len).max().unwrap_or(0);
    let longest: Vec<usize> = (0..job.operands.len()).map(longest).collect();
    let sizes =
        job.sums.iter().flatten().map(|term| job.factors(term).0.map(|index| longest[index]));
    let [left, right] = sizes.max_by_key(|[left, right]| left + right).unwrap_or_default();
    let stride = (left + right).max(1) - 1 + SPARE_LIMBS;

    let inputs: usize = (0..job.operands.len()).map(|index| job.operand(index).len()).sum();
    let (products, outputs) = (job.products(), job.sums.len() * job.wanted.len());
    let apart = transform_seconds(stride as f64, (inputs + outputs) as f64, products)
        .min(products * schoolbook_seconds(left.min(right) as f64, left.max(right) as f64));
    let (transforms, terms) =
        (job.operands.len() + job.sums.len(), job.sums.iter().flatten().count());
    let together = transform_seconds((job.span() * stride) as f64, transforms as f64, terms as f64);
    if apart <= together { term_by_term(ring, job) } else { kronecker(ring, job, stride) }
}

pub(super) fn term_by_term(ring: &Integers, job: &Convolutions<'_, Long>) -> Vec<Vec<Long>> {
    let (mut coefficients, mut firsts) = (Vec::new(), Vec::new());
    for index in 0..job.operands.len() {
        firsts.push(coefficients.len());
        coefficients.extend(job.operand(index));
    }
    let products = |sum: &[Term], power: usize| {
        let mut products = Vec::new();
        for term in sum {
            let ([left, right], shift) = job.factors(term);
            let Some(power) = power.checked_sub(shift) else { continue };
            let lengths = [left, right].map(|index| job.operand(index).len());
            // A square has each product twice, but for the middle one.
            let copies = |i: usize| if left == right { 1 + (power - i).cmp(&i) as i32 } else { 1 };
            products.extend(partners(lengths, power).filter(|&i| copies(i) > 0).map(|i| {
                Term::new(term.weight * copies(i), firsts[left] + i, firsts[right] + power - i)
            }));
        }
        products
    };
    let of_sum = |sum| job.wanted.clone().map(move |power| products(sum, power));
    let sums: Vec<_> = job.sums.iter().map(Vec::as_slice).flat_map(of_sum).collect();
    let mut results = match job.wanted.len() {
        ..=FEW_COEFFICIENTS => with_short_factors_apart(ring, &coefficients, &sums),
        _ => ring.sums_of_products(&coefficients, &sums),
    }
    .into_iter();
    job.sums.iter().map(|_| results.by_ref().take(job.wanted.len()).collect()).collect()
}

/// A long number that only meets one-limb factors, such as a constant term of 1, is not transformed.
pub(super) fn with_short_factors_apart(
    ring: &Integers,
    operands: &[&Long],
    sums: &[Vec<Term>],
) -> Vec<Long> {
    let factors = |term: &Term| [term.left, term.right].map(|index| operands[index as usize]);
    let split =
        |sum: &Vec<Term>| sum.iter().partition(|term| factors(term).iter().any(|a| a.len() <= 1));
    let (light, heavy): (Vec<Vec<Term>>, Vec<Vec<Term>>) = sums.iter().map(split).unzip();
    let (parts, one) = (ring.sums_of_products(operands, &heavy), ring.small(1));
    let all: Vec<&Long> = operands.iter().copied().chain([&one]).chain(&parts).collect();
    let with_part = |(index, mut sum): (usize, Vec<Term>)| {
        sum.push(Term::new(1, operands.len(), operands.len() + 1 + index));
        sum
    };
    ring.sums_of_products(&all, &Vec::from_iter(light.into_iter().enumerate().map(with_part)))
}

/// Each coefficient gets `stride` limbs, which must hold those of any product and the spare ones.
pub(super) fn kronecker(
    ring: &Integers,
    job: &Convolutions<'_, Long>,
    stride: usize,
) -> Vec<Vec<Long>> {
    let parallel = job.span() * stride >= THREADS_FROM_POINTS;
    // Each starts with one coefficient of zeros, with which it is x times the operand.
    let packed = threads::map(parallel, job.operands.len(), |index| {
        let mut limbs = Buffer::zeroed((job.operand(index).len() + 1) * stride);
        for (limbs, coefficient) in limbs.chunks_mut(stride).skip(1).zip(job.operand(index)) {
            limbs[..coefficient.len()].copy_from_slice(coefficient.limbs());
        }
        limbs
    });
    let operands = packed.iter().map(|limbs| &limbs[stride..]);
    let operands: Vec<&[f64]> = operands.chain(job.raised.map(|index| &*packed[index])).collect();
    let len = job.wanted.end.min(job.span()) * stride;
    let results = ring.with_workspace(|workspace| {
        let results = ntt::convolve(workspace, &operands, job.sums)?;
        Some(threads::map(parallel, results.len(), |index| {
            let whole = carry(ring.radix, len, &results[index], parallel);
            let mut slots = whole.limbs().chunks(stride).skip(job.wanted.start);
            job.wanted.clone().map(|_| Long::from_limbs(slots.next().unwrap_or(&[]))).collect()
        }))
    });
    drop(packed);
    results.unwrap_or_else(|| in_a_narrower_radix(ring, job))
}

pub(super) fn in_a_narrower_radix(ring: &Integers, job: &Convolutions<'_, Long>) -> Vec<Vec<Long>> {
    // The narrowest radix holds 2^34 products of limbs, and the planner admits fewer.
    let narrower = ring.radix.narrower().expect("the sum is within the planner's limit");
    let regroup = |longs: &[Long], from, to| {
        threads::map(true, longs.len(), |at| longs[at].regrouped(from, to))
    };
    let operands =
        (0..job.operands.len()).map(|index| regroup(job.operand(index), ring.radix, narrower));
    let operands: Vec<Vec<Long>> = operands.collect();
    let results = Integers::new(narrower).convolutions(&Convolutions {
        operands: &Vec::from_iter(operands.iter().map(Vec::as_slice)),
        raised: job.raised,
        sums: job.sums,
        wanted: job.wanted.clone(),
    });
    results.iter().map(|sum| regroup(sum, narrower, ring.radix)).collect()
}
