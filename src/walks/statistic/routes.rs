//! The ways to a distribution.
//!
//! The engine answers any of them on [levels](super::levels). For one length there are cheaper ways:
//! squaring a small matrix of polynomials, and two questions of half the length and half the levels.

use super::marked::{Marked, Monomials};
use super::powers::{PolynomialMatrix, Powers};
use crate::digits::Rounder;
use crate::engine::ENGINE;
use crate::error::within_limits;
use crate::machine::cost::Cost;
use crate::machine::threads;
use crate::matrix::model::real;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::Pairing;
use crate::question::{Exponents, Fraction, Question, Subject, Value, Want, WantedDigits, steps};
use crate::rational::lowest_terms;
use crate::ring::bigint::{inverse, power};
use crate::ring::word::random_prime;
use crate::ring::{Arithmetic, Count, Notation, Ring, on_ring};
use crate::{Approximation, Context, Error, Method, Plan, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use std::borrow::Cow;

/// Building and planning one arc of the levels. A quicker way is taken without looking at them.
const SECONDS_PER_LEVEL_ARC: f64 = 1e-6;
const WAY_OUT: &str = "try `Walks::up_to`, `Walks::exactly` or `Options::modulo`";

/// Takes each polynomial of an answer, lowest coefficient first. It may end in zeros, or stop short of them.
pub(super) type Lines<'a> = dyn FnMut(Vec<Value<'static>>) -> Result<()> + 'a;

pub(super) struct Distribution<'a> {
    pub(super) marked: &'a Marked,
    pub(super) subject: Subject,
    pub(super) moves: Exponents,
    pub(super) want: Want,
    pub(super) notation: Notation,
    /// The last k that is wanted.
    pub(super) top: u64,
    /// A bound on every k, if there is one.
    pub(super) degree: Option<u64>,
    pub(super) context: &'a Context,
}

enum Route {
    Levels(Box<Question>),
    /// From the start to every vertex, and from the end back to every vertex.
    Halves(Box<[Question; 2]>),
    Squaring,
    /// Squaring between bounds, from this precision on.
    Enclosure {
        digits: usize,
        precision: u64,
    },
}

