//! The public questions about walks.

mod answers;
mod approximate;
mod best;
mod chain;
mod decimal;
mod ends;
mod for_formulas;

mod long_run;
mod power_mod;
mod powers;
mod question;
mod sparse;
mod statistic;
mod tracing;

pub(crate) use answers::Kind;
pub use answers::power;
pub use chain::{Chain, Class, Fate};
pub(crate) use decimal::write_numbers;
pub(crate) use ends::Ends;
pub(crate) use for_formulas::TableSides;
pub use power_mod::power_mod;
pub use sparse::SparseWords;
pub(crate) use sparse::{RowPart, give_parts};

pub use tracing::{Pick, Walk, WalkList};

use crate::{Graph, Method, Options, Semiring};
use ends::Selection;
use num_bigint::BigInt;
use std::ops::RangeInclusive;

/// A question about the walks of a [`Graph`]. Narrow it down, then call for an answer.
///
/// Mistakes in the question, such as an unknown label, are reported by that last call.
///
/// ```
/// use matwalk::{Graph, Piece};
///
/// let keypad = Graph::keypad(Piece::KNIGHT);
/// assert_eq!(keypad.walks().from("1").vertices(10).count()?, 1424.into());
/// assert_eq!(keypad.walks().from("1").vertices(1_000_000).digits()?.len(), 359_503);
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Walks<'a> {
    pub(crate) graph: &'a Graph,
    from: Selection,
    to: Selection,
    /// Whether the lengths are exponents, which may be negative.
    is_power: bool,
    closed: bool,
    /// The ends at which a walk stops when it first reaches one.
    stops: Selection,
    is_average: bool,
    is_mean: bool,
    self_avoiding: bool,
    semiring: Option<Semiring>,
    /// The values of the statistic that count.
    exactly: Option<RangeInclusive<u64>>,
    /// The last value of it that a distribution gives.
    up_to: Option<u64>,
    lengths: Option<Lengths>,
    step: BigInt,
    offset: Option<BigInt>,
    pub(crate) summary: bool,
    pub(crate) significant_digits: Option<usize>,
    pub(crate) shorten: bool,
    pub(crate) nonzero: bool,
    pub(crate) options: Options,
}

#[derive(Clone, Debug)]
struct Lengths {
    range: RangeInclusive<BigInt>,
    counts_vertices: bool,
    reach: Reach,
}

/// How far the lengths go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reach {
    /// To the end of their range.
    Bounded,
    /// Every length after the range is meant too.
    Endless,
    Limit,
}

/// Which end of their walks counts are listed by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Per {
    /// A count for each first vertex.
    Start,
    /// A count for each last vertex.
    End,
}

/// What an answer is made of, for [`Walks::for_each`] and [`Walks::plan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// One number, as from [`Walks::count`].
    Count,
    /// A number for each length, as from [`Walks::series`].
    Series,
    /// A number for each start or end, as from [`Walks::each`].
    Each(Per),
    /// A number for each start and end, row by row, as from [`Walks::table`].
    Table,
    /// A number for each start or end, length by length, as from [`Walks::series_each`].
    SeriesEach(Per),
}

impl Graph {
    /// The walks from any vertex to any, until they are narrowed down.
    ///
    /// A graph that has [starts](Self::with_starts) or ends of its own uses those by default.
    pub fn walks(&self) -> Walks<'_> {
        Walks {
            graph: self,
            from: Selection::default(),
            to: Selection::default(),
            is_power: false,
            closed: false,
            stops: Selection::default(),
            is_average: false,
            is_mean: false,
            self_avoiding: false,
            semiring: None,
            exactly: None,
            up_to: None,
            lengths: None,
            step: 1.into(),
            offset: None,
            summary: false,
            significant_digits: None,
            shorten: false,
            nonzero: false,
            options: Options::new(),
        }
    }
}

