//! Proved digits of an answer, at any exponent.
//!
//! Each number is enclosed in a ball, by powers of the matrix or from its own recurrence, and
//! digits are given only where the whole ball agrees on them. A number that no ball settles is
//! computed exactly if the limits allow, and refused if they do not.

mod approximation;
mod exact;
mod expansion;
mod halving;
mod loss;
mod lowest_terms;
mod part;
mod powers;
mod reader;
mod route;
mod solver;
mod summary;
mod tail;
mod verify;

pub use approximation::Approximation;
pub(crate) use exact::Rounder;
pub(crate) use reader::{SUMMARY_DIGITS, significant_digits};

use crate::engine::Question;
use crate::fraction::{self, Scale};
use crate::machine::heartbeat::pulsing;
use crate::matrix::system::System;
use crate::method::Exponents;
use crate::ring::Notation;
use crate::{Error, ErrorKind, Format, Options, Plan, Result};
use num_bigint::BigUint;
use reader::WantedDigits;
use solver::{Attempt, DigitsSolver};

/// The most significant digits that may be asked for.
const MAX_DIGITS: usize = 1_000_000_000;

/// How much of each number is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    Exact,
    /// The first and last digits of a long number.
    Summary,
    /// So many significant digits, as this format writes them.
    Significant(usize, Format),
}

impl Detail {
    /// The detail that these two settings ask for. It is an error if they clash, or do not suit the
    /// format.
    pub(crate) fn of(
        summary: bool,
        significant_digits: Option<usize>,
        format: Format,
    ) -> Result<Self> {
        match (summary, significant_digits, format) {
            (true, Some(_), _) => Err(Error::input(
                "ask for `Walks::significant_digits` or for `Walks::summary`, but not for both",
            )),
            (_, Some(_), Format::Svg) => Err(Error::input(
                "a heat map shows no digits: leave out `Walks::significant_digits`",
            )),
            (_, Some(digits), _) => Ok(Self::Significant(digits, format)),
            (false, ..) | (.., Format::Svg) => Ok(Self::Exact),
            (true, ..) => Ok(Self::Summary),
        }
    }
}

impl WantedDigits {
    fn rounded(digits: usize, options: &Options) -> Result<Self> {
        if options.modulus.is_some() {
            return Err(Error::input(
                "a residue is always exact, and has no leading digits to round: leave out either \
                 `Options::modulo` or `Walks::significant_digits`",
            ));
        }
        match digits {
            0 => Err(Error::input("the number of significant digits is 0, and must be 1 or more")),
            1..=MAX_DIGITS => Ok(Self::Rounded(digits)),
            _ => Err(Error::limit(format!("there may be at most {MAX_DIGITS} significant digits"))),
        }
    }
}

/// Gives `take` each number of the answer in ASCII.
///
/// Where a summary is wanted, a number may still come whole, and the writer then shortens it.
pub(crate) fn spell(
    question: &Question,
    scale: &Scale,
    detail: Detail,
    options: &Options,
    take: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    match detail {
        Detail::Significant(digits, format) => {
            approximate(question, scale, digits, options, &mut |number| {
                take(number.written_in(format).as_bytes())
            })
        }
        Detail::Summary if options.modulus.is_none() => {
            summary::spell(question, scale, options, take)
        }
        _ => spell_exactly(question, scale, options, take).map_err(|error| offer(error, options)),
    }
}

/// If an exact answer with long numbers was refused, adds to the message that its digits can be had.
pub(crate) fn offer(error: Error, options: &Options) -> Error {
    // The refusal of a long denominator makes the offer itself.
    let is_new = |_: &&Plan| !error.to_string().contains("`Walks::summary`");
    let is_long =
        |plan: &&Plan| options.modulus.is_none() && plan.digits > 2.0 * SUMMARY_DIGITS as f64;
    let Some(plan) = error.plan().filter(is_long).filter(is_new) else { return error };
    let offer = "proved leading digits are given at any exponent by `Walks::significant_digits` \
                 and by `Walks::summary`";
    Error::limit(format!("{error}; {offer}")).with_plan(plan)
}

fn spell_exactly(
    question: &Question,
    scale: &Scale,
    options: &Options,
    take: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    fraction::answer(question, scale, Notation::Decimal, options, &mut |number| {
        number.spell(&mut *take)
    })
}

