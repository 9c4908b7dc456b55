//! Three plain ways to the blocks of a folded system: one block for a sum, and one for each length of
//! a series.

use super::fold::Folded;
use super::quotient::PlainQuotientRing;
use super::residues::PlainResidues;
use super::vectors::{ResidueVector, in_parts, product_plus};
use crate::Result;
use crate::matrix::system::Pairing;
use crate::progress::Progress;
use crate::question::Exponents;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

type BlockVector<R> = Vec<<R as PlainResidues>::Element>;

/// Takes a bit of an exponent, and the power of the matrix that it stands for.
type PowerVisitor<'a, R> = dyn FnMut(bool, &[ResidueVector<R>]) -> Result<()> + 'a;

/// The claim that a monic polynomial annihilates the blocks of `phase`, `phase + stride`, … moves.
pub(super) struct Claim {
    pub(super) polynomial: Vec<BigInt>,
    pub(super) phase: u64,
    pub(super) stride: u64,
}

impl Claim {
    pub(super) fn degree(&self) -> usize {
        self.polynomial.len() - 1
    }
}

/// The blocks, by one step for each move.
pub(super) fn by_stepping<R: PlainResidues>(
    folded: &Folded<'_, R>,
    moves: &Exponents,
    progress: Progress<'_>,
) -> Result<BlockVector<R>> {
    let word = |moves: &BigUint| moves.to_u64().unwrap_or(u64::MAX);
    let (first, ring) = (word(moves.first()), folded.ring);
    let (step, lengths, blocks) = match moves {
        Exponents::Series { step, count, .. } => (word(step), *count, *count),
        Exponents::Sum { last, .. } => (1, (word(last) - first).saturating_add(1), 1),
    };
    // A right vector with a left vector of its own meets it half way, while both are still sparse.
    let back = if folded.pairing == Pairing::Every { 0 } else { first / 2 };
    let moves_to = |index: u64| (first - back).saturating_add(step.saturating_mul(index));
    let (width, steps) = (folded.width(), moves_to(lengths - 1));
    let parts = in_parts(
        (ring, folded.size()),
        folded.right_vectors.len(),
        |accumulator, right_vectors| {
            let mut sums = vec![R::Element::default(); blocks as usize * width];
            for right in right_vectors.clone() {
                let share = 1.0 / right_vectors.len() as f64;
                let progress = progress.part((right - right_vectors.start) as f64 * share, share);
                let (mut state, mut left_vectors) =
                    (folded.right_vectors[right].clone(), folded.lefts_of(right).to_vec());
                let mut done = 0;
                for index in 0..lengths {
                    while done < moves_to(index) && !state.is_empty() {
                        progress.step(done, steps, false)?;
                        state = accumulator.times(&state, &folded.forward);
                        if done < back {
                            left_vectors[0] = accumulator.times(&left_vectors[0], &folded.backward);
                        }
                        done += 1;
                    }
                    if state.is_empty() {
                        // Every walk has ended, so all later lengths add nothing.
                        break;
                    }
                    let block = index.min(blocks - 1) as usize;
                    folded.read(right, &state, &left_vectors, &mut sums[block * width..][..width]);
                }
            }
            Ok(sums)
        },
    )?;
    Ok(parts.into_iter().reduce(|a, b| ring.sums(&a, &b)).unwrap_or_default())
}

/// The blocks, by repeated squaring of the matrix from the exponent's lowest bit up.
pub(super) fn by_squaring<R: PlainResidues>(
    folded: &Folded<'_, R>,
    moves: &Exponents,
    progress: Progress<'_>,
) -> Result<BlockVector<R>> {
    let ring = folded.ring;
    let times = |rows: &[ResidueVector<R>], matrix: &[ResidueVector<R>]| {
        product_plus(ring, (rows, matrix), &[], progress)
    };
    let each_bit = |n: &BigUint, visit: &mut PowerVisitor<'_, R>| -> Result<()> {
        let mut power = folded.forward.clone();
        for bit in 0..n.bits() {
            if bit > 0 {
                power = times(&power, &power)?;
            }
            visit(n.bit(bit), &power)?;
        }
        Ok(())
    };
    let times_power = |mut rows: Vec<ResidueVector<R>>, n: &BigUint| -> Result<_> {
        each_bit(n, &mut |is_set, power| {
            if is_set {
                rows = times(&rows, power)?;
            }
            Ok(())
        })?;
        Ok(rows)
    };

    let mut states = times_power(folded.right_vectors.clone(), moves.first())?;
    let (mut leap, mut blocks) = (Vec::new(), 1);
    match moves {
        Exponents::Series { step, count, .. } => {
            let identity = (0..folded.size()).map(|at| vec![(at, ring.of_word(1))]).collect();
            (leap, blocks) = (times_power(identity, step)?, *count as usize);
        }
        Exponents::Sum { first, last } => {
            // `run` adds up as many lengths in a row as the bit stands for.
            let mut run =
                std::mem::replace(&mut states, vec![Vec::new(); folded.right_vectors.len()]);
            each_bit(&(last - first + 1u8), &mut |is_set, power| {
                if is_set {
                    states = product_plus(ring, (&states, power), &run, progress)?;
                }
                run = product_plus(ring, (&run, power), &run, progress)?;
                Ok(())
            })?;
        }
    }
    let mut sums = vec![R::Element::default(); blocks * folded.width()];
    for (index, block) in sums.chunks_mut(folded.width().max(1)).enumerate() {
        if index > 0 {
            states = times(&states, &leap)?;
        }
        for (right, state) in states.iter().enumerate() {
            folded.read(right, state, folded.lefts_of(right), block);
        }
    }
    Ok(sums)
}

