//! Summaries of fractions that are too long to compute, in lowest terms.
//!
//! A fraction is N/(e·dⁿ), and a run modulo 10^20·e·dᵏ gives g = gcd(N, e·dᵏ). If g divides
//! e·d^(k−1), no prime of d divides N more often than it divides g. Then g is all that cancels, and
//! N/g and e·dⁿ/g are integers whose first digits are read off balls. Where more cancels at every
//! move, the number is asked for again over a smaller base.

use super::part::Subproblem;
use super::reader::WantedDigits;
use super::solver::DigitsSolver;
use super::summary::{last_digits_modulus, residues, text};
use super::{Approximation, DigitsProblem, solve};
use crate::annihilator::Sequence;
use crate::engine::{self, Question};
use crate::fraction::{Scale, running_totals, smaller_base};
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::method::Exponents;
use crate::rational::gcd;
use crate::{Method, Options, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Pow, ToPrimitive};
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

/// Each fraction of the answer, unless what cancels in one of them cannot be found.
pub(super) fn summaries(
    question: &Question,
    scale: &Scale,
    options: &Options,
) -> Result<Option<Vec<String>>> {
    if question.moves.is_range() && !scale.base.is_one() {
        let Some((total, scale)) = as_one_power(question, scale, options)? else { return Ok(None) };
        return summaries(&total, &scale, options);
    }
    let (problem, cancelled) =
        (DigitsProblem::new(question, scale), cancel(question, scale, options)?);
    let mut by_common = BTreeMap::<&BigInt, Vec<(usize, &BigInt)>>::new();
    let mut by_number = BTreeMap::<usize, Vec<usize>>::new();
    for (place, cancelled) in cancelled.iter().enumerate() {
        match cancelled {
            Cancelled::Zero => {}
            Cancelled::Little { common, residue } => {
                by_common.entry(common).or_default().push((place, residue))
            }
            Cancelled::Much => {
                by_number.entry(place % problem.numbers_a_length()).or_default().push(place)
            }
        }
    }

    let mut texts = vec!["0".to_owned(); cancelled.len()];
    for (number, places) in by_number {
        let alone = problem.question_for(Subproblem::covering(problem.system, &[number]).system);
        let quiet = options.for_a_part().method(Method::Auto);
        let Some((alone, scale)) = smaller_base(&alone, scale, &quiet)? else { return Ok(None) };
        let Some(lengths) = summaries(&alone, &scale, options)? else { return Ok(None) };
        for place in places {
            texts[place].clone_from(&lengths[place / problem.numbers_a_length()]);
        }
    }
    for (common, numbers) in by_common {
        let over_common = Scale { factor: common.clone(), base: BigInt::one() };
        let places = numbers.iter().map(|number| number.0).collect();
        let numerators = leading(DigitsProblem::new(question, &over_common), places, options)?;
        let mut denominators = BTreeMap::new();
        for ((place, residue), numerator) in numbers.into_iter().zip(numerators) {
            let below = match denominators.entry(problem.range(place).1) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let below = denominator(scale, common, new.key(), options)?;
                    new.insert(below)
                }
            };
            let above = text(&numerator, residue);
            texts[place] = if below == "1" { above } else { format!("{above}/{below}") };
        }
    }
    Ok(Some(texts))
}

/// A sum over a range that starts near, as one power of a larger matrix.
fn as_one_power(
    question: &Question,
    scale: &Scale,
    options: &Options,
) -> Result<Option<(Question, Scale)>> {
    let Question { system, moves, .. } = question;
    let Some(first) = moves.first().to_u32().filter(|first| *first <= NEAR_MOVES) else {
        return Ok(None);
    };
    let (size, mut seeds, mut started) = (system.dimension(), Triplets::default(), system.clone());
    let states = System::new(
        system.matrix.clone(),
        system.seeds.clone(),
        SparseMatrix::identity(size),
        Pairing::Every,
    );
    let states =
        engine::integers(&Question::new(states, Exponents::exactly(first.into())), options)?;
    for (at, value) in states.into_iter().enumerate() {
        seeds.push_wide(at / size, at % size, value);
    }
    started.seeds = seeds.build(system.seeds.height(), size);
    let count = Exponents::exactly(moves.last() - first + 1u8);
    let total = Question::new(running_totals(&started, &scale.base), count);
    Ok(Some((total, Scale { factor: denominator_after(scale, first), base: scale.base.clone() })))
}

/// Finds what cancels in each fraction, from runs modulo powers of the denominator.
fn cancel(question: &Question, scale: &Scale, options: &Options) -> Result<Vec<Cancelled>> {
    let (one, mut cancelled) = (Scale::one(), Vec::new());
    let problem = DigitsProblem::new(question, &one);
    let is_open = |cancelled: &Cancelled| matches!(cancelled, Cancelled::Much);
    for most in POWERS_TRIED {
        let cancel_one = |(place, residue): (usize, BigInt)| {
            let moves = problem.range(place).1.to_u32().filter(|moves| *moves <= most);
            let common = gcd(&residue, &denominator_after(scale, moves.unwrap_or(most)));
            match moves.is_some() || denominator_after(scale, most - 1).is_multiple_of(&common) {
                true => Cancelled::Little { residue: residue / &common, common },
                false => Cancelled::Much,
            }
        };
        let modulus = last_digits_modulus() * denominator_after(scale, most);
        cancelled = residues(question, &modulus, options)?
            .into_iter()
            .enumerate()
            .map(cancel_one)
            .collect();
        let open: Vec<usize> = (0..cancelled.len()).filter(|&at| is_open(&cancelled[at])).collect();
        for (number, at) in leading(problem, open.clone(), options)?.into_iter().zip(open) {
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

fn denominator_after(scale: &Scale, moves: u32) -> BigInt {
    &scale.factor * Pow::pow(&scale.base, moves)
}

/// The summary of what is left of the denominator for so many moves, once `common` has cancelled.
fn denominator(
    scale: &Scale,
    common: &BigInt,
    moves: &BigUint,
    options: &Options,
) -> Result<String> {
    let most = POWERS_TRIED[POWERS_TRIED.len() - 1];
    let near = moves.to_u32().unwrap_or(most).min(most);
    let (start, rest) = (denominator_after(scale, near) / common, moves - near);
    let residue = &start * scale.base.modpow(&rest.clone().into(), &last_digits_modulus());
    let powers = Sequence { polynomial: vec![-&scale.base, BigInt::one()], terms: vec![start] };
    let question = Question::of_sequence(powers, Exponents::exactly(rest));
    Ok(text(&leading(DigitsProblem::new(&question, &Scale::one()), vec![0], options)?[0], &residue))
}

/// The leading digits of the integers at these places.
fn leading(
    problem: DigitsProblem<'_>,
    places: Vec<usize>,
    options: &Options,
) -> Result<Vec<Approximation>> {
    if places.is_empty() {
        return Ok(Vec::new());
    }
    let options = options.clone().method(Method::Auto);
    let solver = DigitsSolver::new(problem, places, WantedDigits::Leading, &options);
    let attempt = solver.attempt().expect("a recurrence can always be tried");
    solve(problem, (solver, attempt), &options)
}
