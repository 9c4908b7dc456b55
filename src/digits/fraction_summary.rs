//! Summaries of fractions that are too long to compute, in lowest terms.
//!
//! A fraction is N/(e·dⁿ), and a run modulo 10^20·e·dᵏ gives g = gcd(N, e·dᵏ). If g divides
//! e·d^(k−1), no prime of d divides N more often than it divides g. Then g is all that cancels, and
//! N/g and e·dⁿ/g are integers whose first digits are read off balls. Where more cancels at every
//! move, the number is asked for again over a smaller base.

use super::balls::open_digits;
use super::part::Subproblem;
use super::summary::{last_digits_modulus, numerators_modulo, summary_text};
use crate::annihilator::Sequence;
use crate::fraction::running_totals;
use crate::machine::cost::{Cost, WORD_BITS};
use crate::machine::rates::rates;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::method::rebase::smaller_base;
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::question::{
    Approximation, Exponents, Numbers, Question, Scale, Sink, Subject, Value, Want, WantedDigits,
};
use crate::rational::log2_of_size;
use crate::ring::bigint::{div_rem, gcd, power, product, quotient};
use crate::{Error, Method, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};
use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};

/// The powers of the denominator that are tried in turn, to find what cancels.
const POWERS_TRIED: [u32; 2] = [16, 256];

/// A sum that starts within this many moves can start from its exact state there.
const NEAR_MOVES: u32 = 4096;

/// What is known of one fraction.
enum Cancelled {
    /// It is exactly zero.
    Zero,
    /// `common` is all that cancels, and `residue` is the numerator that is left, modulo a multiple
    /// of 10^20.
    Little { common: BigInt, residue: BigInt },
    /// More cancels than the powers that were tried can show.
    Much,
}

pub(crate) struct FractionSummaries;

impl Algorithm for FractionSummaries {
    fn name(&self) -> &'static str {
        "lowest terms from balls and residues"
    }

    fn method(&self) -> Method {
        Method::Auto
    }

    fn takes(&self, question: &Question) -> bool {
        question.subject == Subject::Powers
            && question.want == Want::Summary
            && question.scale.own.is_none()
    }

    /// The residues are found by the method that is asked for.
    fn serves(&self, _: Method) -> bool {
        true
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        /// The numerators fall into about so many groups by what cancels, and each is enclosed anew.
        const MOST_GROUPS: f64 = 30.0;
        /// What a greatest common divisor takes for each bit and word of a residue.
        const OPERATIONS_PER_BIT: f64 = 4.0;
        /// How often so much cancels that the longer residues are needed too.
        const SECOND_TRIAL_CHANCE: f64 = 0.3;

        let cost =
            |question| problem.engine.estimate(&Problem::new(Cow::Owned(question), problem.engine));
        let trial = |powers: u32| {
            // Only the length of the modulus bears on the cost, and a power of a long base is slow to make.
            let Scale { factor, base, .. } = &problem.scale;
            let bits = log2_of_size(&(last_digits_modulus() * factor))
                + f64::from(powers_needed(problem, powers)) * log2_of_size(base);
            let modulus = (BigInt::one() << (bits.ceil() as u64)) - 1;
            let gcds = problem.numbers() * bits * (1.0 + bits / WORD_BITS) * OPERATIONS_PER_BIT;
            Some(
                cost(numerators_modulo(problem, modulus))?
                    + Cost::serial(gcds * rates().operation, 0.0),
            )
        };
        let residues =
            trial(POWERS_TRIED[0])? + trial(POWERS_TRIED[1])?.repeated(SECOND_TRIAL_CHANCE);
        let balls = cost(leading_question(problem, Scale::one()))?;
        let balls = balls.repeated(problem.numbers().sqrt().min(MOST_GROUPS));
        Some(Estimate::whole(problem, residues + balls))
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let texts = summaries(job, job.problem)?.ok_or_else(|| {
            Error::dead_end(
                "the lowest terms of this fraction cannot be decided within the limits, so it has \
                 no summary; ask for its value with `Walks::significant_digits`",
            )
        })?;
        texts.into_iter().try_for_each(|text| sink(Numbers::One(Value::Summary(text))))
    }
}

/// Each fraction of the answer, unless what cancels in one of them cannot be found.
fn summaries(job: &Job<'_>, question: &Question) -> Result<Option<Vec<String>>> {
    let (scale, width) = (&question.scale, question.system.numbers());
    if question.moves.is_range() && !scale.base.is_one() {
        let Some(total) = as_one_power(job, question)? else { return Ok(None) };
        return summaries(job, &total);
    }
    let cancelled = cancel(job, question)?;
    let mut by_common = BTreeMap::<&BigInt, Vec<(usize, &BigInt)>>::new();
    let mut by_number = BTreeMap::<usize, Vec<usize>>::new();
    for (place, cancelled) in cancelled.iter().enumerate() {
        match cancelled {
            Cancelled::Zero => {}
            Cancelled::Little { common, residue } => {
                by_common.entry(common).or_default().push((place, residue))
            }
            Cancelled::Much => by_number.entry(place % width).or_default().push(place),
        }
    }
    let mut texts = vec!["0".to_owned(); cancelled.len()];
    for (number, places) in by_number {
        let alone = question.with_system(Subproblem::covering(&question.system, &[number]).system);
        let rebased = smaller_base(&alone, job.problem.engine, &job.context.for_a_part())?;
        let Some(rebased) = rebased else { return Ok(None) };
        let Some(lengths) = summaries(job, &rebased)? else { return Ok(None) };
        for place in places {
            texts[place].clone_from(&lengths[place / width]);
        }
    }
    for (common, numbers) in by_common {
        let over_common = Scale::new(common.clone(), BigInt::one());
        let places = Vec::from_iter(numbers.iter().map(|number| number.0));
        let numerators = leading(job, &leading_question(question, over_common), &places)?;
        let mut denominators = BTreeMap::new();
        for ((place, residue), numerator) in numbers.into_iter().zip(numerators) {
            let below = match denominators.entry(question.moves.range_of(place / width).1) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let below = denominator(job, scale, common, new.key())?;
                    new.insert(below)
                }
            };
            let above = summary_text(&numerator, residue);
            texts[place] = if below == "1" { above } else { format!("{above}/{below}") };
        }
    }
    Ok(Some(texts))
}

