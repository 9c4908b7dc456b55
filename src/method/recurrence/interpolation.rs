//! Far terms of a quasi-polynomial, by Newton's forward differences.
//!
//! If the recurrence's roots are p-th roots of unity, and none occurs over k times, then a(r + p·q) is a
//! polynomial in q of degree under k. So it is Σ C(q, j)·Δʲ over the differences of k values, however
//! large q is.

use crate::annihilator::{Annihilator, Sequence};
use crate::machine::cost::{BYTE_BITS, Cost, WORD_BITS};
use crate::machine::heartbeat::beat;
use crate::machine::rates::rates;
use crate::method::{Algorithm, Estimate, Job, Problem};
use crate::polynomial::RootsOfUnity;
use crate::polynomial::integer_polynomial::delay;
use crate::question::Sink;
use crate::ring::{Count, bigint};
use crate::{Method, Plan, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

pub(crate) struct Interpolation;

impl Algorithm for Interpolation {
    fn name(&self) -> &'static str {
        "Newton's interpolation of a quasi-polynomial"
    }

    fn method(&self) -> Method {
        Method::Recurrence
    }

    fn estimate(&self, problem: &Problem<'_>) -> Option<Estimate> {
        const OPERATIONS_PER_SUM: f64 = 20.0;
        const BYTES_PER_TERM: f64 = 50.0;
        if problem.annihilator.is_none() && problem.is_total() && problem.arithmetic.is_exact() {
            // Only the search can tell whether it applies.
            return Some(super::estimate(problem, Cost::ENDLESS));
        }
        let roots = problem.roots_of_unity.as_ref().filter(|_| problem.is_total())?;
        let (rates, growth) = (rates(), problem.answer_growth);
        let values = roots.multiplicity as f64 + 1.0;
        let terms = f64::from(roots.period.to_u32()?) * values;
        let (short, long) = (growth.bits(terms), growth.bits(problem.moves.reals().1));
        let sum = (OPERATIONS_PER_SUM + 2.0 * short / WORD_BITS) * rates.operation;
        let binomial = bigint::product_seconds(short + long / values, long / 2.0);
        let per_answer = values * (values * sum / 2.0 + 2.0 * binomial);
        let seconds = 2.0 * roots.passes() as f64 * terms * sum + problem.numbers() * per_answer;
        let bytes = terms * (BYTES_PER_TERM + short / BYTE_BITS) + long;
        Some(Estimate {
            longest_sum: 0.0,
            ..super::estimate(problem, Cost::serial(seconds, bytes))
        })
    }

    fn describe(&self, problem: &Problem<'_>, plan: &mut Plan) {
        super::note_the_order(problem, plan);
    }

    fn run(&self, job: &Job<'_>, sink: &mut Sink<'_>) -> Result<()> {
        let (Some(Annihilator::Totals { sequence, stride }), Some(roots)) =
            (&job.problem.annihilator, &job.problem.roots_of_unity)
        else {
            unreachable!("it was estimated from them")
        };
        let moves = job.moves();
        let known = QuasiPolynomial::new(sequence, roots, moves.is_range());
        (0..moves.answers() as usize).try_for_each(|answer| {
            let (first, last) = moves.range_of(answer);
            let count = if moves.is_range() {
                known.term(&(last + 1u8)) - known.term(&first)
            } else {
                known.term(&(first / stride))
            };
            sink((&Count::Integer(count)).into())
        })
    }
}

struct QuasiPolynomial {
    /// `delay` terms that follow no rule, and then enough whole periods to fix the rest.
    terms: Vec<BigInt>,
    delay: usize,
    period: usize,
}

impl QuasiPolynomial {
    /// The sequence, or else its sums before each index, whose degree is one more.
    fn new(sequence: &Sequence, roots: &RootsOfUnity, is_summed: bool) -> Self {
        let delay = delay(&sequence.polynomial);
        let period = roots.period.to_usize().expect("the estimate has seen it fit");
        let mut lasting = sequence.terms[delay..sequence.degree()].to_vec();
        let count = period * (roots.multiplicity + usize::from(is_summed));
        roots.extend(&mut lasting, count);
        let mut terms = [&sequence.terms[..delay], &lasting].concat();
        if is_summed {
            let mut total = BigInt::ZERO;
            for term in &mut terms {
                let next = &total + &*term;
                *term = std::mem::replace(&mut total, next);
            }
        }
        Self { terms, delay, period }
    }

    fn term(&self, n: &BigUint) -> BigInt {
        if let Some(known) = n.to_usize().and_then(|n| self.terms.get(n)) {
            return known.clone();
        }
        let (turns, phase) = BigInt::from(n - self.delay).div_rem(&self.period.into());
        let first = self.delay + phase.to_usize().expect("it is under the period");
        let mut differences =
            Vec::from_iter(self.terms.iter().skip(first).step_by(self.period).cloned());
        let (mut sum, mut binomial) = (BigInt::ZERO, BigInt::from(1));
        for j in 0..differences.len() {
            beat();
            sum += bigint::product(&binomial, &differences[0]);
            binomial = bigint::product(&binomial, &(&turns - j)) / (j + 1);
            for at in 1..differences.len() - j {
                let earlier = std::mem::take(&mut differences[at - 1]);
                differences[at - 1] = &differences[at] - earlier;
            }
        }
        sum
    }
}
