//! Matrices of long fixed-point numbers in doubles, and the leading part of their exact product.
//!
//! With β = 2^`bits`, a matrix is Σ Aₖ·β^(−k) for k from 0, where each plane Aₖ holds integers of
//! size at most β/2. Diagonal s of a product is the sum of Aᵢ·Bⱼ over i + j = s.
//!
//! An entry of a diagonal adds up c products of size at most β²/4, and [`Limbs::widest`] keeps
//! c·β ≤ 2^52. So an [`ExactSum`] with u = β is exact: its partial sums stay under 2^51·β, and its
//! low part under c·β/2 ≤ 2^51. What is carried from the diagonal below is hardly over c·β/4, so
//! carrying is exact too. Nothing here rounds: the caller accounts for what it leaves out.

use crate::machine::simd::{ExactSum, Lanes, ROUNDER, nearest, on_simd, vectorize};
use crate::machine::threads;
use crate::progress::{Interrupted, Progress};
use crate::ring::magnitude::power_of_two;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use pulp::Simd;
use std::ops::Range;

/// The rows that lie together in a panel, and the columns that are summed side by side.
const ROWS: usize = 8;
const COLUMNS: usize = 4;

/// The bits that a limb and the count of the products in one sum share.
const SUM_BITS: u32 = 52;

/// With limbs this wide, the count of products in a sum is far below β.
const LEAST_BITS: u32 = 28;

/// A product has this many planes above its first diagonal, for what is carried out of it.
pub(super) const CARRY_PLANES: usize = 2;

/// From this many products of limbs, threads repay their waking.
const THREADS_FROM_PRODUCTS: usize = 1 << 19;

#[derive(Clone, Debug)]
pub(super) struct Limbs {
    pub(super) bits: u32,
    pub(super) height: usize,
    pub(super) width: usize,
    pub(super) planes: usize,
    /// By panel of rows, then by plane, by column, and by row of the panel.
    values: Vec<f64>,
}

impl Limbs {
    /// The bits of the widest limbs that can be summed exactly, if any can. A number has up to
    /// `precision` bits and three more limbs, and a product adds up over `dimension` entries.
    pub(super) fn widest(precision: u64, dimension: usize) -> Option<u32> {
        (LEAST_BITS..SUM_BITS).rev().find(|&bits| {
            let products = (precision / u64::from(bits) + 3).saturating_mul(dimension as u64);
            products <= 1 << (SUM_BITS - bits)
        })
    }

    pub(super) fn zeros(bits: u32, (height, width): (usize, usize), planes: usize) -> Self {
        let values = vec![0.0; height.next_multiple_of(ROWS) * width * planes];
        Self { bits, height, width, planes, values }
    }

    fn plane_length(&self) -> usize {
        self.width * ROWS
    }

    fn panels(&self) -> impl Iterator<Item = &[f64]> {
        self.values.chunks_exact((self.planes * self.plane_length()).max(1))
    }

    /// One plane of each panel.
    fn plane(&self, plane: usize) -> impl Iterator<Item = &[f64]> {
        let length = self.plane_length();
        self.panels().map(move |panel| &panel[plane * length..][..length])
    }

    fn place(&self, plane: usize, row: usize, column: usize) -> usize {
        (row / ROWS * self.planes + plane) * self.plane_length() + column * ROWS + row % ROWS
    }

    /// Sets an entry, in units of the last plane. It must be at most a quarter of β^`planes`.
    pub(super) fn set(&mut self, row: usize, column: usize, mut value: BigInt) {
        for plane in (0..self.planes).rev() {
            let above = (&value + (1i64 << (self.bits - 1))) >> self.bits;
            let place = self.place(plane, row, column);
            self.values[place] = (value - (&above << self.bits)).to_f64().expect("it is a limb");
            value = above;
        }
    }

    /// An entry, in units of the last plane.
    pub(super) fn get(&self, row: usize, column: usize) -> BigInt {
        self.limbs_of(row, column).fold(BigInt::ZERO, |above, limb| (above << self.bits) + limb)
    }

    pub(super) fn limbs_of(&self, row: usize, column: usize) -> impl Iterator<Item = i64> {
        (0..self.planes).map(move |plane| self.values[self.place(plane, row, column)] as i64)
    }

    pub(super) fn is_blank(&self, plane: usize) -> bool {
        self.plane(plane).flatten().all(|limb| *limb == 0.0)
    }

    /// The sum of the squares of the first plane, with the rounding errors of a plain sum.
    pub(super) fn leading_squares(&self) -> f64 {
        let mut sums = [0.0; ROWS];
        for column in self.plane(0).flat_map(|plane| plane.as_chunks::<ROWS>().0) {
            sums.iter_mut().zip(column).for_each(|(sum, limb)| *sum += limb * limb);
        }
        sums.iter().sum()
    }

