//! Merging vertices that always hold the same value.
//!
//! A partition is equitable when, within each class, the right vectors agree and every row has the same sum
//! over each class. Then a state that is constant on classes stays so, and one value a class does.
//!
//! The coarsest one is found by splitting classes on a hash of those sums. The largest part of a
//! class keeps its name, so each arc is looked at O(log n) times (Hopcroft). The result is then
//! checked exactly: a hash collision can cost the reduction, never the answer.

use super::System;
use crate::matrix::sparse::{SparseMatrix, Values};
use std::ops::Range;

/// The system with one vertex for each class, if that is smaller. `successors` is its matrix,
/// transposed.
pub(super) fn merged(system: &System, successors: &SparseMatrix) -> Option<System> {
    let Partition { class_of, members, classes, .. } = Partition::coarsest(system, successors);
    let (size, count) = (system.dimension(), classes.len());
    if count == size {
        return None;
    }
    // Numbering classes by their first vertices keeps neighbours close in memory.
    let (mut names, mut firsts) = (vec![None; count], Vec::with_capacity(count));
    let class: Vec<usize> = (0..members.len())
        .map(|vertex| {
            *names[class_of[vertex] as usize].get_or_insert_with(|| {
                firsts.push(vertex);
                firsts.len() - 1
            })
        })
        .collect();
    let by_class =
        |rows: &SparseMatrix| rows.mapped(rows.height(), count, |row, v| Some((row, class[v])));
    let (sums, right_vectors) = (by_class(&system.matrix), system.right_vectors.transposed());
    let is_like_first = |vertex: usize| {
        let first = firsts[class[vertex]];
        sums.rows_match(vertex, first) && right_vectors.rows_match(vertex, first)
    };
    (0..size).all(is_like_first).then(|| {
        let of_first = |vertex: usize| Some(class[vertex]).filter(|&class| firsts[class] == vertex);
        let matrix = sums.mapped(count, count, |vertex, column| Some((of_first(vertex)?, column)));
        let right_vectors = right_vectors
            .mapped(right_vectors.width(), count, |vertex, right| Some((right, of_first(vertex)?)));
        System::new(matrix, right_vectors, by_class(&system.left_vectors), system.pairing)
    })
}

struct Partition {
    class_of: Vec<u32>,
    /// The vertices, class by class, and where each stands there.
    members: Vec<u32>,
    place_of: Vec<u32>,
    classes: Vec<Range<usize>>,
    /// How many vertices at the front of each class have a hash that has changed.
    touched: Vec<usize>,
    /// The classes that have any such vertex.
    pending: Vec<usize>,
    /// How a vertex's hash has changed since its class was last split.
    changes: Vec<u64>,
}

impl Partition {
    fn coarsest(system: &System, successors: &SparseMatrix) -> Self {
        let size = system.dimension();
        let mut partition = Self {
            class_of: vec![0; size],
            members: (0..size as u32).collect(),
            place_of: (0..size as u32).collect(),
            classes: Vec::from_iter(Some(0..size)),
            touched: vec![0],
            pending: Vec::new(),
            changes: vec![0; size],
        };
        for right in 0..system.right_vectors.height() {
            partition.notify(&system.right_vectors, right, key(size + right));
        }
        // The first split is on the right vectors alone, so that a table is done with at once.
        let mut moved = partition.split_pending();
        if partition.classes.len() < size {
            (0..size).for_each(|vertex| partition.notify(successors, vertex, key(0)));
        }
        while partition.classes.len() < size && !(moved.is_empty() && partition.pending.is_empty())
        {
            for (vertex, from) in moved {
                let to = partition.class_of[vertex] as usize;
                partition.notify(successors, vertex, key(to).wrapping_sub(key(from)));
            }
            moved = partition.split_pending();
        }
        partition
    }

    /// Adds `change`, times the entry, to the hash of each vertex in a row.
    fn notify(&mut self, matrix: &SparseMatrix, row: usize, change: u64) {
        matrix.pulse(row);
        for (vertex, entry) in matrix.row(row) {
            let class = self.class_of[vertex] as usize;
            if self.classes[class].len() == 1 {
                continue;
            }
            self.changes[vertex] =
                self.changes[vertex].wrapping_add(change.wrapping_mul(weight(matrix, entry)));
            let (place, front) =
                (self.place_of[vertex] as usize, self.classes[class].start + self.touched[class]);
            if place >= front {
                if self.touched[class] == 0 {
                    self.pending.push(class);
                }
                self.touched[class] += 1;
                self.members.swap(place, front);
                self.place_of[self.members[place] as usize] = place as u32;
                self.place_of[vertex] = front as u32;
            }
        }
    }

    /// Splits each touched class by hash. Gives the vertices that changed class, and their old one.
    fn split_pending(&mut self) -> Vec<(usize, usize)> {
        let (mut moved, mut parts) = (Vec::new(), Vec::new());
        while let Some(class) = self.pending.pop() {
            let (all, changes) = (self.classes[class].clone(), &mut self.changes);
            let front = all.start..all.start + std::mem::take(&mut self.touched[class]);
            // Changes that cancelled out go last, beside the untouched vertices that they match.
            self.members[front.clone()].sort_unstable_by_key(|&vertex| !changes[vertex as usize]);
            parts.clear();
            let mut start = all.start;
            for part in self.members[front.clone()]
                .chunk_by(|&a, &b| changes[a as usize] == changes[b as usize])
            {
                if changes[part[0] as usize] != 0 {
                    parts.push(start..start + part.len());
                    start += part.len();
                }
            }
            parts.extend(Some(start..all.end).filter(|rest| !rest.is_empty()));
            for place in front {
                let vertex = self.members[place] as usize;
                (self.place_of[vertex], changes[vertex]) = (place as u32, 0);
            }
            let largest =
                (0..parts.len()).max_by_key(|&at| parts[at].len()).expect("a class has members");
            self.classes[class] = parts.swap_remove(largest);
            for part in parts.drain(..) {
                for &vertex in &self.members[part.clone()] {
                    self.class_of[vertex as usize] = self.classes.len() as u32;
                    moved.push((vertex as usize, class));
                }
                self.classes.push(part);
                self.touched.push(0);
            }
        }
        moved
    }
}

/// A fixed random-looking word for each number: the finaliser of Steele, Lea and Flood's SplitMix.
fn key(number: usize) -> u64 {
    let mut word = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

/// An entry modulo 2^64. Equal sums of entries then give equal sums of words.
#[inline]
fn weight(matrix: &SparseMatrix, entry: usize) -> u64 {
    if matrix.is_all_ones() {
        return 1;
    }
    match matrix.values() {
        Values::Narrow(values) => values[entry] as u64,
        Values::Wide(values) => {
            let low = values[entry].iter_u64_digits().next().unwrap_or(0);
            if values[entry].sign() == num_bigint::Sign::Minus { low.wrapping_neg() } else { low }
        }
    }
}
