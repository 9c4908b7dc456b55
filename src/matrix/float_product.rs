//! The dense matrix product in doubles.
//!
//! Each entry is the sum of its products in order, with one rounding for each term on the SIMD
//! paths and two on the scalar one. So for a depth d and u = 2^-53 its error is at most
//! d·u/(1 − d·u) times Σ|a|·|b|, barring underflow. **If the factors are integers and Σ|a|·|b| is at
//! most 2^53, nothing is rounded, and the product is exact.**
//!
//! The blocking is Goto and van de Geijn's: a tile of sums stays in registers, a packed panel of the
//! right factor in the first cache, and a band of the left factor's rows in the second.

use crate::machine::simd::{Lanes, MAX_LANES, on_simd};
use crate::progress::{Interrupted, Progress};
use pulp::Simd;
use std::ops::Range;

/// A tile is this many rows of this many registers. With its factors it leaves one of 16
/// registers free, without which the compiler keeps a sum in memory.
const TILE_ROWS: usize = 6;
const TILE_REGISTERS: usize = 2;

/// Widths that are a multiple of this waste no lane on any back end.
pub(crate) const TILE_COLUMNS: usize = TILE_REGISTERS * MAX_LANES;

/// The rows of a panel.
const PANEL_DEPTH: usize = 256;

/// The rows of the left factor that take their turn at one panel.
const BAND_ROWS: usize = 192;

/// One task takes about this many multiply-adds, if a band has that many.
const TASK_PRODUCTS: usize = 1 << 24;

/// A matrix that lies row after row, with `stride` values from the start of one to the next.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    values: &'a [f64],
    stride: usize,
    height: usize,
    width: usize,
}

impl<'a> View<'a> {
    /// The whole of `values`, as rows of a `width` of one or more.
    pub(crate) fn new(values: &'a [f64], width: usize) -> Self {
        Self { values, stride: width, height: values.len() / width, width }
    }

    pub(crate) fn height(self) -> usize {
        self.height
    }

    pub(crate) fn width(self) -> usize {
        self.width
    }

    pub(crate) fn rows(self, rows: Range<usize>) -> Self {
        Self { values: &self.values[rows.start * self.stride..], height: rows.len(), ..self }
    }

    pub(crate) fn columns(self, columns: Range<usize>) -> Self {
        Self { values: &self.values[columns.start..], width: columns.len(), ..self }
    }

    #[inline(always)]
    pub(crate) fn row(self, row: usize) -> &'a [f64] {
        &self.values[row * self.stride..][..self.width]
    }
}

/// `0..len` in the fewest nearly equal pieces of at most `most`.
pub(crate) fn pieces(len: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    let size = len.div_ceil(len.div_ceil(most).max(1)).max(1);
    (0..len).step_by(size).map(move |start| start..len.min(start + size))
}

/// `left`·`right`, row after row, on all threads.
pub(crate) fn product(
    left: View<'_>,
    right: View<'_>,
    progress: Progress<'_>,
) -> Result<Vec<f64>, Interrupted> {
    let mut sums = vec![0.0; left.height * right.width];
    in_bands(left, &mut sums, progress, |band, sums| add_product(band, right, sums))?;
    Ok(sums)
}

