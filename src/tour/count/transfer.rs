//! The transfer matrix of a strip: a vertex for each state before each row, an arc for each step.
//!
//! The tours of n columns are the walks of n·w moves from the empty state to the finished one.

use super::frontier::{CellStep, State, StateBatch};
use super::state_table::StateTable;
use crate::Result;
use crate::matrix::sparse::{SparseMatrix, Triplets};

const STATES_PER_BATCH: usize = 1 << 10;

pub(super) struct Transfer {
    pub matrix: SparseMatrix,
    pub start: usize,
    pub finish: usize,
}

/// The states before one row, and the arcs from those expanded so far to the next row's.
#[derive(Default)]
struct RowLayer {
    table: StateTable,
    expanded: usize,
    arcs: Vec<[u32; 2]>,
}

/// Finds every state of an endless strip. `watch` is told how many are done, and may stop it.
pub(super) fn build(
    width: usize,
    open: bool,
    watch: impl Fn(usize) -> Result<()>,
) -> Result<Transfer> {
    let steps: Vec<CellStep> =
        (0..width).map(|row| CellStep::new(width, row, [usize::MAX; 2])).collect();
    let mut layers: Vec<RowLayer> = steps.iter().map(|_| RowLayer::default()).collect();
    let [start, finish] =
        [State::start(open), State::TOUR].map(|state| layers[0].table.number(state));
    let mut batch = StateBatch::default();
    while let Some(row) =
        layers.iter().position(|layer| layer.expanded < layer.table.states().len())
    {
        let RowLayer { table, expanded, .. } = &mut layers[row];
        let first = *expanded;
        *expanded = table.states().len().min(first + STATES_PER_BATCH);
        steps[row].expand(table.states()[first..*expanded].iter().copied(), &mut batch);
        // Settling them all first lets the look-ups wait for memory together.
        let settle = |(&state, &source)| Some((steps[row].settle(state)?, source));
        let settled: Vec<(State, u32)> =
            batch.states.iter().zip(&batch.sources).filter_map(settle).collect();
        for (state, source) in settled {
            let target = layers[(row + 1) % width].table.number(state);
            layers[row].arcs.push([first as u32 + source, target as u32]);
        }
        watch(layers.iter().map(|layer| layer.expanded).sum())?;
    }
    let mut firsts = vec![0];
    for layer in &layers {
        firsts.push(firsts[firsts.len() - 1] + layer.expanded);
    }
    let mut triplets = Triplets::default();
    for (row, layer) in layers.into_iter().enumerate() {
        for [source, target] in layer.arcs {
            triplets.push(
                firsts[row] + source as usize,
                firsts[(row + 1) % width] + target as usize,
                1,
            );
        }
    }
    Ok(Transfer { matrix: triplets.build(firsts[width], firsts[width]), start, finish })
}
