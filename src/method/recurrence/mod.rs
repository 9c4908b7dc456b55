//! The recurrence method: if m(M) annihilates a question, then Mⁿ acts as xⁿ modulo m.
//!
//! A squaring then costs d long numbers instead of d². A factor x^s in m, from nilpotent parts,
//! only delays where the recurrence starts.

mod divisor;
mod horner;
mod projection;
mod search;
pub(crate) mod table;

pub(crate) use divisor::{Divisor, Remainders};
pub(crate) use projection::likely_degree;
pub(crate) use search::{Search, Wanted};

use super::{Moves, Progress, Run, Sink, squaring, steps};
use crate::Result;
use crate::matrix::residue_matrix;
use crate::ring::Ring;
use crate::ring::word::Modulus;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::collections::VecDeque;

/// A sequence, as a monic polynomial that annihilates it and enough of its first terms.
#[derive(Clone, Debug)]
pub(crate) struct Law {
    /// With the constant first: Σ `polynomial[i]`·a(n + i) = 0 for every n from 0.
    pub(crate) polynomial: Vec<BigInt>,
    /// At least as many as the polynomial's degree.
    pub(crate) terms: Vec<BigInt>,
}

impl Law {
    pub(crate) fn degree(&self) -> usize {
        self.polynomial.len() - 1
    }

    /// The law of a(0) + … + a(n − 1).
    fn of_partial_sums(&self) -> Self {
        let mut terms = vec![BigInt::ZERO];
        self.terms.iter().for_each(|term| terms.push(&terms[terms.len() - 1] + term));
        Self { polynomial: times_x_minus_one(&self.polynomial), terms }
    }

    /// The same sequence from where its recurrence starts, and the terms before that.
    fn without_delay(&self) -> (Self, usize) {
        let delay =
            self.polynomial.iter().take_while(|c| **c == BigInt::ZERO).count().min(self.degree());
        (
            Self {
                polynomial: self.polynomial[delay..].to_vec(),
                terms: self.terms[delay..].to_vec(),
            },
            delay,
        )
    }

    fn term<R: Remainders>(
        &self,
        ring: &R,
        n: &BigUint,
        plain: bool,
        progress: Progress<'_>,
    ) -> Result<R::Element> {
        if let Some(term) = n.to_usize().and_then(|n| self.terms.get(n)) {
            return Ok(ring.element(term));
        }
        let (law, delay) = self.without_delay();
        if law.degree() == 0 {
            Ok(R::Element::default())
        } else if plain {
            let r = ring.power_of_x(&(n - delay), &law.polynomial, progress)?;
            Ok(ring.dot(r.iter().zip(&ring.elements(&law.terms))))
        } else {
            ring.term(&(n - delay), &law, progress)
        }
    }
}

fn times_x_minus_one(polynomial: &[BigInt]) -> Vec<BigInt> {
    let zero = [BigInt::ZERO];
    zero.iter()
        .chain(polynomial)
        .zip(polynomial.iter().chain(&zero))
        .map(|(lower, own)| lower - own)
        .collect()
}

/// Answers from the law of every `stride`-th total, counted from the first length's phase.
pub(crate) fn answer<R: Remainders>(
    run: &Run<'_, R>,
    moves: &Moves,
    law: &Law,
    stride: usize,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (ring, first, progress) = (run.ring, moves.first() / stride, run.progress("squaring"));
    let count = match moves {
        Moves::Series { step, count, .. } => {
            return series(run, law, first, &(step / stride), *count, &mut |term| {
                sink(&ring.count(term))
            });
        }
        Moves::Sum { last, .. } if moves.is_range() => {
            let sums = law.of_partial_sums();
            let term = |n: &BigUint| sums.term(ring, n, run.plain, progress);
            ring.combination(&[(-1, &term(&first)?), (1, &term(&(last + 1u8))?)])
        }
        Moves::Sum { .. } => law.term(ring, &first, run.plain, progress)?,
    };
    ring.release_scratch();
    sink(&ring.count(&count))
}

/// Whether a series' terms lie so far apart that each is best computed afresh.
pub(crate) fn leaps(step: f64, degree: f64) -> bool {
    step > 200.0 + 20.0 * degree
}

/// One power gives d terms in a row. From there the recurrence itself steps on.
fn series<R: Remainders>(
    run: &Run<'_, R>,
    law: &Law,
    first: BigUint,
    step: &BigUint,
    count: u64,
    take: &mut dyn FnMut(&R::Element) -> Result<()>,
) -> Result<()> {
    let (ring, degree, progress) = (run.ring, law.degree(), run.progress("stepping"));
    if degree == 0 || leaps(steps(step) as f64, degree as f64) {
        return (0..count).try_for_each(|done| {
            let part = progress.part(done as f64 / count as f64, 1.0 / count as f64);
            take(&law.term(ring, &(&first + step * done), run.plain, part)?)
        });
    }
    let divisor = Divisor::new(ring, &law.polynomial);
    let r = ring.power_of_x(&first, &law.polynomial, run.progress("squaring"))?;
    let terms = divisor.terms(&law.terms, 2 * degree);
    let needed = (steps(step).saturating_mul(count - 1).min(degree as u64 - 1) + 1) as usize;
    let mut window: VecDeque<_> =
        (0..needed).map(|at| ring.dot(r.iter().zip(&terms[at..]))).collect();
    for done in 0..count {
        progress.step(done, count, R::GROWS && first.bits() == 0)?;
        take(&window[0])?;
        for _ in 0..if done + 1 < count { steps(step) } else { 0 } {
            if window.len() == degree {
                window.push_back(divisor.next_term(window.iter()));
            }
            window.pop_front();
        }
    }
    Ok(())
}

/// A whole table modulo a word, in cubic time. Every seed and probe must be a single vertex.
pub(crate) fn dense_table(
    run: &Run<'_, Modulus>,
    moves: &Moves,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (modulus, system) = (run.ring, run.system);
    let remainder = |m: &[u64]| {
        let m: Vec<BigInt> = m.iter().map(|&coefficient| coefficient.into()).collect();
        table::remainder(modulus, moves, &m, Progress::none()).expect("nobody can cancel")
    };
    let power =
        residue_matrix::power_sum(&squaring::dense(modulus, &system.matrix), remainder, *modulus);
    for seed in 0..system.seeds.height() {
        let column = power.column(system.seeds.columns(seed)[0] as usize);
        for probe in system.probes_of(seed) {
            sink(&modulus.count(&column[system.probes.columns(probe)[0] as usize]))?;
        }
    }
    Ok(())
}
