//! Exact dense matrices, as their residues modulo many small primes.
//!
//! A product is one product of doubles for each prime. Every matrix carries a proved bound on its
//! entries, and takes on more primes only when a product needs them, so the early squarings of a
//! power cost little. The bound is measured again after each squaring, and so stays close to the
//! truth however much cancels.

mod limbs;
mod primes;

use crate::machine::simd::vectorize;
use crate::machine::threads;
use crate::matrix::float_product::{self, TILE_COLUMNS, View, pieces};
use crate::matrix::sparse::{SparseMatrix, Values};
use crate::progress::{Interrupted, Progress};
use crate::ring::{Count, Notation};
use crate::{Error, Result};
use limbs::Numbers;
use num_bigint::{BigInt, BigUint};
use primes::{FloatModulus, LAZY_TERMS, MOST_PRIMES, PrimeBasis, primes, primes_for};
use std::ops::Range;

/// Added to each bound's logarithm, to cover the rounding of logarithms.
const SLACK_BITS: f64 = 1e-6;

/// From this many multiply-adds, threads pay.
const THREADS_FROM_PRODUCTS: usize = 1 << 20;

/// What other work on one residue costs, in the multiply-adds of a matrix product.
const DIVIDING_COST: usize = 64;
const REDUCING_COST: usize = 16;

/// With fewer than one entry in this many, a factor is quicker to take entry by entry.
pub(crate) const SPARSE_FROM: usize = 5;

/// An integer matrix with at least one row and one column.
#[derive(Clone)]
pub(crate) struct Multimodular {
    height: usize,
    width: usize,
    /// No entry's size is over 2 to this power.
    bits: f64,
    /// The residues modulo each of the first primes, row after row. They are enough for `bits`.
    planes: Vec<Vec<f64>>,
}

impl Multimodular {
    /// The bits that a prime holds, and the most primes that a matrix may have.
    pub(crate) const PRIME_BITS: f64 = primes::PRIME_BITS;
    pub(crate) const MOST_PRIMES: usize = MOST_PRIMES;

    /// `matrix`, or its transpose if it is `is_transposed`.
    pub(crate) fn new(
        matrix: &SparseMatrix,
        is_transposed: bool,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let (rows, columns, bits) = (matrix.height(), matrix.width(), matrix.bits() as f64);
        let (height, width) = if is_transposed { (columns, rows) } else { (rows, columns) };
        let primes = primes(checked_primes_for(bits)?);
        let place = |row: usize, column: usize| {
            if is_transposed { column * width + row } else { row * width + column }
        };
        if let Values::Wide(values) = matrix.values() {
            let mut entries = vec![&BigInt::ZERO; height * width];
            matrix
                .entries()
                .for_each(|(row, column, entry)| entries[place(row, column)] = &values[entry]);
            let limbs = matrix.bits().div_ceil(limbs::INPUT_BITS.into()) as usize;
            let weights = |prime: FloatModulus| {
                let base = f64::from(1 << limbs::INPUT_BITS);
                std::iter::successors(Some(1.0), move |power| Some(prime.reduce(power * base)))
                    .take(limbs)
            };
            let table = Vec::from_iter(primes.iter().flat_map(|&prime| weights(prime)));
            let columns = |batch: Range<usize>| limbs::of_each(&entries[batch], limbs);
            let planes =
                planes_of(View::new(&table, limbs), &primes, entries.len(), &columns, progress)?;
            return Ok(Self { height, width, bits, planes });
        }
        let parallel = DIVIDING_COST * matrix.len() * primes.len() >= THREADS_FROM_PRODUCTS;
        let planes = threads::map(parallel, primes.len(), |at| {
            progress.report(0.0)?;
            let (prime, mut plane) = (primes[at].word(), vec![0.0; height * width]);
            for (row, column, entry) in matrix.entries() {
                let residue = matrix.residue(entry, prime);
                plane[place(row, column)] = prime.balanced(residue) as f64;
            }
            Ok(plane)
        });
        Ok(Self { height, width, bits, planes: planes.into_iter().collect::<Result<_>>()? })
    }

