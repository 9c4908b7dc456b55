//! What a formula needs to know about a question, beyond its recurrence.

use super::ends::Side;
use super::{Shape, Walks};
use crate::engine::{self, Question};
use crate::fraction::Scale;
use crate::machine::cost::Cost;
use crate::machine::rates::rates;
use crate::matrix::sparse::SparseMatrix;
use crate::number::excerpt;
use crate::ring::Notation;
use crate::{Error, Options, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};
use std::f64::consts::LOG2_10;

/// A longer list of starts or ends is only counted.
const MOST_LABELS: usize = 6;

/// The two sides of a table, whose entries are row · Bⁿ · column over the scale.
pub(crate) struct TableSides {
    pub(crate) rows: SparseMatrix,
    pub(crate) columns: SparseMatrix,
    pub(crate) row_labels: Vec<String>,
    pub(crate) column_labels: Vec<String>,
    pub(crate) scale: Scale,
}

impl Walks<'_> {
    /// The first length, in moves.
    pub(crate) fn first_moves(&self) -> BigInt {
        let first =
            |lengths: &super::Lengths| lengths.range.start() - u8::from(lengths.counts_vertices);
        self.lengths.as_ref().map(first).unwrap_or_default()
    }

    /// A sentence that says which walks a(n) counts, when the first term has the index `offset`.
    pub(crate) fn meaning(&self, offset: i64) -> Result<String> {
        let ends = self.ends(Shape::Series)?;
        let constant = self.first_moves() - &self.step * offset;
        let moves = linear(&self.step, &constant);
        let length = match &self.lengths {
            Some(lengths) if lengths.counts_vertices => {
                format!("{} vertices ({moves} moves)", linear(&self.step, &(constant + 1)))
            }
            _ => format!("{moves} moves"),
        };
        let sides = [&ends.from, &ends.to];
        if self.graph.has_own_ends() && self.from.is_unset() && self.to.is_unset() && !self.closed {
            return Ok(format!("a(n) is the count for the length {moves}"));
        }
        let is_plain =
            |side: &&Side| side.vector.numerators.is_none() && side.vector.denominator.is_one();
        let is_count = self.graph.is_unweighted() && sides.iter().all(is_plain);
        let amount = if is_count { "number of" } else { "total weight of the" };
        let [from, to] = sides.map(|side| self.vertices_named(side));
        Ok(match self.closed {
            true => format!("a(n) is the {amount} closed walks of {length} from {from}"),
            false => format!("a(n) is the {amount} walks of {length} from {from} to {to}"),
        })
    }

    fn vertices_named(&self, side: &Side) -> String {
        let labels = || Vec::from_iter(side.labels(self.graph).map(|label| excerpt(&label)));
        match side.len() {
            0 => "no vertex".into(),
            1 => labels().remove(0),
            count if count == self.graph.vertex_count() => "any vertex".into(),
            2..=MOST_LABELS => format!("any of {}", labels().join(", ")),
            count => format!("any of {count} vertices"),
        }
    }

    /// A period over 1 and a remainder, if no term of the series at any other place can be non-zero.
    ///
    /// Give each vertex its distance from the starts. A walk's length differs from the distance of
    /// its end by a sum of what its arcs add to those distances, so the period is their common divisor.
    pub(crate) fn support(&self) -> Result<Option<(usize, usize)>> {
        let first = self.first_moves();
        if !self.step.is_one() || self.graph.arcs_per_move() > 1 || first.is_negative() {
            return Ok(None);
        }
        let (ends, matrix) = (self.ends(Shape::Series)?, self.graph.matrix());
        let levels = distances(matrix, &ends.from.vector.vertices);
        let mut end_levels = ends.to.vector.vertices.iter().filter_map(|&end| levels[end]);
        let Some(level) = end_levels.next() else { return Ok(None) };
        let mut period = end_levels.fold(0, |period, other| level.abs_diff(other).gcd(&period));
        if period == 1 {
            return Ok(None);
        }
        let remaining = distances(&matrix.transposed(), &ends.to.vector.vertices);
        for (from, to, _) in matrix.entries().filter(|(_, to, _)| remaining[*to].is_some()) {
            let gained = levels[from].zip(levels[to]).map_or(0, |(from, to)| from + 1 - to);
            period = period.gcd(&gained);
        }
        let remainder = || (level - first).mod_floor(&period.into()).to_usize();
        Ok((period > 1).then(|| (period, remainder().expect("it is under the period"))))
    }

    pub(crate) fn table_sides(&self) -> Result<TableSides> {
        if self.self_avoiding {
            return Err(Error::input("self-avoiding walks die out, and have no formula"));
        }
        if self.summary || self.significant_digits.is_some() {
            return Err(Error::input(
                "a closed form is written whole, so it takes no `Walks::summary` and no \
                 `Walks::significant_digits`",
            ));
        }
        let (ends, size) = (self.ends(Shape::Table)?, self.graph.vertex_count());
        Ok(TableSides {
            rows: ends.from.each(size),
            columns: ends.to.each(size),
            row_labels: ends.from.labels(self.graph).collect(),
            column_labels: ends.to.labels(self.graph).collect(),
            scale: self.scale(&ends),
        })
    }
}

/// Plans the exact terms that `question` asks for, and the search for their recurrence, whose order is
/// at most `bound`. A long step makes its coefficients long, and each word of them takes a prime.
pub(super) fn admit_subsequence(
    question: &Question,
    bound: usize,
    options: &Options,
) -> Result<()> {
    /// The coefficients are typically this share of the last term's length.
    const SHARE: f64 = 0.25;
    let mut plan = engine::plan(question, Notation::Binary, &options.for_a_part())?;
    let (words, bound) = (plan.digits * LOG2_10 / 64.0, bound as f64);
    // A late start lengthens the terms, and leaves the coefficients as they are.
    let last = question.moves.last();
    let real = |moves: &BigUint| moves.to_f64().unwrap_or(f64::MAX);
    let primes =
        1.0 + SHARE * words * real(&(&last - question.moves.first())) / real(&last).max(1.0);
    let each = bound * (words * rates().word_reduction + 4.0 * bound * rates().word_product);
    plan.seconds += Cost::shared(primes * each, primes, 0.0).seconds;
    plan.bytes += 2.0 * bound * 8.0 * words;
    plan.notes = vec![format!("the recurrence of the chosen lengths, from {} terms", 2.0 * bound)];
    let way_out = "ask for a shorter `Walks::step`, an earlier start, or the formula modulo a prime \
                   (`Options::modulo`)";
    options.admit(&plan, way_out)
}

/// `slope`·n + `constant`.
fn linear(slope: &BigInt, constant: &BigInt) -> String {
    let first = if slope.is_one() { "n".into() } else { format!("{slope}*n") };
    if constant.is_zero() { first } else { format!("{first}{constant:+}") }
}

/// The fewest arcs from any of `sources` to each vertex, by breadth-first search.
fn distances(matrix: &SparseMatrix, sources: &[usize]) -> Vec<Option<usize>> {
    let (mut distances, mut queue) = (vec![None; matrix.height()], sources.to_vec());
    sources.iter().for_each(|&source| distances[source] = Some(0));
    let mut next = 0;
    while let Some(&vertex) = queue.get(next) {
        for (neighbour, _) in matrix.row(vertex) {
            if distances[neighbour].is_none() {
                distances[neighbour] = distances[vertex].map(|distance| distance + 1);
                queue.push(neighbour);
            }
        }
        next += 1;
    }
    distances
}
