//! What the engine is asked, and the form in which it answers.
//!
//! Every public call that needs a power of a matrix builds one [`Question`], and takes the answer
//! through one [`Sink`]. Nothing here chooses how to answer.

mod approximation;
mod exponents;
mod numbers;
mod scale;
mod want;

pub use approximation::Approximation;
pub(crate) use exponents::{Exponents, Multiples, SmallExponents, over_squarings, steps};
pub(crate) use numbers::{Fraction, Numbers, Sink, SparseRun, Value};
pub(crate) use scale::Scale;
pub(crate) use want::{SUMMARY_DIGITS, Want, WantedDigits};

use crate::annihilator::Sequence;
use crate::machine::heartbeat::pulsing;
use crate::matrix::fractions::FractionMatrix;
use crate::matrix::marked::Marked;
use crate::matrix::rational::RationalMatrix;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::reduce::useful_vertices;
use crate::ring::Notation;
use crate::semiring::Semiring;
use crate::{Method, Options, Result};
use num_bigint::BigInt;
use std::sync::Arc;

/// The numbers left·Mⁿ·right of a system, each over its scale.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) system: System,
    pub(crate) scale: Scale,
    pub(crate) moves: Exponents,
    pub(crate) subject: Subject,
    pub(crate) want: Want,
    /// The radix in which exact numbers are worked out, so that the caller need not convert them.
    pub(crate) notation: Notation,
    pub(crate) layout: Layout,
    pub(crate) method: Method,
    pub(crate) is_verified: bool,
    /// The recurrence of the totals, if whoever asks knows it.
    pub(crate) sequence: Option<Arc<Sequence>>,
    /// Whether whoever asks knows that a symmetry takes any vertex to any other.
    pub(crate) is_transitive: bool,
    pub(crate) history: History,
    /// The question whose numbers divide these, one by one.
    pub(crate) divisor: Option<Arc<Question>>,
    /// It is set exactly if the subject is [`Subject::Coefficients`].
    pub(crate) polynomials: Option<Arc<Polynomials>>,
}

/// A matrix of polynomials in y, and how much of each answer is wanted.
#[derive(Clone, Debug)]
pub(crate) struct Polynomials {
    pub(crate) marked: Marked,
    /// The last power of y that is wanted.
    pub(crate) top: u64,
    /// A bound on the degrees of the answers, if they have one.
    pub(crate) degree: Option<u64>,
}

/// What stands between the two vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Powers,
    /// The powers of the matrix's inverse.
    InversePowers,
    /// One power of a matrix of [`Polynomials`], whose coefficients stand in place of each number, with the
    /// constant first. The system only bounds their sizes.
    Coefficients,
    /// The best walks in place of their number. Under min-plus and max-plus, the system holds the codes of
    /// [`crate::matrix::costs`], over the scale's factor. If it is endless, every later length counts too.
    Best {
        semiring: Semiring,
        is_endless: bool,
    },
    /// All the powers from the first length on.
    LongRun(LongRun),
    /// Only the walks that repeat no vertex, apart from the first of a closed one.
    SelfAvoidingWalks {
        closed: bool,
    },
}

/// What is asked about all the powers together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LongRun {
    Sum,
    Limit,
    /// The limit of the running mean.
    Average,
}

/// What the caller does with the numbers. That bears on the cost, and never on their values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// It takes each in turn, and lets go of it.
    Streamed,
    /// It keeps them all, so they count toward the memory limit.
    Held,
    /// It passes over a run of zeros in one step.
    Sparse,
}

/// What has come of asking before. It is empty for a new question.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// The algorithms that have found that they cannot finish.
    pub(crate) given_up: Vec<&'static str>,
    /// The tries at proving digits, in order.
    pub(crate) attempts: Vec<Attempt>,
    /// The bits that squaring in fixed point will lose, once a rehearsal has shown it to be far more than was guessed.
    pub(crate) lost_bits: Option<u64>,
    /// The places of the numbers that are still wanted, in order, unless all are. Any other number
    /// may be given as zero.
    pub(crate) open: Option<Arc<[usize]>>,
    /// Whether the answer is to check another, with which it must share no rewrite.
    pub(crate) is_a_check: bool,
}

/// One try at proving digits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attempt {
    pub(crate) algorithm: &'static str,
    /// What it was estimated to take.
    pub(crate) seconds: f64,
    /// How often the precision had been doubled.
    pub(crate) doublings: u32,
    /// The rows that its matrix had.
    pub(crate) dimension: usize,
}

impl Question {
    /// Exact integers in binary, by whichever method is fastest.
    pub(crate) fn new(system: System, moves: Exponents) -> Self {
        Self {
            system,
            scale: Scale::one(),
            moves,
            subject: Subject::Powers,
            want: Want::Exact,
            notation: Notation::Binary,
            layout: Layout::Streamed,
            method: Method::Auto,
            is_verified: false,
            sequence: None,
            is_transitive: false,
            history: History::default(),
            divisor: None,
            polynomials: None,
        }
    }

