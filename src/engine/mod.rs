//! From a question to its numbers: plan, run one method over one ring, and verify if asked.

mod verify;

pub(crate) use verify::Checksum;

use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::method::recurrence::{self, Law, Remainders};
use crate::method::squaring::{self, Products};
use crate::method::{Moves, Progress, Run, Sink, dp, keypad};
use crate::plan::{self, Arithmetic, Question, Recipe, Route};
use crate::ring::{Count, Integers, Notation, WideResidues};
use crate::{Event, Method, Options, Result};
use num_bigint::{BigInt, BigUint};

/// Gives `sink` each number of the answer, in order.
pub(crate) fn answer(
    question: &Question,
    notation: Notation,
    options: &Options,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let recipe = options.timed("plan", || plan::recipe(question, notation, options))?;
    let compute = |sink: &mut Sink<'_>| {
        options.timed("compute and write", || run(&recipe, options, false, sink))
    };
    if !options.verify {
        return compute(sink);
    }
    let (checksum, how) = options.timed("verify", || recompute(question, &recipe, options))?;
    checksum.guard(sink, compute)?;
    options.tell(Event::Verified(&format!("the digits as written agree with {how}")))
}

/// Gives `sink` term `index` of a sequence, from its law. Planning, limits and verification apply.
pub(crate) fn term(
    law: Law,
    index: BigUint,
    notation: Notation,
    options: &Options,
    sink: &mut Sink<'_>,
) -> Result<()> {
    // The companion matrix lets every method answer.
    let (mut matrix, mut seed, degree) = (Triplets::default(), Triplets::default(), law.degree());
    for at in 0..degree {
        matrix.push_wide(degree - 1, at, -&law.polynomial[at]);
        seed.push_wide(0, at, law.terms[at].clone());
    }
    (1..degree).for_each(|at| matrix.push(at - 1, at, 1));
    let size = degree.max(1);
    let system = System::new(
        matrix.build(size, size),
        seed.build(1, size),
        SparseMatrix::picking(&[0], size),
        Pairing::Total,
    );
    answer(
        &Question { law: Some(law), ..Question::new(system, Moves::exactly(index)) },
        notation,
        options,
        sink,
    )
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

fn run(recipe: &Recipe<'_>, options: &Options, plain: bool, sink: &mut Sink<'_>) -> Result<()> {
    let (system, words) = (&*recipe.system, recipe.words);
    match &recipe.arithmetic {
        Arithmetic::Exact(radix) => run_in(
            &Run { ring: &Integers::new(*radix), system, options, words, plain },
            recipe,
            sink,
        ),
        Arithmetic::Wide(modulus) => run_in(
            &Run { ring: &WideResidues::new(modulus), system, options, words, plain },
            recipe,
            sink,
        ),
        Arithmetic::Word(ring) => {
            match (Run { ring, system, options, words, plain }, &recipe.route) {
                (run, Route::DenseTable) if !plain => {
                    recurrence::dense_table(&run, &recipe.moves, sink)
                }
                (run, _) => run_in(&run, recipe, sink),
            }
        }
    }
}

fn run_in<R: Products + Remainders>(
    run: &Run<'_, R>,
    recipe: &Recipe<'_>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let moves = &recipe.moves;
    match &recipe.route {
        Route::Keypad => {
            let count = keypad::count(
                run.ring,
                &(moves.first() + 1u8),
                Progress::of(run.options, "squaring"),
            )?;
            run.ring.release_scratch();
            sink(&run.ring.count(&count))
        }
        Route::Dp => dp::answer(run, moves, sink),
        Route::Squaring | Route::DenseTable => squaring::answer(run, moves, sink),
        Route::Sequence(law, stride) => recurrence::answer(run, moves, law, *stride, sink),
        Route::Table(m, search) => recurrence::table::answer(run, moves, *search, m.clone(), sink),
    }
}

/// The checksum of the answer by the cheapest other method, or by the plain twin of the same one
/// where all others would take far longer. It comes with a description.
fn recompute(
    question: &Question,
    first: &Recipe<'_>,
    options: &Options,
) -> Result<(Checksum, String)> {
    let checksum = Checksum::new();
    let modulus = options.modulus.clone().unwrap_or_else(|| checksum.prime().get().into());
    let quiet = |method: Method| options.for_a_part().modulo(modulus.clone()).method(method);
    let patience = (20.0 * first.plan.seconds).max(5.0).min(options.seconds_limit());
    let mut other = None;
    for method in [Method::Dp, Method::Squaring, Method::Recurrence] {
        let plan = plan::forecast(question, &quiet(method))?;
        let is_better = plan.seconds < other.map_or(patience, |(_, seconds)| seconds);
        if method != first.plan.method && is_better && options.fits_memory(plan.bytes) {
            other = Some((method, plan.seconds));
        }
    }
    let method = other.map_or(first.plan.method, |(method, _)| method);
    // The same method may be in reach only with the reductions that a forced one forgoes.
    let options = quiet(if other.is_some() { method } else { options.method });
    let second = plan::recipe(question, Notation::Binary, &options)?;
    let checksum = checksum.of(|sink| run(&second, &options, other.is_none(), sink))?;
    let twin = if other.is_some() { "" } else { "the plain twin of " };
    Ok((checksum, format!("{twin}{} modulo {modulus}", second.plan.method)))
}
