//! The triangles of a simple graph, each found once, from its corner of least degree.
//!
//! Every edge is directed up in degree, so no vertex has over √(2m) arcs out of it. A triangle is then
//! a path of two arcs, a wedge, whose end is also next to its start (Chiba and Nishizeki, 1985).

use super::SparseMatrix;

/// Lists are copied in pieces of this many, so that most take one piece and no branch is mispredicted.
const PIECE: usize = 16;

/// For each vertex, its neighbours of higher degree. Ties go by index.
pub(crate) struct Upward {
    starts: Vec<u32>,
    /// A piece of padding follows the last list.
    heads: Vec<u32>,
}

impl Upward {
    pub(crate) fn of(matrix: &SparseMatrix) -> Self {
        let size = matrix.height();
        let degrees = Vec::from_iter((0..size).map(|vertex| matrix.span(vertex).len() as u32));
        let rank = |vertex: usize| u64::from(degrees[vertex]) << u32::BITS | vertex as u64;
        let (mut starts, mut heads, mut kept) = (vec![0], vec![0; matrix.len() / 2 + PIECE], 0);
        for vertex in 0..size {
            for &other in matrix.columns(vertex) {
                // A branch here would be mispredicted half of the time.
                heads[kept] = other;
                kept += usize::from(rank(other as usize) > rank(vertex));
            }
            starts.push(kept as u32);
        }
        Self { starts, heads }
    }

    #[inline(always)]
    fn span(&self, vertex: usize) -> std::ops::Range<usize> {
        self.starts[vertex] as usize..self.starts[vertex + 1] as usize
    }
}

/// One thread's room for the wedges from one vertex.
pub(crate) struct Wedges {
    is_neighbour: Vec<bool>,
    /// The ends of the wedges, in one list, and where those through each middle vertex stop.
    ends: Vec<u32>,
    stops: Vec<usize>,
    closed: Vec<(u32, u32)>,
}

impl Wedges {
    pub(crate) fn new(size: usize) -> Self {
        Self { is_neighbour: vec![false; size], ends: vec![], stops: vec![], closed: vec![] }
    }

    /// The other two corners of each triangle whose lowest corner is `low`.
    pub(crate) fn closed_at(&mut self, graph: &Upward, low: usize) -> &[(u32, u32)] {
        let middles = &graph.heads[graph.span(low)];
        self.closed.clear();
        if middles.len() < 2 {
            return &[];
        }
        self.gather(graph, middles);
        middles.iter().for_each(|&middle| self.is_neighbour[middle as usize] = true);
        let mut through = 0;
        for (at, &high) in self.ends.iter().enumerate() {
            if self.is_neighbour[high as usize] {
                through += self.stops[through..].iter().take_while(|&&stop| stop <= at).count();
                self.closed.push((middles[through], high));
            }
        }
        middles.iter().for_each(|&middle| self.is_neighbour[middle as usize] = false);
        &self.closed
    }

    /// Copying the lists before reading them lets their cache misses overlap.
    fn gather(&mut self, graph: &Upward, middles: &[u32]) {
        self.ends.clear();
        self.stops.clear();
        for &middle in middles {
            let span = graph.span(middle as usize);
            let stop = self.ends.len() + span.len();
            match span.len() {
                ..=PIECE => self.ends.extend_from_slice(&graph.heads[span.start..][..PIECE]),
                _ => self.ends.extend_from_slice(&graph.heads[span]),
            }
            self.ends.truncate(stop);
            self.stops.push(stop);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_triangle_is_found_once() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (size, percent) in [(1, 0), (3, 100), (20, 15), (64, 10), (64, 70), (40, 100)] {
            let mut rows = vec![0u64; size];
            for (a, b) in (0..size).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let edge = u64::from(rng.u8(..100) < percent);
                rows[a] |= edge << b;
                rows[b] |= edge << a;
            }
            let (graph, mut wedges) =
                (Upward::of(&SparseMatrix::of_bits(&rows)), Wedges::new(size));
            let mut found = Vec::new();
            for low in 0..size {
                let corners = |&(middle, high): &(u32, u32)| 1u64 << low | 1 << middle | 1 << high;
                found.extend(wedges.closed_at(&graph, low).iter().map(corners));
            }
            found.sort_unstable();
            let mut expected = Vec::new();
            for (a, b) in (0..size).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let thirds = (0..b).filter(|c| rows[a] >> b & (rows[a] & rows[b]) >> c & 1 == 1);
                expected.extend(thirds.map(|c| 1u64 << a | 1 << b | 1 << c));
            }
            assert_eq!(found, expected);
        }
    }
}
