//! Crout's factorisation K = L·U of rows that arrive a few at a time, modulo any number.
//!
//! A row is kept only if it has a pivot that is a unit, so the kept rows always extend to a basis.
//! U has ones on its diagonal and is stored negated, which makes every step a plain sum. Rows are
//! taken a strip's width at a time, one in each lane, so that L comes from the same kernel as U.

use super::strips::{Strips, combine_in_place, threads_for};
use super::{DenseRow, ModularScalars};
use crate::machine::threads;
use crate::progress::{Interrupted, Progress};
use std::slice::from_ref;

pub(super) struct Elimination<'a, R: ModularScalars> {
    ring: &'a R,
    one: R::Element,
    /// The columns in the order of their pivots, and then the rest.
    order: Vec<usize>,
    /// −U, with its columns in that order.
    upper: Strips<R>,
    /// Each column of −U above the diagonal, and then a one.
    upper_columns: Vec<DenseRow<R>>,
    /// Each row of L before the diagonal, and then a one.
    lower_rows: Vec<DenseRow<R>>,
    /// Minus the inverse of each entry on L's diagonal.
    scales: DenseRow<R>,
}

impl<'a, R: ModularScalars> Elimination<'a, R> {
    pub(super) fn new(ring: &'a R, size: usize) -> Self {
        Self {
            ring,
            one: ring.small(1),
            order: (0..size).collect(),
            upper: Strips::zero(size, size),
            upper_columns: Vec::with_capacity(size),
            lower_rows: Vec::with_capacity(size),
            scales: Vec::with_capacity(size),
        }
    }

    /// How many rows are kept.
    pub(super) fn rank(&self) -> usize {
        self.scales.len()
    }

    fn spare() -> DenseRow<R> {
        vec![R::Element::default(); R::WIDTH]
    }

    /// Adds to a strip its next row: the multiples of that row of U that `rows` hold, one a lane.
    fn push_multiples(
        &self,
        multiples: &mut DenseRow<R>,
        rows: &[DenseRow<R>],
        spare: &mut [R::Element],
    ) {
        let pivot = multiples.len() / R::WIDTH;
        multiples.extend(rows.iter().map(|row| row[self.order[pivot]].clone()));
        multiples.resize((pivot + 1) * R::WIDTH, R::Element::default());
        combine_in_place(self.ring, &self.upper_columns[pivot], multiples, (0, pivot), spare);
    }

    fn multiples(&self, rows: &[DenseRow<R>], spare: &mut [R::Element]) -> DenseRow<R> {
        let mut multiples = Vec::with_capacity((self.rank() + rows.len()) * R::WIDTH);
        (0..self.rank()).for_each(|_| self.push_multiples(&mut multiples, rows, spare));
        multiples
    }

    /// Keeps up to a strip's width of rows, as far as each has a pivot, and says how many.
    pub(super) fn insert(&mut self, rows: &[DenseRow<R>]) -> usize {
        let spare = &mut Self::spare();
        let mut multiples = self.multiples(rows, spare);
        for (lane, row) in rows.iter().enumerate() {
            let mut factors = Vec::with_capacity(self.rank() + 1);
            factors.extend(multiples.chunks(R::WIDTH).map(|lanes| lanes[lane].clone()));
            factors.push(self.one.clone());
            if self.insert_one(row, factors, spare).is_none() {
                return lane;
            }
            if lane + 1 < rows.len() {
                self.push_multiples(&mut multiples, rows, spare);
            }
        }
        rows.len()
    }

    /// `factors` is the row's row of L.
    fn insert_one(
        &mut self,
        row: &[R::Element],
        factors: DenseRow<R>,
        spare: &mut [R::Element],
    ) -> Option<()> {
        let (ring, rank, size) = (self.ring, self.rank(), self.order.len());
        if rank == size {
            return None;
        }
        let first = rank / R::WIDTH;
        let strips = self.upper.strips_mut().zip(self.order.chunks(R::WIDTH)).skip(first);
        let reduce = |(strip, columns): (&mut [R::Element], &[usize]), spare: &mut [R::Element]| {
            let cells = strip[rank * R::WIDTH..].iter_mut().zip(columns);
            cells.for_each(|(cell, &column)| cell.clone_from(&row[column]));
            combine_in_place(ring, &factors, strip, (0, rank), spare);
        };
        if threads_for(ring, rank * (size - rank) / 2) > 1 {
            threads::for_each(true, strips, |strip| reduce(strip, &mut Self::spare()));
        } else {
            strips.for_each(|strip| reduce(strip, spare));
        }

        let candidates = (rank..size).map(|column| (column, self.upper.at(rank, column)));
        let (pivot, inverse) = candidates
            .filter(|(_, entry)| **entry != R::Element::default())
            .find_map(|(column, entry)| Some((column, ring.inverse(entry)?)))?;
        if pivot != rank {
            self.upper.swap_columns(rank + 1, rank, pivot);
            self.order.swap(rank, pivot);
        }
        let scale = ring.neg(&inverse);
        for strip in self.upper.strips_mut().skip(first) {
            combine_in_place(ring, from_ref(&scale), strip, (rank, rank), spare);
        }
        let above = (0..rank).map(|row| self.upper.at(row, rank));
        self.upper_columns.push(above.chain([&self.one]).cloned().collect());
        self.lower_rows.push(factors);
        self.scales.push(scale);
        Some(())
    }

    /// For each of up to a strip's width of rows in the span, the multiples of the kept rows that cancel it.
    pub(super) fn relations(&self, rows: &[DenseRow<R>]) -> Vec<DenseRow<R>> {
        let (spare, mut factors) = (&mut Self::spare(), Vec::new());
        let mut multiples = self.multiples(rows, spare);
        for (at, scale) in self.scales.iter().enumerate().rev() {
            factors.clear();
            factors.extend(self.lower_rows[at..].iter().map(|row| row[at].clone()));
            combine_in_place(self.ring, &factors, &mut multiples, (at, at), spare);
            combine_in_place(self.ring, from_ref(scale), &mut multiples, (at, at), spare);
        }
        let lane =
            |lane: usize| multiples.chunks(R::WIDTH).map(|lanes| lanes[lane].clone()).collect();
        (0..rows.len()).map(lane).collect()
    }

    /// −K⁻¹·`left`·`right`, once the kept rows are a basis.
    pub(super) fn solve(
        &self,
        left: &[DenseRow<R>],
        right: &Strips<R>,
        progress: Progress<'_>,
    ) -> Result<Strips<R>, Interrupted> {
        let (ring, size) = (self.ring, self.rank());
        let upper_row = |row: usize| {
            let later = (row + 1..size).map(|column| self.upper.at(row, column));
            Vec::from_iter([&self.one].into_iter().chain(later).cloned())
        };
        let upper_rows = Vec::from_iter((0..size).map(upper_row));
        right.combinations(ring, left, progress, |strip| {
            let spare = &mut Self::spare();
            for (row, (factors, scale)) in self.lower_rows.iter().zip(&self.scales).enumerate() {
                combine_in_place(ring, factors, strip, (0, row), spare);
                combine_in_place(ring, from_ref(scale), strip, (row, row), spare);
            }
            for (row, factors) in upper_rows.iter().enumerate().rev() {
                combine_in_place(ring, factors, strip, (row, row), spare);
            }
            let mut solved = Vec::from_iter(strip.iter_mut().map(std::mem::take));
            for (cells, &row) in solved.chunks_mut(R::WIDTH).zip(&self.order) {
                strip[row * R::WIDTH..][..R::WIDTH].swap_with_slice(cells);
            }
        })
    }
}
