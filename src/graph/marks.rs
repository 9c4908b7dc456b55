//! A statistic of walks: a whole number on each arc, which a walk adds up.

use super::explore::Exploration;
use super::vector::require_within;
use super::{Graph, require_vertices};
use crate::matrix::fractions::{FractionMatrix, RationalTriplets};
use crate::number::excerpt;
use crate::{Context, Error, Number, Options, Rational, Result};
use num_traits::{One, ToPrimitive, Zero};
use std::hash::Hash;
use std::sync::Arc;

/// One term weight·yᵐᵃʳᵏ of an entry. Several may join the same two vertices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MarkedArc {
    /// The vertex that it leaves.
    pub from: usize,
    /// The vertex that it enters.
    pub to: usize,
    /// The factor that it gives a walk.
    pub weight: Rational,
    /// What it adds to a walk's statistic.
    pub mark: u32,
}

/// The marks of a graph. A walk's statistic k is the sum of those of its arcs and of its two ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// Every arc of the graph.
    pub arcs: Vec<MarkedArc>,
    /// What it adds to start at each vertex. Vertices past the end of the list add nothing.
    pub first: Vec<u32>,
    /// The same for ending there.
    pub last: Vec<u32>,
    /// If the entries are polynomials, their letter. Answers are then written as polynomials too.
    pub letter: Option<char>,
}

impl Marks {
    pub(crate) fn of_first(&self, vertex: usize) -> u32 {
        self.first.get(vertex).copied().unwrap_or(0)
    }

    pub(crate) fn of_last(&self, vertex: usize) -> u32 {
        self.last.get(vertex).copied().unwrap_or(0)
    }

    /// The matrix in which the marks are forgotten.
    pub(crate) fn totals(&self, size: usize) -> Result<FractionMatrix> {
        let mut entries = RationalTriplets::default();
        self.arcs.iter().for_each(|arc| entries.push(arc.from, arc.to, &arc.weight));
        entries.build(size, size)
    }

    pub(super) fn transpose(&mut self) {
        self.arcs.iter_mut().for_each(|arc| (arc.from, arc.to) = (arc.to, arc.from));
        std::mem::swap(&mut self.first, &mut self.last);
    }

    /// Divides each arc by the sum of those that leave its vertex.
    pub(super) fn normalise(&mut self, size: usize) {
        let mut sums = vec![Rational::zero(); size];
        self.arcs.iter().for_each(|arc| sums[arc.from] += &arc.weight);
        self.arcs.retain(|arc| !sums[arc.from].is_zero());
        self.arcs.iter_mut().for_each(|arc| arc.weight /= &sums[arc.from]);
    }

    /// The marks among some vertices, which are given in order.
    pub(super) fn keeping(&self, kept: &[usize]) -> Self {
        let place = |vertex| kept.binary_search(&vertex).ok();
        let arc = |arc: &MarkedArc| {
            Some(MarkedArc { from: place(arc.from)?, to: place(arc.to)?, ..arc.clone() })
        };
        Self {
            arcs: self.arcs.iter().filter_map(arc).collect(),
            first: kept.iter().map(|&vertex| self.of_first(vertex)).collect(),
            last: kept.iter().map(|&vertex| self.of_last(vertex)).collect(),
            letter: self.letter,
        }
    }
}

/// The entries of a graph, with their marks if they have any.
pub(crate) struct MarkedMatrix {
    pub(super) entries: FractionMatrix,
    pub(super) marks: Option<Arc<Marks>>,
}

impl MarkedMatrix {
    pub(crate) fn of(mut marks: Marks, size: usize) -> Result<Self> {
        let entries = marks.totals(size)?;
        marks.arcs.retain(|arc| !arc.weight.is_zero());
        Ok(Self { entries, marks: Some(Arc::new(marks)) })
    }
}

impl<T: Into<FractionMatrix>> From<T> for MarkedMatrix {
    fn from(entries: T) -> Self {
        Self { entries: entries.into(), marks: None }
    }
}

impl Graph {
    /// The graph on vertices `0..vertices` with these marked arcs. See [`Walks::distribution`](crate::Walks::distribution).
    pub fn from_marks(vertices: usize, marks: Marks) -> Result<Self> {
        require_vertices(vertices)?;
        for arc in &marks.arcs {
            require_within(arc.from.max(arc.to), vertices)?;
        }
        Ok(Self::from_sparse(MarkedMatrix::of(marks, vertices)?))
    }