/// A sum over a range that starts near, as one power of a larger matrix.
fn as_one_power(job: &Job<'_>, question: &Question) -> Result<Option<Question>> {
    let Question { system, scale, moves, .. } = question;
    let Some(first) = moves.first().to_u32().filter(|first| *first <= NEAR_MOVES) else {
        return Ok(None);
    };
    let size = system.dimension();
    let left_vectors = SparseMatrix::identity(size);
    let states = System::new(
        system.matrix.clone(),
        system.right_vectors.clone(),
        left_vectors,
        Pairing::Every,
    );
    let states = Question::new(states, Exponents::exactly(first.into()));
    let states = job.problem.engine.integers(&states, &job.context.for_a_part())?;
    let mut right_vectors = Triplets::default();
    for (at, value) in states.into_iter().enumerate() {
        right_vectors.push_wide(at / size, at % size, value);
    }
    let started = System {
        right_vectors: right_vectors.build(system.right_vectors.height(), size),
        ..system.clone()
    };
    Ok(Some(Question {
        scale: Scale::new(denominator_after(scale, first), scale.base.clone()),
        moves: Exponents::exactly(moves.last() - first + 1u8),
        ..question.with_system(running_totals(&started, &scale.base))
    }))
}

/// Finds what cancels in each fraction, from runs modulo powers of the denominator.
fn cancel(job: &Job<'_>, question: &Question) -> Result<Vec<Cancelled>> {
    let (scale, mut cancelled) = (&question.scale, Vec::new());
    let is_open = |cancelled: &Cancelled| matches!(cancelled, Cancelled::Much);
    for most in POWERS_TRIED.map(|powers| powers_needed(question, powers)) {
        let [lesser, whole] =
            [most.saturating_sub(1), most].map(|moves| denominator_after(scale, moves));
        let cancel_one = |(place, residue): (usize, BigInt)| {
            let moves = question.moves.range_of(place / question.system.numbers()).1;
            let moves = moves.to_u32().filter(|moves| *moves <= most);
            let own =
                moves.filter(|moves| *moves < most).map(|moves| denominator_after(scale, moves));
            let common = gcd(&residue, own.as_ref().unwrap_or(&whole));
            if moves.is_some() || div_rem(&lesser, &common).1.is_zero() {
                Cancelled::Little { residue: quotient(&residue, &common), common }
            } else {
                Cancelled::Much
            }
        };
        let modulus = last_digits_modulus() * &whole;
        let residues = numerators_modulo(question, modulus);
        let residues = job.problem.engine.integers(&residues, &job.context.for_a_part())?;
        cancelled = residues.into_iter().enumerate().map(cancel_one).collect();
        let open = Vec::from_iter((0..cancelled.len()).filter(|&at| is_open(&cancelled[at])));
        let numerators = leading(job, &leading_question(question, Scale::one()), &open)?;
        for (number, at) in numerators.into_iter().zip(open) {
            if number == Approximation::zero() {
                cancelled[at] = Cancelled::Zero;
            }
        }
        if !cancelled.iter().any(is_open) {
            break;
        }
    }
    Ok(cancelled)
}

/// So many powers of the base, or as many as the longest denominator has.
fn powers_needed(question: &Question, powers: u32) -> u32 {
    question.moves.last().to_u32().map_or(powers, |last| last.min(powers))
}

fn denominator_after(scale: &Scale, moves: u32) -> BigInt {
    product(&scale.factor, &power(&scale.base, moves.into()))
}

/// The summary of what is left of the denominator for so many moves, once `common` has cancelled.
fn denominator(job: &Job<'_>, scale: &Scale, common: &BigInt, moves: &BigUint) -> Result<String> {
    let most = POWERS_TRIED[POWERS_TRIED.len() - 1];
    let near = moves.to_u32().unwrap_or(most).min(most);
    let (start, rest) = (quotient(&denominator_after(scale, near), common), moves - near);
    let residue = &start * scale.base.modpow(&rest.clone().into(), &last_digits_modulus());
    let powers = Sequence { polynomial: vec![-&scale.base, BigInt::one()], terms: vec![start] };
    let powers = Question::of_sequence(powers, Exponents::exactly(rest));
    Ok(summary_text(&leading(job, &leading_question(&powers, Scale::one()), &[0])?[0], &residue))
}

/// The question for the leading digits of the numerators over this scale.
fn leading_question(question: &Question, scale: Scale) -> Question {
    let want = Want::Digits(WantedDigits::Leading);
    Question { scale, method: Method::Auto, ..question.wanting(want) }
}

/// The leading digits at these places, where the numbers must be integers.
fn leading(job: &Job<'_>, question: &Question, places: &[usize]) -> Result<Vec<Approximation>> {
    if places.is_empty() {
        return Ok(Vec::new());
    }
    open_digits(job, &Subproblem::covering(&question.system, places).question(question, places))
}