/// Shares out `work` on bands of the rows of `left`, each with its rows of `sums`.
pub(crate) fn in_bands(
    left: View<'_>,
    sums: &mut [f64],
    progress: Progress<'_>,
    work: impl Fn(View<'_>, &mut [f64]) + Sync,
) -> Result<(), Interrupted> {
    const LEAST_ROWS: usize = 12 * TILE_ROWS;
    let width = sums.len() / left.height.max(1);
    let most = (TASK_PRODUCTS / (left.width * width).max(1)).max(LEAST_ROWS);
    let rows = pieces(left.height, most).next().map_or(1, |band| band.len());
    let rows = rows.next_multiple_of(TILE_ROWS);
    let bands = sums.chunks_mut((rows * width).max(1)).enumerate();
    progress.try_for_each(left.height > rows, bands, |(band, sums)| {
        work(left.rows(band * rows..left.height.min((band + 1) * rows)), sums);
        Ok(())
    })
}

/// Adds `left`·`right` to `sums`, which lie row after row. It runs on the calling thread.
pub(crate) fn add_product(left: View<'_>, right: View<'_>, sums: &mut [f64]) {
    assert_eq!(left.width, right.height, "the shapes must match");
    assert_eq!(sums.len(), left.height * right.width, "the shapes must match");
    for rows in pieces(left.height.div_ceil(TILE_ROWS), BAND_ROWS / TILE_ROWS) {
        let rows = rows.start * TILE_ROWS..left.height.min(rows.end * TILE_ROWS);
        let sums = &mut sums[rows.start * right.width..rows.end * right.width];
        for depths in pieces(left.width, PANEL_DEPTH) {
            let band = left.rows(rows.clone()).columns(depths.clone());
            let right = right.rows(depths);
            on_simd!(|simd| add_band(simd, band, right, sums));
        }
    }
}

/// One row of a panel, or of a tile.
type Registers<S> = [Lanes<S>; TILE_REGISTERS];

#[inline(always)]
fn add_band<S: Simd>(simd: S, band: View<'_>, right: View<'_>, sums: &mut [f64]) {
    let zeros = [Lanes::splat(simd, 0.0); TILE_REGISTERS];
    let (panel_width, width) = (TILE_REGISTERS * Lanes::<S>::COUNT, right.width);
    let panel = &mut [zeros; PANEL_DEPTH][..right.height];
    for first in (0..width).step_by(panel_width) {
        let columns = first..width.min(first + panel_width);
        for (depth, packed) in panel.iter_mut().enumerate() {
            *packed = load(simd, &right.row(depth)[columns.clone()]);
        }
        for top in (0..band.height).step_by(TILE_ROWS) {
            // Past the last row the tile repeats it, and those sums are not stored.
            let mut factors = [band.row(top); TILE_ROWS];
            let mut tile = [zeros; TILE_ROWS];
            for row in 0..TILE_ROWS {
                let source = (top + row).min(band.height - 1);
                factors[row] = band.row(source);
                tile[row] = load(simd, &sums[source * width..][columns.clone()]);
            }
            let tile = add_to_tile(simd, tile, factors, panel);
            for (row, registers) in tile.into_iter().enumerate() {
                if top + row < band.height {
                    store(registers, &mut sums[(top + row) * width..][columns.clone()]);
                }
            }
        }
    }
}

#[inline(always)]
fn add_to_tile<S: Simd>(
    simd: S,
    mut tile: [Registers<S>; TILE_ROWS],
    [a, b, c, d, e, f]: [&[f64]; TILE_ROWS],
    panel: &[Registers<S>],
) -> [Registers<S>; TILE_ROWS] {
    // With the lengths known to be equal, the loop checks no bounds.
    let depth = panel.len();
    let factors = [&a[..depth], &b[..depth], &c[..depth], &d[..depth], &e[..depth], &f[..depth]];
    for k in 0..depth {
        let packed = &panel[k];
        for (sums, factors) in tile.iter_mut().zip(factors) {
            let factor = Lanes::splat(simd, factors[k]);
            for (sum, entry) in sums.iter_mut().zip(packed) {
                *sum = sum.plus_quick_product(factor, *entry);
            }
        }
    }
    tile
}

/// A row of a tile, padded with zeros.
#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f64]) -> Registers<S> {
    let lanes = Lanes::<S>::COUNT;
    if values.len() == TILE_REGISTERS * lanes {
        return [Lanes::load(simd, values), Lanes::load(simd, &values[lanes..])];
    }
    let mut registers = [Lanes::splat(simd, 0.0); TILE_REGISTERS];
    for (at, register) in registers.iter_mut().enumerate() {
        *register = Lanes::load_some(simd, values.get(at * lanes..).unwrap_or(&[]));
    }
    registers
}

#[inline(always)]
fn store<S: Simd>(registers: Registers<S>, values: &mut [f64]) {
    let lanes = Lanes::<S>::COUNT;
    for (at, register) in registers.into_iter().enumerate() {
        match values.get_mut(at * lanes..) {
            Some(rest) if rest.len() >= lanes => register.store(rest),
            Some(rest) => register.store_some(rest),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_exact_up_to_the_bound_in_every_shape() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (height, depth, width) in [(1, 1, 1), (5, 3, 14), (4, 600, 12), (197, 7, 35)] {
            let top = ((1i64 << 53) / depth as i64).isqrt();
            let mut filled = |len: usize, spread: i64| {
                Vec::from_iter((0..len).map(|_| (top - rng.i64(0..=spread)) as f64))
            };
            for spread in [1, 2 * top] {
                let (a, b) = (filled(height * depth, spread), filled(depth * width, spread));
                let found = product(View::new(&a, depth), View::new(&b, width), Progress::none());
                for (at, sum) in found.unwrap().into_iter().enumerate() {
                    let (i, j) = (at / width, at % width);
                    let terms =
                        (0..depth).map(|k| a[i * depth + k] as i64 * b[k * width + j] as i64);
                    assert_eq!(sum as i64, terms.sum::<i64>());
                }
            }
        }
    }
}