/// The first `count` blocks that a claim speaks of.
pub(super) fn terms<R: PlainResidues>(
    folded: &Folded<'_, R>,
    claim: &Claim,
    count: usize,
    progress: Progress<'_>,
) -> Result<BlockVector<R>> {
    let moves = Exponents::Series {
        first: claim.phase.into(),
        step: claim.stride.into(),
        count: count.max(1) as u64,
    };
    by_stepping(folded, &moves, progress)
}

/// The short proof: the polynomial takes every right vector to zero, or every left vector. A true claim may fail it.
pub(super) fn annihilates_an_end<R: PlainResidues>(
    folded: &Folded<'_, R>,
    claim: &Claim,
    progress: Progress<'_>,
) -> Result<bool> {
    let (ring, one) = (folded.ring, folded.ring.of_word(1));
    let annihilates = |vectors: &[ResidueVector<R>], matrix: &[ResidueVector<R>]| -> Result<bool> {
        let parts = in_parts((ring, folded.size()), vectors.len(), |accumulator, part| {
            for vector in &vectors[part] {
                let mut value = Vec::new();
                for (power, coefficient) in claim.polynomial.iter().enumerate().rev() {
                    value =
                        accumulator.combination([(&one, &value), (&ring.of(coefficient), vector)]);
                    for _ in 0..if power > 0 { claim.stride } else { claim.phase } {
                        progress.report(0.0)?;
                        value = accumulator.times(&value, matrix);
                    }
                }
                if !value.is_empty() {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        Ok(parts.into_iter().all(|is_zero| is_zero))
    };
    Ok(annihilates(&folded.right_vectors, &folded.forward)?
        || annihilates(&folded.left_vectors, &folded.backward)?)
}

/// The long proof. What the polynomial leaves of the blocks obeys the characteristic polynomial, so it
/// is zero for ever once it is zero as many times in a row as the matrix has rows.
pub(super) fn terms_if_annihilated<R: PlainResidues>(
    folded: &Folded<'_, R>,
    claim: &Claim,
    progress: Progress<'_>,
) -> Result<Option<BlockVector<R>>> {
    const STEPPING_SHARE: f64 = 0.7;
    let (ring, width) = (folded.ring, folded.width());
    let count = folded.size() + claim.degree();
    let terms = terms(folded, claim, count, progress.part(0.0, STEPPING_SHARE))?;
    let progress = progress.part(STEPPING_SHARE, 1.0 - STEPPING_SHARE);
    let m: Vec<_> = claim.polynomial.iter().map(|coefficient| ring.of(coefficient)).collect();
    for start in 0..folded.size() * width {
        progress.step(start as u64, (folded.size() * width) as u64, false)?;
        if ring.dot(m.iter().zip(terms[start..].iter().step_by(width))) != R::Element::default() {
            return Ok(None);
        }
    }
    Ok(Some(terms))
}

/// The blocks, from powers of x modulo the polynomial of a proved claim and its first `terms`.
pub(super) fn by_recurrence<R: PlainResidues>(
    folded: &Folded<'_, R>,
    claim: &Claim,
    terms: &[R::Element],
    moves: &Exponents,
    progress: Progress<'_>,
) -> Result<BlockVector<R>> {
    let (ring, width, stride) = (folded.ring, folded.width(), claim.stride);
    // The polynomial 1 says that every block is zero, and then so does x.
    let x = [BigInt::ZERO, BigInt::from(1)];
    let quotient =
        PlainQuotientRing::new(ring, if claim.degree() == 0 { &x } else { &claim.polynomial });
    let block = |r: &[R::Element]| -> BlockVector<R> {
        (0..width).map(|at| ring.dot(r.iter().zip(terms[at..].iter().step_by(width)))).collect()
    };
    let mut r = quotient.power_of_x(&(moves.first() / stride), progress)?;
    let (step, count) = match moves {
        Exponents::Series { step, count, .. } => (step / stride, *count),
        Exponents::Sum { first, last } => {
            return Ok(block(
                &quotient.times(&r, &quotient.geometric_sum(&(last - first + 1u8), progress)?),
            ));
        }
    };
    let (leap, shifts) =
        (quotient.power_of_x(&step, progress)?, step.to_usize().filter(|&step| step <= MAX_SHIFTS));
    let mut blocks = block(&r);
    for done in 1..count {
        progress.step(done, count, false)?;
        r = match shifts {
            Some(shifts) => (0..shifts).fold(r, |r, _| quotient.times_x(&r)),
            None => quotient.times(&r, &leap),
        };
        blocks.extend(block(&r));
    }
    Ok(blocks)
}

/// Up to this power of x, multiplying by x again and again is quicker than one product.
pub(super) const MAX_SHIFTS: usize = 32;
