//! Attempts at the digits, one after another, until every number is settled.
//!
//! An attempt encloses the open numbers in balls, and a number is settled only when a
//! [`Reader`] can read it off its ball. So the choices made here bear on the time, and never on a
//! digit. The next attempt is the one whose route will then have cost least in all. It looks only
//! at the part of the question that is still open, and doubles that route's precision unless the
//! part has shrunk.

use super::expansion::Expansion;
use super::part::Subproblem;
use super::powers::{self, BallPowers};
use super::reader::{BallVerdict, Reader, WantedDigits};
use super::route::DigitsRoute;
use super::{Approximation, DigitsProblem, exact, loss};
use crate::annihilator::Sequence;
use crate::engine::{self, Question};
use crate::matrix::ball::{FixedPoint, FloatingPoint, Precision};
use crate::method::Exponents;
use crate::polynomial::lift::most_bits;
use crate::progress::Progress;
use crate::reduce::Reduced;
use crate::ring::ball::Ball;
use crate::{Error, ErrorKind, Method, Options, Plan, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A route by the matrix is given up when its precision has been doubled this often.
const MAX_DOUBLINGS: u32 = 5;

/// A recurrence is given up once its precision passes `MAX_BITS` plus `MAX_SIZES` times the bits of its
/// problem.
const MAX_BITS: u64 = 1 << 16;
const MAX_SIZES: u64 = 8;

/// Halving starts with this many bits beyond the digits for each bit of the index, for what it loses.
const BITS_LOST_A_HALVING: u64 = 3;

/// Reading digits off balls reports its progress each time it has read this many.
const READINGS_A_REPORT: usize = 256;

const WAY_OUT: &str = "ask for fewer digits, fewer moves, fewer numbers or a smaller graph";

/// Refuses a plan that is past the limits.
pub(super) fn check(plan: &Plan, options: &Options) -> Result<()> {
    options.check(plan, WAY_OUT)
}

/// Refuses a plan that is past the limits, and otherwise announces it.
pub(super) fn admit(plan: &Plan, options: &Options) -> Result<()> {
    options.admit(plan, WAY_OUT)
}

/// What has been tried on one route.
#[derive(Clone, Copy, Default)]
struct Record {
    seconds: f64,
    doublings: u32,
    /// The rows that its last attempt had.
    dimension: Option<usize>,
}

/// One try at the open numbers: a route, a precision, and the part of the system that they need.
pub(super) struct Attempt {
    route: DigitsRoute,
    pub(super) plan: Plan,
    part: Subproblem,
    doublings: u32,
}

/// The digits of the numbers at some places, and how they were found.
pub(super) struct Solution {
    pub(super) digits: Vec<Approximation>,
    pub(super) places: Vec<usize>,
    pub(super) goal: WantedDigits,
    /// The route that settled the last of them, unless the exact answer did.
    pub(super) route: Option<DigitsRoute>,
    /// The estimated time of all the attempts.
    pub(super) seconds: f64,
}

pub(super) struct DigitsSolver<'a> {
    problem: DigitsProblem<'a>,
    goal: WantedDigits,
    options: &'a Options,
    /// The places of the numbers that are still wanted, in order.
    open: Vec<usize>,
    found: Vec<Option<Approximation>>,
    records: [Record; DigitsRoute::ALL.len()],
}

impl<'a> DigitsSolver<'a> {
    /// A solver for the numbers at these places, which must be in rising order.
    pub(super) fn new(
        problem: DigitsProblem<'a>,
        places: Vec<usize>,
        goal: WantedDigits,
        options: &'a Options,
    ) -> Self {
        let found = vec![None; places.len()];
        Self { problem, goal, options, open: places, found, records: Default::default() }
    }

    /// Takes this route only if no other costs under `seconds` more, and then at twice the precision.
    pub(super) fn avoid(&mut self, route: DigitsRoute, seconds: f64) {
        self.records[route as usize] = Record { seconds, doublings: 1, dimension: None };
    }

