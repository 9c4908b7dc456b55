//! Numbering states or labels in the order that they are first met.
//!
//! With millions of items, an ordinary hash table stalls for a long time whenever it doubles. This one
//! keeps each item's hash, so it never reads the items again, and it can be stopped as it grows.

use crate::machine::heartbeat::pulse_at;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::cell::Cell;
use std::hash::{BuildHasher, Hash};

pub(crate) struct Numbering<T> {
    items: Vec<T>,
    table: HashTable<Numbered>,
}

#[derive(Clone, Copy)]
struct Numbered {
    hash: u32,
    number: u32,
}

/// The table reads both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << u32::BITS | u64::from(hash)
}

impl<T: Hash + Eq> Numbering<T> {
    pub(crate) fn new() -> Self {
        Self { items: Vec::new(), table: HashTable::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    /// The items so far, by their numbers.
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    pub(crate) fn into_items(self) -> Vec<T> {
        self.items
    }

    /// An item that is new takes the next number.
    #[inline]
    pub(crate) fn number(&mut self, item: T) -> usize {
        let hash = FxBuildHasher.hash_one(&item) as u32;
        let is_same = |met: &Numbered| met.hash == hash && self.items[met.number as usize] == item;
        if let Some(met) = self.table.find(widened(hash), is_same) {
            return met.number as usize;
        }
        self.make_room(1);
        let new = Numbered { hash, number: self.items.len() as u32 };
        self.table.insert_unique(widened(hash), new, |met| widened(met.hash));
        self.items.push(item);
        new.number as usize
    }

    /// Grows now, if so many more items would not fit. It calls none of the items' own code.
    #[inline]
    pub(crate) fn make_room(&mut self, more: usize) {
        let moved = Cell::new(0);
        self.table.reserve(more, |met| {
            pulse_at(moved.replace(moved.get() + 1));
            widened(met.hash)
        });
    }

    pub(crate) fn has_room(&self, more: usize) -> bool {
        self.table.len() + more <= self.table.capacity()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_numbered_as_a_plain_list_numbers_them() {
        let (mut rng, mut numbering, mut list) =
            (fastrand::Rng::with_seed(1), Numbering::new(), Vec::new());
        for item in std::iter::repeat_with(|| rng.u64(..2000) << 40).take(5000) {
            if !list.contains(&item) {
                list.push(item);
            }
            assert_eq!(list[numbering.number(item)], item);
        }
        assert_eq!(numbering.into_items(), list);
    }
}
