//! Dense matrices of residues, cut into upright strips that each stay in the first cache.

use super::{ModularScalars, planes};
use crate::machine::heartbeat::pulse;
use crate::machine::rates::rates;
use crate::machine::threads;
use crate::matrix::sparse::SparseMatrix;
use crate::progress::{Interrupted, Progress};
use crate::ring::Count;
use crate::ring::word::Modulus;

const CACHE_LINE: usize = 64;

/// A matrix as its strips, from left to right. The last is padded with columns of zeros.
pub(crate) struct Strips<R: ModularScalars> {
    cells: Vec<R::Element>,
    /// The cells to pass over, so that rows of strips do not straddle cache lines.
    skipped: usize,
    height: usize,
    width: usize,
}

impl<R: ModularScalars> Strips<R> {
    /// There must be at least one row.
    pub(super) fn zero(height: usize, width: usize) -> Self {
        let len = height * width.next_multiple_of(R::WIDTH);
        let mut cells = vec![R::Element::default(); len + R::WIDTH - 1];
        let skipped = cells.as_ptr().align_offset(CACHE_LINE) % R::WIDTH;
        cells.truncate(skipped + len);
        Self { cells, skipped, height, width }
    }

    pub(crate) fn from_fn(
        height: usize,
        width: usize,
        entry: impl Fn(usize, usize) -> R::Element,
    ) -> Self {
        let mut matrix = Self::zero(height, width);
        for (index, strip) in matrix.strips_mut().enumerate() {
            pulse(index * strip.len()..(index + 1) * strip.len());
            for (row, cells) in strip.chunks_mut(R::WIDTH).enumerate() {
                let columns = index * R::WIDTH..width;
                cells.iter_mut().zip(columns).for_each(|(cell, column)| *cell = entry(row, column));
            }
        }
        matrix
    }

    /// The transpose of `matrix`, so that a row vector times this is `matrix` times that vector.
    pub(crate) fn transpose_of(ring: &R, matrix: &SparseMatrix) -> Self {
        let mut dense = Self::zero(matrix.width(), matrix.height());
        for row in 0..matrix.height() {
            for (column, entry) in matrix.row(row) {
                *dense.at_mut(column, row) = ring.entry(matrix, entry);
            }
        }
        dense
    }

    #[inline]
    fn place(&self, row: usize, column: usize) -> usize {
        self.skipped + (column / R::WIDTH * self.height + row) * R::WIDTH + column % R::WIDTH
    }

    #[inline]
    pub(crate) fn at(&self, row: usize, column: usize) -> &R::Element {
        &self.cells[self.place(row, column)]
    }

    #[inline]
    pub(super) fn at_mut(&mut self, row: usize, column: usize) -> &mut R::Element {
        let place = self.place(row, column);
        &mut self.cells[place]
    }

    /// Exchanges two columns in the first `rows` rows.
    pub(super) fn swap_columns(&mut self, rows: usize, a: usize, b: usize) {
        for row in 0..rows {
            let (a, b) = (self.place(row, a), self.place(row, b));
            self.cells.swap(a, b);
        }
    }