    /// The marks by which its counts are split, if it has any.
    pub fn marks(&self) -> Option<&Marks> {
        self.marks.as_deref()
    }

    /// The same graph, where k is the number of visits to these vertices. Both ends of a walk are visits.
    ///
    /// ```
    /// let keypad = matwalk::Graph::keypad(matwalk::Piece::KNIGHT).by_visits([0])?;
    /// let zeros = keypad.walks().from("1").vertices(10).distribution()?;
    /// assert_eq!(zeros, [512, 512, 288, 96, 16].map(Into::into));
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn by_visits(self, vertices: impl IntoIterator<Item = usize>) -> Result<Self> {
        self.require_no_marks()?;
        let mut first = vec![0; self.vertex_count()];
        for vertex in vertices {
            require_within(vertex, first.len())?;
            first[vertex] = 1;
        }
        let arcs = self
            .arcs()
            .map(|(from, to, weight)| MarkedArc { from, to, weight, mark: first[to] })
            .collect();
        Ok(Self {
            marks: Some(Arc::new(Marks { arcs, first, ..Marks::default() })),
            strip: None,
            ..self
        })
    }

    /// The graph with one arc for each entry that is not zero, where k is the sum of a walk's entries.
    pub fn by_weight(self) -> Result<Self> {
        self.require_no_marks()?;
        let arc = |(from, to, weight): (usize, usize, Rational)| {
            let place = || {
                format!(
                    "the edge from {} to {}",
                    excerpt(&self.label(from)),
                    excerpt(&self.label(to))
                )
            };
            let mark = mark_of_weight(&weight).map_err(|error| error.at(place()))?;
            Ok(MarkedArc { from, to, weight: Rational::one(), mark })
        };
        let marks =
            Marks { arcs: self.arcs().map(arc).collect::<Result<_>>()?, ..Marks::default() };
        Ok(Self { marks: Some(Arc::new(marks)), ..self.into_pattern() })
    }

    /// The same as [`Self::explore`], where `successors` gives each next state with a weight and a mark.
    ///
    /// ```
    /// use matwalk::{Graph, Options};
    ///
    /// let die = Graph::explore_marked((), |_| (1..=6).map(|pips| ((), 1, pips)), |_| true, &Options::new())?;
    /// assert_eq!(die.walks().moves(3).exactly(10..=10).count()?, 27.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn explore_marked<S: Hash + Eq, W: Number, I: IntoIterator<Item = (S, W, u32)>>(
        start: S,
        mut successors: impl FnMut(&S) -> I,
        mut accept: impl FnMut(&S) -> bool,
        options: &Options,
    ) -> Result<Self> {
        let mut weights = Vec::new();
        let next = |state: &S| {
            let arcs = successors(state).into_iter().map(|(next, weight, mark)| {
                weights.push(weight.to_rational());
                Ok((next, mark))
            });
            Vec::from_iter(arcs)
        };
        let found = Exploration::within(&Context::new(options))
            .run(start, next, |state| Ok::<_, Error>(accept(state)))?;
        let arcs = found.arcs.iter().zip(weights).map(|(arc, weight)| MarkedArc {
            from: arc.from as usize,
            to: arc.to as usize,
            weight,
            mark: arc.tag,
        });
        let marks = Marks { arcs: arcs.collect(), ..Marks::default() };
        Ok(Self::from_marks(found.states.len(), marks)?.starting_at_zero(found.ends, 1))
    }

    fn require_no_marks(&self) -> Result<()> {
        if self.marks.is_some() {
            return Err(Error::input(
                "this graph has a statistic already, and counts are split by only one",
            ));
        }
        Ok(())
    }

    /// Refuses polynomials, for work that needs numbers.
    pub(crate) fn require_numbers(&self, work: &str) -> Result<()> {
        match self.marks().and_then(|marks| marks.letter) {
            Some(letter) => Err(Error::input(format!(
                "{work} needs numbers as entries, and these are polynomials in {letter}"
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn changing_marks(mut self, change: impl FnOnce(&mut Marks)) -> Self {
        self.marks.as_mut().map(Arc::make_mut).map(change);
        self
    }
}

/// The weight of an edge, as what it adds to a sum of weights.
pub(crate) fn mark_of_weight(weight: &Rational) -> Result<u32> {
    weight.is_integer().then(|| weight.numer().to_u32()).flatten().ok_or_else(|| {
        Error::input(format!(
            "`Source::by_weight` adds up whole weights from 0 to {}, and this one is {}",
            u32::MAX,
            excerpt(&weight.to_string())
        ))
    })
}
