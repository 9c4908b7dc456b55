//! One or two levels of the tree, forward or back, on registers and on arrays.
//!
//! Bounds are in units of p, by the rules in `field`. Forward values stay under 2.2: with inputs up
//! to α, the reduced first input and two products give at most 25/16 + 17α/64, and no factor
//! passes 1/2 + 9α/8 < 4. Inverse values stay under 1: no factor passes 4, a product of one is at
//! most 1, and the two sums are reduced.

use super::field::Field;
use crate::machine::simd::Lanes;
use pulp::Simd;

/// Which way a pass goes. A constant, so that each way is compiled by itself.
pub(super) const FORWARD: bool = true;
pub(super) const INVERSE: bool = false;

/// The roots of a node and of its two children.
pub(super) type Twiddles<T> = [T; 3];

#[inline(always)]
pub(super) fn radix_4<S: Simd, const WAY: bool>(
    field: Field<S>,
    [x0, x1, x2, x3]: [Lanes<S>; 4],
    [parent, left, right]: Twiddles<Lanes<S>>,
) -> [Lanes<S>; 4] {
    if WAY == FORWARD {
        let (x3, x2, x0) = (field.mul(x3, parent), field.mul(x2, parent), field.reduce(x0));
        let (y1, y3) = (field.mul(x1 + x3, left), field.mul(x1 - x3, right));
        let (y0, y2) = (x0 + x2, x0 - x2);
        [y0 + y1, y0 - y1, y2 + y3, y2 - y3]
    } else {
        let (y1, y3) = (field.mul(x0 - x1, left), field.mul(x2 - x3, right));
        let (y0, y2) = (x0 + x1, x2 + x3);
        let (z0, z2) = (field.reduce(y0 + y2), field.mul(y0 - y2, parent));
        [z0, field.reduce(y1 + y3), z2, field.mul(y1 - y3, parent)]
    }
}

#[inline(always)]
pub(super) fn quarters(data: &mut [f64]) -> [&mut [f64]; 4] {
    let quarter = data.len() / 4;
    let (a, rest) = data.split_at_mut(quarter);
    let (b, rest) = rest.split_at_mut(quarter);
    let (c, d) = rest.split_at_mut(quarter);
    [a, b, c, &mut d[..quarter]]
}

/// Two levels, on matching stretches of a node's four quarters.
#[inline(always)]
pub(super) fn pass_4<S: Simd, const WAY: bool>(
    field: Field<S>,
    [a, b, c, d]: [&mut [f64]; 4],
    [parent, left, right]: Twiddles<f64>,
) {
    let twiddles = [field.splat(parent), field.splat(left), field.splat(right)];
    let lanes = Lanes::<S>::COUNT;
    let front = a.chunks_exact_mut(lanes).zip(b.chunks_exact_mut(lanes));
    let back = c.chunks_exact_mut(lanes).zip(d.chunks_exact_mut(lanes));
    for ((a, b), (c, d)) in front.zip(back) {
        let values = [field.load(a), field.load(b), field.load(c), field.load(d)];
        let [w, x, y, z] = radix_4::<S, WAY>(field, values, twiddles);
        w.store(a);
        x.store(b);
        y.store(c);
        z.store(d);
    }
}

/// One level back, on matching stretches of a node's two halves.
#[inline(always)]
pub(super) fn inverse_pass_2<S: Simd>(field: Field<S>, a: &mut [f64], b: &mut [f64], root: f64) {
    let (lanes, root) = (Lanes::<S>::COUNT, field.splat(root));
    for (a, b) in a.chunks_exact_mut(lanes).zip(b.chunks_exact_mut(lanes)) {
        let (x, y) = (field.load(a), field.load(b));
        field.reduce(x + y).store(a);
        field.mul(x - y, root).store(b);
    }
}
