//! The results of a recursive function, in a table that can be stopped while it grows.

use crate::graph::numbering::Numbering;
use std::hash::Hash;

pub(super) struct Memo<K, V> {
    keys: Numbering<K>,
    results: Vec<V>,
}

/// The place of a result that is still to be worked out.
pub(super) struct Vacancy(usize);

impl<K: Hash + Eq, V: Copy + Default> Memo<K, V> {
    pub(super) fn new() -> Self {
        Self { keys: Numbering::new(), results: Vec::new() }
    }

    /// A vacancy must be filled before its key is looked up again.
    pub(super) fn find(&mut self, key: K) -> Result<V, Vacancy> {
        let place = self.keys.number(key);
        if let Some(&result) = self.results.get(place) {
            return Ok(result);
        }
        self.results.push(V::default());
        Err(Vacancy(place))
    }

    pub(super) fn fill(&mut self, vacancy: Vacancy, result: V) -> V {
        self.results[vacancy.0] = result;
        result
    }

    pub(super) fn bytes(&self) -> usize {
        self.results.len() * entry_bytes::<(K, V)>()
    }
}

/// What an item takes in a hash table, with the room that growing vectors reserve.
pub(super) const fn entry_bytes<T>() -> usize {
    const TABLE_BYTES_PER_ENTRY: usize = 20;
    2 * size_of::<T>() + TABLE_BYTES_PER_ENTRY
}
