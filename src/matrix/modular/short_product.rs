//! Products of matrices of 16-bit integers, with two multiply-adds in each 32-bit lane.
//!
//! Sums wrap at 2^32, and are moved to doubles after every [`DEPTH`] terms. **So the result is always
//! right modulo 2^32, and it is exact if no [`DEPTH`] products add up to 2^31 in size.**

use crate::machine::simd;

/// The terms that are added up before the sums leave their lanes.
pub(super) const DEPTH: usize = 256;
/// The sums of a tile fill 12 of 16 registers.
pub(super) const TILE_ROWS: usize = 6;
pub(super) const PANEL_WIDTH: usize = 16;

/// Two neighbours along the dimension that is added up.
pub(super) type Pair = [i16; 2];
/// Two rows of a panel of the right factor.
pub(super) type PanelRow = [Pair; PANEL_WIDTH];
type Tile = [[i32; PANEL_WIDTH]; TILE_ROWS];

/// Adds the product of some rows and a panel to `sums`. The rows come in whole tiles.
pub(super) fn add_product(rows: &[Pair], panel: &[PanelRow], sums: &mut [[f64; PANEL_WIDTH]]) {
    #[cfg(target_arch = "x86_64")]
    if let simd::Backend::Native(avx2) = simd::backend() {
        return avx2.vectorize(simd::once(
            #[inline(always)]
            || {
                in_tiles(
                    rows,
                    panel,
                    sums,
                    #[inline(always)]
                    |rows, panel| tile_in_avx2(avx2, rows, panel),
                )
            },
        ));
    }
    simd::vectorize(|| in_tiles(rows, panel, sums, plain_tile));
}

#[inline(always)]
fn in_tiles(
    rows: &[Pair],
    panel: &[PanelRow],
    sums: &mut [[f64; PANEL_WIDTH]],
    tile: impl Fn([&[Pair]; TILE_ROWS], &[PanelRow]) -> Tile,
) {
    for (block, start) in panel.chunks(DEPTH / 2).zip((0..).step_by(DEPTH / 2)) {
        let tiles = rows.chunks_exact(TILE_ROWS * panel.len());
        for (rows, sums) in tiles.zip(sums.as_chunks_mut::<TILE_ROWS>().0) {
            let mut factors = [rows; TILE_ROWS];
            for (row, factors) in factors.iter_mut().enumerate() {
                *factors = &rows[row * panel.len() + start..];
            }
            let tile = tile(factors, block);
            for (sum, part) in sums.as_flattened_mut().iter_mut().zip(tile.as_flattened()) {
                *sum += f64::from(*part);
            }
        }
    }
}

fn plain_tile(rows: [&[Pair]; TILE_ROWS], panel: &[PanelRow]) -> Tile {
    rows.map(|row| {
        let mut sums = [0i32; PANEL_WIDTH];
        for (factors, entries) in row.iter().zip(panel) {
            for (sum, entry) in sums.iter_mut().zip(entries) {
                let [even, odd] = [0, 1].map(|at| i32::from(factors[at]) * i32::from(entry[at]));
                *sum = sum.wrapping_add(even).wrapping_add(odd);
            }
        }
        sums
    })
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn tile_in_avx2(
    pulp::x86::V3 { avx2, avx, .. }: pulp::x86::V3,
    [a, b, c, d, e, f]: [&[Pair]; TILE_ROWS],
    panel: &[PanelRow],
) -> Tile {
    use std::arch::x86_64::__m256i;
    // With the lengths known to be equal, the loop checks no bounds.
    let depth = panel.len();
    let rows = [&a[..depth], &b[..depth], &c[..depth], &d[..depth], &e[..depth], &f[..depth]];
    let mut tile = [[avx._mm256_setzero_si256(); 2]; TILE_ROWS];
    for k in 0..depth {
        let entries: [__m256i; 2] = pulp::cast(panel[k]);
        for (sums, row) in tile.iter_mut().zip(rows) {
            let factors = avx._mm256_set1_epi32(bytemuck::cast(row[k]));
            for (sum, entries) in sums.iter_mut().zip(entries) {
                *sum = avx2._mm256_add_epi32(*sum, avx2._mm256_madd_epi16(factors, entries));
            }
        }
    }
    pulp::cast(tile)
}
