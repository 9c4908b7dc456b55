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
    /// seeds has that loop's count.
    pub(crate) is_cycle: bool,
    /// How often its answer counts toward a total.
    pub(crate) times: usize,
}

/// One part: its class, and which of the whole system's seeds and probes are its own.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) class: usize,
    seeds: Range<usize>,
    probes: Range<usize>,
}

/// The parts that a system splits into.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    pub(crate) classes: Vec<PartClass>,
    /// The parts are listed only if the answer is not a total, which needs just their classes.
    pub(crate) parts: Vec<Part>,
    /// The seeds and probes of all the parts.
    lines: Vec<u32>,
    /// Whether there is nothing to split off. Then the period is all that has been learnt.
    pub(crate) is_whole: bool,
}

impl Parts {
    pub(crate) fn seeds(&self, part: &Part) -> &[u32] {
        &self.lines[part.seeds.clone()]
    }

    pub(crate) fn probes(&self, part: &Part) -> &[u32] {
        &self.lines[part.probes.clone()]
    }

    /// The weak components that have both a seed and a probe.
    pub(crate) fn of(system: &System) -> Self {
        let components = Components::weak(&system.matrix);
        if components.len() == 1 {
            return Splitter::whole(system, 1);
        }
        let mut splitter = Splitter::new(system, &components);
        (0..components.len()).for_each(|component| splitter.add_block(component, 1));
        splitter.parts
    }

    /// The strong components that hold a seed. The system must ask for closed walks.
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
    /// For each vertex, the seeds that hold it, and the probes.
    seeds_at: SparseMatrix,
    probes_at: SparseMatrix,
    blocks: FxHashMap<[SparseMatrix; 3], usize>,
    cycles: FxHashMap<(usize, BigInt), usize>,
    parts: Parts,
}

impl<'a> Splitter<'a> {
    fn new(system: &'a System, components: &'a Components) -> Self {
        let (seeds_at, probes_at) = (system.seeds.transposed(), system.probes.transposed());
        let (blocks, cycles, parts) = Default::default();
        Self { system, components, seeds_at, probes_at, blocks, cycles, parts }
    }

    fn whole(system: &System, period: usize) -> Parts {
        let class = PartClass { system: system.clone(), period, is_cycle: false, times: 1 };
        Parts { classes: vec![class], is_whole: true, ..Parts::default() }
    }

    /// The seeds or probes that touch a component, in order.
    fn lines(&self, lines_at: &SparseMatrix, component: usize) -> Vec<u32> {
        let members = self.components.members(component).iter();
        let mut lines =
            Vec::from_iter(members.flat_map(|&v| lines_at.columns(v as usize)).copied());
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    fn add_block(&mut self, component: usize, period: usize) {
        let mut seeds = self.lines(&self.seeds_at, component);
        let mut probes = self.lines(&self.probes_at, component);
        if self.system.pairing != Pairing::Every {
            seeds.retain(|seed| probes.binary_search(seed).is_ok());
            probes.clone_from(&seeds);
        }
        if seeds.is_empty() || probes.is_empty() {
            return;
        }
        let within = |lines_at: &SparseMatrix, lines: &[u32]| {
            let place = |line: usize| lines.binary_search(&(line as u32)).ok();
            lines_at.selected(self.components.members(component), lines.len(), place).transposed()
        };
        let block = self.components.block(&self.system.matrix, component);
        let key = [block, within(&self.seeds_at, &seeds), within(&self.probes_at, &probes)];
        let classes = &mut self.parts.classes;
        let class = *self.blocks.entry(key).or_insert_with_key(|key| {
            let [matrix, seeds, probes] = key.clone();
            let system = System::new(matrix, seeds, probes, self.system.pairing);
            classes.push(PartClass { system, period, is_cycle: false, times: 0 });
            classes.len() - 1
        });
        self.add(class, 1, &seeds, &probes);
    }

    fn add_cycle(&mut self, component: usize, weight: BigInt) {
        let seeds = self.lines(&self.seeds_at, component);
        if seeds.is_empty() {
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
        self.add(class, seeds.len(), &seeds, &[]);
    }

    fn add(&mut self, class: usize, times: usize, seeds: &[u32], probes: &[u32]) {
        let Parts { classes, parts, lines, .. } = &mut self.parts;
        classes[class].times += times;
        if self.system.pairing != Pairing::Total {
            let [seeds, probes] = [seeds, probes].map(|own| {
                lines.extend(own);
                lines.len() - own.len()..lines.len()
            });
            parts.push(Part { class, seeds, probes });
        }
    }
}
