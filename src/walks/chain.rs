//! A Markov chain as a whole: its classes, and the fate of each state.

use super::answers::{Kind, RATIONALS};
use super::approximate::rounded;
use crate::engine::ENGINE;
use crate::matrix::fractions::RationalTriplets;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use crate::number::excerpt;
use crate::question::{Exponents, Layout, LongRun, Question, Scale, Subject, Want};
use crate::reduce::components::Components;
use crate::{Approximation, Context, Error, Graph, Options, Rational, Result, rational};
use num_traits::{One, Signed};

/// A Markov chain, from [`Graph::chain`].
///
/// ```
/// use matwalk::{Fate, Graph};
///
/// let ruin = Graph::from_rows([[0, 0, 0], [1, 0, 2], [0, 0, 0]])?.random_walk()?.chain()?;
/// assert_eq!(ruin.classes().iter().filter(|class| class.is_closed).count(), 2);
/// let Fate::Transient { chances, .. } = &ruin.fates()?[1] else { unreachable!() };
/// assert_eq!(chances[1].to_string(), "2/3");
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Chain {
    /// Each row adds up to 1.
    pub(crate) graph: Graph,
    is_by_columns: bool,
    classes: Vec<Class>,
    pub(crate) options: Options,
}

/// States that can all reach one another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Class {
    /// Their rows in the matrix, in order.
    pub states: Vec<usize>,
    /// Whether no move leaves the class.
    pub is_closed: bool,
    /// The greatest common divisor of the lengths of its cycles, unless it has none.
    pub period: Option<usize>,
}

/// What becomes of a state in the long run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate<T> {
    /// It is in a closed class.
    Recurrent {
        /// Its share of that class's stationary distribution.
        stationary: T,
    },
    /// It is left for good.
    Transient {
        /// The chance of ending in each closed class, in their order.
        chances: Vec<T>,
        /// The expected moves until one is reached.
        moves: T,
    },
}

impl Graph {
    /// The graph as a Markov chain. A state with no way out is absorbing.
    ///
    /// Its rows must add up to 1, or else its columns. Otherwise the error names the row at fault.
    pub fn chain(&self) -> Result<Chain> {
        self.require_numbers("a Markov chain")?;
        if let Some((from, to, _)) = self.arcs().find(|arc| arc.2.is_negative()) {
            let [from, to] = [from, to].map(|state| excerpt(&self.label(state)));
            return Err(Error::input(format!(
                "this is no Markov chain, since the entry from {from} to {to} is negative"
            )));
        }
        let faulty_rows = self.faulty_rows();
        if faulty_rows.is_empty() {
            return Chain::of(self.clone(), false);
        }
        let transposed = self.clone().transposed();
        let faulty_columns = transposed.faulty_rows();
        let (side, (state, sum), transpose) = match faulty_columns.len() {
            0 => return Chain::of(transposed, true),
            count if count < faulty_rows.len() => {
                ("column", &faulty_columns[0], " with `Source::transpose`")
            }
            _ => ("row", &faulty_rows[0], ""),
        };
        Err(Error::input(format!(
            "this is no Markov chain, since the {side} {:?} adds up to {}, and not to 1; \
             `Graph::random_walk`{transpose} divides each {side} by its sum",
            excerpt(&self.label(*state)),
            excerpt(&sum.to_string()),
        )))
    }

    /// The rows that are not empty and do not add up to 1, with their sums.
    fn faulty_rows(&self) -> Vec<(usize, Rational)> {
        let spans = self.matrix().spans().enumerate().filter(|(_, span)| !span.is_empty());
        let sums =
            spans.map(|(row, span)| (row, rational::sum(span.map(|entry| self.weight(entry)))));
        sums.filter(|(_, sum)| !sum.is_one()).collect()
    }
}