impl<'a> Walks<'a> {
    /// The graph that the question is about.
    pub fn graph(&self) -> &'a Graph {
        self.graph
    }

    /// Keeps the walks that end where they began.
    pub fn closed(mut self) -> Self {
        self.closed = true;
        self
    }

    /// Keeps the walks that repeat no vertex, but for a closed walk's first. This takes exponential time.
    pub fn self_avoiding(mut self) -> Self {
        self.self_avoiding = true;
        self
    }

    /// Walks with this many moves: the exponent.
    pub fn moves(self, moves: impl Into<BigInt>) -> Self {
        let moves = moves.into();
        self.moves_in(moves.clone()..=moves)
    }

    /// Walks through this many vertices, which is one move fewer.
    pub fn vertices(self, vertices: impl Into<BigInt>) -> Self {
        let vertices = vertices.into();
        self.vertices_in(vertices.clone()..=vertices)
    }

    /// Walks with any of these numbers of moves. A series lists them, and other answers add them up.
    ///
    /// ```
    /// let doubling = matwalk::Graph::from_arcs(1, [(0, 0, 2)])?;
    /// assert_eq!(doubling.walks().moves_in(1..=3).count()?, 14.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn moves_in<T: Into<BigInt>>(self, moves: RangeInclusive<T>) -> Self {
        self.with_lengths(moves, false)
    }

    /// The same as [`Self::moves_in`], by vertices.
    pub fn vertices_in<T: Into<BigInt>>(self, vertices: RangeInclusive<T>) -> Self {
        self.with_lengths(vertices, true)
    }

    /// Walks with this many moves or any greater number. Their sum is exact, or an error if it diverges.
    pub fn moves_from(self, first: impl Into<BigInt>) -> Self {
        self.moves(first).reaching(Reach::Endless)
    }

    /// The same as [`Self::moves_from`], by vertices.
    pub fn vertices_from(self, first: impl Into<BigInt>) -> Self {
        self.vertices(first).reaching(Reach::Endless)
    }

    fn reaching(mut self, reach: Reach) -> Self {
        self.lengths.iter_mut().for_each(|lengths| lengths.reach = reach);
        self
    }

    fn is_endless(&self) -> bool {
        self.lengths.as_ref().is_some_and(|lengths| lengths.reach == Reach::Endless)
    }

    fn with_lengths<T: Into<BigInt>>(
        mut self,
        range: RangeInclusive<T>,
        counts_vertices: bool,
    ) -> Self {
        let (first, last) = range.into_inner();
        self.lengths = Some(Lengths {
            range: first.into()..=last.into(),
            counts_vertices,
            reach: Reach::Bounded,
        });
        self
    }

    /// Keeps every `step`-th length of a series or formula, from the first.
    pub fn step(mut self, step: impl Into<BigInt>) -> Self {
        self.step = step.into();
        self
    }

    /// Numbers the terms of a series or formula from this index, one by one.
    pub fn offset(mut self, offset: impl Into<BigInt>) -> Self {
        self.offset = Some(offset.into());
        self
    }

    /// Writes each number to this many proved digits, at any exponent. See [`Approximation`](crate::Approximation).
    pub fn significant_digits(mut self, digits: usize) -> Self {
        self.significant_digits = Some(digits);
        self
    }

    /// Writes each number of over 40 digits as its first and last 20 and their count, at any exponent.
    pub fn summary(mut self, summary: bool) -> Self {
        self.summary = summary;
        self
    }

    /// The same, but only in a table written as text, which is what suits a terminal.
    pub fn shorten(mut self, shorten: bool) -> Self {
        self.shorten = shorten;
        self
    }

    /// Leaves the zeros out of a table that is written as Matrix Market, as edges always do.
    ///
    /// ```
    /// let (path, mut out) = (matwalk::Graph::path(4)?, Vec::new());
    /// path.walks().from("0").moves(2).nonzero(true).write_table(matwalk::Format::Mtx, &mut out)?;
    /// assert!(out.ends_with(b"1 4 2\n1 1 1\n1 3 1\n"));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn nonzero(mut self, nonzero: bool) -> Self {
        self.nonzero = nonzero;
        self
    }

    /// Changes some options, and keeps the rest.
    ///
    /// ```
    /// let doubling = matwalk::Graph::from_rows([[2]])?;
    /// let walks = doubling.walks().modulo(1000).configure(|options| options.verify(true));
    /// assert_eq!(walks.moves(10).count()?, 24.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn configure(mut self, change: impl FnOnce(Options) -> Options) -> Self {
        self.options = change(self.options);
        self
    }

    /// Replaces all the options, the modulus and method among them. [`Self::configure`] keeps them.
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Short for [`Options::modulo`].
    pub fn modulo(mut self, modulus: impl Into<BigInt>) -> Self {
        self.options = self.options.modulo(modulus);
        self
    }

    /// Short for [`Options::method`].
    pub fn method(mut self, method: Method) -> Self {
        self.options = self.options.method(method);
        self
    }

    /// The index of a formula's first term. It is that of a series, unless a step leaves gaps there.
    pub(crate) fn first_index(&self) -> BigInt {
        let (first, step) = self.indices();
        if step == 1.into() { first } else { BigInt::ZERO }
    }
}
