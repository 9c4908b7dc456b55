//! Words, arrays, tilings and `Graph::explore`.

mod arrays;
mod brute_force;
#[cfg(feature = "cli")]
mod command;
mod explore;
mod mistakes;
#[cfg(feature = "cli")]
mod oeis;

use matwalk::Graph;
use num_traits::ToPrimitive;

/// The counts for the lengths from 0 to `last`.
fn counts(graph: &Graph, last: usize) -> Vec<u64> {
    let series = graph.walks().moves_in(0..=last).series().unwrap();
    series.iter().map(|count| count.to_u64().unwrap()).collect()
}