    fn len(&self) -> usize {
        self.height * self.width
    }

    /// Entries that one prime holds are their own residues modulo all the others.
    fn is_small(&self) -> bool {
        primes_for(self.bits) == 1
    }

    fn plane(&self, prime: usize) -> View<'_> {
        View::new(&self.planes[if self.is_small() { 0 } else { prime }], self.width)
    }

    /// The coordinates of some entries, and the largest one's share of the primes' product.
    fn coordinates(&self, basis: &PrimeBasis, entries: Range<usize>) -> (Vec<f64>, f64) {
        basis.coordinates(entries.len(), self.planes.iter().map(|plane| &plane[entries.clone()]))
    }

    /// With its bound lowered to what the residues show.
    pub(crate) fn measured(mut self) -> Self {
        loop {
            let basis = PrimeBasis::of(primes_for(self.bits));
            let batches = batches(self.len(), basis.primes.len());
            let parallel = REDUCING_COST * self.len() * basis.primes.len() >= THREADS_FROM_PRODUCTS;
            let share = |at: usize| self.coordinates(&basis, batches[at].clone()).1;
            let largest =
                threads::map(parallel, batches.len(), share).into_iter().fold(0.0, f64::max);
            let bits = basis.bits() + (largest + basis.fraction_error()).log2() + SLACK_BITS;
            self.bits = self.bits.min(bits.max(0.0));
            // Entries too small to show beside this product may show beside a smaller one.
            if largest > basis.fraction_error() || primes_for(self.bits) == basis.primes.len() {
                return self;
            }
        }
    }

    /// Takes on residues until there are `count` primes.
    fn extend(&mut self, count: usize, progress: Progress<'_>) -> Result<(), Interrupted> {
        if self.is_small() || self.planes.len() >= count {
            return Ok(());
        }
        let basis = PrimeBasis::of(primes_for(self.bits));
        let fresh = &primes(count)[self.planes.len()..];
        let table = Vec::from_iter(fresh.iter().flat_map(|&prime| basis.cofactors_modulo(prime)));
        let table = View::new(&table, basis.primes.len() + 1);
        let coordinates = |entries| self.coordinates(&basis, entries).0;
        let mut planes = planes_of(table, fresh, self.len(), &coordinates, progress)?;
        self.planes.append(&mut planes);
        Ok(())
    }

    /// A bound on the entries of `self`·`other`.
    fn product_bits(&self, other: &Self) -> f64 {
        self.bits + other.bits + (self.width as f64).log2() + SLACK_BITS
    }

    /// `self`·`other`.
    pub(crate) fn times(&mut self, other: &mut Self, progress: Progress<'_>) -> Result<Self> {
        let count = checked_primes_for(self.product_bits(other))?;
        self.extend(count, progress.part(0.0, 0.1))?;
        other.extend(count, progress.part(0.1, 0.1))?;
        Ok(self.product(other, count, progress.part(0.2, 0.8))?)
    }

    /// The square, with enough primes for entries of `spare_bits` more.
    fn squared(mut self, spare_bits: f64, progress: Progress<'_>) -> Result<Self> {
        let count = checked_primes_for(self.product_bits(&self) + spare_bits)?;
        self.extend(count, progress.part(0.0, 0.2))?;
        Ok(self.product(&self, count, progress.part(0.2, 0.8))?)
    }

    /// `self`·`other` modulo `count` primes, which both must have.
    fn product(
        &self,
        other: &Self,
        count: usize,
        progress: Progress<'_>,
    ) -> Result<Self, Interrupted> {
        let mut planes = vec![Vec::new(); count];
        let tasks = planes.iter_mut().zip(primes(count)).enumerate();
        let parallel = count * self.len() * other.width >= THREADS_FROM_PRODUCTS;
        progress.try_for_each(parallel, tasks, |(at, (plane, prime))| {
            *plane = vec![0.0; self.height * other.width];
            let part = progress.part(at as f64 / count as f64, 1.0 / count as f64);
            float_product::in_bands(self.plane(at), plane, part, |band, sums| {
                product_modulo(prime, band, other.plane(at), sums);
            })
        })?;
        Ok(Self { height: self.height, width: other.width, bits: self.product_bits(other), planes })
    }

    /// The diagonal of `self`·`other` as one row, or its sum as one entry if it is the `total`.
    pub(crate) fn diagonal(
        &mut self,
        other: &mut Self,
        total: bool,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let terms = if total { self.height } else { 1 };
        let bits = self.product_bits(other) + (terms as f64).log2();
        let primes = primes(checked_primes_for(bits)?);
        self.extend(primes.len(), progress.part(0.0, 0.4))?;
        other.extend(primes.len(), progress.part(0.4, 0.4))?;
        let mut planes = vec![Vec::new(); primes.len()];
        let parallel = REDUCING_COST * self.len() * primes.len() >= THREADS_FROM_PRODUCTS;
        let tasks = planes.iter_mut().zip(primes).enumerate();
        progress.part(0.8, 0.2).try_for_each(parallel, tasks, |(at, (plane, prime))| {
            let (left, right) = (self.plane(at), other.plane(at));
            *plane = vec![0.0; self.height];
            for k in 0..self.width {
                for (i, (sum, entry)) in plane.iter_mut().zip(right.row(k)).enumerate() {
                    *sum = prime.reduce(*sum + left.row(i)[k] * entry);
                }
            }
            if total {
                *plane = vec![plane.iter().fold(0.0, |sum, entry| prime.reduce(sum + entry))];
            }
            Ok(())
        })?;
        Ok(Self { height: 1, width: self.height / terms, bits, planes })
    }

    /// A square matrix to a power of one or more.
    pub(crate) fn power(&mut self, exponent: &BigUint, progress: Progress<'_>) -> Result<Self> {
        let is_sparse = is_sparse(self.plane(0));
        let mut power = self.clone();
        for bit in (0..exponent.bits() - 1).rev() {
            // Each squaring takes about twice as long as the last.
            let share = 0.5f64.powf(bit as f64 + 1.0);
            let (first, second) =
                (progress.part(share, share / 2.0), progress.part(1.5 * share, share / 2.0));
            power = power.measured();
            power = if !exponent.bit(bit) {
                power.squared(0.0, progress.part(share, share))?
            } else if is_sparse || primes_for(power.bits) > self.width {
                let spare_bits = self.product_bits(&power) - power.bits;
                self.times(&mut power.squared(spare_bits, first)?, second)?
            } else {
                // Before the squaring, the odd factor needs only half the primes.
                self.times(&mut power, first)?.measured().times(&mut power, second)?
            };
        }
        Ok(power)
    }

    /// Gives `take` the entries, row after row.
    pub(crate) fn write(
        &self,
        notation: Notation,
        progress: Progress<'_>,
        take: &mut dyn FnMut(&Count) -> Result<()>,
    ) -> Result<()> {
        let basis = PrimeBasis::of(primes_for(self.bits));
        let (table, batches) =
            (basis.cofactor_limbs(limbs::base(notation)), batches(self.len(), basis.primes.len()));
        let table = View::new(&table, basis.primes.len() + 1);
        let numbers = |at: usize| {
            progress.report(at as f64 / batches.len() as f64)?;
            let coordinates = self.coordinates(&basis, batches[at].clone()).0;
            Ok(Numbers::combinations(table, View::new(&coordinates, batches[at].len()), notation))
        };
        threads::pipeline(batches.len(), numbers, |made: Result<Numbers>| {
            made?.try_for_each(&mut *take)
        })
    }
}

