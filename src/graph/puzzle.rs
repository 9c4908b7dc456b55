//! The graph of a sliding puzzle's positions.
//!
//! A breadth-first search from the solved position reaches half of all arrangements, and numbers
//! them as it goes. It costs a hash look-up for each arc.

use crate::machine::heartbeat::{pulse_at, pulsing};
use crate::matrix::limits;
use crate::matrix::sparse::Triplets;
use crate::{Context, Error, Graph, Result};
use rustc_hash::FxHashMap;

/// A position's label, and its places in the search's list and table.
const BYTES_PER_POSITION: f64 = 100.0;

/// A position is one word, with so many bits for the tile on each cell.
const CELL_BITS: usize = 4;

/// Down and right, for each way that the blank moves. Their order fixes that of the vertices.
const SLIDES: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// The positions that can be solved, with an edge for each slide.
///
/// The solved position, with the blank last, has the label `solved`. Any other's label is its tiles
/// run together. Puzzles of more than ten cells fail with [`Limit`](crate::ErrorKind::Limit).
///
/// ```
/// let graph = matwalk::slide::graph(2, 3)?;
/// assert_eq!(graph.vertex_count(), 360);
/// assert!(graph.vertex("solved").is_some() && graph.vertex("123405").is_some());
/// # Ok::<(), matwalk::Error>(())
/// ```
pub fn graph(rows: usize, columns: usize) -> Result<Graph> {
    within(rows, columns, &Context::default())
}

/// The same, within the memory limit of `context`.
pub(crate) fn within(rows: usize, columns: usize, context: &Context) -> Result<Graph> {
    require_sides(rows, columns)?;
    let cells = rows.saturating_mul(columns);
    // Half of all arrangements can be solved. So many factors are already past any limit.
    let factors = (3..=cells).take(f64::MAX_10_EXP as usize);
    let vertices: f64 = factors.map(|factor| factor as f64).product();
    let mean_degree = 4.0 - 2.0 / rows as f64 - 2.0 / columns as f64;
    limits::admit_within(vertices, vertices * mean_degree, vertices * BYTES_PER_POSITION, context)?;

    // Each position is kept beside the blank's cell.
    let solved: u64 = (1..cells).map(|tile| (tile as u64) << (CELL_BITS * (tile - 1))).sum();
    let mut positions = vec![(solved, cells - 1)];
    let mut numbers = FxHashMap::with_capacity_and_hasher(vertices as usize, Default::default());
    numbers.insert(solved, 0);
    let (mut arcs, mut from) = (Triplets::default(), 0);
    while let Some(&(tiles, blank)) = positions.get(from) {
        pulse_at(from);
        for cell in neighbours(blank, rows, columns) {
            let tile = tile_on(tiles, cell);
            let next = tiles ^ tile << (CELL_BITS * cell) ^ tile << (CELL_BITS * blank);
            let to = *numbers.entry(next).or_insert_with(|| {
                positions.push((next, cell));
                positions.len() - 1
            });
            arcs.push(from, to, 1);
        }
        from += 1;
    }
    drop(numbers);

    let label = |&(tiles, _): &(u64, usize)| {
        (0..cells).map(|cell| char::from(b'0' + tile_on(tiles, cell) as u8)).collect()
    };
    let labels = std::iter::once("solved".into()).chain(pulsing(&positions[1..]).map(label));
    Ok(Graph::with_labels(arcs.build(from, from), labels.collect()))
}

/// Refuses a board on which tiles cannot pass each other.
pub(crate) fn require_sides(rows: usize, columns: usize) -> Result<()> {
    if rows < 2 || columns < 2 {
        return Err(Error::input(format!(
            "a sliding puzzle needs at least 2 rows and 2 columns, and this one is {rows}x{columns}"
        )));
    }
    Ok(())
}

fn tile_on(tiles: u64, cell: usize) -> u64 {
    tiles >> (CELL_BITS * cell) & ((1 << CELL_BITS) - 1)
}

fn neighbours(cell: usize, rows: usize, columns: usize) -> impl Iterator<Item = usize> {
    SLIDES.into_iter().filter_map(move |(down, right)| {
        let row = (cell / columns).checked_add_signed(down).filter(|&row| row < rows)?;
        let column =
            (cell % columns).checked_add_signed(right).filter(|&column| column < columns)?;
        Some(row * columns + column)
    })
}

#[cfg(test)]
mod tests {
    /// The residue is from SciPy, on a matrix that was built apart from this one.
    #[test]
    fn a_plain_loop_counts_the_ways_back_to_the_solved_eight_puzzle() {
        const PRIME: u64 = 1_000_000_007;
        let graph = super::graph(3, 3).unwrap();
        let (solved, mut counts) = (graph.vertex("solved").unwrap(), vec![0; graph.vertex_count()]);
        counts[solved] = 1;
        for _ in 0..1000 {
            let arrivals =
                |to| graph.matrix().columns(to).iter().map(|&from| counts[from as usize]);
            counts = (0..counts.len()).map(|to| arrivals(to).sum::<u64>() % PRIME).collect();
        }
        assert_eq!(counts[solved], 429_485_347);
    }
}
