//! The order of a graph that has no cycle, by Kahn's algorithm. The cost is linear.

use crate::matrix::sparse::SparseMatrix;

#[derive(Clone, Debug)]
pub(crate) struct TopologicalOrder {
    /// Each vertex comes after the columns of its row.
    pub(crate) vertices: Vec<u32>,
    /// The moves of the longest walk.
    pub(crate) longest_walk: usize,
}

impl TopologicalOrder {
    /// It is `None` if there is a cycle. `successors` is `matrix`, transposed.
    pub(crate) fn of(matrix: &SparseMatrix, successors: &SparseMatrix) -> Option<Self> {
        let size = matrix.height();
        let mut waiting = Vec::from_iter((0..size).map(|vertex| matrix.span(vertex).len() as u32));
        let mut vertices = Vec::from_iter((0..size as u32).filter(|&v| waiting[v as usize] == 0));
        // A level has the vertices whose longest walks from a source are equally long.
        let (mut level, mut levels) = (0..vertices.len(), 0usize);
        while !level.is_empty() {
            for at in level.clone() {
                successors.pulse(vertices[at] as usize);
                for &next in successors.columns(vertices[at] as usize) {
                    waiting[next as usize] -= 1;
                    if waiting[next as usize] == 0 {
                        vertices.push(next);
                    }
                }
            }
            (level, levels) = (level.end..vertices.len(), levels + 1);
        }
        let longest_walk = levels.saturating_sub(1);
        (vertices.len() == size).then_some(Self { vertices, longest_walk })
    }
}
