//! What a formula needs to know about a question, beyond its recurrence.

use super::ends::Side;
use super::{Shape, Walks};
use crate::matrix::sparse::SparseMatrix;
use crate::number::excerpt;
use crate::question::{Exponents, Question, Scale, Subject};
use crate::{Context, Error, Result};
use num_bigint::BigInt;
use num_traits::{One, Zero};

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
    fn first_moves(&self) -> BigInt {
        let first =
            |lengths: &super::Lengths| lengths.range.start() - u8::from(lengths.counts_vertices);
        self.lengths.as_ref().map(first).unwrap_or_default()
    }

    /// A sentence that says which walks a(n) counts, when the first term has the index `offset`.
    pub(crate) fn meaning(&self, offset: i64) -> Result<String> {
        let kept = match self.exactly.clone().map(|range| range.into_inner()) {
            None => String::new(),
            Some((least, most)) if least == most => format!(", with k = {least}"),
            Some((least, u64::MAX)) => format!(", with k >= {least}"),
            Some((least, most)) => format!(", with k from {least} to {most}"),
        };
        Ok(self.meaning_for_any_statistic(offset)? + &kept)
    }

    fn meaning_for_any_statistic(&self, offset: i64) -> Result<String> {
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
        if self.graph.has_own_ends()
            && self.from.is_unset()
            && self.to.is_unset()
            && !self.closed
            && !self.has_stops()
        {
            return Ok(format!("a(n) is the count for the length {moves}"));
        }
        let is_plain =
            |side: &&Side| side.vector.numerators.is_none() && side.vector.denominator.is_one();
        let is_count = self.graph.is_unweighted() && sides.iter().all(is_plain);
        let amount = if is_count { "number of" } else { "total weight of the" };
        let [from, to] = sides.map(|side| self.vertices_named(side));
        Ok(match self.closed {
            _ if self.has_stops() => format!(
                "a(n) is the {amount} walks of {length} from {from} that first reach {to} at their end"
            ),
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

    /// The question for no moves, whose matrix and vectors are those of any other length.
    pub(crate) fn question_of_powers(&self, shape: Shape, context: &Context) -> Result<Question> {
        if self.semiring.is_some() || self.self_avoiding || self.is_mean || self.is_average {
            return Err(Error::input(
                "periods and towers are for plain counts, without `Walks::semiring`, \
                 `Walks::self_avoiding`, `Walks::mean` or `Walks::average`",
            ));
        }
        if self.is_split() {
            return Err(Error::input(
                "periods and towers are for plain counts: keep one k with `Walks::exactly`",
            ));
        }
        // The levels must be those of every length, and not only those that no moves reach.
        let (ends, none) = (self.ends(shape)?, Exponents::exactly(0u8.into()));
        match self.exactly_question(&ends, shape, (Subject::Powers, &none), false, context)? {
            Some(kept) => Ok(kept),
            None => Ok(self.clone().moves(0).question(shape, context)?.0),
        }
    }

    pub(crate) fn table_sides(&self) -> Result<TableSides> {
        if self.semiring.is_some() {
            return Err(Error::input("a closed form is for counts: leave out `Walks::semiring`"));
        }
        if self.graph.marks().is_some() || self.exactly.is_some() || self.up_to.is_some() {
            return Err(Error::input(
                "a closed form of a table takes no statistic, and no polynomials as entries",
            ));
        }
        if self.self_avoiding {
            return Err(Error::input("self-avoiding walks die out, and have no formula"));
        }
        if self.has_stops() || self.is_mean || self.is_average {
            return Err(Error::input(
                "a closed form of a table takes no `Walks::until`, `Walks::mean` or `Walks::average`",
            ));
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
            scale: Scale::new(ends.denominator(), self.graph.denominator().clone()),
        })
    }
}

/// `slope`·n + `constant`.
fn linear(slope: &BigInt, constant: &BigInt) -> String {
    let first = if slope.is_one() { "n".into() } else { format!("{slope}*n") };
    if constant.is_zero() { first } else { format!("{first}{constant:+}") }
}
