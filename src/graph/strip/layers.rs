//! A row of a strip as a product of sparse matrices, and the choice of which to multiply out.
//!
//! Each matrix costs a pass over its vertices as well as its arcs. One cell has so few arcs that a
//! few cells together are quicker, though a whole row of a wide strip is far slower.

use crate::graph::Graph;
use crate::graph::explore::Arc;
use crate::machine::heartbeat::pulsing;
use crate::matrix::limits::MAX_ARCS;
use crate::matrix::sparse::{SparseMatrix, Triplets, Values};
use crate::progress::Progress;
use crate::report::rough;
use crate::{Context, Error, Result};

/// What it costs to step one vertex, and one matrix of any size, in arcs.
const VERTEX_COST: usize = 4;
const LAYER_COST: usize = 200;

/// Larger entries would leave the limbs of a step too little room to add up without carrying.
const MAX_ENTRY_BITS: u64 = 12;

/// The peak while two matrices are multiplied, for each path through both.
const BYTES_PER_PATH: f64 = 48.0;

pub(super) struct Layers {
    /// Each leads from its layer to the next, and the last leads back to the first.
    steps: Vec<SparseMatrix>,
    /// The accepted vertices of the first layer. Its vertex 0 is the start.
    ends: Vec<usize>,
}

impl Layers {
    /// Sorts states by their `columns`, and drops those that lead to no end. A tag counts ways.
    pub(super) fn of(
        width: usize,
        columns: &[usize],
        arcs: &[Arc],
        ends: &[usize],
        context: &Context,
    ) -> Result<Self> {
        let progress = Progress::of(context, "trimming");
        let is_useful = leading_to(ends, columns.len(), arcs);
        let mut sizes = vec![0; width];
        let mut places = vec![0; columns.len()];
        for state in pulsing(0..columns.len()).filter(|&state| state == 0 || is_useful[state]) {
            places[state] = sizes[columns[state]];
            sizes[columns[state]] += 1;
        }
        let mut steps = vec![Triplets::default(); width];
        for arc in pulsing(arcs).filter(|arc| is_useful[arc.to as usize]) {
            let (from, to) = (arc.from as usize, arc.to as usize);
            steps[columns[from]].push(places[from], places[to], arc.tag.into());
        }
        let steps = steps.into_iter().enumerate().map(|(column, step)| {
            progress.report(column as f64 / width as f64)?;
            Ok(step.build(sizes[column], sizes[(column + 1) % width]))
        });
        let ends = ends.iter().map(|&end| places[end]).collect();
        Ok(Self { steps: steps.collect::<Result<_>>()?, ends })
    }

    /// Multiplies neighbours in pairs, round after round, while that makes a row cheaper.
    pub(super) fn fused_where_it_pays(mut self, context: &Context) -> Result<Self> {
        loop {
            let before = self.steps.len();
            let mut steps = std::mem::take(&mut self.steps).into_iter().peekable();
            while let Some(first) = steps.next() {
                self.steps.push(match steps.next_if(|second| pays(&first, second, context)) {
                    Some(second) => product(&first, &second, context)?,
                    None => first,
                });
            }
            if self.steps.len() == before {
                return Ok(self);
            }
        }
    }

    pub(super) fn fused_into_one(mut self, context: &Context) -> Result<Self> {
        let first = self.steps.remove(0);
        let row = self.steps.iter().try_fold(first, |done, next| product(&done, next, context))?;
        Ok(Self { steps: vec![row], ..self })
    }

    /// One graph of all the layers, in order.
    pub(super) fn into_graph(mut self) -> Graph {
        let moves = self.steps.len();
        if moves == 1 {
            return Graph::from_sparse(self.steps.remove(0)).starting_at_zero(self.ends, 1);
        }
        let count = self.steps.iter().map(SparseMatrix::height).sum();
        let (mut arcs, mut first) = (Triplets::default(), 0);
        for step in self.steps {
            let next = (first + step.height()) % count;
            for (from, to, entry) in step.entries() {
                arcs.push_wide(first + from, next + to, step.value(entry));
            }
            first += step.height();
        }
        Graph::from_sparse(arcs.build(count, count)).starting_at_zero(self.ends, moves)
    }
}

/// Which of `count` states have a route to one of the `ends`.
pub(super) fn leading_to(ends: &[usize], count: usize, arcs: &[Arc]) -> Vec<bool> {
    let mut reversed = Triplets::default();
    pulsing(arcs).for_each(|arc| reversed.push(arc.to as usize, arc.from as usize, 1));
    let predecessors = reversed.build(count, count);
    let (mut is_useful, mut waiting) = (vec![false; count], ends.to_vec());
    ends.iter().for_each(|&end| is_useful[end] = true);
    while let Some(state) = waiting.pop() {
        predecessors.pulse(state);
        for (earlier, _) in predecessors.row(state) {
            if !std::mem::replace(&mut is_useful[earlier], true) {
                waiting.push(earlier);
            }
        }
    }
    is_useful
}

/// How many routes take an arc of `first` and then one of `second`. The product has no more arcs.
fn paths(first: &SparseMatrix, second: &SparseMatrix) -> usize {
    first.entries().map(|(_, middle, _)| second.span(middle).len()).sum()
}

fn fits(paths: usize, context: &Context) -> bool {
    paths <= MAX_ARCS && context.fits_memory(paths as f64 * BYTES_PER_PATH)
}

fn pays(first: &SparseMatrix, second: &SparseMatrix, context: &Context) -> bool {
    let apart = first.len() + second.len() + VERTEX_COST * second.height() + LAYER_COST;
    let paths = paths(first, second);
    let together = paths.min(first.height() * second.width());
    together <= apart && first.bits() + second.bits() <= MAX_ENTRY_BITS && fits(paths, context)
}

fn product(first: &SparseMatrix, second: &SparseMatrix, context: &Context) -> Result<SparseMatrix> {
    const ROWS_BETWEEN_REPORTS: usize = 256;
    let paths = paths(first, second);
    if !fits(paths, context) {
        return Err(Error::limit(format!(
            "the matrix for a whole row needs some {} entries, which are too many to hold; \
             counting does not need that matrix",
            rough(paths as f64)
        )));
    }
    let progress = Progress::of(context, "joining cells");
    let narrow = match (first.values(), second.values()) {
        (Values::Narrow(a), Values::Narrow(b))
            if first.bits() + second.bits() < i64::BITS.into() =>
        {
            Some((a, b))
        }
        _ => None,
    };
    let mut arcs = Triplets::default();
    for from in 0..first.height() {
        if from.is_multiple_of(ROWS_BETWEEN_REPORTS) {
            progress.report(from as f64 / first.height() as f64)?;
        }
        for (middle, i) in first.row(from) {
            for (to, j) in second.row(middle) {
                match narrow {
                    Some((a, b)) => arcs.push(from, to, a[i] * b[j]),
                    None => arcs.push_wide(from, to, first.value(i) * second.value(j)),
                }
            }
        }
    }
    Ok(arcs.build(first.height(), second.width()))
}
