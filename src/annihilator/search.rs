//! Finding a monic polynomial that annihilates a question.
//!
//! For one sequence the polynomial is proved here. Applying it to the sequence leaves a residual. If
//! the sequence obeys a recurrence of order b, so does the residual, and then b zeros in a row prove
//! the polynomial. The number of rows of the matrix is such a b, and so is the degree of a polynomial
//! that is proved on every right vector. For a table the polynomial is only a likely one, and the method that
//! writes the table proves it for each right vector as it goes.

use super::{Horner, ProofError, Sequence, prime_powers, projection, traces};
use crate::matrix::characteristic;
use crate::matrix::run::Run;
use crate::matrix::system::System;
use crate::polynomial::{berlekamp_massey, lift};
use crate::progress::Progress;
use crate::ring::word::{self, Modulus, integers};
use crate::ring::{Arithmetic, Integers, Notation, Radix, Ring, on_ring, primes};
use crate::{Context, Result};
use num_bigint::BigInt;

/// Where a polynomial is looked for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Search {
    /// Over the integers, which serves every modulus too. Counts have up to so many words.
    Integers(Radix, usize),
    /// Berlekamp–Massey modulo the question's own prime.
    Prime(Modulus),
    /// For totals alone, modulo each prime power of the question's own modulus.
    PrimePowers,
    /// The characteristic polynomial under the question's modulus. Cayley and Hamilton are its proof.
    Characteristic,
    /// For the traces of powers, which follow from the characteristic polynomial alone.
    Traces,
}

/// Which totals a recurrence is wanted for: those after `phase`, `phase + stride`, … moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    pub(crate) phase: usize,
    /// One, or the period.
    pub(crate) stride: usize,
    /// Whether the order seems so low that it pays to prove that first.
    pub(crate) seems_short: bool,
}

impl Search {
    /// The wanted totals as a sequence, with a recurrence that is proved.
    pub(crate) fn sequence(
        self,
        system: &System,
        modulus: Option<&BigInt>,
        wanted: Wanted,
        context: &Context,
    ) -> Result<Sequence> {
        let (polynomial, mut terms) = match self {
            Self::Integers(radix, words) => {
                let run = Run { ring: &Integers::new(radix), system, context, words };
                let bound = self.order_bound(&run, wanted)?;
                let terms = terms(&run, wanted, 2 * bound)?;
                let progress = run.progress("finding the recurrence");
                (lift::minimal_polynomial(&terms, bound, progress)?, terms)
            }
            Self::Prime(prime) => {
                let run = Run { ring: &prime, system, context, words: 1 };
                let terms =
                    prime_powers::totals(&run, wanted, 2 * self.order_bound(&run, wanted)?)?;
                let progress = run.progress("finding the recurrence");
                let polynomial = berlekamp_massey::shortest_recurrence(&prime, &terms, progress)?;
                (integers(polynomial), integers(terms))
            }
            Self::PrimePowers => {
                let factors = modulus.and_then(primes::prime_powers);
                let factors = factors.expect("the planner has factored the modulus");
                let found = prime_powers::sequence(system, &factors, wanted, context)?;
                (found.polynomial, found.terms)
            }
            Self::Traces => return traces::sequence(system, modulus, context),
            Self::Characteristic => {
                let size = system.dimension();
                // With period g it is a power of x times a polynomial in x^g.
                let mut polynomial =
                    vec![BigInt::ZERO; size.next_multiple_of(wanted.stride) - size];
                polynomial.extend(characteristic(system, modulus, context)?);
                let polynomial = Vec::from_iter(polynomial.into_iter().step_by(wanted.stride));
                let arithmetic = Arithmetic::new(modulus, Notation::Binary);
                let words = arithmetic.words(0.0) as usize;
                let terms = on_ring!(&arithmetic, |ring| {
                    terms(&Run { ring, system, context, words }, wanted, polynomial.len() - 1)?
                });
                (polynomial, terms)
            }
        };
        terms.truncate(2 * polynomial.len());
        Ok(Sequence { polynomial, terms })
    }

    /// A proved bound on the order of the recurrence. Only the searches that take no modulus ask.
    fn order_bound<R: Ring>(self, run: &Run<'_, R>, wanted: Wanted) -> Result<usize> {
        let (system, progress) = (run.system, run.progress("proving the recurrence"));
        if !wanted.seems_short {
            return Ok(system.order_bound(wanted.stride));
        }
        let (horner, mut m) =
            (Horner::new(run), self.annihilator(system, None, None, run.context)?);
        loop {
            let elements = run.ring.elements(&m);
            let prove = |right_vectors, progress: Progress<'_>| {
                horner.prove(&elements, right_vectors, progress, &mut |_, _| ())
            };
            let right_vectors = 0..system.right_vectors.height();
            match run.in_batches(right_vectors, (run.words, 1), progress, &prove, &mut Ok) {
                Err(ProofError::Refuted) => {
                    m = self.annihilator(system, None, Some(&m), run.context)?
                }
                Err(ProofError::Failed(error)) => return Err(error),
                Ok(()) => return Ok((m.len() - 1).max(1)),
            }
        }
    }

    /// A polynomial m that should have m(M)·right = 0 for every right vector. `failed` is one that did not.
    pub(crate) fn annihilator(
        self,
        system: &System,
        modulus: Option<&BigInt>,
        failed: Option<&[BigInt]>,
        context: &Context,
    ) -> Result<Vec<BigInt>> {
        match self {
            Self::Characteristic | Self::Traces => characteristic(system, modulus, context),
            Self::Prime(prime) => {
                let known = failed.map_or(vec![1], |failed| prime.of_each(failed));
                projection::polynomial(system, prime, &known, context).map(integers)
            }
            Self::Integers(..) | Self::PrimePowers => {
                let image = |prime| projection::polynomial(system, prime, &[1], context);
                lift::lift(image, |m| {
                    // No matrix can be made to fool a fresh prime.
                    let prime = word::random_prime();
                    projection::is_annihilated(system, prime, &prime.of_each(m), context)
                })
            }
        }
    }
}

fn terms<R: Ring>(run: &Run<'_, R>, wanted: Wanted, count: usize) -> Result<Vec<BigInt>> {
    let mut terms = Vec::with_capacity(count);
    run.totals(wanted.phase as u64, wanted.stride as u64, count as u64, &mut |term| {
        terms.push(run.ring.integer(&term));
        Ok(())
    })?;
    Ok(terms)
}

fn characteristic(
    system: &System,
    modulus: Option<&BigInt>,
    context: &Context,
) -> Result<Vec<BigInt>> {
    let progress = Progress::of(context, "finding the recurrence");
    characteristic::characteristic(&system.matrix, modulus, progress)
}
