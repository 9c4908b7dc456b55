//! Strongly connected components, in linear time and without recursion.
//!
//! This is Tarjan's depth-first search (1972) with Pearce's economy (2016): one number for each
//! vertex is first its lowest link, and later its component.

use crate::matrix::sparse::SparseMatrix;
use crate::rational::by_halves;
use crate::ring::bigint::product;
use num_bigint::BigInt;
use num_integer::Integer;
use rustc_hash::FxHashMap;

/// The components of a square matrix, in the order that makes it block lower triangular.
///
/// An entry's column never lies in a later component than its row. So when a move takes x to M·x,
/// values flow only from earlier components to later ones.
#[derive(Clone, Debug)]
pub(crate) struct Components {
    component_of: Vec<u32>,
    /// The vertices, component by component, and rising within each.
    members: Vec<u32>,
    starts: Vec<u32>,
    /// Where each vertex stands among the members of its component.
    place_of: Vec<u32>,
}

impl Components {
    pub(crate) fn of(matrix: &SparseMatrix) -> Self {
        let (component_of, starts) = search(matrix);
        Self::new(component_of, starts)
    }

    /// The components when arcs may be followed either way, so that no entry lies between two.
    pub(crate) fn weak(matrix: &SparseMatrix) -> Self {
        // Each vertex points to an earlier one of its component, or else to itself.
        let mut leaders = Vec::from_iter(0..matrix.height() as u32);
        let root = |leaders: &mut [u32], mut vertex: usize| {
            while leaders[vertex] as usize != vertex {
                leaders[vertex] = leaders[leaders[vertex] as usize];
                vertex = leaders[vertex] as usize;
            }
            vertex
        };
        for (row, column, _) in matrix.entries() {
            let (a, b) = (root(&mut leaders, row), root(&mut leaders, column));
            leaders[a.max(b)] = a.min(b) as u32;
        }
        let (mut component_of, mut starts) = (Vec::with_capacity(leaders.len()), vec![0]);
        for leader in leaders {
            let component = component_of.get(leader as usize).copied().unwrap_or_else(|| {
                starts.push(0);
                starts.len() as u32 - 2
            });
            starts[component as usize + 1] += 1;
            component_of.push(component);
        }
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        Self::new(component_of, starts)
    }