/// So many entries, in batches whose columns of this `height` stay in the second cache.
fn batches(count: usize, height: usize) -> Vec<Range<usize>> {
    const BATCH_VALUES: usize = 1 << 14;
    let size = (BATCH_VALUES / (height + 4)).max(1).next_multiple_of(6 * TILE_COLUMNS);
    (0..count).step_by(size).map(|first| first..count.min(first + size)).collect()
}

/// The residues of so many integers, where a prime's row of `table` times an integer's column is its
/// residue. `columns` gives those of a batch.
fn planes_of(
    table: View<'_>,
    primes: &[FloatModulus],
    count: usize,
    columns: &(dyn Fn(Range<usize>) -> Vec<f64> + Sync),
    progress: Progress<'_>,
) -> Result<Vec<Vec<f64>>, Interrupted> {
    let mut planes = Vec::from_iter(primes.iter().map(|_| vec![0.0; count]));
    let mut tasks =
        Vec::from_iter(batches(count, table.width()).into_iter().map(|at| (at, Vec::new())));
    for plane in &mut planes {
        let parts = plane.chunks_mut(tasks[0].0.len());
        tasks.iter_mut().zip(parts).for_each(|(task, part)| task.1.push(part));
    }
    let parallel = count * (table.width() + 8) * primes.len() >= THREADS_FROM_PRODUCTS;
    progress.try_for_each(parallel, tasks.into_iter(), |(entries, targets)| {
        let (width, columns) = (entries.len(), columns(entries));
        let (columns, mut sums) = (View::new(&columns, width), vec![0.0; primes.len() * width]);
        for terms in pieces(table.width(), LAZY_TERMS) {
            float_product::add_product(
                table.columns(terms.clone()),
                columns.rows(terms),
                &mut sums,
            );
            sums.chunks_mut(width).zip(primes).for_each(|(row, prime)| prime.reduce_each(row));
        }
        targets.into_iter().zip(sums.chunks(width)).for_each(|(to, row)| to.copy_from_slice(row));
        Ok(())
    })?;
    Ok(planes)
}

