//! Maps: matrices of ones with at most one in each row, which send a row to its column.
//!
//! Every vertex of a map follows a tail, which either ends or runs into a cycle. Once those are known,
//! any power is index arithmetic.

use super::SparseMatrix;
use crate::machine::heartbeat::{pulse_at, pulsing};
use crate::progress::{Interrupted, Progress};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

/// The image of a vertex whose row is empty.
const NOWHERE: u32 = u32::MAX;

/// Cycles too long for the cache are followed from this many places at once.
const LEAP: usize = 8;

/// With fewer vertices on cycles than this, the cache holds them all.
const LEAPS_FROM_VERTICES: usize = 1 << 16;

/// The image of each vertex.
#[derive(Clone, Debug)]
pub(crate) struct Map(Vec<u32>);

impl Map {
    /// Whether each row has at most one entry, whatever its value.
    pub(crate) fn fits(matrix: &SparseMatrix) -> bool {
        matrix.len() <= matrix.height() && matrix.longest_row() <= 1
    }

    /// For a matrix that [fits](Self::fits).
    pub(crate) fn of(matrix: &SparseMatrix) -> Self {
        let image = |row: usize| matrix.columns(row).first().copied().unwrap_or(NOWHERE);
        Self(pulsing(0..matrix.height()).map(image).collect())
    }

    pub(crate) fn into_matrix(self) -> SparseMatrix {
        let (mut columns, mut entries) = (self.0, 0);
        let size = columns.len();
        let mut starts = Vec::with_capacity(size + 1);
        starts.push(0);
        starts.extend(columns.iter().map(|&image| {
            entries += usize::from(image != NOWHERE);
            entries
        }));
        columns.retain(|&image| image != NOWHERE);
        SparseMatrix::new(size, starts, columns, None)
    }

    pub(crate) fn fixes(&self, vertex: usize) -> bool {
        self.0[vertex] as usize == vertex
    }

    /// The vertices on no cycle, each before its image, and how many arrive at each from the others.
    ///
    /// That is one on a cycle, and zero elsewhere.
    fn tails(&self) -> (Vec<u32>, Vec<u32>) {
        let mut arriving = vec![0u32; self.0.len()];
        for &image in pulsing(&self.0) {
            if let Some(count) = arriving.get_mut(image as usize) {
                *count += 1;
            }
        }
        // Every vertex is written to the list, but the list grows only if no arc arrives there any
        // more. That spares a branch.
        let (mut tails, mut found, mut done) = (vec![0; self.0.len() + 1], 0, 0);
        for (vertex, &count) in (0..).zip(&arriving) {
            tails[found] = vertex;
            found += usize::from(count == 0);
        }
        while done < found {
            pulse_at(done);
            let image = self.0[tails[done] as usize];
            if let Some(count) = arriving.get_mut(image as usize) {
                *count -= 1;
                tails[found] = image;
                found += usize::from(*count == 0);
            }
            done += 1;
        }
        tails.truncate(found);
        (tails, arriving)
    }

    /// How many moves each vertex can make, or `u32::MAX` if there is no end to them.
    pub(crate) fn lifetimes(&self) -> Vec<u32> {
        let mut lifetimes = vec![u32::MAX; self.0.len()];
        for &vertex in pulsing(self.tails().0.iter().rev()) {
            let of_image = lifetimes.get(self.0[vertex as usize] as usize);
            lifetimes[vertex as usize] = of_image.map_or(0, |moves| moves.saturating_add(1));
        }
        lifetimes
    }

    pub(crate) fn power(&self, n: &BigUint, progress: Progress<'_>) -> Result<Self, Interrupted> {
        // No tail is as long as the map has vertices, and doubling is quick for a small exponent.
        match n.to_usize().filter(|n| *n < self.0.len()) {
            Some(n) => self.power_by_doubling(n, progress),
            None => self.power_past_the_tails(n, progress),
        }
    }

    fn power_by_doubling(&self, n: usize, progress: Progress<'_>) -> Result<Self, Interrupted> {
        let follow = |first: &[u32], then: &[u32], both: &mut Vec<u32>| {
            both.clear();
            both.extend(pulsing(first).map(|&via| *then.get(via as usize).unwrap_or(&NOWHERE)));
        };
        let Some(bits) = n.checked_ilog2() else {
            return Ok(Self((0..self.0.len() as u32).collect()));
        };
        let (mut power, mut next) = (self.0.clone(), Vec::new());
        for bit in (0..bits).rev() {
            progress.squaring(bit.into(), bits.into(), false)?;
            follow(&power, &power, &mut next);
            match n >> bit & 1 {
                1 => follow(&next, &self.0, &mut power),
                _ => std::mem::swap(&mut power, &mut next),
            }
        }
        Ok(Self(power))
    }

