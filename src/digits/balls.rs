//! One attempt at the digits, by one route and at one precision.
//!
//! A number is settled only when a [`Reader`] can read it off its ball, so nothing that is chosen here
//! bears on a digit. The numbers that are left open make a new question, about only the part of the
//! system that they need. A route doubles its precision when it comes again, unless that part has
//! shrunk.

use super::expansion::Expansion;
use super::loss;
use super::part::Subproblem;
use super::powers::{self, BallPowers};
use super::reader::{BallVerdict, Reader};
use super::route::BallRoute;
use crate::annihilator::Sequence;
use crate::machine::cost::Cost;
use crate::machine::fault::{self, FaultLayer};
use crate::machine::heartbeat::pulsing;
use crate::matrix::ball::{DoubleDouble, FixedPoint, FloatingPoint, Precision};
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::polynomial::lift::most_bits;
use crate::progress::Progress;
use crate::question::{
    Approximation, Attempt, Exponents, Layout, Numbers, Question, Sink, Subject, Value, Want,
    WantedDigits,
};
use crate::ring::ball::Ball;
use crate::{Error, ErrorKind, Method, Plan, Result};

/// A route by the matrix is given up when its precision has been doubled this often.
const MAX_DOUBLINGS: u32 = 5;

/// A recurrence is given up once its precision passes `MAX_BITS` plus `MAX_SIZES` times the bits of its
/// problem.
const MAX_BITS: u64 = 1 << 16;
const MAX_SIZES: u64 = 8;

/// Halving starts with this many bits beyond the digits for each bit of the index, for what it loses.
const BITS_LOST_PER_HALVING: u64 = 3;

/// If a rehearsal loses over this many times the bits that were guessed, the plan no longer holds.
const SURPRISING_LOSS: u64 = 3;
/// Reading digits off balls reports its progress each time it has read this many.
const READINGS_PER_REPORT: usize = 256;

impl Algorithm for BallRoute {
    fn name(&self) -> &'static str {
        match self {
            Self::FixedPoint => "repeated squaring of balls in fixed point",
            Self::FloatingPoint => "repeated squaring of balls in floating point",
            Self::Stepping => "matrix-vector products of balls",
            Self::DoubleDouble => "matrix-vector products of double-doubles",
            Self::Recurrence => "Bostan-Mori halving of balls",
        }
    }

    fn method(&self) -> Method {
        match self {
            Self::FixedPoint | Self::FloatingPoint => Method::Squaring,
            Self::Stepping | Self::DoubleDouble => Method::Dp,
            Self::Recurrence => Method::Recurrence,
        }
    }

    fn takes(&self, question: &Question) -> bool {
        question.subject == Subject::Powers && matches!(question.want, Want::Digits(_))
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        // A route that has failed is charged for that again, so that the others get their turn.
        let spent = self.attempts(problem).map(|attempt| attempt.seconds).sum();
        let cost = self.next_cost(problem)? + Cost::serial(spent, 0.0);
        let most = if *self == Self::DoubleDouble { 0 } else { MAX_DOUBLINGS };
        (self.doublings(problem) <= most).then(|| Estimate::whole(problem, cost))
    }

    fn describe(&self, problem: &Problem<'_>, plan: &mut Plan) {
        plan.notes.push(format!("proved digits: balls of about {} bits", self.bits(problem)));
        plan.digits = goal(problem).digits() as f64;
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let problem = job.problem;
        let places = match &problem.history.open {
            Some(open) => open.to_vec(),
            None => Vec::from_iter(pulsing(0..problem.numbers() as usize)),
        };
        let mut wanted = WantedNumbers { digits: vec![None; places.len()], places };
        match self {
            Self::Recurrence => wanted.settle_by_recurrences(job, self.doublings(problem))?,
            Self::FixedPoint if problem.history.lost_bits.is_none() => {
                let loss =
                    loss::rehearsed(problem, Progress::of(job.context, "choosing a precision"))?;
                if loss > SURPRISING_LOSS * loss::guess(problem) {
                    return plan_again(job, loss, sink);
                }
                wanted.settle_by_powers(job, *self, loss)?
            }
            _ => wanted.settle_by_powers(job, *self, self.loss(problem))?,
        }
        wanted.settle_the_rest(job, *self)?;
        wanted.hand_over(problem.numbers() as u64, sink)
    }
}

impl BallRoute {
    fn attempts(self, question: &Question) -> impl Iterator<Item = &Attempt> {
        question.history.attempts.iter().filter(move |attempt| attempt.algorithm == self.name())
    }

