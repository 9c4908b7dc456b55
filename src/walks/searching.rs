//! Self-avoiding answers, as one search for each of their parts.

use super::ends::{Ends, Side};
use super::{Per, Shape, Walks};
use crate::engine::Checksum;
use crate::fraction::{self, Fraction, FractionSink};
use crate::machine::heartbeat::pulsing;
use crate::machine::rates::rates;
use crate::matrix::sparse::SparseMatrix;
use crate::method::{Exponents, Sink};
use crate::ring::{Count, Notation};
use crate::self_avoiding::{self, Neighbourhood, PreparedSearch, count_plainly};
use crate::{Error, Method, Options, Plan, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::borrow::Cow;
use std::collections::BTreeMap;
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
        moves: &Exponents,
        notation: Notation,
        sink: &mut FractionSink<'_>,
    ) -> Result<()> {
        let options = &*self.options.started();
        options.checked_modulus()?;
        if options.method != Method::Auto {
            return Err(Error::input(
                "self-avoiding walks are no power of a matrix: leave out `Options::method`",
            ));
        }
        let (searches, whole, plan) = options.stoppable("planning", || {
            let searches = Searches::new(self, ends, shape, moves, options);
            let whole = searches.prepare(&searches.matrix, searches.from, searches.to);
            let plan = searches.plan(&whole);
            Ok((searches, whole, plan))
        })?;
        let way_out = match options.verify {
            true => "ask for fewer moves or a smaller graph, or leave out `Options::verify`",
            false => "ask for fewer moves or a smaller graph, or leave out `Walks::self_avoiding`",
        };
        options.admit(&plan, way_out)?;

        let compute =
            |sink: &mut Sink<'_>| options.timed("search and write", || searches.run(&whole, sink));
        let longest = match moves {
            Exponents::Sum { .. } => &Exponents::exactly((*searches.lengths().end()).into()),
            series => series,
        };
        let sink = &mut |number: Fraction<'_>| options.waiting(|| sink(number));
        fraction::divide(longest, &self.scale(ends), notation, options, sink, |sink| {
            if !options.verify {
                return compute(sink);
            }
            let plainly = || Checksum::new().of(|sink| searches.run_plainly(sink));
            let what = "the digits as written agree with a plain search of every path";
            options.timed("verify", plainly)?.guard(what, options, sink, compute)
        })
    }
}

/// The starts or the ends that one number of the answer adds up: each weight, with its vertices.
type WeightedVertices = Vec<(BigInt, Vec<usize>)>;

/// A group for each vertex if they are listed one by one, and else one for them all.
fn groups(side: &Side, is_listed: bool) -> Vec<WeightedVertices> {
    let vector = &side.vector;
    let weighted =
        pulsing(&vector.vertices).enumerate().map(|(at, &vertex)| (vector.numerator(at), vertex));
    if is_listed && side.merged.is_none() {
        return weighted.map(|(weight, vertex)| vec![(weight, vec![vertex])]).collect();
    }
    let mut alike = BTreeMap::<BigInt, Vec<usize>>::new();
    weighted.for_each(|(weight, vertex)| alike.entry(weight).or_default().push(vertex));
    alike.values_mut().for_each(|vertices| vertices.sort_unstable());
    vec![alike.into_iter().collect()]
}

/// A search from each group of starts to each group of ends.
struct Searches<'a> {
    matrix: Cow<'a, SparseMatrix>,
    from: &'a [usize],
    to: &'a [usize],
    starts: Vec<WeightedVertices>,
    ends: Vec<WeightedVertices>,
    /// What divides each entry of the matrix.
    denominator: &'a BigInt,
    closed: bool,
    moves: &'a Exponents,
    options: &'a Options,
}

impl<'a> Searches<'a> {
    fn new(
        walks: &'a Walks<'_>,
        ends: &'a Ends,
        shape: Shape,
        moves: &'a Exponents,
        options: &'a Options,
    ) -> Self {
        let matrix = walks.graph.matrix();
        // Searched backward, the ends share out the work and do not each repeat it.
        let (matrix, from, to) = match shape {
            Shape::Each(Per::End) => (Cow::Owned(matrix.transposed()), &ends.to, &ends.from),
            _ => (Cow::Borrowed(matrix), &ends.from, &ends.to),
        };
        Self {
            matrix,
            from: &from.vector.vertices,
            to: &to.vector.vertices,
            starts: groups(from, matches!(shape, Shape::Each(_) | Shape::Table)),
            ends: groups(to, shape == Shape::Table),
            denominator: walks.graph.denominator(),
            closed: walks.closed,
            moves,
            options,
        }
    }

    /// The moves as a word, unless they exceed the number of vertices, so that there is no such walk.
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

    fn prepare(&self, matrix: &SparseMatrix, from: &[usize], to: &[usize]) -> PreparedSearch {
        PreparedSearch::new(matrix, from, to, self.closed, self.lengths())
    }

    /// `whole` is the search from every start to every end.
    fn plan(&self, whole: &PreparedSearch) -> Plan {
        const SAMPLES: usize = 4;
        let (matrix, starts) = (&*self.matrix, &self.starts);
        let mut plan = whole.plan();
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
        plan.seconds *= self.ends.iter().map(Vec::len).sum::<usize>() as f64;
        plan
    }

    fn run(&self, whole: &PreparedSearch, sink: &mut Sink<'_>) -> Result<()> {
        let search = |matrix: &SparseMatrix, from: &[usize], to: &[usize]| {
            self.prepare(matrix, from, to).count_by_length(self.options)
        };
        for starts in &self.starts {
            // One start of many has only its own neighbourhood searched.
            let near = (self.starts.len() > 1).then(|| self.around(starts[0].1[0]));
            self.give_row(starts, sink, |from, to| match &near {
                Some(near) => search(&near.matrix, &[0], &near.among(to)),
                None if (from.len(), to.len()) == (self.from.len(), self.to.len()) => {
                    whole.count_by_length(self.options)
                }
                None => search(&self.matrix, from, to),
            })?;
        }
        Ok(())
    }

    fn run_plainly(&self, sink: &mut Sink<'_>) -> Result<()> {
        self.starts.iter().try_for_each(|starts| {
            self.give_row(starts, sink, |from, to| {
                count_plainly(&self.matrix, from, to, self.closed, self.lengths(), self.options)
            })
        })
    }

    /// The numbers from one group of starts to each group of ends. `search` counts by length.
    fn give_row(
        &self,
        starts: &WeightedVertices,
        sink: &mut Sink<'_>,
        search: impl Fn(&[usize], &[usize]) -> Result<Vec<BigInt>>,
    ) -> Result<()> {
        for ends in &self.ends {
            let mut sums = vec![BigInt::ZERO; self.lengths().count()];
            for (left, from) in starts {
                for (right, to) in ends {
                    let counts = search(from, to)?.into_iter();
                    sums.iter_mut()
                        .zip(counts)
                        .for_each(|(sum, count)| *sum += count * left * right);
                }
            }
            self.give(&sums, sink)?;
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
            Exponents::Series { first, step, count } => (0..*count).try_for_each(|at| {
                let moves = self.possible(&(first + step * at));
                give(moves.map_or(&BigInt::ZERO, |moves| &counts[moves - shortest]))
            }),
            Exponents::Sum { first, .. } => {
                // Horner's rule puts every length over the denominator of the longest.
                let add = |sum: BigInt, count: &BigInt| sum * self.denominator + count;
                let possible = counts.iter().filter(|_| self.possible(first).is_some());
                give(&possible.fold(BigInt::ZERO, add))
            }
        }
    }
}