    /// The first `diagonals` of the product, below [`CARRY_PLANES`] more planes.
    pub(super) fn product(
        &self,
        other: &Self,
        diagonals: usize,
        progress: Progress<'_>,
    ) -> Result<Self, Interrupted> {
        let longest_sum = self.planes.min(other.planes) * self.width;
        assert!(longest_sum as u64 <= 1 << (SUM_BITS - self.bits), "the sums are exact");
        let shape = (self.height, other.width);
        let mut product = Self::zeros(self.bits, shape, diagonals + CARRY_PLANES);
        let (strips, length) = (other.strips(), product.planes * product.plane_length());
        let work = longest_sum * diagonals * self.height * other.width / 2;
        let mut outcomes = vec![Ok(()); self.height.div_ceil(ROWS)];
        let panels = product.values.chunks_exact_mut(length.max(1)).zip(self.panels());
        let tasks = panels.zip(&mut outcomes).enumerate();
        threads::for_each(
            work >= THREADS_FROM_PRODUCTS,
            tasks,
            |(at, ((target, left), outcome))| {
                *outcome = progress.report(0.0).map(|()| {
                    let rows = ROWS.min(self.height - at * ROWS);
                    let panel = Panel { factors: (self, other), left, rows, diagonals };
                    on_simd!(|simd| panel.multiply(simd, &strips, target));
                });
            },
        );
        outcomes.into_iter().collect::<Result<(), _>>().map(|()| product)
    }

    /// By strip of columns, then by plane from the last, by row, and by column of the strip. A
    /// diagonal of a product then reads both factors straight through.
    fn strips(&self) -> Vec<f64> {
        let length = self.height * COLUMNS;
        let mut strips = vec![0.0; self.width.div_ceil(COLUMNS) * self.planes * length];
        for (at, target) in strips.chunks_exact_mut(length.max(1)).enumerate() {
            let (first, plane) = (at / self.planes * COLUMNS, self.planes - 1 - at % self.planes);
            for (target, source) in target.chunks_mut(ROWS * COLUMNS).zip(self.plane(plane)) {
                let columns = source[first * ROWS..].as_chunks::<ROWS>().0.iter().take(COLUMNS);
                for (place, column) in columns.enumerate() {
                    let rows = target.as_chunks_mut::<COLUMNS>().0.iter_mut();
                    rows.zip(column).for_each(|(row, limb)| row[place] = *limb);
                }
            }
        }
        strips
    }

    /// Shifts a product left until its largest entry fills the first plane, and says by how many
    /// bits. A matrix of zeros stays as it is.
    pub(super) fn normalise(&mut self) -> i64 {
        let Some(first) = (0..self.planes).find(|&plane| !self.is_blank(plane)) else { return 0 };
        // The margin covers the planes that are not looked at, and the carry into the first.
        const MARGIN: f64 = 1.01;
        let used = (MARGIN * self.largest(first)).log2().floor() as i64 + 1;
        let bits = i64::from(self.bits);
        let shift = first as i64 * bits + (bits - 1 - used);
        assert!(shift >= 0, "the first plane of a product holds only a short carry");
        self.shift_left(power_of_two(shift % bits), (shift / bits) as usize);
        self.keep((shift / bits) as usize..self.planes);
        shift
    }

    /// Nearly the size of the largest entry, in units of the first plane that is not blank.
    fn largest(&self, first: usize) -> f64 {
        let has_second = first + 1 < self.planes;
        let weight = if has_second { power_of_two(-i64::from(self.bits)) } else { 0.0 };
        let mut largest = [0.0; ROWS];
        for (high, low) in self.plane(first).zip(self.plane(first + usize::from(has_second))) {
            for (high, low) in high.as_chunks::<ROWS>().0.iter().zip(low.as_chunks::<ROWS>().0) {
                for row in 0..ROWS {
                    let size = (high[row] + weight * low[row]).abs();
                    largest[row] = if size > largest[row] { size } else { largest[row] };
                }
            }
        }
        largest.into_iter().fold(0.0, f64::max)
    }

    /// Multiplies by a power of two under β. The result must fit the planes from `first` on.
    fn shift_left(&mut self, factor: f64, first: usize) {
        let (length, base) = (self.plane_length(), power_of_two(self.bits.into()));
        let (inverse, mut carries) = (1.0 / base, vec![0.0; length]);
        for panel in self.values.chunks_exact_mut(self.planes * length) {
            let (top, rest) = panel[first * length..].split_at_mut(length);
            carries.fill(0.0);
            vectorize(
                #[inline(always)]
                || {
                    for plane in rest.chunks_exact_mut(length).rev() {
                        for (limb, carry) in plane.iter_mut().zip(&mut carries) {
                            let scaled = *limb * factor;
                            let high = nearest(scaled * inverse);
                            let low = scaled - high * base + *carry;
                            let excess = nearest(low * inverse);
                            (*limb, *carry) = (low - excess * base, high + excess);
                        }
                    }
                },
            );
            top.iter_mut().zip(&carries).for_each(|(limb, carry)| *limb = *limb * factor + carry);
        }
    }

