//! Sums of products, point by point, in place.
//!
//! Operands are reduced, so a product is under 2^98. Eight of them go into one exact sum whose
//! unit is 2^50: its high part stays under 2^51·p, and its low part under 2^52.

use super::Term;
use super::field::Field;
use super::leaf::LeafRoots;
use crate::machine::simd::{ExactSum, Lanes, ROUNDER, WIDEST_LANES};
use pulp::Simd;

const PRODUCTS_PER_REDUCTION: usize = 8;
const ANCHOR: f64 = ROUNDER * (1u64 << 50) as f64;

/// The registers that one operand's tile fills.
const REGISTERS: usize = 4;

/// A few points of one operand, copied out so that all operands lie close together.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct PointTile([f64; REGISTERS * WIDEST_LANES]);

/// A sum's terms, in runs of one weight, give or take its sign, that share a reduction.
pub(super) fn runs(sum: &[Term]) -> Vec<&[Term]> {
    let alike = sum.chunk_by(|a, b| a.weight.abs() == b.weight.abs());
    alike.flat_map(|terms| terms.chunks(PRODUCTS_PER_REDUCTION)).collect()
}

/// Reads one operand for each tile from `slots`, at `points`, and writes sum k to slot k.
///
/// If an operand is `raised`, the last tile is x times it. Its leaf's roots give the values of x.
#[inline(always)]
pub(super) fn multiply<S: Simd>(
    field: Field<S>,
    slots: &mut [&mut [f64]],
    points: std::ops::Range<usize>,
    raised: Option<(usize, &LeafRoots)>,
    tiles: &mut [PointTile],
    sums: &[Vec<&[Term]>],
) {
    let (lanes, anchor) = (Lanes::<S>::COUNT, field.splat(ANCHOR));
    let inputs = tiles.len() - usize::from(raised.is_some());
    for start in points.clone().step_by(REGISTERS * lanes) {
        for (tile, slot) in tiles[..inputs].iter_mut().zip(&*slots) {
            let values = &slot[start..][..REGISTERS * lanes];
            for at in 0..REGISTERS {
                field.reduce(field.load(&values[at * lanes..])).store(&mut tile.0[at * lanes..]);
            }
        }
        if let Some((operand, roots)) = raised {
            let xs = roots.points(field, points.len(), start - points.start);
            for (at, x) in xs.into_iter().enumerate() {
                let product = field.mul(field.load(&tiles[operand].0[at * lanes..]), x);
                field.reduce(product).store(&mut tiles[inputs].0[at * lanes..]);
            }
        }
        for (sum, slot) in sums.iter().zip(&mut *slots) {
            let mut totals = [field.splat(0.0); REGISTERS];
            for (index, run) in sum.iter().enumerate() {
                let mut exact = [ExactSum::new(anchor); REGISTERS];
                for term in *run {
                    let (a, b) = (&tiles[term.left as usize].0, &tiles[term.right as usize].0);
                    for (at, exact) in exact.iter_mut().enumerate() {
                        let (a, b) = (field.load(&a[at * lanes..]), field.load(&b[at * lanes..]));
                        if term.weight > 0 {
                            exact.add_product(a, b)
                        } else {
                            exact.subtract_product(a, b)
                        }
                    }
                }
                let weight = run[0].weight.abs();
                for (total, exact) in totals.iter_mut().zip(exact) {
                    let (high, low) = exact.parts(anchor);
                    let mut value = field.reduce(high) + low;
                    if weight != 1 {
                        value = field.mul(value, field.splat(weight.into()));
                    }
                    *total = field.reduce(if index == 0 { value } else { *total + value });
                }
            }
            let values = &mut slot[start..][..REGISTERS * lanes];
            for (at, total) in totals.iter().enumerate() {
                total.store(&mut values[at * lanes..]);
            }
        }
    }
}
