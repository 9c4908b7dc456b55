//! Limits, first passages and mean lengths.

use super::{Lengths, Reach, Shape, Walks};
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::System;
use crate::question::{LongRun, Question, Scale};
use crate::{Error, Result};
use num_bigint::BigInt;
use std::sync::Arc;

impl Walks<'_> {
    /// Asks for the limit as the moves tend to infinity, in place of a length.
    ///
    /// If the numbers grow or oscillate, the error has the kind [`NoSolution`](crate::ErrorKind::NoSolution).
    ///
    /// ```
    /// let chain = matwalk::Graph::from_rows([[9, 1], [5, 5]])?.random_walk()?;
    /// assert_eq!(chain.walks().from("0").to("1").limit().rational_count()?.to_string(), "1/6");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn limit(self) -> Self {
        self.moves(0).reaching(Reach::Limit)
    }

    /// Makes a [limit](Self::limit) that of the running mean, which a periodic chain has too.
    pub fn average(mut self) -> Self {
        self.is_average = true;
        self
    }

    /// Asks for the mean length Σ n·a(n) / Σ a(n) over a range of lengths, in place of the sum Σ a(n).
    ///
    /// ```
    /// let ruin = matwalk::Graph::path(5)?.random_walk()?;
    /// assert_eq!(ruin.walks().from("2").until("0,4").moves_from(0).mean().count()?, 4.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn mean(mut self) -> Self {
        self.is_mean = true;
        self
    }

    /// What is asked about the long run, if anything is. It is an error if that does not suit the rest.
    pub(super) fn long_run(&self, lengths: &Lengths, shape: Shape) -> Result<Option<LongRun>> {
        let (first, reach) = (lengths.range.start(), lengths.reach);
        let is_range = reach == Reach::Endless || first != lengths.range.end();
        let fault = match reach {
            _ if self.is_average && reach != Reach::Limit => {
                "`Walks::average` goes only with a limit, whose length is `Walks::limit`"
            }
            _ if self.is_mean && (shape.is_series() || !is_range) => {
                "`Walks::mean` needs a range of lengths that are added up, such as 0.."
            }
            _ if self.is_mean && (self.semiring.is_some() || self.self_avoiding) => {
                "`Walks::mean` goes with neither `Walks::semiring` nor `Walks::self_avoiding`"
            }
            _ if first < &BigInt::ZERO
                && self.is_power
                && (self.is_mean || reach == Reach::Endless) =>
            {
                "a range with no end, or with a mean, cannot have a negative exponent"
            }
            Reach::Bounded => return Ok(None),
            Reach::Endless if shape.is_series() => {
                &format!("a series needs an end to its range, as in {first}..100")
            }
            // Best walks have their own way with endless ranges, and self-avoiding walks die out.
            Reach::Endless if self.semiring.is_some() || self.self_avoiding => return Ok(None),
            Reach::Endless => return Ok(Some(LongRun::Sum)),
            _ if shape.is_series() => "a limit is one number, and no series",
            _ if self.semiring.is_some() || self.self_avoiding => {
                "a limit goes with neither `Walks::semiring` nor `Walks::self_avoiding`: ask for a range such as 0.."
            }
            _ if self.graph.arcs_per_move() > 1 => {
                "for a limit, build this graph with `Source::whole_rows`"
            }
            Reach::Limit => {
                return Ok(Some(if self.is_average { LongRun::Average } else { LongRun::Limit }));
            }
        };
        Err(Error::input(fault))
    }

    /// The question for the mean length, from that for the sum.
    ///
    /// In two copies of the graph, a walk of n moves can pass from one to the other in n ways.
    pub(super) fn mean_of(&self, sum: Question, counts_vertices: bool) -> Question {
        let (system, size) = (&sum.system, sum.system.dimension());
        let blocks = |matrix: &SparseMatrix, height: usize, places: &[(usize, usize, usize)]| {
            let mut entries = Triplets::default();
            for (row, column, entry) in matrix.entries() {
                for &(down, across, factor) in places {
                    entries.push_wide(down + row, across + column, matrix.value(entry) * factor);
                }
            }
            entries.build(height, 2 * size)
        };
        let doubled = |matrix: &SparseMatrix| {
            blocks(matrix, 2 * size, &[(0, 0, 1), (size, 0, 1), (size, size, 1)])
        };
        let (lefts, rights, arcs) =
            (&system.left_vectors, &system.right_vectors, self.graph.arcs_per_move());
        let first_vertex = if counts_vertices { arcs } else { 0 };
        let lefts = blocks(lefts, lefts.height(), &[(0, 0, first_vertex), (0, size, 1)]);
        let rights = blocks(rights, rights.height(), &[(0, 0, 1)]);
        let weighted =
            sum.with_system(System::new(doubled(&system.matrix), rights, lefts, system.pairing));
        let Scale { factor, base, own } = &sum.scale;
        let scale =
            Scale { factor: factor * arcs, base: base.clone(), own: own.as_ref().map(doubled) };
        Question { scale, divisor: Some(Arc::new(sum)), ..weighted }
    }
}
