//! Splitting a system into parts between which no walk passes, and finding the parts that are equal.
//!
//! Any walk stays within a weak component. A closed walk stays within a strong one, and its length is
//! a multiple of that component's period.

use super::components::Components;
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::matrix::system::{Pairing, System};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A system that one or more parts have in common.
#[derive(Clone, Debug)]
pub(crate) struct PartClass {
    pub(crate) system: System,
    /// Its counts are zero unless the moves are a multiple of this.
    pub(crate) period: usize,
    /// Whether it stands for bare cycles, as one loop that takes a whole period. Then each of their
    /// right vectors has that loop's count.
    pub(crate) is_cycle: bool,
    /// How often its answer counts toward a total.
    pub(crate) times: usize,
}

/// One part: its class, and which of the whole system's right vectors and left vectors are its own.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) class: usize,
    right_vectors: Range<usize>,
    left_vectors: Range<usize>,
}

/// The parts that a system splits into.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    pub(crate) classes: Vec<PartClass>,
    /// The parts are listed only if the answer is not a total, which needs just their classes.
    pub(crate) parts: Vec<Part>,
    /// The right vectors and left vectors of all the parts.
    lines: Vec<u32>,
    /// Whether there is nothing to split off. Then the period is all that has been learnt.
    pub(crate) is_whole: bool,
}

impl Parts {
    pub(crate) fn right_vectors(&self, part: &Part) -> &[u32] {
        &self.lines[part.right_vectors.clone()]
    }

    pub(crate) fn left_vectors(&self, part: &Part) -> &[u32] {
        &self.lines[part.left_vectors.clone()]
    }

    /// The weak components that have both a right vector and a left vector.
    pub(crate) fn of(system: &System) -> Self {
        let components = Components::weak(&system.matrix);
        if components.len() == 1 {
            return Splitter::whole(system, 1);
        }
        let mut splitter = Splitter::new(system, &components);
        (0..components.len()).for_each(|component| splitter.add_block(component, 1));
        splitter.parts
    }

    /// The strong components that hold a right vector. The system must ask for closed walks.
    pub(crate) fn of_closed_walks(system: &System, components: &Components) -> Self {
        let (matrix, mut splitter) = (&system.matrix, Splitter::new(system, components));
        for component in 0..components.len() {
            if !components.is_cyclic(matrix, component) {
                // Its one closed walk has no moves, as if it had a loop of weight zero.
                splitter.add_cycle(component, BigInt::ZERO);
                continue;
            }
            match components.cycle_weight(matrix, component) {
                Some(weight) if system.dimension() > 1 => splitter.add_cycle(component, weight),
                _ if components.len() == 1 => {
                    return Splitter::whole(system, components.period(matrix, component));
                }
                _ => splitter.add_block(component, components.period(matrix, component)),
            }
        }
        splitter.parts
    }
}

/// Gathers the parts one component at a time, and gives equal ones the same class.
struct Splitter<'a> {
    system: &'a System,
    components: &'a Components,
    /// For each vertex, the right vectors that hold it, and the left vectors.
    rights_at: SparseMatrix,
    lefts_at: SparseMatrix,
    blocks: FxHashMap<[SparseMatrix; 3], usize>,
    cycles: FxHashMap<(usize, BigInt), usize>,
    parts: Parts,
}

impl<'a> Splitter<'a> {
    fn new(system: &'a System, components: &'a Components) -> Self {
        let (rights_at, lefts_at) =
            (system.right_vectors.transposed(), system.left_vectors.transposed());
        let (blocks, cycles, parts) = Default::default();
        Self { system, components, rights_at, lefts_at, blocks, cycles, parts }
    }

    fn whole(system: &System, period: usize) -> Parts {
        let class = PartClass { system: system.clone(), period, is_cycle: false, times: 1 };
        Parts { classes: vec![class], is_whole: true, ..Parts::default() }
    }

    /// The right vectors or left vectors that touch a component, in order.
    fn lines(&self, lines_at: &SparseMatrix, component: usize) -> Vec<u32> {
        let members = self.components.members(component).iter();
        let mut lines =
            Vec::from_iter(members.flat_map(|&v| lines_at.columns(v as usize)).copied());
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    fn add_block(&mut self, component: usize, period: usize) {
        let mut right_vectors = self.lines(&self.rights_at, component);
        let mut left_vectors = self.lines(&self.lefts_at, component);
        if self.system.pairing != Pairing::Every {
            right_vectors.retain(|right| left_vectors.binary_search(right).is_ok());
            left_vectors.clone_from(&right_vectors);
        }
        if right_vectors.is_empty() || left_vectors.is_empty() {
            return;
        }
        let within = |lines_at: &SparseMatrix, lines: &[u32]| {
            let place = |line: usize| lines.binary_search(&(line as u32)).ok();
            lines_at.selected(self.components.members(component), lines.len(), place).transposed()
        };
        let block = self.components.block(&self.system.matrix, component);
        let key =
            [block, within(&self.rights_at, &right_vectors), within(&self.lefts_at, &left_vectors)];
        let classes = &mut self.parts.classes;
        let class = *self.blocks.entry(key).or_insert_with_key(|key| {
            let [matrix, right_vectors, left_vectors] = key.clone();
            let system = System::new(matrix, right_vectors, left_vectors, self.system.pairing);
            classes.push(PartClass { system, period, is_cycle: false, times: 0 });
            classes.len() - 1
        });
        self.add(class, 1, &right_vectors, &left_vectors);
    }

    fn add_cycle(&mut self, component: usize, weight: BigInt) {
        let right_vectors = self.lines(&self.rights_at, component);
        if right_vectors.is_empty() {
            return;
        }
        let (key, classes) =
            ((self.components.members(component).len(), weight), &mut self.parts.classes);
        let class = *self.cycles.entry(key).or_insert_with_key(|(period, weight)| {
            let (mut matrix, ends) = (Triplets::default(), SparseMatrix::identity(1));
            matrix.push_wide(0, 0, weight.clone());
            let system = System::new(matrix.build(1, 1), ends.clone(), ends, Pairing::Total);
            classes.push(PartClass { system, period: *period, is_cycle: true, times: 0 });
            classes.len() - 1
        });
        self.add(class, right_vectors.len(), &right_vectors, &[]);
    }

    fn add(&mut self, class: usize, times: usize, right_vectors: &[u32], left_vectors: &[u32]) {
        let Parts { classes, parts, lines, .. } = &mut self.parts;
        classes[class].times += times;
        if self.system.pairing != Pairing::Total {
            let [right_vectors, left_vectors] = [right_vectors, left_vectors].map(|own| {
                lines.extend(own);
                lines.len() - own.len()..lines.len()
            });
            parts.push(Part { class, right_vectors, left_vectors });
        }
    }
}