    pub(super) fn strips(&self) -> std::slice::Chunks<'_, R::Element> {
        self.cells[self.skipped..].chunks(self.height * R::WIDTH)
    }

    pub(super) fn strips_mut(&mut self) -> std::slice::ChunksMut<'_, R::Element> {
        self.cells[self.skipped..].chunks_mut(self.height * R::WIDTH)
    }

    pub(super) fn row(&self, row: usize) -> Vec<R::Element> {
        (0..self.width).map(|column| self.at(row, column).clone()).collect()
    }

    /// Copies a row of residues modulo a word.
    pub(crate) fn read_row(&self, row: usize, residues: &mut [u64])
    where
        R::Element: Copy + Into<u64>,
    {
        for (residues, strip) in residues.chunks_mut(R::WIDTH).zip(self.strips()) {
            let cells = residues.iter_mut().zip(&strip[row * R::WIDTH..]);
            cells.for_each(|(residue, &cell)| *residue = cell.into());
        }
    }

    pub(super) fn set_row(&mut self, row: usize, entries: &[R::Element]) {
        for (strip, entries) in self.strips_mut().zip(entries.chunks(R::WIDTH)) {
            strip[row * R::WIDTH..][..entries.len()].clone_from_slice(entries);
        }
    }

    /// A row vector times this matrix.
    pub(super) fn times(&self, ring: &R, row: &[R::Element]) -> Vec<R::Element> {
        let mut product = vec![R::Element::default(); self.width.next_multiple_of(R::WIDTH)];
        let tasks = threads_for(ring, row.len() * self.width);
        let share = self.strips().len().div_ceil(tasks);
        let parts = product.chunks_mut(share * R::WIDTH).enumerate();
        threads::for_each(tasks > 1, parts, |(part, sums)| {
            for (sums, strip) in sums.chunks_mut(R::WIDTH).zip(self.strips().skip(part * share)) {
                ring.combine(row, strip, sums);
            }
        });
        product.truncate(self.width);
        product
    }

    /// `self`·`other`.
    pub(crate) fn product(
        &self,
        ring: &R,
        other: &Self,
        progress: Progress<'_>,
    ) -> Result<Self, Interrupted> {
        let rows = Vec::from_iter((0..self.height).map(|row| self.row(row)));
        other.combinations(ring, &rows, progress, |_| ())
    }

    /// Each of `rows` times this matrix. Each strip of the result then goes through `finish`.
    pub(super) fn combinations(
        &self,
        ring: &R,
        rows: &[Vec<R::Element>],
        progress: Progress<'_>,
        finish: impl Fn(&mut [R::Element]) + Sync,
    ) -> Result<Self, Interrupted> {
        let suits = |word: &Modulus| {
            super::suits_planes(*word, rows.len() as f64, self.height.min(self.width) as f64)
        };
        if let Some(word) = ring.word().filter(suits) {
            let mut product = self.combinations_in_planes(ring, word, rows, progress)?;
            progress.at(1.0).try_for_each(true, product.strips_mut(), |strip| {
                finish(strip);
                Ok(())
            })?;
            return Ok(product);
        }
        let mut product = Self::zero(rows.len(), self.width);
        let parallel = threads_for(ring, rows.len() * self.height * self.width / 4) > 1;
        let strips = product.strips_mut().zip(self.strips());
        progress.try_for_each(parallel, strips, |(target, strip)| {
            for (sums, row) in target.chunks_mut(R::WIDTH).zip(rows) {
                ring.combine(row, strip, sums);
            }
            finish(target);
            Ok(())
        })?;
        Ok(product)
    }

    fn combinations_in_planes(
        &self,
        ring: &R,
        word: Modulus,
        rows: &[Vec<R::Element>],
        progress: Progress<'_>,
    ) -> Result<Self, Interrupted> {
        let residue = |element: &R::Element| match ring.count(element) {
            Count::Small(residue) => residue as u64,
            _ => unreachable!("the modulus is a word"),
        };
        let (mut left, mut right) =
            (vec![0; rows.len() * self.height], vec![0; self.height * self.width]);
        for (residues, row) in left.chunks_mut(self.height).zip(rows) {
            residues.iter_mut().zip(row).for_each(|(place, element)| *place = residue(element));
        }
        for (row, residues) in right.chunks_mut(self.width).enumerate() {
            residues.iter_mut().zip(0..).for_each(|(place, at)| *place = residue(self.at(row, at)));
        }
        let entries = planes::product(word, &left, &right, self.width, progress)?;
        let element = |row, column| ring.small(word.balanced(entries[row * self.width + column]));
        Ok(Self::from_fn(rows.len(), self.width, element))
    }
}