    fn new(component_of: Vec<u32>, starts: Vec<u32>) -> Self {
        let mut filled = vec![0; starts.len() - 1];
        let (mut members, mut place_of) =
            (vec![0; component_of.len()], vec![0; component_of.len()]);
        for (vertex, &component) in component_of.iter().enumerate() {
            let place = &mut filled[component as usize];
            members[(starts[component as usize] + *place) as usize] = vertex as u32;
            place_of[vertex] = *place;
            *place += 1;
        }
        Self { component_of, members, starts, place_of }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn component_of(&self, vertex: usize) -> usize {
        self.component_of[vertex] as usize
    }

    /// The row of a vertex in its component's [block](Self::block).
    #[inline]
    pub(crate) fn place_of(&self, vertex: usize) -> usize {
        self.place_of[vertex] as usize
    }

    #[inline]
    pub(crate) fn members(&self, component: usize) -> &[u32] {
        &self.members[self.starts[component] as usize..self.starts[component + 1] as usize]
    }

    /// Whether a component holds a cycle: all do but single vertices without a loop.
    pub(crate) fn is_cyclic(&self, matrix: &SparseMatrix, component: usize) -> bool {
        match self.members(component) {
            [only] => matrix.columns(*only as usize).binary_search(only).is_ok(),
            _ => true,
        }
    }

    /// The most vertices on no cycle that one walk can pass.
    pub(crate) fn longest_passage(&self, matrix: &SparseMatrix) -> usize {
        let mut passages = vec![0u32; self.len()];
        for component in 0..self.len() {
            let onward = self.members(component).iter().flat_map(|&v| matrix.columns(v as usize));
            let longest = onward.map(|&next| passages[self.component_of(next as usize)]).max();
            passages[component] =
                longest.unwrap_or(0) + u32::from(!self.is_cyclic(matrix, component));
        }
        passages.into_iter().max().unwrap_or(0) as usize
    }

    /// The entries among the members of one component.
    pub(crate) fn block(&self, matrix: &SparseMatrix, component: usize) -> SparseMatrix {
        let members = self.members(component);
        matrix.selected(members, members.len(), |column| {
            (self.component_of(column) == component).then(|| self.place_of(column))
        })
    }

    /// The product of a component's entries, if it is one cycle and nothing more.
    pub(crate) fn cycle_weight(&self, matrix: &SparseMatrix, component: usize) -> Option<BigInt> {
        let mut weights = Vec::new();
        for &vertex in self.members(component) {
            let mut within =
                matrix.row(vertex as usize).filter(|arc| self.component_of(arc.0) == component);
            let (Some((_, entry)), None) = (within.next(), within.next()) else { return None };
            weights.extend((!matrix.is_all_ones()).then(|| matrix.value(entry)));
        }
        Some(by_halves(weights, &|a, b| product(&a, &b)).unwrap_or_else(|| 1.into()))
    }

    /// The greatest common divisor of the lengths of a component's cycles, or zero if it has none.
    pub(crate) fn period(&self, matrix: &SparseMatrix, component: usize) -> usize {
        const UNSEEN: u32 = u32::MAX;
        if !self.is_cyclic(matrix, component) {
            return 0;
        }
        let members = self.members(component);
        if members.len() == 1 {
            return 1;
        }
        let mut distances = vec![UNSEEN; members.len()];
        distances[0] = 0;
        let (mut queue, mut done, mut period) = (vec![members[0]], 0, 0);
        while let Some(&vertex) = queue.get(done).filter(|_| period != 1) {
            let onward = distances[self.place_of(vertex as usize)] + 1;
            matrix.pulse(vertex as usize);
            for &next in matrix.columns(vertex as usize) {
                if self.component_of(next as usize) != component {
                    continue;
                }
                let distance = &mut distances[self.place_of(next as usize)];
                if *distance == UNSEEN {
                    *distance = onward;
                    queue.push(next);
                } else {
                    period = period.gcd(&(onward - *distance));
                }
            }
            done += 1;
        }
        period as usize
    }
}

/// The distinct diagonal blocks of a square matrix, each with how often it occurs.
///
/// The characteristic polynomial is the product of theirs. A vertex on no cycle is the block `[0]`.
pub(crate) fn diagonal_blocks(matrix: &SparseMatrix) -> Vec<(SparseMatrix, usize)> {
    let components = Components::of(matrix);
    if components.len() == 1 {
        return vec![(matrix.clone(), 1)];
    }
    let (mut places, mut acyclic) = (FxHashMap::default(), 0);
    for component in 0..components.len() {
        if components.is_cyclic(matrix, component) {
            let block = components.block(matrix, component);
            places.entry(block).or_insert((component, 0)).1 += 1;
        } else {
            acyclic += 1;
        }
    }
    let mut blocks = Vec::from_iter(places);
    blocks.sort_unstable_by_key(|(_, (first, _))| *first);
    let zero = (acyclic > 0).then(|| (SparseMatrix::marking(&[], 1), acyclic));
    zero.into_iter().chain(blocks.into_iter().map(|(block, (_, times))| (block, times))).collect()
}

/// A vertex on the search's path.
struct Visit {
    vertex: u32,
    /// Its place in the order of discovery.
    order: u32,
    /// How many of its row's columns have been followed.
    followed: u32,
}

/// The component of each vertex, and how many vertices lie in the components before each.
fn search(matrix: &SparseMatrix) -> (Vec<u32>, Vec<u32>) {
    const UNSEEN: u32 = 0;
    // A finished vertex holds the complement of its component, which exceeds every live link.
    let mut links = vec![UNSEEN; matrix.height()];
    let (mut path, mut waiting) = (Vec::<Visit>::new(), Vec::new());
    let mut starts = vec![0u32];
    let mut live = 0;
    for root in 0..matrix.height() {
        let mut discovered = (links[root] == UNSEEN).then_some(root as u32);
        loop {
            if let Some(vertex) = discovered.take() {
                live += 1;
                links[vertex as usize] = live;
                path.push(Visit { vertex, order: live, followed: 0 });
                waiting.push(vertex);
            }
            let Some(visit) = path.last_mut() else { break };
            let vertex = visit.vertex as usize;
            let mut lowest = links[vertex];
            matrix.pulse(vertex);
            for &next in &matrix.columns(vertex)[visit.followed as usize..] {
                if links[next as usize] == UNSEEN {
                    discovered = Some(next);
                    break;
                }
                lowest = lowest.min(links[next as usize]);
                visit.followed += 1;
            }
            links[vertex] = lowest;
            if discovered.is_some() {
                continue;
            }
            if lowest == visit.order {
                let (component, size) = (starts.len() - 1, live - (lowest - 1));
                live = lowest - 1;
                for member in waiting.drain(live as usize..) {
                    links[member as usize] = !(component as u32);
                }
                starts.push(starts[component] + size);
            }
            path.pop();
        }
    }
    links.iter_mut().for_each(|link| *link = !*link);
    (links, starts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::sparse::Triplets;

    fn matrix(size: usize, arcs: impl IntoIterator<Item = (usize, usize)>) -> SparseMatrix {
        let mut triplets = Triplets::default();
        arcs.into_iter().for_each(|(row, column)| triplets.push(row, column, 1));
        triplets.build(size, size)
    }

    #[test]
    fn components_and_periods_agree_with_boolean_powers() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let size = rng.usize(1..10);
            let arcs = (0..rng.usize(0..2 * size)).map(|_| (rng.usize(..size), rng.usize(..size)));
            let matrix = matrix(size, arcs);
            let mut power = Vec::from_iter((0..size).map(|vertex| 1u32 << vertex));
            let (mut reached, mut periods) = (power.clone(), vec![0; size]);
            for moves in 1..=3 * size {
                let step = |row| matrix.row(row).fold(0, |ends, (column, _)| ends | power[column]);
                power = (0..size).map(step).collect();
                for vertex in 0..size {
                    reached[vertex] |= power[vertex];
                    if power[vertex] >> vertex & 1 == 1 {
                        periods[vertex] = periods[vertex].gcd(&moves);
                    }
                }
            }
            let components = Components::of(&matrix);
            let reaches = |a: usize, b: usize| reached[a] >> b & 1 == 1;
            for (a, period) in periods.into_iter().enumerate() {
                let own = components.component_of(a);
                assert_eq!(components.members(own)[components.place_of(a)], a as u32);
                assert_eq!(components.period(&matrix, own), period);
                for b in (0..size).filter(|&b| reaches(a, b)) {
                    assert!(components.component_of(b) <= own);
                    assert_eq!(components.component_of(b) == own, reaches(b, a));
                }
            }
        }
    }

    #[test]
    fn a_long_path_needs_no_stack() {
        let path = matrix(200_000, (1..200_000).map(|to| (to - 1, to)));
        assert_eq!(diagonal_blocks(&path), [(matrix(1, []), 200_000)]);
    }

    #[test]
    fn equal_blocks_are_counted_together() {
        let whole = matrix(6, [(0, 1), (1, 0), (1, 2), (2, 4), (4, 2), (3, 3), (5, 0)]);
        let swap = matrix(2, [(0, 1), (1, 0)]);
        let blocks = [(matrix(1, []), 1), (swap, 2), (matrix(1, [(0, 0)]), 1)];
        assert_eq!(diagonal_blocks(&whole), blocks);
    }
}
