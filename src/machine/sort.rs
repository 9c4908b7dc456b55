//! Sorts that can be stopped, however long the list. See [`super::heartbeat`].

use super::heartbeat::{pulse_at, pulsing};
use std::cmp::Ordering;

/// The standard unstable sort, with a pulse at each comparison.
pub(crate) fn unstable<T: Ord>(items: &mut [T]) {
    items.sort_unstable_by(pulsed(T::cmp));
}

/// The same comparison, with a pulse at each call.
fn pulsed<T>(compare: impl Fn(&T, &T) -> Ordering) -> impl FnMut(&T, &T) -> Ordering {
    let mut comparisons = 0;
    move |a, b| {
        pulse_at(comparisons);
        comparisons += 1;
        compare(a, b)
    }
}

/// A stable sort for lists that no hot loop sorts.
///
/// The standard sort is long, and is compiled anew for each caller. This one is compiled once.
pub(crate) fn stable_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sources = sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b]));
    // Each cycle of the permutation is followed once, and its places are then marked as settled.
    for start in pulsing(0..items.len()) {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            items.swap(place, source);
            place = source;
            pulse_at(place);
        }
        sources[place] = place;
    }
}

/// The same, by a key.
pub(crate) fn stable_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    stable_by(items, |a, b| key(a).cmp(&key(b)));
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..count);
    indices.sort_by(pulsed(|&a, &b| compare(a, b)));
    indices
}

/// A counting sort, for keys under `bound`. Items with equal keys keep their order.
pub(crate) fn by_small_key<T: Copy + Default>(
    items: Vec<T>,
    bound: usize,
    key: impl Fn(&T) -> usize,
) -> Vec<T> {
    if items.is_sorted_by_key(&key) {
        return items;
    }
    let mut places = Places::new(bound, items.iter().map(&key));
    let mut sorted = Vec::from_iter(pulsing(&items).map(|_| T::default()));
    pulsing(items).for_each(|item| sorted[places.next_in(key(&item))] = item);
    sorted
}

/// Hands out the places of a counting sort.
pub(crate) struct Places(Vec<usize>);

impl Places {
    /// For items with these keys, which are under `bound`.
    pub(crate) fn new(bound: usize, keys: impl Iterator<Item = usize>) -> Self {
        let mut starts = vec![0; bound + 2];
        pulsing(keys).for_each(|key| starts[key + 2] += 1);
        let mut sum = 0;
        for start in &mut starts {
            sum += *start;
            *start = sum;
        }
        Self(starts)
    }

    #[inline]
    pub(crate) fn next_in(&mut self, key: usize) -> usize {
        self.0[key + 1] += 1;
        self.0[key + 1] - 1
    }

    /// Where each key starts, once every place is handed out.
    pub(crate) fn into_starts(mut self) -> Vec<usize> {
        self.0.pop();
        self.0
    }

    /// Where each key starts, if no place was handed out.
    pub(crate) fn into_starts_unused(mut self) -> Vec<usize> {
        self.0.remove(0);
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sort_agrees_with_the_standard_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in [0, 1, 2, 50, 40_000] {
            let mut items = Vec::from_iter((0..length).map(|at: usize| (rng.usize(..30), at)));
            let mut expected = items.clone();
            expected.sort_unstable();
            assert_eq!(by_small_key(items.clone(), 30, |item| item.0), expected);
            let mut by_first = items.clone();
            stable_by_key(&mut by_first, |item| item.0);
            assert_eq!(by_first, expected);
            unstable(&mut items);
            assert_eq!(items, expected);
        }
    }
}