    /// Lists the cycle from `start`.
    ///
    /// `leaps` is this map to the power [`LEAP`]. With it each vertex follows from the one that many
    /// places back, so a read need not wait for the one just before it.
    fn list_cycle(&self, start: u32, leaps: Option<&Self>, cycle: &mut Vec<u32>) {
        cycle.clear();
        let mut next = start;
        loop {
            pulse_at(cycle.len());
            cycle.push(next);
            next = match leaps.zip(cycle.len().checked_sub(LEAP)) {
                Some((leaps, earlier)) => leaps.0[cycle[earlier] as usize],
                None => self.0[next as usize],
            };
            if next == start {
                return;
            }
        }
    }

    /// For an exponent that takes every vertex onto a cycle, or nowhere.
    ///
    /// The power turns each cycle. A vertex of a tail then ends one place behind where its image does.
    fn power_past_the_tails(
        &self,
        n: &BigUint,
        progress: Progress<'_>,
    ) -> Result<Self, Interrupted> {
        let (size, (tails, mut is_waiting)) = (self.0.len(), self.tails());
        let (mut power, mut behind) = (vec![NOWHERE; size], vec![0; size]);
        let (mut cycle, mut turns) = (Vec::new(), FxHashMap::default());
        let has_long_cycles = size - tails.len() >= LEAPS_FROM_VERTICES.max(size / LEAP);
        let leaps = has_long_cycles.then(|| self.power_by_doubling(LEAP, progress.part(0.0, 0.3)));
        let leaps = leaps.transpose()?;
        progress.report(0.3)?;
        for start in pulsing(0..size) {
            if is_waiting[start] == 0 {
                continue;
            }
            self.list_cycle(start as u32, leaps.as_ref(), &mut cycle);
            let turn = *turns.entry(cycle.len()).or_insert_with(|| {
                (n % cycle.len()).to_usize().expect("a remainder is under its divisor")
            });
            let (ends, mut previous) = (cycle[turn..].iter().chain(&cycle), cycle[cycle.len() - 1]);
            for (&vertex, &end) in pulsing(cycle.iter().zip(ends)) {
                (power[vertex as usize], is_waiting[vertex as usize]) = (end, 0);
                if !tails.is_empty() {
                    behind[vertex as usize] = std::mem::replace(&mut previous, vertex);
                }
            }
        }
        progress.report(0.7)?;
        for &vertex in pulsing(tails.iter().rev()) {
            let of_image = power.get(self.0[vertex as usize] as usize).unwrap_or(&NOWHERE);
            power[vertex as usize] = *behind.get(*of_image as usize).unwrap_or(&NOWHERE);
        }
        Ok(Self(power))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_and_lifetimes_agree_with_one_move_at_a_time() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let size = rng.u32(1..12);
            let image = |_| if rng.u8(..8) == 0 { NOWHERE } else { rng.u32(..size) };
            let map = Map((0..size).map(image).collect());
            let (mut places, lifetimes) = (Vec::from_iter(0..size), map.lifetimes());
            for moves in 0..40u32 {
                assert_eq!(map.power(&moves.into(), Progress::none()).unwrap().0, places);
                for (place, lifetime) in places.iter_mut().zip(&lifetimes) {
                    assert_eq!(*place != NOWHERE, moves <= *lifetime);
                    *place = *map.0.get(*place as usize).unwrap_or(&NOWHERE);
                }
            }
        }
    }

    #[test]
    fn long_cycles_turn_as_doubling_turns_them() {
        let (mut rng, size) = (fastrand::Rng::with_seed(2), 2 * LEAPS_FROM_VERTICES);
        let mut images = Vec::from_iter(0..size as u32);
        rng.shuffle(&mut images[..size - 99]);
        (0..9).for_each(|length| images[size - 99 + 11 * length..][..length + 3].rotate_left(1));
        images.extend((0..500).map(|_| rng.u32(..size as u32 + 500)));
        let (map, n, none) = (Map(images), 123_456_789, Progress::none());
        assert!(map.power(&n.into(), none).unwrap().0 == map.power_by_doubling(n, none).unwrap().0);
    }
}