    /// How often its next attempt doubles the precision.
    fn doublings(self, question: &Question) -> u32 {
        self.attempts(question).last().map_or(0, |last| {
            last.doublings + u32::from(last.dimension <= question.system.dimension())
        })
    }

    fn loss(self, question: &Question) -> u64 {
        let rehearsed = question.history.lost_bits.filter(|_| self == Self::FixedPoint);
        rehearsed.unwrap_or_else(|| loss::guess(question))
    }

    fn bits(self, question: &Question) -> u64 {
        (goal(question).accuracy() + self.loss(question)) << self.doublings(question)
    }

    fn next_cost(self, question: &Question) -> Option<Cost> {
        let open = question.history.open.as_ref();
        let open = open.map_or(question.numbers(), |open| open.len() as f64);
        self.cost(question, open, self.bits(question))
    }
}

/// Answers by whichever route is cheapest, now that the loss is known.
fn plan_again(job: &Job<'_>, lost_bits: u64, sink: &mut Sink<'_>) -> Result<()> {
    let mut question = Question { is_verified: false, ..Question::clone(job.problem) };
    question.history.lost_bits = Some(lost_bits);
    job.problem.engine.answer(&question, &job.context.for_a_part(), sink)
}

fn goal(question: &Question) -> WantedDigits {
    let Want::Digits(goal) = question.want else { unreachable!("it takes only digits") };
    goal
}

/// The places of the numbers that are wanted, in order, and the digits of those that are settled.
struct WantedNumbers {
    places: Vec<usize>,
    digits: Vec<Option<Approximation>>,
}

impl WantedNumbers {
    fn settle_by_powers(&mut self, job: &Job<'_>, route: BallRoute, loss: u64) -> Result<()> {
        let (question, context) = (&*job.problem.question, job.context);
        let (dimension, goal) = (powers::dimension(question), goal(question));
        let doublings = route.doublings(question);
        let with_loss =
            |loss: u64| Precision { bits: (goal.accuracy() + loss) << doublings, dimension };
        // The route was priced for its own loss, which it can therefore hold.
        let can_hold = route != BallRoute::FixedPoint || FixedPoint::can_hold(with_loss(loss));
        let precision = with_loss(if can_hold { loss } else { route.loss(question) });
        let progress = Progress::of(context, "enclosing the digits");
        let reading = Progress::of(context, "reading the digits");
        let (mut reader, mut place, mut at) = (Reader::new(goal, precision.bits), 0, 0);
        let mut settle = |ball: Ball| {
            if self.places.get(at) == Some(&place) {
                if !question.moves.is_series() && at % READINGS_PER_REPORT == 0 {
                    reading.report(at as f64 / self.places.len() as f64)?;
                }
                if let BallVerdict::Settled(digits) = reader.read(&ball, progress.at(1.0))? {
                    self.digits[at] = Some(digits);
                }
                at += 1;
            }
            place += 1;
            Ok(())
        };
        let powers = BallPowers { question, precision, steps: route.method() == Method::Dp };
        Ok(match route {
            BallRoute::FixedPoint => powers.run::<FixedPoint>(progress, &mut settle),
            BallRoute::DoubleDouble => powers.run::<DoubleDouble>(progress, &mut settle),
            _ => powers.run::<FloatingPoint>(progress, &mut settle),
        }?)
    }

    fn settle_by_recurrences(&mut self, job: &Job<'_>, doublings: u32) -> Result<()> {
        let (problem, context) = (job.problem, &job.context.for_a_part());
        let (goal, width) = (goal(problem), problem.system.numbers());
        let (progress, share) =
            (Progress::of(job.context, "halving"), 1.0 / self.places.len() as f64);
        // The lengths of a series take turns, and each number's recurrence serves them all.
        let mut order = Vec::from_iter(0..self.places.len());
        order.sort_by_key(|&at| self.places[at] % width);
        let mut done = 0;
        for alike in order.chunk_by(|&a, &b| self.places[a] % width == self.places[b] % width) {
            let sequence = sequence_of(job, self.places[alike[0]] % width)?;
            for &at in alike {
                let (first, last) = problem.moves.range_of(self.places[at] / width);
                let order = sequence.degree() as u64;
                let size = most_bits(&sequence.terms) + order * last.bits();
                let bits = goal.accuracy() + BITS_LOST_PER_HALVING * last.bits() + order;
                let precisions = (bits << doublings, MAX_BITS + MAX_SIZES * (bits + size));
                let range = (&first, &last);
                let expansion =
                    Expansion::new(&problem.scale, &sequence, range, problem.engine, context)?;
                let progress = progress.part(f64::from(done) * share, share);
                self.digits[at] = expansion.settle(goal, precisions, context, progress)?;
                if self.digits[at].is_none() {
                    return Ok(());
                }
                done += 1;
            }
        }
        Ok(())
    }

