//! Arrays under any local rule.
//!
//! 1. `inquiry` calls a rule once for each way to fill the cells that it reads, which gives its
//!    decision tree. The rule is never called again.
//! 2. `tree` puts that tree's questions in the order in which cells are filled, for each column.
//! 3. `diagram` holds the results as reduced ordered decision diagrams, and multiplies them.
//! 4. A state of the `automaton` is the product of the rules of all the cells that are still open.
//!    Equal demands on the coming cells are one state, and demands that contradict each other are
//!    none.

mod automaton;
mod diagram;
mod inquiry;
mod memo;
mod tree;
mod watch;

pub use automaton::{ArrayAutomaton, CellStep};
pub use inquiry::At;

use super::Graph;
use super::strip::check_width;
use crate::{Context, Error, Options, Result};
use diagram::{Diagrams, Edge};
use tree::{Forest, Outcome, Position, Tree};
use watch::Watch;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/arrays.md")]
mod manual {}

/// The diagrams recurse once for each cell in the rows that a rule spans.
const MAX_SPANNED_CELLS: usize = 1000;
const MAX_VALUES: usize = 1 << 16;

/// The arrays of some width in which each of some rules is true at every cell.
///
/// A rule is a closure that reads cells near its own through [`At`], and depends on nothing else.
/// It is called only while it is added, once for each way to fill the cells that it reads.
///
/// ```
/// use matwalk::{Arrays, At};
///
/// // Every 1 has exactly two ones a king's move away, as in OEIS A183445.
/// let ones_around = |at: &At| {
///     let block = (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right)));
///     block.filter(|&(down, right)| at.get(down, right) == Some(1)).count() - 1
/// };
/// let arrays = Arrays::new(2, 4).rule(|at| at.own() == 0 || ones_around(at) == 2)?.graph()?;
/// assert_eq!(arrays.walks().moves(5).count()?, 283.into());
/// assert_eq!(arrays.walks().formula()?.signature().len(), 9);
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Arrays {
    values: usize,
    width: usize,
    is_renamed: bool,
    has_marks: bool,

    trees: Vec<Tree>,
    options: Options,
}

impl Arrays {
    /// Every array whose rows have `width` cells, each with a value from 0 to `values` − 1.
    pub fn new(values: usize, width: usize) -> Self {
        let (trees, options) = (Vec::new(), Options::new());
        Self { values, width, is_renamed: false, has_marks: false, trees, options }
    }

    /// Sets the limits and the observer, for each rule that follows and for building the graph.
    ///
    /// With [`Options::since`], they all share one limit on time.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Keeps the arrays whose values first appear in order, row by row.
    pub fn renamed(self, is_renamed: bool) -> Self {
        Self { is_renamed, ..self }
    }

    /// Keeps the arrays in which `rule` is true at every cell. Calls add up.
    pub fn rule(self, mut rule: impl FnMut(&At) -> bool) -> Result<Self> {
        self.try_rule(|at| Ok(rule(at)))
    }

    /// The same as [`Self::rule`], for a rule that can fail. Its first error is returned.
    pub fn try_rule<E: From<Error>>(
        self,
        mut rule: impl FnMut(&At) -> Result<bool, E>,
    ) -> Result<Self, E> {
        self.with_tree_of(|at| Ok(rule(at)?.then_some(0)))
    }

    /// Gives each cell a number. Their sum is the array's mark, by which
    /// [`Walks::distribution`](crate::Walks::distribution) splits the count. Calls add up.
    pub fn mark(self, mut mark: impl FnMut(&At) -> u32) -> Result<Self> {
        self.try_mark(|at| Ok(mark(at)))
    }

    /// The same as [`Self::mark`], for a closure that can fail.
    pub fn try_mark<E: From<Error>>(
        self,
        mut mark: impl FnMut(&At) -> Result<u32, E>,
    ) -> Result<Self, E> {
        Self { has_marks: true, ..self }.with_tree_of(|at| mark(at).map(Some))
    }