    /// The next attempt: the cheapest within the limits, or else the cheapest.
    pub(super) fn attempt(&self) -> Option<Attempt> {
        let mut part = Subproblem::covering(self.problem.system, &self.open);
        let notes = self.reduce(&mut part);
        let problem = DigitsProblem { system: &part.system, ..self.problem };
        let (bits, dimension) =
            (self.goal.accuracy() + loss::guess(problem), part.system.dimension());
        let choices = DigitsRoute::ALL.into_iter().filter_map(|route| {
            let record = self.records[route as usize];
            let doublings = record.doublings
                + u32::from(record.dimension.is_some_and(|rows| rows <= dimension));
            let is_allowed = [Method::Auto, route.method()].contains(&self.options.method);
            let cost = route.cost(problem, self.open.len(), bits << doublings)?;
            let rank = (!self.options.limits().allow(cost), record.seconds + cost.seconds);
            (is_allowed && doublings <= MAX_DOUBLINGS).then_some((rank, route, doublings, cost))
        });
        let (_, route, doublings, cost) =
            choices.reduce(|best, next| if next.0 < best.0 { next } else { best })?;
        let how = format!("proved digits: balls of about {} bits", bits << doublings);
        let plan = Plan {
            method: route.method(),
            dimension,
            notes: notes.into_iter().chain([how]).collect(),
            digits: self.goal.digits() as f64,
            algorithm: route.description(),
            ..cost.into()
        };
        Some(Attempt { route, plan, part, doublings })
    }

    /// Trims and merges, unless a method is asked for that takes the matrix as given.
    fn reduce(&self, part: &mut Subproblem) -> Vec<String> {
        if matches!(self.options.method, Method::Dp | Method::Squaring) {
            return Vec::new();
        }
        let mut reduced = Reduced::as_given(&part.system);
        reduced.trim(self.problem.moves.last().to_u64().unwrap_or(u64::MAX));
        reduced.merge(false);
        let (notes, system) = (reduced.notes, reduced.system.into_owned());
        part.system = system;
        notes
    }

    /// The digits of each number that was asked for, starting with this attempt.
    pub(super) fn solve(mut self, first: Attempt) -> Result<Solution> {
        let wanted = self.open.clone();
        let (mut next, mut seconds, mut route) = (Some(first), 0.0, None);
        while let Some(attempt) = next.take() {
            (route, seconds) = (Some(attempt.route), seconds + attempt.plan.seconds);
            check(&attempt.plan, self.options)?;
            self.make(attempt, &wanted)?;
            let open = wanted.iter().zip(&self.found).filter(|(_, found)| found.is_none());
            self.open = open.map(|(place, _)| *place).collect();
            if self.open.is_empty() {
                break;
            }
            // What its own recurrence has left open, no power of the matrix will settle.
            next = if route == Some(DigitsRoute::Recurrence) { None } else { self.attempt() };
            let part = Subproblem::covering(self.problem.system, &self.open);
            let question = self.problem.question_for(part.system.clone());
            let is_exact_better = match &next {
                Some(Attempt { plan, .. }) => {
                    exact::is_cheaper(&question, self.problem.scale, plan.seconds, self.options)?
                }
                None => true,
            };
            if is_exact_better {
                self.settle_exactly(&question, &part, &wanted)?;
                route = None;
                break;
            }
        }
        let digits = self.found.into_iter().map(|found| found.expect("every number is settled"));
        Ok(Solution { digits: digits.collect(), places: wanted, goal: self.goal, route, seconds })
    }