impl Distribution<'_> {
    pub(super) fn answer(&self, take: &mut Lines<'_>) -> Result<()> {
        let context = self.context;
        let (route, plan) = context.stoppable("planning", || self.cheapest_route())?;
        let numerators = match route {
            Route::Levels(question) => return self.answer_on_levels(&question, context, take),
            Route::Enclosure { digits, precision } => return self.enclose(digits, precision, take),
            Route::Halves(halves) => {
                context.admit(&plan, WAY_OUT)?;
                context.timed("compute", || {
                    on_ring!(&self.arithmetic(), |ring| self.join(&halves, ring))
                })?
            }
            Route::Squaring => {
                context.admit(&plan, WAY_OUT)?;
                context.timed("compute", || {
                    on_ring!(&self.arithmetic(), |ring| self.powers().in_ring(ring, context))
                })?
            }
        };
        if context.options.verify {
            context.stoppable("verifying", || self.check_numerators(&numerators))?;
        }
        numerators
            .into_iter()
            .try_for_each(|line| take(context.stoppable("dividing", || self.divided(line))?))
    }

    pub(super) fn plan(&self) -> Result<Plan> {
        Ok(self.context.stoppable("planning", || self.cheapest_route())?.1)
    }

    fn modulus(&self) -> Option<&BigInt> {
        if let Want::Residues(modulus) = &self.want { Some(modulus) } else { None }
    }

    fn arithmetic(&self) -> Arithmetic {
        let is_final = self.marked.scale.is_one() && !matches!(self.want, Want::Digits(_));
        Arithmetic::new(self.modulus(), if is_final { self.notation } else { Notation::Binary })
    }

    fn powers(&self) -> Powers<'_> {
        let moves = self.moves.first();
        let degree = self
            .degree
            .map_or_else(|| real(moves) * self.marked.arcs.degree() as f64, |degree| degree as f64);
        Powers { marked: self.marked, moves, top: self.top as usize, degree }
    }

    fn cheapest_route(&self) -> Result<(Route, Plan)> {
        let (options, scale) = (&self.context.options, &self.marked.scale);
        let is_one_power =
            self.subject == Subject::Powers && !self.moves.is_series() && !self.moves.is_range();
        let can_divide = self
            .modulus()
            .is_none_or(|modulus| (&scale.base * &scale.factor).gcd(modulus).is_one());
        let has_choice = is_one_power && can_divide && !options.compare;
        let mut routes = Vec::new();
        if has_choice && matches!(options.method, Method::Auto | Method::Squaring) {
            let cost = self.powers().cost(&self.arithmetic(), f64::INFINITY);
            routes.push((
                Route::Squaring,
                self.own_plan(Method::Squaring, "squaring a matrix of polynomials", cost),
            ));
            if let (Want::Digits(WantedDigits::Rounded(digits)), false) =
                (&self.want, self.marked.has_negatives())
            {
                // The coefficients of one polynomial span about a bit for each k, or more.
                let precision = self.top.saturating_add(
                    4 * *digits as u64 + 2 * (self.moves.first().bits() + u64::from(u32::BITS)),
                );
                routes.push((
                    Route::Enclosure { digits: *digits, precision },
                    self.enclosure_plan(precision),
                ));
            }
        }
        let cheapest = |routes| {
            self.context.limits().cheapest(routes, |(_, plan): &(Route, Plan)| plan.cost())
        };
        let study =
            (self.top as f64 + 1.0) * self.marked.arcs.terms.len() as f64 * SECONDS_PER_LEVEL_ARC;
        let is_quick = |(_, plan): &(Route, Plan)| {
            options.method == Method::Squaring
                || (plan.seconds < study && self.context.limits().allow(plan.cost()))
        };
        if !routes.iter().any(is_quick) {
            if has_choice
                && self.marked.pairing == Pairing::Every
                && self.marked.lines() == 1
                && options.method != Method::Recurrence
            {
                routes.extend(within_limits(self.halves())?);
            }
            let levels = self.on_levels().and_then(|question| {
                let plan = ENGINE.plan(&question, &self.context.for_a_part())?;
                Ok((Route::Levels(question.into()), plan))
            });
            routes.extend(if routes.is_empty() {
                Some(levels.map_err(advised)?)
            } else {
                within_limits(levels)?
            });
        }
        Ok(cheapest(routes).expect("there is a route"))
    }

    fn own_plan(&self, method: Method, algorithm: &'static str, cost: Cost) -> Plan {
        let bits = self.arithmetic().bits(self.marked.bits(real(self.moves.first())));
        let notes = vec![format!("a count for each k from 0 to {}", self.top)];
        Plan {
            method,
            algorithm,
            dimension: self.marked.size(),
            notes,
            digits: bits * std::f64::consts::LOG10_2,
            ..cost.into()
        }
    }

    fn enclosure_plan(&self, precision: u64) -> Plan {
        let cost = self.powers().cost(&self.arithmetic(), precision as f64);
        let plan = self.own_plan(
            Method::Squaring,
            "squaring a matrix of polynomials between bounds",
            cost.repeated(2.0),
        );
        Plan { digits: precision as f64 * std::f64::consts::LOG10_2, ..plan }
    }

    fn on_levels(&self) -> Result<Question> {
        let question = self
            .marked
            .on_levels(self.top, self.moves.clone(), self.context)?
            .under(&self.context.options)?;
        Ok(Question {
            scale: self.marked.scale.clone(),
            subject: self.subject,
            want: self.want.clone(),
            notation: self.notation,
            ..question
        })
    }

    fn answer_on_levels(
        &self,
        question: &Question,
        context: &Context,
        take: &mut Lines<'_>,
    ) -> Result<()> {
        let mut line = Vec::new();
        ENGINE.answer(question, context, &mut |numbers| {
            numbers.try_for_each(|value| {
                line.push(value.to_static());
                if line.len() as u64 > self.top { take(std::mem::take(&mut line)) } else { Ok(()) }
            })
        })
    }

    fn halves(&self) -> Result<(Route, Plan)> {
        let (marked, context) = (self.marked, &self.context.for_a_part());
        let every_vertex = Monomials::of_rows(&SparseMatrix::identity(marked.size()), |_| 0);
        let half = |arcs: Monomials, starts: &Monomials, moves: BigUint| {
            let half = Marked {
                arcs,
                starts: starts.clone(),
                ends: every_vertex.clone(),
                ..marked.clone()
            };
            let top = half.degree(&moves, Some(&moves), context)?.unwrap_or(u64::MAX).min(self.top);
            half.on_levels(top, Exponents::exactly(moves), context)?.under(&context.options)
        };
        let (moves, first) = (self.moves.first(), self.moves.first() / 2u8);
        let halves = [
            half(marked.arcs.clone(), &marked.starts, first.clone())?,
            half(marked.arcs.transposed(), &marked.ends, moves - first)?,
        ];
        let [forward, backward] =
            [ENGINE.plan(&halves[0], context)?, ENGINE.plan(&halves[1], context)?];
        let (arithmetic, size) = (self.arithmetic(), marked.size() as f64);
        let (length, words) =
            (halves[0].numbers() / size, arithmetic.words(marked.bits(real(moves)) / 2.0));
        let joining = arithmetic.convolutions_seconds(length, words, (2.0 * size, 1.0), size);
        let held = 8.0 * size * length * arithmetic.bytes(words);
        let cost = Cost::shared(
            forward.seconds + backward.seconds,
            2.0,
            forward.bytes + backward.bytes + held,
        );
        let cost = Cost { seconds: cost.seconds + joining, ..cost };
        Ok((
            Route::Halves(halves.into()),
            self.own_plan(forward.method, "two halves that meet in a product of polynomials", cost),
        ))
    }

    fn join<R: Ring>(
        &self,
        [forward, backward]: &[Question; 2],
        ring: &R,
    ) -> Result<Vec<Vec<Count>>> {
        let (size, context) = (self.marked.size(), &self.context.for_a_part());
        let half = |question: &Question, width: usize| {
            let values = ENGINE
                .collect(question, context, |value| Ok(ring.element(&value.count().to_bigint())))?;
            let (length, mut values) = (values.len() / size, values.into_iter());
            let entries = (0..size).map(|_| values.by_ref().take(length).collect());
            Ok::<_, Error>(PolynomialMatrix::trimmed::<R>(width, entries.collect()))
        };
        let (row, column) = threads::join(true, || half(forward, size), || half(backward, 1));
        Ok(row?.times(&column?, Pairing::Every, self.top as usize, ring).counts(ring))
    }

    /// Doubles the precision until it settles every number. At worst, nothing is rounded.
    fn enclose(&self, digits: usize, mut precision: u64, take: &mut Lines<'_>) -> Result<()> {
        let context = self.context;
        let lines = loop {
            context.admit(
                &self.enclosure_plan(precision),
                "ask for fewer counts with `Walks::up_to`",
            )?;
            match context.timed("compute", || self.powers().enclosed(digits, precision, context))? {
                Some(lines) => break lines,
                None => precision *= 2,
            }
        };
        if context.options.verify {
            let again = Question { is_verified: false, ..self.on_levels()? };
            let again = ENGINE.approximations(&again, &context.for_a_part())?;
            let zero = Approximation::zero();
            let agree = |(line, again): (&Vec<Approximation>, &[Approximation])| {
                (0..again.len()).all(|at| are_close(line.get(at).unwrap_or(&zero), &again[at]))
            };
            context.confirm(
                lines.iter().zip(again.chunks(self.top as usize + 1)).all(agree),
                "the digits are the same on a copy of the graph for each k",
            )?;
        }
        lines.into_iter().try_for_each(|line| take(line.into_iter().map(Value::Rounded).collect()))
    }

    /// Compares with the engine: at a random y, or coefficient by coefficient if some are cut off.
    fn check_numerators(&self, lines: &[Vec<Count>]) -> Result<()> {
        let context = &self.context.for_a_part();
        let modulus = self.modulus().cloned().unwrap_or_else(|| random_prime().get().into());
        let residue = |count: &Count| count.to_bigint().mod_floor(&modulus);
        let (question, found, what): (_, Vec<BigInt>, _) =
            if self.degree.is_some_and(|degree| degree <= self.top) {
                let y = BigInt::from(fastrand::u64(..));
                let value = |line: &Vec<Count>| {
                    line.iter()
                        .rev()
                        .fold(BigInt::zero(), |sum, count| (sum * &y + residue(count)) % &modulus)
                };
                let question = self
                    .marked
                    .evaluated(&|mark| y.modpow(&mark.into(), &modulus), self.moves.clone());
                (
                    question,
                    lines.iter().map(value).collect(),
                    "the polynomials have the right values at a random point",
                )
            } else {
                let padded = lines.iter().flat_map(|line| {
                    (0..=self.top as usize).map(|at| line.get(at).map(residue).unwrap_or_default())
                });
                (
                    self.marked.on_levels(self.top, self.moves.clone(), context)?,
                    padded.collect(),
                    "the counts are the same on a copy of the graph for each k",
                )
            };
        let question = Question { want: Want::Residues(modulus.clone()), ..question };
        self.context.confirm(ENGINE.integers(&question, context)? == found, what)
    }

    /// The numbers that are wanted, from their numerators.
    fn divided(&self, numerators: Vec<Count>) -> Result<Vec<Value<'static>>> {
        let (scale, moves) = (&self.marked.scale, self.moves.first());
        let whole = |count| Fraction { numerator: Cow::Owned(count), denominator: None };
        if scale.is_one() && !matches!(self.want, Want::Digits(_)) {
            return Ok(numerators.into_iter().map(|count| Value::Exact(whole(count))).collect());
        }
        if let Some(modulus) = self.modulus() {
            let divisor =
                scale.base.modpow(&moves.clone().into(), modulus) * &scale.factor % modulus;
            let factor = inverse(&divisor, modulus).unwrap_or_default();
            let residue = |count: Count| {
                Value::Exact(whole(Count::Integer(count.to_bigint() * &factor % modulus)))
            };
            return Ok(numerators.into_iter().map(residue).collect());
        }
        let bytes =
            real(moves) * scale.base.bits().saturating_sub(1) as f64 * numerators.len() as f64
                / 8.0;
        self.context.check(&Cost::serial(0.0, bytes).into(), WAY_OUT)?;
        let divisor = if scale.base.is_one() {
            scale.factor.clone()
        } else {
            power(&scale.base, steps(moves)) * &scale.factor
        };
        if let Want::Digits(goal) = self.want {
            let (mut rounder, divisor) = (Rounder::new(goal), Count::Integer(divisor));
            let round = |count: Count| {
                rounder
                    .round(
                        &Fraction { denominator: Some(Cow::Borrowed(&divisor)), ..whole(count) },
                        self.context,
                    )
                    .map(Value::Rounded)
            };
            return numerators.into_iter().map(round).collect();
        }
        let fraction = |at: usize| {
            Value::Exact(lowest_terms(numerators[at].to_bigint(), divisor.clone()).into())
        };
        Ok(threads::map(true, numerators.len(), fraction))
    }
}

fn advised(error: Error) -> Error {
    if error.kind() == crate::ErrorKind::Limit {
        Error::limit(format!("{error}; {WAY_OUT}"))
    } else {
        error
    }
}

/// Whether two numbers may stand for the same one, each within a unit of its last digit.
fn are_close(a: &Approximation, b: &Approximation) -> bool {
    let (a, b) = if a.exponent() <= b.exponent() { (a, b) } else { (b, a) };
    match u8::try_from(b.exponent() - a.exponent()) {
        Ok(0) => (a.significand() - b.significand()).abs() <= BigInt::one(),
        Ok(1) => (a.significand() - b.significand() * 10u8).abs() <= 10.into(),
        _ => false,
    }
}