    /// The coefficients of one power.
    pub(crate) fn of_polynomials(polynomials: Polynomials, moves: Exponents) -> Self {
        let bounds = Self::new(polynomials.marked.majorant(), moves);
        Self { subject: Subject::Coefficients, polynomials: Some(Arc::new(polynomials)), ..bounds }
    }

    /// Some terms of a sequence. Its companion matrix lets every method answer.
    pub(crate) fn of_sequence(sequence: Sequence, indices: Exponents) -> Self {
        let degree = sequence.degree();
        let (mut matrix, mut right) = (Triplets::default(), Triplets::default());
        (1..degree).for_each(|at| matrix.push(at - 1, at, 1));
        for at in pulsing(0..degree) {
            matrix.push_wide(degree - 1, at, -&sequence.polynomial[at]);
            right.push_wide(0, at, sequence.terms[at].clone());
        }
        let size = degree.max(1);
        let left = SparseMatrix::picking(&[0], size);
        let system =
            System::new(matrix.build(size, size), right.build(1, size), left, Pairing::Total);
        Self { sequence: Some(Arc::new(sequence)), ..Self::new(system, indices) }
    }

    /// The same, with the modulus, the method and the check that a user has set.
    pub(crate) fn under(self, options: &Options) -> Result<Self> {
        let want = Want::modulo(options.checked_modulus()?);
        Ok(Self { want, method: options.method, is_verified: options.verify, ..self })
    }

    /// The same settings for another system, of which nothing is known.
    pub(crate) fn with_system(&self, system: System) -> Self {
        Self { system, sequence: None, is_transitive: false, ..self.clone() }
    }

    /// The same numbers, with the left and the right vectors changing places.
    pub(crate) fn transposed(&self) -> Self {
        let own = self.scale.own.as_ref().map(SparseMatrix::transposed);
        Self {
            scale: Scale { own, ..self.scale.clone() },
            ..self.with_system(self.system.transposed())
        }
    }

    /// The question without the vertices that no walk of up to `horizon` moves needs, if it has any.
    pub(crate) fn trimmed(&self, horizon: u64) -> Option<Self> {
        let system = &self.system;
        let (count, places) = useful_vertices(system, &system.matrix.transposed(), horizon)?;
        let kept = |own: &SparseMatrix| {
            System { matrix: own.clone(), ..system.clone() }.renumbered(count, &places).matrix
        };
        let own = self.scale.own.as_ref().map(kept).filter(|own| !own.is_all_ones());
        Some(Self {
            scale: Scale { own, ..self.scale.clone() },
            ..self.with_system(system.renumbered(count, &places))
        })
    }

    /// The matrix, with its denominators.
    pub(crate) fn fractions(&self) -> FractionMatrix {
        let numerators = self.system.matrix.clone();
        match &self.scale.own {
            Some(own) => FractionMatrix::with_own(numerators, own.clone()),
            None => RationalMatrix::new(numerators, self.scale.base.clone()).into(),
        }
    }

    /// The same system, of which the caller now wants something else.
    pub(crate) fn wanting(&self, want: Want) -> Self {
        Self { want, history: History::default(), ..self.clone() }
    }

    pub(crate) fn modulus(&self) -> Option<&BigInt> {
        if let Want::Residues(modulus) = &self.want { Some(modulus) } else { None }
    }

    /// Whether all lengths from the first on are meant.
    pub(crate) fn is_endless(&self) -> bool {
        matches!(self.subject, Subject::Best { is_endless: true, .. })
    }

    /// Whether its numbers are finite sums of products of its entries, so that integers give integers.
    pub(crate) fn is_of_whole_sums(&self) -> bool {
        self.divisor.is_none() && !matches!(self.subject, Subject::LongRun(_))
    }

    /// Whether each length has one number.
    pub(crate) fn is_total(&self) -> bool {
        self.system.pairing == Pairing::Total
    }

    /// Whether it is a series with several numbers for each length.
    pub(crate) fn has_columns(&self) -> bool {
        self.moves.is_series() && !self.is_total()
    }

    /// How many numbers the answer has.
    pub(crate) fn numbers(&self) -> f64 {
        let coefficients = self.polynomials.as_ref().map_or(1, |polynomials| polynomials.top + 1);
        self.moves.answers() as f64 * self.system.numbers() as f64 * coefficients as f64
    }

    /// Whether it asks for entries of powers, as integers or as residues.
    pub(crate) fn is_of_integers(&self) -> bool {
        self.subject == Subject::Powers && self.scale.is_one() && self.want.is_exact_or_modular()
    }

    /// Whether its matrix must not be made smaller, so that two ways to answer can be compared.
    pub(crate) fn is_as_given(&self) -> bool {
        matches!(self.method, Method::Dp | Method::Squaring) || self.history.is_a_check
    }
}
