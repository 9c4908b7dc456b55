//! Checking best walks against the textbook's loops, in long integers and in the semiring as asked.

use super::Check;
use crate::machine::cost::Cost;
use crate::machine::heartbeat::beat;
use crate::machine::rates::rates;
use crate::matrix::model::real;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::system::Pairing;
use crate::question::{Exponents, Question, Sink, Value};
use crate::rewrite::Producer;
use crate::semiring::Semiring;
use crate::{Format, Rational, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlainPowers {
    Stepping,
    Squaring,
}

#[derive(Clone, PartialEq, Eq)]
enum Total {
    NoWalk,
    Cost(BigInt),
    Unbounded,
}

/// Each row's columns, with their costs.
type Rows = Vec<Vec<(usize, BigInt)>>;

pub(super) fn cost(question: &Question, route: PlainPowers) -> Cost {
    /// Shortest paths mostly settle in about so many rounds, and a negative cycle takes all of them.
    const ROUNDS: f64 = 30.0;
    const BYTES_PER_ENTRY: f64 = 50.0;
    let (system, last) = (&question.system, question.moves.last());
    let (size, arcs) = (system.dimension() as f64, system.matrix.len() as f64);
    let (rows, lengths) = (system.right_vectors.height() as f64, question.moves.answers() as f64);
    let closure = if question.is_endless() { ROUNDS * rows * arcs } else { 0.0 };
    let (terms, held) = match route {
        PlainPowers::Stepping => (rows * (real(&last) + 1.0) * (arcs + size), arcs),
        PlainPowers::Squaring => {
            (size * size * (2.0 * last.bits() as f64 * size + lengths * rows), 3.0 * size * size)
        }
    };
    let numbers = lengths * system.readings() as f64;
    Cost::serial(
        (terms + closure + numbers) * rates().allocation,
        BYTES_PER_ENTRY * (held + rows * size + numbers),
    )
}

/// Passes what `produce` gives on to `sink`, and stops at the first number that is wrong.
pub(super) fn check(
    check: &Check<'_>,
    plain: Plain,
    produce: &mut Producer<'_>,
    sink: &mut Sink<'_>,
) -> Result<()> {
    let (question, context) = (check.question, check.context);
    let method = if plain.route == PlainPowers::Stepping { "stepping" } else { "squaring" };
    let what = format!("the numbers as written agree with plain {} {method}", plain.semiring);
    let expected = context.timed("verify", || Ok(plain.answer(question)))?;
    let agrees = |value: &Value<'_>, total| {
        let text = plain.text(total, &question.scale.factor);
        value.with_text(Format::Plain, |found| found == text.as_bytes())
    };
    check.compare_each(expected, agrees, &what, produce, sink)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plain {
    pub(super) semiring: Semiring,
    pub(super) route: PlainPowers,
}

impl Plain {
    fn answer(self, question: &Question) -> Vec<Total> {
        let (system, size) = (&question.system, question.system.dimension());
        let [matrix, starts, ends] = [&system.matrix, &system.right_vectors, &system.left_vectors]
            .map(|rows| self.rows(rows));
        let mut states = Vec::from_iter(starts.iter().map(|row| filled(row, size)));
        self.advance(&matrix, question.moves.first(), &mut states);
        let mut answer = Vec::new();
        for length in 0..question.moves.answers() {
            match &question.moves {
                _ if question.is_endless() => {
                    states.iter_mut().for_each(|state| self.close(&matrix, state))
                }
                Exponents::Sum { first, last } => {
                    let mut waiting = matrix.clone();
                    waiting
                        .iter_mut()
                        .enumerate()
                        .for_each(|(at, row)| row.push((at, BigInt::ZERO)));
                    self.advance(&waiting, &(last - first), &mut states);
                }
                Exponents::Series { step, .. } if length > 0 => {
                    self.advance(&matrix, step, &mut states)
                }
                Exponents::Series { .. } => {}
            }
            let ends = &ends;
            let readings = states.iter().enumerate().flat_map(|(right, state)| {
                system.lefts_of(right).map(move |left| self.dot(&ends[left], state))
            });
            match system.pairing {
                Pairing::Total => {
                    answer.push(readings.fold(Total::NoWalk, |a, b| self.better(a, b)))
                }
                Pairing::Every | Pairing::Matched => answer.extend(readings),
            }
        }
        answer
    }

    fn rows(self, matrix: &SparseMatrix) -> Rows {
        // A cost c is stored as 2c + 1, so that a cost of zero is an entry too.
        let cost = |entry| {
            if self.semiring == Semiring::Boolean {
                BigInt::ZERO
            } else {
                (matrix.value(entry) - 1) / 2
            }
        };
        (0..matrix.height())
            .map(|row| matrix.row(row).map(|(at, entry)| (at, cost(entry))).collect())
            .collect()
    }

    fn better(self, a: Total, b: Total) -> Total {
        match (a, b) {
            (Total::Cost(a), Total::Cost(b)) if self.semiring == Semiring::MaxPlus => {
                Total::Cost(a.max(b))
            }
            (Total::Cost(a), Total::Cost(b)) => Total::Cost(a.min(b)),
            (Total::NoWalk, other) | (other, Total::NoWalk) => other,
            _ => Total::Unbounded,
        }
    }

    fn dot(self, row: &[(usize, BigInt)], state: &[Total]) -> Total {
        let totals = row.iter().map(|(at, cost)| match &state[*at] {
            Total::Cost(before) => Total::Cost(before + cost),
            other => other.clone(),
        });
        totals.fold(Total::NoWalk, |a, b| self.better(a, b))
    }

    fn step(self, matrix: &Rows, state: &[Total]) -> Vec<Total> {
        beat();
        matrix.iter().map(|row| self.dot(row, state)).collect()
    }

    fn advance(self, matrix: &Rows, moves: &BigUint, states: &mut [Vec<Total>]) {
        let (mut power, mut left) = (std::borrow::Cow::Borrowed(matrix), moves.clone());
        while !left.is_zero() {
            if self.route == PlainPowers::Squaring && !left.bit(0) {
                (power, left) = (std::borrow::Cow::Owned(self.squared(&power)), left >> 1);
            } else {
                states.iter_mut().for_each(|state| *state = self.step(&power, state));
                left -= 1u8;
            }
        }
    }

    fn squared(self, matrix: &Rows) -> Rows {
        let mut columns = vec![vec![Total::NoWalk; matrix.len()]; matrix.len()];
        for (at, row) in matrix.iter().enumerate() {
            for (column, cost) in row {
                columns[*column][at] =
                    self.better(columns[*column][at].clone(), Total::Cost(cost.clone()));
            }
        }
        let mut square = vec![Vec::new(); matrix.len()];
        for (at, column) in columns.iter().enumerate() {
            for (row, total) in square.iter_mut().zip(self.step(matrix, column)) {
                if let Total::Cost(cost) = total {
                    row.push((at, cost));
                }
            }
        }
        square
    }

    /// Bellman and Ford's rounds. What still improves after one for each vertex does so for ever.
    fn close(self, matrix: &Rows, state: &mut Vec<Total>) {
        for round in 0.. {
            let offers = self.step(matrix, state).into_iter().zip(&*state);
            let next =
                Vec::from_iter(offers.map(|(offer, old)| match self.better(offer, old.clone()) {
                    best if best != *old && round >= matrix.len() => Total::Unbounded,
                    best => best,
                }));
            if next == *state {
                return;
            }
            *state = next;
        }
    }

    fn text(self, total: Total, denominator: &BigInt) -> String {
        match (self.semiring, total) {
            (Semiring::Boolean, total) => u8::from(total != Total::NoWalk).to_string(),
            (_, Total::Cost(cost)) => Rational::new(cost, denominator.clone()).to_string(),
            (Semiring::MinPlus, Total::NoWalk) | (Semiring::MaxPlus, Total::Unbounded) => {
                "inf".into()
            }
            _ => "-inf".into(),
        }
    }
}

fn filled(row: &[(usize, BigInt)], size: usize) -> Vec<Total> {
    let mut state = vec![Total::NoWalk; size];
    row.iter().for_each(|(at, cost)| state[*at] = Total::Cost(cost.clone()));
    state
}
