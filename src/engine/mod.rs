//! From a question to its numbers: plan, prepare, run one algorithm over one ring, and verify if asked.

mod advice;
mod blocks;
mod exact_growth;
mod growth;
mod plan;
mod prepare;
mod thin;
mod tiny;
mod verify;

pub(crate) use verify::{Checksum, residue_of_text};

use crate::annihilator::{Annihilator, Sequence};
use crate::machine::heartbeat::{pulse_at, pulsing};
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::method::sparse::{RowSink, SparseRow};
use crate::method::{Exponents, ResidueSink, Sink, one_by_one};
use crate::ring::{Count, Notation};
use crate::{Method, Options, Plan, Result};
use num_bigint::BigInt;
use prepare::Preparation;

/// What is asked.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) system: System,
    pub(crate) moves: Exponents,
    /// The recurrence of the totals, if it is known already.
    sequence: Option<Sequence>,
    omits_zeros: bool,
}

impl Question {
    pub(crate) fn new(system: System, moves: Exponents) -> Self {
        Self { system, moves, sequence: None, omits_zeros: false }
    }

    /// Some terms of a sequence. Its companion matrix lets every method answer.
    pub(crate) fn of_sequence(sequence: Sequence, indices: Exponents) -> Self {
        let (mut matrix, mut seed, degree) =
            (Triplets::default(), Triplets::default(), sequence.degree());
        (1..degree).for_each(|at| matrix.push(at - 1, at, 1));
        for at in pulsing(0..degree) {
            matrix.push_wide(degree - 1, at, -&sequence.polynomial[at]);
            seed.push_wide(0, at, sequence.terms[at].clone());
        }
        let size = degree.max(1);
        let probe = SparseMatrix::picking(&[0], size);
        let system =
            System::new(matrix.build(size, size), seed.build(1, size), probe, Pairing::Total);
        Self { sequence: Some(sequence), ..Self::new(system, indices) }
    }
}

/// Gives `sink` each number of the answer, in order.
pub(crate) fn answer(
    question: &Question,
    notation: Notation,
    options: &Options,
    sink: &mut Sink<'_>,
) -> Result<()> {
    if let Some(outcome) = tiny::answer(question, options, sink) {
        return outcome;
    }
    let options = &*options.started();
    let ready = prepared(question, notation, options)?;
    let compute = |sink: &mut Sink<'_>| options.timed("compute and write", || ready.run(sink));
    let mut given = 0;
    let sink = &mut |count: &Count| {
        pulse_at(given);
        given += 1;
        options.waiting(|| sink(count))
    };
    if options.verify { verify::answer(&ready, compute, sink) } else { compute(sink) }
}

/// The same as [`answer`] under a modulus that fits a word, but with many numbers at a time.
pub(crate) fn residues(
    question: &Question,
    options: &Options,
    sink: &mut ResidueSink<'_>,
) -> Result<()> {
    if options.verify || question.system.dimension() <= tiny::MOST_ROWS {
        return one_by_one(sink, |sink| answer(question, Notation::Decimal, options, sink));
    }
    let options = &*options.started();
    let ready = prepared(question, Notation::Decimal, options)?;
    let sink = &mut |residues: &[u64]| options.waiting(|| sink(residues));
    options.timed("compute and write", || ready.run_in_words(sink))
}

fn prepared<'a>(
    question: &'a Question,
    notation: Notation,
    options: &'a Options,
) -> Result<Preparation<'a>> {
    options.timed("plan", || Preparation::new(question, notation, options, false)?.finish())
}

/// Gives `sink` the rows of a table, without having to pass its zeros.
pub(crate) fn sparse_table(
    question: Question,
    notation: Notation,
    options: &Options,
    sink: &mut RowSink<'_>,
) -> Result<()> {
    let (question, options) = (&Question { omits_zeros: true, ..question }, &*options.started());
    let ready = prepared(question, notation, options)?;
    let compute =
        |sink: &mut RowSink<'_>| options.timed("compute and write", || ready.run_sparse(sink));
    let sink = &mut |row: SparseRow<'_>| options.waiting(|| sink(row));
    if options.verify { verify::sparse_table(&ready, compute, sink) } else { compute(sink) }
}

/// How the question would be answered, whatever the limits. It takes only the steps that are quick.
pub(crate) fn plan(question: &Question, notation: Notation, options: &Options) -> Result<Plan> {
    let options = &*options.started();
    options
        .stoppable("planning", || Preparation::new(question, notation, options, false)?.into_plan())
}

/// The proved recurrence of a series of totals, for ever, and the moves between its terms.
///
/// Those terms start at the first length's remainder modulo that stride.
pub(crate) fn recurrence(question: &Question, options: &Options) -> Result<(Sequence, usize)> {
    let options = &options.started().into_owned().method(Method::Recurrence);
    options.stoppable("planning", || search(question, options))
}

fn search(question: &Question, options: &Options) -> Result<(Sequence, usize)> {
    if let Some(sequence) = thin::recurrence(question, options)? {
        return Ok((sequence, 1));
    }
    let ready = options.timed("search", || {
        Preparation::new(question, Notation::Binary, options, true)?.finish()
    })?;
    if options.verify {
        verify::recurrence(&ready)?;
    }
    match ready.problem.annihilator {
        Some(Annihilator::Totals { sequence, stride }) => Ok((sequence, stride)),
        _ => unreachable!("the search for a series of totals finds their recurrence"),
    }
}

/// Every number of the answer, as integers.
pub(crate) fn integers(question: &Question, options: &Options) -> Result<Vec<BigInt>> {
    collect(|sink| answer(question, Notation::Binary, options, sink))
}

pub(crate) fn collect(produce: impl FnOnce(&mut Sink<'_>) -> Result<()>) -> Result<Vec<BigInt>> {
    let mut integers = Vec::new();
    produce(&mut |count: &Count| {
        integers.push(count.to_bigint());
        Ok(())
    })?;
    Ok(integers)
}

#[cfg(test)]
mod structure_tests;