/// Gives `sink` each number of the answer, to so many significant digits.
pub(crate) fn approximate(
    question: &Question,
    scale: &Scale,
    digits: usize,
    options: &Options,
    sink: &mut dyn FnMut(Approximation) -> Result<()>,
) -> Result<()> {
    let options = &*options.started();
    let (problem, goal) =
        (DigitsProblem::new(question, scale), WantedDigits::rounded(digits, options)?);
    match options.timed("plan", || start(question, scale, goal, options))? {
        Start::Balls(work) => {
            solver::admit(&work.1.plan, options)?;
            let found = solve(problem, *work, options)?;
            options
                .timed("write", || pulsing(found).try_for_each(|one| options.waiting(|| sink(one))))
        }
        Start::Exact(refusal) => {
            or_refuse(exact::digits(question, scale, goal, options, sink), refusal)
        }
    }
}

/// How to begin on an answer.
enum Start<'a> {
    /// Enclose the numbers in balls, starting with this attempt.
    Balls(Box<(DigitsSolver<'a>, Attempt)>),
    /// Compute the exact answer. If balls are past the limits, this holds their refusal.
    Exact(Option<Error>),
}

/// Chooses between the exact answer and balls.
fn start<'a>(
    question: &'a Question,
    scale: &'a Scale,
    goal: WantedDigits,
    options: &'a Options,
) -> Result<Start<'a>> {
    let problem = DigitsProblem::new(question, scale);
    let held = Plan { bytes: problem.numbers() * route::BYTES_A_NUMBER, ..Plan::default() };
    if let Err(refusal) = solver::check(&held, options) {
        return Ok(Start::Exact(Some(refusal)));
    }
    let solver =
        DigitsSolver::new(problem, (0..problem.numbers() as usize).collect(), goal, options);
    let Some(mut attempt) = solver.attempt() else { return Ok(Start::Exact(None)) };
    if goal == WantedDigits::Leading {
        summary::add_last_digits(&mut attempt.plan, question, options)?;
    }
    Ok(match solver::check(&attempt.plan, options) {
        Err(refusal) => Start::Exact(Some(refusal)),
        Ok(()) if exact::is_cheaper(question, scale, attempt.plan.seconds, options)? => {
            Start::Exact(None)
        }
        Ok(()) => Start::Balls(Box::new((solver, attempt))),
    })
}

/// Where balls and the exact answer are both past the limits, the balls' reason is the one to give.
fn or_refuse(outcome: Result<()>, refusal: Option<Error>) -> Result<()> {
    outcome.map_err(|error| refusal.filter(|_| error.kind() == ErrorKind::Limit).unwrap_or(error))
}

/// Runs a solver, and checks its digits by another route if the options say so.
fn solve(
    problem: DigitsProblem<'_>,
    (solver, attempt): (DigitsSolver<'_>, Attempt),
    options: &Options,
) -> Result<Vec<Approximation>> {
    let solution = options.timed("compute", || solver.solve(attempt))?;
    if options.verify {
        options.timed("verify", || verify::check(problem, &solution, options))?;
    }
    Ok(solution.digits)
}

/// The numbers probe·Bⁿ·seed/(factor·baseⁿ), where B is the system's matrix.
#[derive(Clone, Copy)]
struct DigitsProblem<'a> {
    system: &'a System,
    moves: &'a Exponents,
    scale: &'a Scale,
}

impl<'a> DigitsProblem<'a> {
    fn new(question: &'a Question, scale: &'a Scale) -> Self {
        let Question { system, moves, .. } = question;
        Self { system, moves, scale }
    }

    /// A question for the engine that asks for the same moves on a part of the system.
    fn question_for(self, part: System) -> Question {
        Question::new(part, self.moves.clone())
    }

    /// How many lengths have an answer of their own.
    fn lengths(self) -> u64 {
        match self.moves {
            Exponents::Sum { .. } => 1,
            Exponents::Series { count, .. } => *count,
        }
    }

    fn numbers_a_length(self) -> usize {
        fraction::numbers_a_length(self.system)
    }

    fn numbers(self) -> f64 {
        self.lengths() as f64 * self.numbers_a_length() as f64
    }

    /// The first and the last of the moves that the number at this place adds up.
    fn range(self, place: usize) -> (BigUint, BigUint) {
        match self.moves {
            Exponents::Sum { first, last } => (first.clone(), last.clone()),
            Exponents::Series { first, step, .. } => {
                let moves = first + step * (place / self.numbers_a_length());
                (moves.clone(), moves)
            }
        }
    }
}

#[cfg(test)]
mod tests;
