//! How large a board, or any other graph, may be.

use crate::report::{rough, size};
use crate::{Context, Error, Options, Result};

pub(crate) const MAX_VERTICES: usize = 20_000_000;
pub(crate) const MAX_ARCS: usize = 200_000_000;

/// Where a vertex's row starts, and its cell if it lies on a board.
const BYTES_PER_VERTEX: f64 = 12.0;

/// An arc with no weight, at the peak while its graph is built. Its row and its column take 4 bytes
/// each, in vectors that may have reserved as much again, and sorting copies the column.
const BYTES_PER_ARC: f64 = 2.0 * (4.0 + 4.0) + 4.0;

/// What a weight adds to that: 8 bytes in another such vector, and 8 in the sorted copy.
pub(crate) const BYTES_PER_WEIGHT: f64 = 2.0 * 8.0 + 8.0;

/// A label that is a word: a short string, and its place in the table that numbers the labels.
pub(crate) const BYTES_PER_NAME: f64 = 100.0;

/// Refuses a graph that is past the limits, or that the free memory cannot hold, before it is built.
pub(crate) fn admit(vertices: f64, arcs: f64) -> Result<()> {
    admit_within(vertices, arcs, 0.0, &Context::default())
}

/// The same, within the memory limit of `context` and with `more_bytes` for text, labels or weights.
pub(crate) fn admit_within(
    vertices: f64,
    arcs: f64,
    more_bytes: f64,
    context: &Context,
) -> Result<()> {
    admit_counts(vertices, arcs)?;
    let bytes = vertices * BYTES_PER_VERTEX + arcs * BYTES_PER_ARC + more_bytes;
    admit_bytes(bytes, "this graph", context)
}

/// Refuses more vertices or arcs than any graph may have.
pub(crate) fn admit_counts(vertices: f64, arcs: f64) -> Result<()> {
    for (count, limit, what) in [(vertices, MAX_VERTICES, "vertices"), (arcs, MAX_ARCS, "arcs")] {
        if count > limit as f64 {
            return Err(past(count, limit, what));
        }
    }
    Ok(())
}

/// Refuses an input, called `what`, that needs more memory than `context` allows.
pub(crate) fn admit_bytes(bytes: f64, what: &str, context: &Context) -> Result<()> {
    if context.fits_memory(bytes) {
        return Ok(());
    }
    let (need, limit) = (size(bytes), size(context.memory_limit() as f64));
    Err(Error::limit(format!(
        "{what} may need {need} of memory, and the limit is {limit} (`Options::max_memory`)"
    )))
}

pub(crate) fn past(count: f64, limit: usize, what: &str) -> Error {
    let count = rough(count.min(f64::MAX));
    Error::limit(format!("{count} {what} are more than the limit of {limit}; use a smaller graph"))
}

impl Options {
    /// Refuses so many bytes if they are past the limit, and calls them `what`.
    ///
    /// The limit covers what a call itself holds. This applies it to memory that the library cannot
    /// see, such as what the states of [`Graph::try_explore`](crate::Graph::try_explore) point to.
    pub fn admit_memory(&self, bytes: u64, what: &str) -> Result<()> {
        admit_bytes(bytes as f64, what, &Context::new(self))
    }
}
