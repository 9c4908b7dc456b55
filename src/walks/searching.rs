//! Self-avoiding answers, as one search for each of their parts.

use super::ends::Ends;
use super::{Per, Shape, Walks};
use crate::engine::Checksum;
use crate::fraction::{Fraction, FractionSink};
use crate::machine::rates::rates;
use crate::matrix::sparse::SparseMatrix;
use crate::method::{Moves, Sink};
use crate::ring::Count;
use crate::self_avoiding::{self, Neighbourhood, count_by_length, count_plainly};
use crate::{Error, Method, Options, Plan, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::borrow::Cow;
use std::ops::RangeInclusive;

/// What it takes to ready one search, for each arc of its graph.
const SETUP_OPERATIONS: f64 = 200.0;
/// The same for the plain twin, for each vertex.
const PLAIN_SETUP_OPERATIONS: f64 = 4.0;

impl Walks<'_> {
    pub(super) fn answer_self_avoiding(
        &self,
        ends: &Ends,
        shape: Shape,
        moves: &Moves,
        sink: &mut FractionSink<'_>,
    ) -> Result<()> {
        let options = &self.options;
        let is_weighted =
            |side: &super::ends::Side| side.merged.is_some() || side.vector.numerators.is_some();
        if !self.scale(ends).is_one() || is_weighted(&ends.from) || is_weighted(&ends.to) {
            return Err(Error::input("`Walks::self_avoiding` takes no fractions and no vectors"));
        }
        let sink = &mut |count: &Count| sink(Fraction::whole(count));
        options.checked_modulus()?;
        if options.method != Method::Auto {
            return Err(Error::input(
                "self-avoiding walks are no power of a matrix: leave out `Options::method`",
            ));
        }
        let searches = Searches::new(self, ends, shape, moves);
        let way_out = match options.verify {
            true => "ask for fewer moves or a smaller graph, or leave out `Options::verify`",
            false => "ask for fewer moves or a smaller graph, or leave out `Walks::self_avoiding`",
        };
        options.admit(&searches.plan(), way_out)?;

        let compute =
            |sink: &mut Sink<'_>| options.timed("search and write", || searches.run(sink));
        if !options.verify {
            return compute(sink);
        }
        let plainly = || Checksum::new().of(|sink| searches.run_plainly(sink));
        let what = "the digits as written agree with a plain search of every path";
        options.timed("verify", plainly)?.guard(what, options, sink, compute)
    }
}

/// A search from each group of starts to each group of ends.
struct Searches<'a> {
    matrix: Cow<'a, SparseMatrix>,
    from: &'a [usize],
    to: &'a [usize],
    shape: Shape,
    closed: bool,
    moves: &'a Moves,
    options: &'a Options,
}

impl<'a> Searches<'a> {
    fn new(walks: &'a Walks<'_>, ends: &'a Ends, shape: Shape, moves: &'a Moves) -> Self {
        let matrix = walks.graph.matrix();
        let (starts, ends) = (&ends.from.vector.vertices, &ends.to.vector.vertices);
        // Searched backward, the ends share out the work and do not each repeat it.
        let (matrix, from, to) = match shape {
            Shape::Each(Per::End) => (Cow::Owned(matrix.transposed()), ends, starts),
            _ => (Cow::Borrowed(matrix), starts, ends),
        };
        Self { matrix, from, to, shape, closed: walks.closed, moves, options: &walks.options }
    }

    fn groups(&self) -> [Vec<&'a [usize]>; 2] {
        let (from, to) = (self.from, self.to);
        match self.shape {
            Shape::Count | Shape::Series => [vec![from], vec![to]],
            Shape::Each(_) => [from.chunks(1).collect(), vec![to]],
            Shape::Table => [from.chunks(1).collect(), to.chunks(1).collect()],
        }
    }

    /// Past the number of vertices there are no such walks.
    fn possible(&self, moves: &BigUint) -> Option<usize> {
        moves.to_usize().filter(|moves| *moves <= self.matrix.height())
    }

    fn lengths(&self) -> RangeInclusive<usize> {
        let last = self.possible(&self.moves.last()).unwrap_or(self.matrix.height());
        self.possible(self.moves.first()).map_or(0..=0, |first| first..=last)
    }

    fn around(&self, start: usize) -> Neighbourhood {
        Neighbourhood::of(&self.matrix, start, *self.lengths().end())
    }

    fn plan(&self) -> Plan {
        const SAMPLES: usize = 4;
        let (matrix, [starts, ends]) = (&*self.matrix, self.groups());
        let mut plan = self_avoiding::plan(matrix, self.from, self.to, self.closed, self.lengths());
        if starts.len() > 1 {
            let stride = starts.len().div_ceil(SAMPLES);
            let arcs = self.from.iter().step_by(stride).map(|&at| self.around(at).matrix.len());
            plan.seconds +=
                SETUP_OPERATIONS * rates().operation * (stride * arcs.sum::<usize>()) as f64;
        }
        if self.options.verify {
            plan.seconds += self_avoiding::plain_seconds(matrix, self.from, *self.lengths().end())
                + PLAIN_SETUP_OPERATIONS
                    * rates().operation
                    * starts.len() as f64
                    * matrix.height() as f64;
        }
        plan.seconds *= ends.len() as f64;
        plan
    }

    fn run(&self, sink: &mut Sink<'_>) -> Result<()> {
        let mut search = |matrix: &SparseMatrix, from: &[usize], to: &[usize]| {
            let counts =
                count_by_length(matrix, from, to, self.closed, self.lengths(), self.options);
            self.give(&counts?, sink)
        };
        if matches!(self.shape, Shape::Count | Shape::Series) {
            return search(&self.matrix, self.from, self.to);
        }
        let mut ends: Vec<_> = self.groups()[1].iter().map(|to| to.to_vec()).collect();
        ends.iter_mut().for_each(|to| to.sort_unstable());
        self.from.iter().try_for_each(|&start| {
            let near = self.around(start);
            ends.iter().try_for_each(|to| search(&near.matrix, &[0], &near.among(to)))
        })
    }

    fn run_plainly(&self, sink: &mut Sink<'_>) -> Result<()> {
        let (matrix, [starts, ends]) = (&*self.matrix, self.groups());
        for (from, to) in starts.iter().flat_map(|from| ends.iter().map(move |to| (from, to))) {
            let counts = count_plainly(matrix, from, to, self.closed, self.lengths(), self.options);
            self.give(&counts?, sink)?;
        }
        Ok(())
    }

    /// The numbers asked for, from the counts of [`Self::lengths`].
    fn give(&self, counts: &[BigInt], sink: &mut Sink<'_>) -> Result<()> {
        let (modulus, shortest) = (self.options.modulus.as_ref(), *self.lengths().start());
        let mut give = |count: &BigInt| {
            sink(&Count::Integer(modulus.map_or_else(|| count.clone(), |m| count.mod_floor(m))))
        };
        match self.moves {
            Moves::Series { first, step, count } => (0..*count).try_for_each(|at| {
                let moves = self.possible(&(first + step * at));
                give(moves.map_or(&BigInt::ZERO, |moves| &counts[moves - shortest]))
            }),
            Moves::Sum { first, .. } => {
                give(&self.possible(first).map_or(BigInt::ZERO, |_| counts.iter().sum()))
            }
        }
    }
}
