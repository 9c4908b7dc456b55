//! Finding and proving a monic polynomial that annihilates a question.
//!
//! Polynomials have their constant term first. A factor of x, from a nilpotent part of the matrix,
//! only delays where the recurrence starts.

mod cost;
mod decimation;
mod horner;
mod prime_powers;
mod projection;
mod search;
mod traces;

pub(crate) use cost::{PolynomialSize, projection_cost};
pub(crate) use decimation::Decimation;
pub(crate) use horner::{Horner, ProofError};
pub(crate) use projection::likely_degree;
pub(crate) use search::{Search, Wanted};

use crate::Result;
use crate::polynomial::lift;
use crate::progress::Progress;
use num_bigint::BigInt;

/// What a search has found.
#[derive(Clone, Debug)]
pub(crate) enum Annihilator {
    /// The proved recurrence of the totals that lie `stride` moves apart, counted from the first
    /// length's remainder modulo `stride`.
    Totals { sequence: Sequence, stride: usize },
    /// A polynomial m that should have m(M)·right = 0 for every right vector. Whoever uses it proves that,
    /// and goes back to `search` if it is false.
    Vectors { candidate: Vec<BigInt>, search: Search },
}

impl Annihilator {
    pub(crate) fn polynomial(&self) -> &[BigInt] {
        match self {
            Self::Totals { sequence, .. } => &sequence.polynomial,
            Self::Vectors { candidate, .. } => candidate,
        }
    }
}

/// A linear recurrent sequence: a monic polynomial that annihilates it, and its first terms.
#[derive(Clone, Debug)]
pub(crate) struct Sequence {
    /// Σ `polynomial[i]`·a(n + i) = 0 for every n from 0.
    pub(crate) polynomial: Vec<BigInt>,
    /// At least as many as the polynomial's degree.
    pub(crate) terms: Vec<BigInt>,
}

impl Sequence {
    /// The sequence with these first terms, and its shortest recurrence over the integers.
    ///
    /// It must obey some monic recurrence whose order is at most half the number of terms.
    pub(crate) fn shortest(terms: Vec<BigInt>, progress: Progress<'_>) -> Result<Self> {
        Ok(Self { polynomial: lift::minimal_polynomial(&terms, terms.len() / 2, progress)?, terms })
    }

    pub(crate) fn degree(&self) -> usize {
        self.polynomial.len() - 1
    }

    /// The sequence of a(0) + … + a(n − 1).
    pub(crate) fn partial_sums(&self) -> Self {
        let mut terms = vec![BigInt::ZERO];
        self.terms.iter().for_each(|term| terms.push(&terms[terms.len() - 1] + term));
        Self { polynomial: times_x_minus_one(&self.polynomial), terms }
    }
}

/// If a polynomial annihilates a sequence, this multiple of it annihilates the partial sums.
pub(crate) fn times_x_minus_one(polynomial: &[BigInt]) -> Vec<BigInt> {
    let zero = [BigInt::ZERO];
    let (raised, own) = (zero.iter().chain(polynomial), polynomial.iter().chain(&zero));
    raised.zip(own).map(|(raised, own)| raised - own).collect()
}
