//! Seeded random matrices, as lists of arcs.

use std::collections::BTreeSet;
use std::ops::Range;

pub type Arcs = Vec<(usize, usize, i64)>;

/// Out-degrees vary about `degree`: were they equal, every count would be a plain power.
pub fn scattered(size: usize, degree: usize, seed: u64) -> Arcs {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut row = |from: usize| {
        let (count, mut heads) = (rng.usize(1..2 * degree).min(size), BTreeSet::new());
        while heads.len() < count {
            heads.insert(rng.usize(..size));
        }
        heads.into_iter().map(move |to| (from, to, 1))
    };
    (0..size).flat_map(&mut row).collect()
}

pub fn filled(size: usize, entries: Range<i64>, seed: u64) -> Arcs {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..size * size).map(|at| (at / size, at % size, rng.i64(entries.clone()))).collect()
}
