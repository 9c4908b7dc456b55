//! Sums of products of polynomials modulo any word.
//!
//! Long ones are exact convolutions of balanced residues, reduced afterwards. A residue wider than
//! half a word goes in as two halves, so every operand is at most 2^31, and sums of up to 2^36
//! products stay within the transform's capacity.

use crate::machine::simd::{self, MAX_LANES, on_simd};
use crate::machine::threads;
use crate::machine::tuning::TASK_POINTS;
use crate::ntt::{self, Coefficients, Term, Workspace};
use crate::ring::word::{Modulus, narrow_residue};
use std::ops::Range;

/// Transforms win once both factors have this many coefficients.
const TRANSFORM_FROM: usize = 256;

/// The coefficients read back at a time: few enough for the first cache.
const STRETCH: usize = 256;

/// The `wanted` coefficients of each sum, with zeros past its end.
pub(super) fn sums_of_products(
    workspace: &mut Workspace,
    operands: &[&[u64]],
    sums: &[Vec<Term>],
    wanted: Range<usize>,
    modulus: Modulus,
) -> Vec<Vec<u64>> {
    let operands: Vec<&[u64]> = operands.iter().map(|a| &a[..a.len().min(wanted.end)]).collect();
    let long = operands.iter().all(|operand| operand.len() >= TRANSFORM_FROM);
    let fast = long.then(|| transformed(workspace, &operands, sums, &wanted, modulus)).flatten();
    fast.unwrap_or_else(|| {
        sums.iter().map(|sum| schoolbook(&operands, sum, &wanted, modulus)).collect()
    })
}

fn schoolbook(
    operands: &[&[u64]],
    sum: &[Term],
    wanted: &Range<usize>,
    modulus: Modulus,
) -> Vec<u64> {
    let mut total = vec![0; wanted.len()];
    for term in sum {
        let a = operands[term.left as usize];
        let b: Vec<u64> = operands[term.right as usize].iter().rev().copied().collect();
        let coefficient = |power: usize| match (power + 1).checked_sub(b.len()) {
            Some(skipped) => modulus.dot(a.get(skipped..).unwrap_or(&[]), &b),
            None => modulus.dot(a, &b[b.len() - 1 - power..]),
        };
        let product: Vec<u64> = wanted.clone().map(coefficient).collect();
        modulus.add_multiple(&mut total, modulus.of_i64(term.weight.into()), &product);
    }
    total
}

fn transformed(
    workspace: &mut Workspace,
    operands: &[&[u64]],
    sums: &[Vec<Term>],
    wanted: &Range<usize>,
    modulus: Modulus,
) -> Option<Vec<Vec<u64>>> {
    let halves = if modulus.is_narrow() { 1 } else { 2 };
    let parallel = wanted.end > TASK_POINTS;
    let pieces = threads::map(parallel, halves * operands.len(), |index| {
        piece(operands[index / halves], index % halves, modulus)
    });
    // Each sum becomes one for each power of 2^32.
    let places = 2 * halves - 1;
    let mut piece_sums = vec![vec![]; places * sums.len()];
    for (sum, placed) in sums.iter().zip(piece_sums.chunks_mut(places)) {
        for term in sum {
            let (left, right) = (halves * term.left as usize, halves * term.right as usize);
            for (i, j) in (0..halves).flat_map(|i| (0..halves).map(move |j| (i, j))) {
                placed[i + j].push(Term::new(term.weight, left + i, right + j));
            }
        }
    }
    let pieces: Vec<&[f64]> = pieces.iter().map(Vec::as_slice).collect();
    let results = ntt::convolve(workspace, &pieces, &piece_sums)?;
    Some(threads::map(parallel, sums.len(), |index| {
        residues(&results[index * places..][..places], wanted, modulus)
    }))
}

/// The low or the high half of each balanced residue.
fn piece(operand: &[u64], half: usize, modulus: Modulus) -> Vec<f64> {
    let mut piece = vec![0.0; operand.len()];
    let pairs = piece.iter_mut().zip(operand);
    if half == 0 {
        simd::vectorize(
            #[inline(always)]
            || pairs.for_each(|(low, &a)| *low = f64::from(modulus.balanced(a) as i32)),
        );
    } else {
        pairs.for_each(|(high, &a)| *high = (((modulus.balanced(a) >> 31) + 1) >> 1) as f64);
    }
    piece
}

/// The wanted residues of Σ places\[i\] · 2^(32i).
fn residues(places: &[Coefficients<'_>], wanted: &Range<usize>, modulus: Modulus) -> Vec<u64> {
    let first = wanted.start / MAX_LANES * MAX_LANES;
    let mut residues = vec![0; wanted.end - first];
    let (mut high, mut low) = ([0.0; STRETCH], [0.0; STRETCH]);
    for (stretch, start) in residues.chunks_mut(STRETCH).zip((first..).step_by(STRETCH)) {
        for place in places.iter().rev() {
            on_simd!(|simd| place.read(simd, start, &mut high, &mut low));
            let parts = stretch.iter_mut().zip(high.iter().zip(&low));
            if modulus.is_narrow() {
                let value = modulus.get() as f64;
                simd::vectorize(
                    #[inline(always)]
                    || {
                        for (residue, (&high, &low)) in parts {
                            *residue = narrow_residue(high, low, value);
                        }
                    },
                );
                continue;
            }
            for (residue, (&high, &low)) in parts {
                let signed = (i128::from(*residue) << 32) + high as i128 + i128::from(low as i64);
                let size = modulus.reduce(signed.unsigned_abs());
                *residue = std::hint::select_unpredictable(signed < 0, modulus.neg(size), size);
            }
        }
    }
    residues.drain(..wanted.start - first);
    residues
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::word::tests::{moduli, residues};

    #[test]
    fn transforms_agree_with_the_schoolbook() {
        let mut rng = fastrand::Rng::with_seed(7);
        for modulus in moduli() {
            let [a, b] = [700, 333].map(|length| residues(&mut rng, length, modulus));
            // The two balanced residues of the greatest size.
            let [up, down] =
                [0, 1].map(|past| vec![(modulus.get() / 2 + past) % modulus.get(); 900]);
            let operands = [&a[..], &b, &up, &down];
            let sums = [vec![Term::new(1, 0, 1), Term::new(-1, 2, 2)], vec![Term::new(1, 2, 3)]];
            for wanted in [0..1799, 333..2500] {
                let fast =
                    transformed(&mut Workspace::default(), &operands, &sums, &wanted, modulus);
                let plain = sums.iter().map(|sum| schoolbook(&operands, sum, &wanted, modulus));
                assert_eq!(fast, Some(plain.collect()), "{modulus:?}");
            }
        }
    }
}