/// How many threads should share so many products, in a loop that keeps them awake.
pub(super) fn threads_for(ring: &impl ModularScalars, products: usize) -> usize {
    const SHARE_OF_A_WAKE: f64 = 0.6;
    let shares = products as f64 * ring.product_seconds() / (SHARE_OF_A_WAKE * rates().thread_wake);
    if shares < 2.0 { 1 } else { (shares as usize).min(threads::usable()) }
}

/// Replaces row `target` of a strip by a combination of its rows from `first` on.
#[inline]
pub(super) fn combine_in_place<R: ModularScalars>(
    ring: &R,
    factors: &[R::Element],
    strip: &mut [R::Element],
    (first, target): (usize, usize),
    spare: &mut [R::Element],
) {
    ring.combine(factors, &strip[first * R::WIDTH..], spare);
    strip[target * R::WIDTH..][..R::WIDTH].swap_with_slice(spare);
}

/// A square matrix A, in the form that multiplies a row vector soonest.
pub(crate) enum Operator<'a, R: ModularScalars> {
    Dense(Strips<R>),
    /// The transpose of A, and the residues of its values.
    Sparse(&'a SparseMatrix, Vec<R::Element>),
}

impl<'a, R: ModularScalars> Operator<'a, R> {
    /// The transpose of `matrix`, which has the same polynomials.
    pub(crate) fn transpose_of(ring: &R, matrix: &'a SparseMatrix) -> Self {
        if is_sparse(ring, matrix) {
            Self::Sparse(matrix, ring.entries(matrix))
        } else {
            Self::Dense(Strips::transpose_of(ring, matrix))
        }
    }

    pub(super) fn size(&self) -> usize {
        match self {
            Self::Dense(strips) => strips.width,
            Self::Sparse(matrix, _) => matrix.height(),
        }
    }

    /// `row`·A.
    pub(super) fn step(&self, ring: &R, row: &[R::Element]) -> Vec<R::Element> {
        match self {
            Self::Dense(strips) => strips.times(ring, row),
            Self::Sparse(matrix, values) => {
                let sum = |at: usize| {
                    let factors = matrix.columns(at).iter().map(|&column| &row[column as usize]);
                    ring.dot(factors.zip(&values[matrix.span(at)]))
                };
                (0..row.len()).map(sum).collect()
            }
        }
    }

    /// What one step takes.
    pub(super) fn step_seconds(&self, ring: &R) -> f64 {
        match self {
            Self::Dense(strips) => dense_step_seconds(ring, strips.width),
            Self::Sparse(matrix, _) => sparse_step_seconds(ring, matrix),
        }
    }

    pub(super) fn to_strips(&self, ring: &R) -> Strips<R> {
        match self {
            Self::Dense(strips) => {
                Strips::from_fn(strips.height, strips.width, |i, j| strips.at(i, j).clone())
            }
            Self::Sparse(matrix, _) => Strips::transpose_of(ring, matrix),
        }
    }
}

pub(super) fn is_sparse(ring: &impl ModularScalars, matrix: &SparseMatrix) -> bool {
    sparse_step_seconds(ring, matrix) < dense_step_seconds(ring, matrix.height())
}

/// What reducing a sum takes.
fn reduction_seconds(ring: &impl ModularScalars) -> f64 {
    4.0 * rates().word_reduction + 4.0 * ring.product_seconds()
}

/// What a row vector times a dense square matrix takes.
pub(super) fn dense_step_seconds<R: ModularScalars>(ring: &R, size: usize) -> f64 {
    let strip = (size * R::WIDTH) as f64 * ring.product_seconds() + reduction_seconds(ring);
    size.div_ceil(R::WIDTH) as f64 * strip
}

pub(super) fn sparse_step_seconds(ring: &impl ModularScalars, matrix: &SparseMatrix) -> f64 {
    let product = ring.lone_product_seconds();
    matrix.len() as f64 * product + matrix.height() as f64 * reduction_seconds(ring) / 2.0
}
