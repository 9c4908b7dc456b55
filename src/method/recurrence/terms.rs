//! One total, or a series of them, from their proved recurrence.

use super::cost::{form_cost, halving_cost, remainder_cost};
use crate::annihilator::{Annihilator, PolynomialSize, Sequence};
use crate::machine::cost::{Cost, MEAN_LENGTH};
use crate::matrix::model::real;
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::polynomial::integer_polynomial::delay;
use crate::polynomial::{self, Divisor, binomials, bostan_mori, extend, has_fast_series};
use crate::progress::Progress;
use crate::question::{Exponents, Sink, steps};
use crate::ring::{Ring, on_ring};
use crate::{Method, Plan, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A block of terms by transforms takes so many products, among so many operands and sums.
const BLOCK_PRODUCTS: f64 = 4.0;
const BLOCK_TRANSFORMS: (f64, f64) = (8.0, 4.0);

/// The terms that are held beside two polynomials' worth.
const SPARE_TERMS: f64 = 16.0;

/// The ways to one far term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Terms {
    /// Halving the index of a coefficient of P/Q. It also serves a series whose terms lie close
    /// together, by stepping from the first.
    BostanMori,
    /// A quadratic form in the remainder of x^(n/2). Over the integers this wins for low orders, and where many roots are nearly the largest.
    Fiduccia,
}

impl Algorithm for Terms {
    fn name(&self) -> &'static str {
        match self {
            Self::BostanMori => "Bostan-Mori halving",
            Self::Fiduccia => "Fiduccia's algorithm",
        }
    }

    fn method(&self) -> Method {
        Method::Recurrence
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        let is_form = *self == Self::Fiduccia;
        if !problem.is_total()
            || (is_form && (!problem.arithmetic.is_exact() || is_stepped(problem)))
        {
            return None;
        }
        let (model, size, stride) =
            (problem.answer_model(), lasting_size(problem), problem.stride());
        let (index, gap) = (problem.moves.last() / stride, stride as f64);
        let has_binomials =
            problem.arithmetic.is_exact() && binomials::suits(&index, size.degree as usize);
        if has_binomials && !is_form && !is_stepped(problem) {
            // Halving would take a step for each bit.
            return None;
        }
        let (term, longest_sum) = if is_form {
            (form_cost(model, &index, size, gap), size.degree)
        } else {
            let (cost, words) = halving_cost(model, &index, size, gap);
            (cost, 2.0 * words / model.words(problem.moves.reals().1))
        };
        let estimate = super::estimate(problem, cost(problem, term));
        Some(if is_stepped(problem) { estimate } else { Estimate { longest_sum, ..estimate } })
    }

    fn describe(&self, problem: &Problem<'_>, plan: &mut Plan) {
        super::note_the_order(problem, plan);
        if is_stepped(problem) {
            plan.notes.push("series: each term follows from those before by the recurrence".into());
        }
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let Some(Annihilator::Totals { sequence, stride }) = &job.problem.annihilator else {
            unreachable!("the search for totals has run")
        };
        let (route, stride, moves) = (*self, *stride, job.moves());
        let (first, progress) = (moves.first() / stride, Progress::of(job.context, "squaring"));
        on_ring!(job.arithmetic(), |ring| {
            let count = match moves {
                Exponents::Series { step, count, .. } => {
                    let (terms, step) = (RingSequence::new(ring, sequence, route), step / stride);
                    let take = &mut |term: &_| sink((&ring.count(term)).into());
                    let stepping = Progress::of(job.context, "stepping");
                    return if is_stepped(job.problem) {
                        terms.in_steps(&first, steps(&step), *count, [progress, stepping], take)
                    } else {
                        terms.in_leaps(&first, &step, *count, stepping, take)
                    };
                }
                Exponents::Sum { last, .. } if moves.is_range() => {
                    let sums = sequence.partial_sums();
                    let sums = RingSequence::new(ring, &sums, route);
                    let before = sums.term(&first, progress)?;
                    Ring::sub(ring, &sums.term(&(last + 1u8), progress)?, &before)
                }
                Exponents::Sum { .. } => {
                    RingSequence::new(ring, sequence, route).term(&first, progress)?
                }
            };
            ring.release_scratch();
            sink((&progress.at(1.0).during(|| ring.count(&count))?).into())
        })
    }
}

/// The size of the polynomial without its factors of x, which only delay the recurrence.
fn lasting_size(problem: &Problem<'_>) -> PolynomialSize {
    let Some(found) = &problem.annihilator else { return problem.polynomial_size() };
    let m = found.polynomial();
    let mut size = PolynomialSize::of(&m[delay(m)..], &problem.arithmetic);
    if let Some(roots) = &problem.roots_of_unity {
        // Halving squares the roots, so those that differ by a 2ᵏ-th root of unity come to coincide.
        let merging = (roots.period.trailing_zeros().unwrap_or(0) as f64).exp2();
        size.measure += size.degree.min(merging * roots.multiplicity as f64);
    }
    size
}

/// Whether a series' terms lie so close together that it is best to step from one to the next.
fn is_stepped(problem: &Problem<'_>) -> bool {
    const LEAST_LEAP: f64 = 200.0;
    const LEAP_IN_ORDERS: f64 = 20.0;
    let Exponents::Series { step, .. } = &problem.moves else { return false };
    real(step) / problem.stride() as f64
        <= LEAST_LEAP + LEAP_IN_ORDERS * problem.polynomial_size().degree
}