    /// Asks again for the numbers that `route` has left open.
    fn settle_the_rest(&mut self, job: &Job<'_>, route: BallRoute) -> Result<()> {
        let (problem, is_open) = (job.problem, |at: &usize| self.digits[*at].is_none());
        let open = Vec::from_iter((0..self.places.len()).filter(is_open));
        if open.is_empty() {
            return Ok(());
        }
        let places = Vec::from_iter(open.iter().map(|&at| self.places[at]));
        let part = Subproblem::covering(&problem.system, &places);
        let mut rest = part.question(problem, &places);
        rest.history.attempts.push(Attempt {
            algorithm: route.name(),
            seconds: route.next_cost(problem).map_or(0.0, |cost| cost.seconds),
            doublings: route.doublings(problem),
            dimension: problem.system.dimension(),
        });
        if route == BallRoute::Recurrence {
            // What its own recurrence has left open, no power of the matrix will settle.
            rest.history.given_up.extend(BallRoute::ALL.map(|route| route.name()));
        }
        let found = open_digits(job, &rest).map_err(|error| match error.kind() {
            ErrorKind::Limit => undecided(problem),
            _ => error,
        })?;
        open.into_iter().zip(found).for_each(|(at, digits)| self.digits[at] = Some(digits));
        Ok(())
    }

    /// Gives `sink` an answer of so many numbers, with zeros for those that are not wanted.
    fn hand_over(self, numbers: u64, sink: &mut Sink<'_>) -> Result<()> {
        let mut next = 0;
        for (place, digits) in self.places.into_iter().zip(self.digits) {
            if next < place as u64 {
                sink(Numbers::Zeros(place as u64 - next))?;
            }
            next = place as u64 + 1;
            let mut digits = digits.expect("every number is settled");
            if fault::is_in(FaultLayer::Digits) && digits.digits.len() > 1 {
                let last = digits.digits.pop().expect("it has digits");
                digits.digits.push(if last < '5' { '7' } else { '2' });
            }
            sink(Numbers::One(Value::Rounded(digits)))?;
        }
        if next < numbers { sink(Numbers::Zeros(numbers - next)) } else { Ok(()) }
    }
}

/// The digits of the numbers that are open in a question.
pub(super) fn open_digits(job: &Job<'_>, question: &Question) -> Result<Vec<Approximation>> {
    let open = question.history.open.as_deref().expect("only some numbers are wanted");
    let question = &Question { is_verified: false, layout: Layout::Streamed, ..question.clone() };
    let (mut found, mut place) = (Vec::with_capacity(open.len()), 0);
    job.problem.engine.answer(question, &job.context.for_a_part(), &mut |numbers| {
        numbers.try_for_each(|value| {
            if open.get(found.len()) == Some(&place) {
                found.push(value.to_approximation());
            }
            place += 1;
            Ok(())
        })
    })?;
    Ok(found)
}

/// The sequence that one number of the answer makes as the moves rise from zero, with its proved
/// shortest recurrence.
fn sequence_of(job: &Job<'_>, number: usize) -> Result<Sequence> {
    let system = Subproblem::covering(&job.problem.system, &[number]).system;
    // The search makes its own reductions, which a check must not take on trust.
    let is_verified = job.problem.history.is_a_check;
    let totals = Question { is_verified, ..Question::new(system, Exponents::from_zero(2)) };
    Ok(job.problem.engine.recurrence(&totals, &job.context.for_a_part())?.0)
}

fn undecided(question: &Question) -> Error {
    let cause = match goal(question) {
        WantedDigits::Rounded(_) => "its terms cancel so closely that it may be zero",
        WantedDigits::Leading => {
            "it lies too close to zero, or to a number where its first digits change"
        }
    };
    let hint = if question.method == Method::Auto { "" } else { "; try `Method::Auto`" };
    Error::limit(format!(
        "the digits of a number cannot be decided within the limits: {cause}, and its exact \
         value is too long to compute{hint}"
    ))
}
