//! The automaton that reads arrays cell by cell, and its graphs.

use crate::graph::Graph;
use crate::graph::explore::{Arc, Exploration};
use crate::graph::spelling::{Spelling, Subject};
use crate::graph::strip::{self, Cells, Legend, Pace};
use crate::machine::heartbeat::pulsing;
use crate::{Context, Error, Options, Rational, Result};
use num_traits::One;
use std::hash::Hash;

/// A deterministic automaton that reads an array row by row, from left to right.
///
/// It starts in state 0. Each array is one path from there to a state that has an
/// [ending](Self::ending), and its mark is the sum of the marks of the steps and of that ending.
///
/// ```
/// use matwalk::Arrays;
///
/// // Four kings on a board of 4 by 4, of which none attacks another.
/// let later = [(0, 1), (1, -1), (1, 0), (1, 1)];
/// let kings = Arrays::new(2, 4)
///     .rule(|at| at.own() == 0 || later.iter().all(|&(down, right)| at.get(down, right) != Some(1)))?
///     .mark(|at| at.own() as u32)?;
/// assert_eq!(kings.graph()?.walks().moves(4).exactly(4..=4).count()?, 79.into());
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ArrayAutomaton {
    width: usize,
    /// For each state, the column of its next cell.
    columns: Vec<usize>,
    /// Where each state's steps start, and where the last one's end.
    first_steps: Vec<usize>,
    steps: Vec<CellStep>,
    endings: Vec<Option<u32>>,
    has_marks: bool,
}

/// The reading of one cell by an [`ArrayAutomaton`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellStep {
    /// The cell's value.
    pub value: u32,
    /// The next state.
    pub to: u32,
    /// What the step adds to the array's mark. That may be owed to other cells nearby.
    pub mark: u32,
}

/// The value, the next state and the mark of each step from a state, and the state's ending.
type Future<S> = (Vec<(u32, S, u32)>, Option<u32>);

impl ArrayAutomaton {
    /// Rebuilds an automaton from the steps and the ending of each state, for programs that store
    /// one.
    pub fn from_parts(
        width: usize,
        states: &[(Vec<CellStep>, Option<u32>)],
        options: &Options,
    ) -> Result<Self> {
        strip::check_width(width)?;
        Self::explore(width, 0, &Context::new(options), |&state: &u32, column| {
            let missing = || Error::input(format!("the automaton has no state {state}"));
            let (steps, ending) = states.get(state as usize).ok_or_else(missing)?;
            let steps = steps.iter().map(|step| (step.value, step.to, step.mark));
            Ok((steps.collect(), ending.filter(|_| column == 0)))
        })
    }

    /// How many cells a row has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// How many states there are. Some may lead to no ending.
    pub fn state_count(&self) -> usize {
        self.endings.len()
    }

    /// The steps from a state, by rising value.
    pub fn steps(&self, state: usize) -> &[CellStep] {
        &self.steps[self.first_steps[state]..self.first_steps[state + 1]]
    }

    /// If an array may end at this state, what that adds to its mark.
    pub fn ending(&self, state: usize) -> Option<u32> {
        self.endings[state]
    }

    /// Says whether its graphs have [marks](Graph::marks). By default they do if any mark is not zero.
    #[must_use]
    pub fn marked(self, has_marks: bool) -> Self {
        Self { has_marks, ..self }
    }

    /// As [`Arrays::graph`](super::Arrays::graph).
    pub fn graph(&self, options: &Options) -> Result<Graph> {
        self.build(Pace::Fastest, options)
    }

    /// As [`Arrays::transfer_matrix`](super::Arrays::transfer_matrix).
    pub fn transfer_matrix(&self, options: &Options) -> Result<Graph> {
        self.build(Pace::WholeRows, options)
    }

    fn build(&self, pace: Pace, options: &Options) -> Result<Graph> {
        let context = &Context::new(options);
        let graph = context.stoppable("trimming", || self.cells().into_graph(pace, context))?;
        Ok(graph.standing_for(Subject::Arrays(self.clone()), self.width))
    }

    pub(in crate::graph) fn cells(&self) -> Cells {
        let (states, width, has_marks) = (0..self.state_count(), self.width, self.has_marks);
        let arcs = pulsing(states.clone()).flat_map(|from| {
            self.steps(from).iter().map(move |step| Arc {
                from: from as u32,
                to: step.to,
                tag: step.value,
            })
        });
        let count = self.steps.iter().map(|step| step.value + 1).max().unwrap_or(0);
        let kinds = (0..count).map(|value| vec![(value, Rational::one())]).collect();
        Cells {
            width,
            columns: self.columns.clone(),
            arcs: arcs.collect(),
            marks: self.steps.iter().filter(|_| has_marks).map(|step| step.mark).collect(),
            ends: states.filter_map(|state| Some((state, self.ending(state)?))).collect(),
            legend: Legend {
                kinds,
                spelling: Spelling::Values { width, count: count as usize },
                has_marks,
            },
        }
    }

    /// The states that are reached from `start`. `future` is given a state and its column.
    pub(super) fn explore<S: Hash + Eq>(
        width: usize,
        start: S,
        context: &Context,
        mut future: impl FnMut(&S, usize) -> Result<Future<S>>,
    ) -> Result<Self> {
        let (mut columns, mut first_steps) = (Vec::new(), vec![0]);
        let (mut marks, mut endings) = (Vec::new(), Vec::new());
        // The search visits the states in order, and lists their arcs in that order.
        let successors = |(column, state): &(usize, S)| {
            let (steps, ending) = match future(state, *column) {
                Ok(future) => future,
                Err(error) => return vec![Err(error)],
            };
            columns.push(*column);
            endings.push(ending);
            marks.extend(steps.iter().map(|step| step.2));
            first_steps.push(marks.len());
            let next_column = (column + 1) % width;
            steps.into_iter().map(|(value, next, _)| Ok(((next_column, next), value))).collect()
        };
        let search = Exploration::within(context).bytes_per_state(3 * size_of::<usize>());
        let arcs = search.run((0, start), successors, |_| Ok::<_, Error>(false))?.arcs;
        let has_marks = marks.iter().chain(endings.iter().flatten()).any(|&mark| mark > 0);
        let step = |(arc, mark): (Arc, u32)| CellStep { value: arc.tag, to: arc.to, mark };
        let steps = arcs.into_iter().zip(marks).map(step).collect();
        Ok(Self { width, columns, first_steps, steps, endings, has_marks })
    }
}