/// All the work, if the last term by itself costs `term`.
fn cost(problem: &Problem<'_>, term: Cost) -> Cost {
    let (model, moves, arithmetic) = (problem.answer_model(), &problem.moves, &problem.arithmetic);
    let (size, stride, (first, last)) =
        (problem.polynomial_size(), problem.stride(), moves.reals());
    match moves {
        Exponents::Sum { .. } if first > 0.0 && moves.is_range() => return term.repeated(2.0),
        Exponents::Sum { .. } => return term,
        Exponents::Series { count, .. } if !is_stepped(problem) => {
            return term.repeated(*count as f64);
        }
        Exponents::Series { .. } => {}
    }
    let (degree, gap, words) = (size.degree, stride as f64, model.words(last));
    let (terms, mean) = ((last - first) / gap, (model.words(first) + words) / 2.0);
    let seconds = if has_fast_series(arithmetic.is_exact(), degree as usize) {
        let block =
            arithmetic.convolutions_seconds(degree, words, BLOCK_TRANSFORMS, BLOCK_PRODUCTS);
        (terms / degree + 2.0) * block
    } else {
        let sizes = (model.words(degree * gap), model.words(first));
        arithmetic.dots_seconds(degree.min(terms + 1.0), degree, sizes)
            + arithmetic.dots_seconds(terms, degree, (MEAN_LENGTH * size.words, mean))
    };
    remainder_cost(model, &(moves.first() / stride), size, gap)
        + Cost::serial(seconds, (2.0 * degree + SPARE_TERMS) * arithmetic.bytes(words))
}

/// A sequence in a ring.
struct RingSequence<'a, R: Ring> {
    ring: &'a R,
    sequence: &'a Sequence,
    route: Terms,
    /// How many first terms have no bearing on the later ones.
    delay: usize,
    /// The polynomial, with its factors of x.
    m: Vec<R::Element>,
    /// As many terms as its degree.
    initial: Vec<R::Element>,
}

type Take<'a, E> = dyn FnMut(&E) -> Result<()> + 'a;

impl<'a, R: Ring> RingSequence<'a, R> {
    fn new(ring: &'a R, sequence: &'a Sequence, route: Terms) -> Self {
        let (m, degree) = (ring.elements(&sequence.polynomial), sequence.degree());
        let delay = m[..degree].iter().take_while(|c| R::is_zero(c)).count();
        Self { ring, sequence, route, delay, m, initial: ring.elements(&sequence.terms[..degree]) }
    }

    fn term(&self, n: &BigUint, progress: Progress<'_>) -> Result<R::Element> {
        if let Some(term) = n.to_usize().and_then(|n| self.sequence.terms.get(n)) {
            return Ok(self.ring.element(term));
        }
        let (m, initial, n) = (&self.m[self.delay..], &self.initial[self.delay..], n - self.delay);
        Ok(match self.route {
            _ if initial.is_empty() => R::Element::default(),
            Terms::BostanMori => bostan_mori::term(self.ring, &n, m, initial, progress)?,
            Terms::Fiduccia => {
                let mut terms = initial.to_vec();
                extend(self.ring, m, &mut terms, initial.len());
                Divisor::new(self.ring, m).term(&n, &terms, progress)?
            }
        })
    }

    /// Works out each term afresh.
    fn in_leaps(
        &self,
        first: &BigUint,
        step: &BigUint,
        count: u64,
        progress: Progress<'_>,
        take: &mut Take<'_, R::Element>,
    ) -> Result<()> {
        (0..count).try_for_each(|done| {
            let part = progress.part(done as f64 / count as f64, 1.0 / count as f64);
            part.report(0.0)?;
            take(&self.term(&(first + step * done), part)?)
        })
    }

    /// One power of x gives d terms in a row. From there the recurrence itself steps on.
    fn in_steps(
        &self,
        first: &BigUint,
        step: u64,
        count: u64,
        [powering, stepping]: [Progress<'_>; 2],
        take: &mut Take<'_, R::Element>,
    ) -> Result<()> {
        /// Terms come in blocks, since each call has its own overhead. Long ones come a few at a time.
        const LONG_BLOCK: usize = 16;
        const LEAST_BLOCK: usize = 256;
        let (degree, last) = (self.initial.len(), step.saturating_mul(count - 1));
        let block = if R::GROWS { LONG_BLOCK } else { degree.max(LEAST_BLOCK) };
        let mut window =
            self.in_a_row(first, last.saturating_add(1).min(degree as u64) as usize, powering)?;
        let mut start = 0;
        for index in (0..count).map(|done| done * step) {
            while index >= start + window.len() as u64 {
                start += window.drain(..window.len() - degree).len() as u64;
                let done = start + degree as u64;
                stepping.report((done as f64 / (last + 1) as f64).powi(1 + i32::from(R::GROWS)))?;
                extend(
                    self.ring,
                    &self.m,
                    &mut window,
                    (last + 1 - done).min(block as u64) as usize,
                );
            }
            take(&window[(index - start) as usize])?;
        }
        Ok(())
    }

    /// Up to d terms from `first` on.
    fn in_a_row(
        &self,
        first: &BigUint,
        count: usize,
        progress: Progress<'_>,
    ) -> Result<Vec<R::Element>> {
        let (ring, degree, mut terms) = (self.ring, self.initial.len(), self.initial.clone());
        if count == 0 || first.bits() == 0 {
            terms.truncate(count);
            return Ok(terms);
        }
        let remainder = polynomial::power_of_x(ring, first, &self.m, progress)?;
        Ok(progress.at(1.0).during(|| {
            extend(ring, &self.m, &mut terms, count - 1);
            let wanted = degree - 1..degree - 1 + count;
            polynomial::product_part(ring, &polynomial::reversed(&remainder), &terms, wanted)
        })?)
    }
}
