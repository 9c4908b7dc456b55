//! Lower bounds for the 15-puzzle from additive pattern tables (Korf and Felner, 2002).
//!
//! A table holds, for each placement of a group's five tiles, the fewest moves of those tiles that
//! take them home. A move slides one tile, so the three groups' entries add up to a lower bound,
//! which has the parity of the true distance. The transposed position gives a second one.

use super::board::{GROUP_KEYS, GROUPS, PackedBoard};
use super::{Move, lazy::get_or_build, sweep::SweepBuffers};
use std::sync::OnceLock;

/// The tables of the three groups.
pub(super) struct Patterns([Box<[u8; GROUP_KEYS]>; 3]);

/// A board beside its transpose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mirrored {
    pub(super) board: PackedBoard,
    mirror: PackedBoard,
}

impl Mirrored {
    pub(super) fn new(board: PackedBoard) -> Self {
        Self { board, mirror: board.transposed() }
    }

    #[inline]
    pub(super) fn after(self, step: Move) -> Self {
        Self { board: self.board.after(step), mirror: self.mirror.after(step.transposed()) }
    }
}

impl Patterns {
    pub(super) fn shared() -> &'static Self {
        static PATTERNS: OnceLock<Patterns> = OnceLock::new();
        get_or_build(&PATTERNS, || {
            let mut sweep = SweepBuffers::new();
            Self(GROUPS.map(|group| sweep.table(group)))
        })
    }

    /// Two lower bounds on the moves that are left. They are 0 only for the solved position.
    #[inline]
    pub(super) fn bounds(&self, node: Mirrored) -> [u8; 2] {
        let entry = |board: PackedBoard, group: usize| self.0[group][board.group_key(group)];
        let sum = |board| entry(board, 0) + entry(board, 1) + entry(board, 2);
        [sum(node.board), sum(node.mirror)]
    }

    #[cfg(test)]
    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|table| table.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::slide::board::Area;
    use std::collections::VecDeque;

    /// A search over single positions, in which moves of other tiles are free.
    fn plain_table(group: usize) -> Vec<Option<u8>> {
        let mut table = vec![None; GROUP_KEYS];
        let mut settled = vec![[false; 16]; GROUP_KEYS];
        let mut queue = VecDeque::from([(PackedBoard::SOLVED, 0)]);
        while let Some((board, cost)) = queue.pop_front() {
            let key = board.group_key(group);
            if std::mem::replace(&mut settled[key][usize::from(board.blank())], true) {
                continue;
            }
            table[key].get_or_insert(cost);
            for next in Area::GRID.exits(board.blank()).map(|step| board.after(step)) {
                if next.group_key(group) == key {
                    queue.push_front((next, cost));
                } else {
                    queue.push_back((next, cost + 1));
                }
            }
        }
        table
    }

    #[test]
    fn every_entry_agrees_with_a_plain_search() {
        for (group, table) in Patterns::shared().0.iter().enumerate() {
            let plain = plain_table(group);
            assert_eq!(plain.iter().flatten().count(), 16 * 15 * 14 * 13 * 12);
            let wrong = (0..GROUP_KEYS).find(|&key| table[key] != plain[key].unwrap_or(0));
            assert_eq!(wrong, None, "group {group}");
        }
    }
}