    /// Makes an attempt, and keeps the digits of each number that it settles.
    fn make(&mut self, attempt: Attempt, wanted: &[usize]) -> Result<()> {
        let Attempt { route, plan, part, doublings } = attempt;
        let record = &mut self.records[route as usize];
        let seconds = record.seconds + plan.seconds;
        *record = Record { seconds, doublings, dimension: Some(plan.dimension) };
        if route == DigitsRoute::Recurrence {
            return self.settle_by_recurrences(wanted, doublings);
        }

        let problem = DigitsProblem { system: &part.system, ..self.problem };
        let (dimension, accuracy) = (powers::dimension(problem), self.goal.accuracy());
        let with_loss = |loss: u64| Precision { bits: (accuracy + loss) << doublings, dimension };
        let mut precision = with_loss(loss::guess(problem));
        if route == DigitsRoute::FixedPoint {
            let progress = Progress::of(self.options, "choosing a precision");
            let loss = loss::rehearsed(problem, progress)?;
            precision = Some(with_loss(loss))
                .filter(|rehearsed| FixedPoint::can_hold(*rehearsed))
                .unwrap_or(precision);
        }

        let (mut reader, mut places) = (Reader::new(self.goal, precision.bits), part.places());
        let (progress, mut at) = (Progress::of(self.options, "enclosing the digits"), 0);
        let reading = Progress::of(self.options, "reading the digits");
        let mut settle = |ball: Ball| {
            // Both lists of places are in order.
            let place = places.next().expect("the places never end");
            at += wanted[at..].iter().take_while(|wanted| **wanted < place).count();
            if wanted.get(at) == Some(&place) && self.found[at].is_none() {
                if problem.lengths() == 1 && at % READINGS_A_REPORT == 0 {
                    reading.report(at as f64 / wanted.len() as f64)?;
                }
                if let BallVerdict::Settled(digits) = reader.read(&ball, progress.at(1.0))? {
                    self.found[at] = Some(digits);
                }
            }
            Ok(())
        };
        let powers = BallPowers { problem, precision, steps: route == DigitsRoute::Stepping };
        Ok(match route {
            DigitsRoute::FixedPoint => powers.run::<FixedPoint>(progress, &mut settle),
            _ => powers.run::<FloatingPoint>(progress, &mut settle),
        }?)
    }

    fn settle_by_recurrences(&mut self, wanted: &[usize], doublings: u32) -> Result<()> {
        let (problem, options) = (self.problem, self.options.for_a_part().method(Method::Auto));
        let progress = Progress::of(self.options, "halving");
        let (mut known, share) = (None, 1.0 / self.open.len() as f64);
        for (done, &place) in self.open.iter().enumerate() {
            let number = place % problem.numbers_a_length();
            let sequence = match known.take() {
                Some((last, sequence)) if last == number => sequence,
                _ => self.sequence(number, &options)?,
            };
            let ((_, sequence), (first, last)) =
                (known.insert((number, sequence)), problem.range(place));
            let expansion = Expansion::new(problem.scale, sequence, (&first, &last), &options)?;
            let size = most_bits(&sequence.terms) + sequence.degree() as u64 * last.bits();
            let bits =
                self.goal.accuracy() + BITS_LOST_A_HALVING * last.bits() + sequence.degree() as u64;
            let precisions = (bits << doublings, MAX_BITS + MAX_SIZES * (bits + size));
            let progress = progress.part(done as f64 * share, share);
            let at = wanted.binary_search(&place).expect("an open number is wanted");
            self.found[at] = expansion.settle(self.goal, precisions, &options, progress)?;
            if self.found[at].is_none() {
                break;
            }
        }
        Ok(())
    }

    /// The sequence that one number of the answer makes as the moves rise from zero, with its proved
    /// shortest recurrence.
    fn sequence(&self, number: usize, options: &Options) -> Result<Sequence> {
        let system = Subproblem::covering(self.problem.system, &[number]).system;
        let moves = Exponents::Series { first: BigUint::ZERO, step: 1u8.into(), count: 2 };
        Ok(engine::recurrence(&Question::new(system, moves), options)?.0)
    }

    fn settle_exactly(
        &mut self,
        question: &Question,
        part: &Subproblem,
        wanted: &[usize],
    ) -> Result<()> {
        let (mut places, options) = (part.places(), self.options.for_a_part());
        let outcome =
            exact::digits(question, self.problem.scale, self.goal, &options, &mut |digits| {
                let place = places.next().expect("the places never end");
                if let Ok(at) = wanted.binary_search(&place) {
                    self.found[at].get_or_insert(digits);
                }
                Ok(())
            });
        outcome.map_err(
            |error| if error.kind() == ErrorKind::Limit { self.undecided() } else { error },
        )
    }

    fn undecided(&self) -> Error {
        let cause = match self.goal {
            WantedDigits::Rounded(_) => "its terms cancel so closely that it may be zero",
            WantedDigits::Leading => {
                "it lies too close to zero, or to a number where its first digits change"
            }
        };
        let hint = match self.options.method {
            Method::Auto => "",
            _ => "; try `Method::Auto`",
        };
        Error::limit(format!(
            "the digits of a number cannot be decided within the limits: {cause}, and its exact \
             value is too long to compute{hint}"
        ))
    }
}