    /// Builds the graph that is quickest to count on. A move is a row.
    ///
    /// It may take [several arcs](Graph::arcs_per_move) to fill a row, which its walks allow for.
    pub fn graph(&self) -> Result<Graph> {
        self.automaton()?.graph(&self.options)
    }

    /// Builds a graph in which one arc is a whole row. For wide arrays it has far more arcs.
    pub fn transfer_matrix(&self) -> Result<Graph> {
        self.automaton()?.transfer_matrix(&self.options)
    }

    /// Builds the automaton that reads these arrays cell by cell, with their marks.
    pub fn automaton(&self) -> Result<ArrayAutomaton> {
        self.check_size()?;
        let context = &Context::new(&self.options);
        context.stoppable("exploring", || {
            let mut diagrams = Diagrams::new(self.values, Watch::new(context));
            let (top_rows, later_row) = self.demands(&mut diagrams)?;
            let start = diagrams.product(top_rows, later_row)?;
            // A state is a node, and how many values may come next.
            let start = (start.node, if self.is_renamed { 1 } else { self.values });
            ArrayAutomaton::explore(self.width, start, context, |&(node, allowed), column| {
                let mut steps = Vec::new();
                for value in 0..allowed {
                    let mut edge = diagrams.after(node, value);
                    if column + 1 == self.width {
                        edge = diagrams.product(edge, later_row)?;
                    }
                    if let Some(mark) = edge.outcome() {
                        let allowed = (value + 2).clamp(allowed, self.values);
                        steps.push((value as u32, (edge.node, allowed), mark));
                    }
                }
                let ending = if column == 0 { diagrams.ending(node) } else { None };
                Ok((steps, ending))
            })
            .map(|automaton| automaton.marked(self.has_marks))
        })
    }

    fn with_tree_of<E: From<Error>>(
        mut self,
        rule: impl FnMut(&At) -> Result<Outcome, E>,
    ) -> Result<Self, E> {
        self.check_size()?;
        let context = &Context::new(&self.options);
        self.trees.push(inquiry::decision_tree(
            rule,
            self.values,
            self.width,
            Watch::new(context),
        )?);
        Ok(self)
    }

    fn check_size(&self) -> Result<()> {
        check_width(self.width)?;
        if self.values == 0 {
            return Err(Error::input("an array needs at least one value"));
        }
        if self.values > MAX_VALUES {
            return Err(Error::limit(format!("an array may have at most {MAX_VALUES} values")));
        }
        match self.trees.iter().map(|tree| tree.rows() * self.width).max() {
            Some(cells) if cells > MAX_SPANNED_CELLS => Err(Error::limit(format!(
                "the rows that a rule reads hold {cells} cells, and may hold {MAX_SPANNED_CELLS}; \
                 make the shorter side of the array its width"
            ))),
            _ => Ok(()),
        }
    }

    /// What the rules demand of an array from its first row on, and what each row adds to that.
    ///
    /// A cell's rule opens at the highest row that it reads. So the first demand is that of the
    /// cells which would read past the top edge.
    fn demands(&self, diagrams: &mut Diagrams<'_>) -> Result<(Edge, Edge)> {
        let mut forest = Forest::new(self.width);
        let roots = Vec::from_iter(self.trees.iter().map(|tree| forest.plant(tree)));
        let (mut top_rows, mut later_row) = (Edge::FREE, Edge::FREE);
        for left in 0..self.width {
            for (tree, &root) in self.trees.iter().zip(&roots) {
                for above in 0..=tree.rows_above {
                    let cell = forest.diagram(root, Position { above, left }, diagrams)?;
                    let all = if above < tree.rows_above { &mut top_rows } else { &mut later_row };
                    *all = diagrams.product(*all, cell)?;
                }
            }
        }
        Ok((top_rows, later_row))
    }
}