impl Chain {
    fn of(given: Graph, is_by_columns: bool) -> Result<Self> {
        let (size, mut entries) = (given.vertex_count(), RationalTriplets::default());
        given.arcs().for_each(|(from, to, chance)| entries.push(from, to, chance));
        (0..size)
            .filter(|&state| given.matrix().columns(state).is_empty())
            .for_each(|state| entries.push(state, state, 1));
        let graph = given.with_entries(entries.build(size, size)?);
        let (matrix, components) = (graph.matrix(), Components::of(graph.matrix()));
        let class = |component: usize| {
            let states =
                Vec::from_iter(components.members(component).iter().map(|&state| state as usize));
            let stays = |&to: &u32| components.component_of(to as usize) == component;
            let is_closed = states.iter().all(|&state| matrix.columns(state).iter().all(stays));
            Class {
                states,
                is_closed,
                period: Some(components.period(matrix, component)).filter(|period| *period > 0),
            }
        };
        let mut classes = Vec::from_iter((0..components.len()).map(class));
        classes.sort_by_key(|class| (!class.is_closed, class.states[0]));
        Ok(Self { graph, is_by_columns, classes, options: Options::new() })
    }

    /// Sets the limits, the modulus and the check.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Whether it was the columns that added up to 1, so that moves go from a column to a row.
    pub fn is_by_columns(&self) -> bool {
        self.is_by_columns
    }

    /// The closed classes and then the others, each kind in the order of their first states.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// The fate of each state, exactly.
    pub fn fates(&self) -> Result<Vec<Fate<Rational>>> {
        self.fates_in(&RATIONALS)
    }

    /// The same, to so many proved digits.
    pub fn approximate_fates(&self, digits: usize) -> Result<Vec<Fate<Approximation>>> {
        self.fates_in(&rounded(digits))
    }

    pub(crate) fn fates_in<T>(&self, kind: &Kind<T>) -> Result<Vec<Fate<T>>> {
        let (size, context) = (self.graph.vertex_count(), &Context::new(&self.options));
        let closed = &self.classes[..self.classes.partition_point(|class| class.is_closed)];
        let (mut class_of, mut ends) = (vec![closed.len(); size], Triplets::default());
        for (at, class) in closed.iter().enumerate() {
            class.states.iter().for_each(|&state| class_of[state] = at);
        }
        // The transient states count as one more class, whose visits are the moves.
        class_of.iter().enumerate().for_each(|(state, &class)| ends.push(class, state, 1));
        let (recurrent, transient): (Vec<_>, Vec<_>) =
            (0..size).partition(|&state| class_of[state] < closed.len());
        let ask = |change: &dyn Fn(&SparseMatrix) -> SparseMatrix,
                   [lefts, rights]: [SparseMatrix; 2],
                   asked| {
            let entries = self.graph.entries().rearranged(change);
            let system = System::new(entries.numerators().clone(), rights, lefts, Pairing::Every);
            let question =
                Question::new(system, Exponents::exactly(0u8.into())).under(&self.options)?;
            let want = kind.digits.into_iter().try_fold(question.want, Want::rounded)?;
            let (scale, subject) = (Scale::of(1.into(), &entries), Subject::LongRun(asked));
            ENGINE.collect(
                &Question { scale, subject, want, layout: Layout::Held, ..question },
                context,
                kind.convert,
            )
        };
        let firsts = Vec::from_iter(closed.iter().map(|class| class.states[0]));
        let vectors =
            [SparseMatrix::picking(&recurrent, size), SparseMatrix::marking(&firsts, size)];
        let mut shares = ask(&SparseMatrix::transposed, vectors, LongRun::Average)?.into_iter();
        let stopping = |matrix: &SparseMatrix| {
            matrix.mapped(size, size, |from, to| {
                (class_of[from] == closed.len()).then_some((from, to))
            })
        };
        let vectors = [SparseMatrix::picking(&transient, size), ends.build(closed.len() + 1, size)];
        let mut rows = Vec::from_iter(transient.iter().map(|_| Vec::new()));
        for (at, sum) in ask(&stopping, vectors, LongRun::Sum)?.into_iter().enumerate() {
            rows[at % transient.len()].push(sum);
        }
        let mut rows = rows.into_iter();
        let mut fate = |class: usize| {
            if class < closed.len() {
                return Some(Fate::Recurrent { stationary: shares.next()? });
            }
            let mut chances = rows.next()?;
            Some(Fate::Transient { moves: chances.pop()?, chances })
        };
        Ok(class_of.iter().map(|&class| fate(class).expect("each state has its numbers")).collect())
    }
}