fn checked_primes_for(bits: f64) -> Result<usize> {
    let refusal = || {
        Error::dead_end(
            "the counts are far longer than was estimated, and past what this method holds",
        )
    };
    Some(primes_for(bits)).filter(|&count| count <= MOST_PRIMES).ok_or_else(refusal)
}

fn is_sparse(matrix: View<'_>) -> bool {
    // A few rows tell well enough, and a wrong guess costs only time.
    const SAMPLED_ROWS: usize = 8;
    let rows = (0..matrix.height()).step_by(matrix.height().div_ceil(SAMPLED_ROWS));
    let entries = rows.len() * matrix.width();
    let filled = rows.flat_map(|row| matrix.row(row)).filter(|&&entry| entry != 0.0).count();
    SPARSE_FROM * filled < entries
}

/// Adds `left`·`right` to `sums`, and leaves them reduced.
fn product_modulo(prime: FloatModulus, left: View<'_>, right: View<'_>, sums: &mut [f64]) {
    let is_sparse = is_sparse(left);
    for terms in pieces(left.width(), LAZY_TERMS) {
        let (left, right) = (left.columns(terms.clone()), right.rows(terms));
        if is_sparse {
            add_sparse_product(left, right, sums);
        } else {
            float_product::add_product(left, right, sums);
        }
        prime.reduce_each(sums);
    }
}

fn add_sparse_product(left: View<'_>, right: View<'_>, sums: &mut [f64]) {
    vectorize(
        #[inline(always)]
        || {
            for (row, sums) in sums.chunks_mut(right.width()).enumerate() {
                for (k, &factor) in left.row(row).iter().enumerate() {
                    if factor != 0.0 {
                        sums.iter_mut().zip(right.row(k)).for_each(|(sum, x)| *sum += factor * x);
                    }
                }
            }
        },
    );
}

#[cfg(test)]
mod tests;
