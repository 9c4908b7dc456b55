//! The part of a graph within reach of one start, found in time that does not grow with the rest.

use crate::matrix::sparse::{SparseMatrix, Triplets};
use rustc_hash::FxHashMap;

/// The vertices within so many moves of a start, which becomes vertex 0, and the arcs to them.
pub(crate) struct Neighbourhood {
    pub(crate) matrix: SparseMatrix,
    /// Each vertex's number in the whole graph.
    originals: Vec<usize>,
}

impl Neighbourhood {
    pub(crate) fn of(whole: &SparseMatrix, start: usize, moves: usize) -> Self {
        let (mut originals, mut places) = (vec![start], FxHashMap::from_iter([(start, 0)]));
        let (mut triplets, mut layer) = (Triplets::default(), 0..1);
        for _ in 0..moves {
            for vertex in layer.clone() {
                for (next, entry) in whole.row(originals[vertex]) {
                    let place = *places.entry(next).or_insert_with(|| {
                        originals.push(next);
                        originals.len() - 1
                    });
                    triplets.push_wide(vertex, place, whole.value(entry));
                }
            }
            layer = layer.end..originals.len();
            if layer.is_empty() {
                break;
            }
        }
        Self { matrix: triplets.build(originals.len(), originals.len()), originals }
    }

    /// Its own numbers for those of the `sorted` vertices that it has.
    pub(crate) fn among(&self, sorted: &[usize]) -> Vec<usize> {
        let is_among = |place: &usize| sorted.binary_search(&self.originals[*place]).is_ok();
        (0..self.originals.len()).filter(is_among).collect()
    }
}