    /// Drops every other plane.
    pub(super) fn keep(&mut self, planes: Range<usize>) {
        let (length, panels) = (self.plane_length(), self.height.div_ceil(ROWS));
        for panel in 0..panels {
            let start = (panel * self.planes + planes.start) * length;
            let kept = start..start + planes.len() * length;
            self.values.copy_within(kept, panel * planes.len() * length);
        }
        self.planes = planes.len();
        self.values.truncate(panels * self.planes * length);
    }
}

/// One panel of the left factor of a product.
struct Panel<'a> {
    factors: (&'a Limbs, &'a Limbs),
    left: &'a [f64],
    /// How many of its rows are in the matrix.
    rows: usize,
    diagonals: usize,
}

impl Panel<'_> {
    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, strips: &[f64], target: &mut [f64]) {
        let right = self.factors.1;
        let length = (right.planes * right.height * COLUMNS).max(1);
        for (strip, column) in strips.chunks_exact(length).zip((0..).step_by(COLUMNS)) {
            for row in (0..self.rows).step_by(Lanes::<S>::COUNT) {
                self.tile(simd, strip, (row, column), target);
            }
        }
    }

    /// Every plane of the product, for one register of rows and one strip of columns.
    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, strip: &[f64], corner: (usize, usize), target: &mut [f64]) {
        let ((row, column), right) = (corner, self.factors.1);
        let base = power_of_two(right.bits.into());
        let (anchor, rounder) = (Lanes::splat(simd, ROUNDER * base), Lanes::splat(simd, ROUNDER));
        let (base, inverse) = (Lanes::splat(simd, base), Lanes::splat(simd, 1.0 / base));
        let mut carries = [Lanes::splat(simd, 0.0); COLUMNS];
        for plane in (0..self.diagonals + CARRY_PLANES).rev() {
            let mut sums = [ExactSum::new(anchor); COLUMNS];
            if let Some(diagonal) = plane.checked_sub(CARRY_PLANES) {
                self.add_diagonal(simd, diagonal, row, strip, &mut sums);
            }
            for place in 0..COLUMNS {
                let (high, low) = sums[place].parts(anchor);
                let value = low + carries[place];
                let excess = value.rounded_product(inverse, rounder);
                carries[place] = excess.plus_product(high, inverse);
                if column + place < right.width {
                    let at = plane * right.plane_length() + (column + place) * ROWS + row;
                    value.minus_product(excess, base).store(&mut target[at..]);
                }
            }
        }
    }

    #[inline(always)]
    fn add_diagonal<S: Simd>(
        &self,
        simd: S,
        diagonal: usize,
        row: usize,
        strip: &[f64],
        sums: &mut [ExactSum<S>; COLUMNS],
    ) {
        let (inner, last) = (self.factors.0.width, self.factors.1.planes - 1);
        let first = diagonal.saturating_sub(last);
        // The walk ends with the last plane of the left factor, or the first of the right one.
        let left = &self.left.as_chunks::<ROWS>().0[first * inner..];
        let right = &strip.as_chunks::<COLUMNS>().0[(last + first - diagonal) * inner..];
        for (rows, columns) in left.iter().zip(right) {
            let rows = Lanes::load(simd, &rows[row..]);
            for (sum, limb) in sums.iter_mut().zip(columns) {
                sum.add_product(rows, Lanes::splat(simd, *limb));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_sums_of_the_largest_limbs_are_exact() {
        let (planes, inner) = (4, 64);
        let bits = Limbs::widest(60, inner).unwrap();
        assert_eq!((planes * inner) << bits, 1 << SUM_BITS);
        let half = power_of_two(i64::from(bits) - 1);
        // With the last two, every product leaves nearly the largest low part.
        for (x, y) in [(half, half), (-half, half - 1.0), (half - 1.0, half - 1.0)] {
            let mut a = Limbs::zeros(bits, (9, inner), planes);
            let mut b = Limbs::zeros(bits, (inner, 5), planes);
            a.values.fill(x);
            b.values.fill(y);
            let product = a.product(&b, 2 * planes - 1, Progress::none()).unwrap();
            assert_eq!(product.get(8, 4), a.get(0, 0) * b.get(0, 0) * inner);
            assert!(product.values.iter().all(|limb| limb.abs() <= half));
        }
    }
}
