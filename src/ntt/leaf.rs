//! The last levels of a transform, on a node small enough for L1.
//!
//! A leaf's roots are multiplied out once, and serve every operand. Its last pass works across
//! lanes and leaves them transposed, which a pointwise product does not mind.

use super::butterfly::{FORWARD, Twiddles, pass_4, quarters, radix_4};
use super::field::Field;
use super::roots::{Roots, TABLE_LEN};
use crate::machine::simd::{Lanes, MAX_LANES};
use pulp::Simd;

/// Leaves are powers of four, from the first of these sizes to the second.
pub(super) const MIN_LEAF: usize = 64;
pub(super) const MAX_LEAF: usize = 4 * TABLE_LEN;

/// Where each pass's roots start. The first pass has one node, and room for a register.
const STARTS: [usize; 6] = [0, 4, 8, 24, 88, 344];

#[repr(align(64))]
pub(super) struct LeafRoots(Twiddles<[f64; STARTS[5]]>);

impl LeafRoots {
    pub(super) fn new() -> Self {
        Self([[0.0; STARTS[5]]; 3])
    }

    /// Takes the roots below `node`, a leaf of `size` points.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(
        &mut self,
        field: Field<S>,
        roots: &Roots,
        node: usize,
        size: usize,
    ) {
        let mut child = roots.of(node * (size / 2));
        for pass in (0..passes(size)).rev() {
            let parent = roots.product(child, child);
            let (start, nodes) = (STARTS[pass], MAX_LANES.max(1 << (2 * pass)));
            let [parents, lefts, rights] = &mut self.0;
            scale(field, &mut parents[start..][..nodes], &roots.by_byte[0], parent);
            scale(field, &mut lefts[start..][..nodes], &roots.children[0], child);
            scale(field, &mut rights[start..][..nodes], &roots.children[1], child);
            child = roots.product(parent, parent);
        }
    }

    #[inline(always)]
    pub(super) fn transform<S: Simd, const WAY: bool>(&self, field: Field<S>, leaf: &mut [f64]) {
        let last = passes(leaf.len()) - 1;
        if WAY == FORWARD {
            for pass in 0..last - 1 {
                self.wide_pass::<S, WAY>(field, leaf, pass, leaf.len() >> (2 * pass));
            }
            self.wide_pass::<S, WAY>(field, leaf, last - 1, 16);
            self.last_pass::<S, WAY>(field, leaf, last);
        } else {
            self.last_pass::<S, WAY>(field, leaf, last);
            self.wide_pass::<S, WAY>(field, leaf, last - 1, 16);
            for pass in (0..last - 1).rev() {
                self.wide_pass::<S, WAY>(field, leaf, pass, leaf.len() >> (2 * pass));
            }
        }
    }

    /// The points whose values lie in the four registers from `start` on, in a leaf of `size`.
    #[inline(always)]
    pub(super) fn points<S: Simd>(
        &self,
        field: Field<S>,
        size: usize,
        start: usize,
    ) -> [Lanes<S>; 4] {
        let [_, lefts, rights] = self.of_pass(passes(size) - 1);
        let (left, right) = (field.load(&lefts[start / 4..]), field.load(&rights[start / 4..]));
        let zero = field.splat(0.0);
        [left, zero - left, right, zero - right]
    }

    /// A pass over nodes of `size` points. The size 16 is spelt out so that its loop unrolls.
    #[inline(always)]
    fn wide_pass<S: Simd, const WAY: bool>(
        &self,
        field: Field<S>,
        leaf: &mut [f64],
        pass: usize,
        size: usize,
    ) {
        let [parents, lefts, rights] = self.of_pass(pass);
        let twiddles = parents.iter().zip(lefts).zip(rights);
        for (node, ((&parent, &left), &right)) in leaf.chunks_exact_mut(size).zip(twiddles) {
            pass_4::<S, WAY>(field, quarters(node), [parent, left, right]);
        }
    }

    #[inline(always)]
    fn last_pass<S: Simd, const WAY: bool>(&self, field: Field<S>, leaf: &mut [f64], pass: usize) {
        let lanes = Lanes::<S>::COUNT;
        let [parents, lefts, rights] = self.of_pass(pass);
        let twiddles = parents
            .chunks_exact(lanes)
            .zip(lefts.chunks_exact(lanes))
            .zip(rights.chunks_exact(lanes));
        for (nodes, ((parent, left), right)) in leaf.chunks_exact_mut(4 * lanes).zip(twiddles) {
            let twiddles = [field.load(parent), field.load(left), field.load(right)];
            let [a, b, c, d] = quarters(nodes);
            let values = [field.load(a), field.load(b), field.load(c), field.load(d)];
            let [w, x, y, z] = if WAY == FORWARD {
                radix_4::<S, WAY>(field, Lanes::deinterleave(values), twiddles)
            } else {
                Lanes::interleave(radix_4::<S, WAY>(field, values, twiddles))
            };
            w.store(a);
            x.store(b);
            y.store(c);
            z.store(d);
        }
    }

    #[inline(always)]
    fn of_pass(&self, pass: usize) -> Twiddles<&[f64]> {
        let (from, to) = (STARTS[pass], STARTS[pass + 1]);
        [&self.0[0][from..to], &self.0[1][from..to], &self.0[2][from..to]]
    }
}

#[inline(always)]
fn passes(size: usize) -> usize {
    size.ilog2() as usize / 2
}

#[inline(always)]
fn scale<S: Simd>(field: Field<S>, target: &mut [f64], source: &[f64], factor: f64) {
    let (lanes, factor) = (Lanes::<S>::COUNT, field.splat(factor));
    for (target, source) in target.chunks_exact_mut(lanes).zip(source.chunks_exact(lanes)) {
        field.reduce(field.mul(field.load(source), factor)).store(target);
    }
}

#[cfg(test)]
mod tests {
    use super::super::{butterfly::INVERSE, roots::PRIMES};
    use super::*;

    /// Forward, then back, from the largest inputs that each way allows.
    fn round_trip<S: Simd>(simd: S) {
        let (prime, node) = (&PRIMES[0], (1 << 20) - 3);
        let (field, p) = (Field::new(simd, prime.value), prime.value as i128);
        let input: Vec<f64> = (0..MAX_LEAF as i128).map(|i| (p * 21 / 10 - i) as f64).collect();
        let (mut data, mut roots) = (input.clone(), LeafRoots::new());
        roots.fill(field, &prime.forward, node, MAX_LEAF);
        roots.transform::<S, FORWARD>(field, &mut data);
        let point = prime.forward.of(node * MAX_LEAF / 2) as i128;
        let value = input.iter().rfold(0, |sum, &x| (sum * point + x as i128) % p);
        assert_eq!((data[0] as i128 - value) % p, 0);
        assert!(data.iter().all(|x| x.abs() < 2.2 * p as f64));

        data.iter_mut().for_each(|x| *x %= p as f64);
        roots.fill(field, &prime.inverse, node, MAX_LEAF);
        roots.transform::<S, INVERSE>(field, &mut data);
        for (back, x) in data.iter().zip(input) {
            assert_eq!((*back as i128 - x as i128 * MAX_LEAF as i128) % p, 0);
            assert!(back.abs() <= p as f64);
        }
    }

    #[test]
    fn every_lane_count_evaluates_and_interpolates() {
        round_trip(pulp::Scalar);
        round_trip(pulp::Scalar128b);
        crate::machine::simd::on_simd!(|simd| round_trip(simd));
    }
}
