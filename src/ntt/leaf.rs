//! The last levels of a transform, on a node small enough for L1.
//!
//! A leaf's roots are multiplied out once, and serve every operand. Its last pass works across
//! lanes and leaves them transposed, which a pointwise product does not mind.

use super::butterfly::{FORWARD, Twiddles, pass_4, quarters, radix_4};
use super::field::Field;
use super::roots::{RootsOfUnity, TABLE_LEN};
use crate::machine::simd::{Lanes, WIDEST_LANES};
use pulp::Simd;

/// Leaves are powers of four, from the first of these sizes to the second.
pub(super) const MIN_LEAF: usize = 64;
pub(super) const MAX_LEAF: usize = 4 * TABLE_LEN;

/// Where each pass's roots start. The first pass has one node, and room for a register.
const STARTS: [usize; 6] = [0, 8, 16, 32, 96, 352];

/// With eight lanes, the last pass has the children of two nodes of 16 points in this order.
const PAIRED_ORDER: [usize; WIDEST_LANES] = [0, 1, 4, 5, 2, 3, 6, 7];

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
        roots: &RootsOfUnity,
        node: usize,
        size: usize,
    ) {
        let mut child = roots.of(node * (size / 2));
        for pass in (0..passes(size)).rev() {
            let parent = roots.product(child, child);
            let (start, nodes) = (STARTS[pass], Lanes::<S>::COUNT.max(1 << (2 * pass)));
            let is_paired = Lanes::<S>::COUNT == WIDEST_LANES && pass + 1 == passes(size);
            let [parents, lefts, rights] = &mut self.0;
            scale(field, &mut parents[start..][..nodes], &roots.by_byte[0], parent, is_paired);
            scale(field, &mut lefts[start..][..nodes], &roots.children[0], child, is_paired);
            scale(field, &mut rights[start..][..nodes], &roots.children[1], child, is_paired);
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
            self.short_pass::<S, WAY>(field, leaf, last - 1);
            self.last_pass::<S, WAY>(field, leaf, last);
        } else {
            self.last_pass::<S, WAY>(field, leaf, last);
            self.short_pass::<S, WAY>(field, leaf, last - 1);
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

    /// The pass over nodes of 16 points. Eight lanes take two nodes at once, and leave each register
    /// with one child of each.
    #[inline(always)]
    fn short_pass<S: Simd, const WAY: bool>(&self, field: Field<S>, leaf: &mut [f64], pass: usize) {
        if Lanes::<S>::COUNT < WIDEST_LANES {
            return self.wide_pass::<S, WAY>(field, leaf, pass, 16);
        }
        let [parents, lefts, rights] = self.of_pass(pass);
        let roots = parents
            .as_chunks::<2>()
            .0
            .iter()
            .zip(lefts.as_chunks::<2>().0)
            .zip(rights.as_chunks::<2>().0);
        for (pair, ((parent, left), right)) in leaf.as_chunks_mut::<32>().0.iter_mut().zip(roots) {
            let twiddles = [halves(field, parent), halves(field, left), halves(field, right)];
            let mut values = [field.splat(0.0); 4];
            for (child, value) in values.iter_mut().enumerate() {
                *value = if WAY == FORWARD {
                    Lanes::from_fn(
                        field.simd,
                        #[inline(always)]
                        |lane| pair[lane / 4 * 16 + 4 * child + lane % 4],
                    )
                } else {
                    field.load(&pair[WIDEST_LANES * child..])
                };
            }
            for (child, value) in radix_4::<S, WAY>(field, values, twiddles).into_iter().enumerate()
            {
                if WAY == FORWARD {
                    value.store(&mut pair[WIDEST_LANES * child..]);
                } else {
                    let mut both = [0.0; WIDEST_LANES];
                    value.store(&mut both);
                    pair[4 * child..][..4].copy_from_slice(&both[..4]);
                    pair[16 + 4 * child..][..4].copy_from_slice(&both[4..]);
                }
            }
        }
    }

    /// A pass over nodes of `size` points.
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

/// One root in the lower four lanes, and the other in the upper four.
#[inline(always)]
fn halves<S: Simd>(field: Field<S>, roots: &[f64; 2]) -> Lanes<S> {
    Lanes::from_fn(
        field.simd,
        #[inline(always)]
        |lane| roots[lane / 4],
    )
}

#[inline(always)]
fn passes(size: usize) -> usize {
    size.ilog2() as usize / 2
}

#[inline(always)]
fn scale<S: Simd>(
    field: Field<S>,
    target: &mut [f64],
    source: &[f64],
    factor: f64,
    is_paired: bool,
) {
    let (lanes, factor) = (Lanes::<S>::COUNT, field.splat(factor));
    for (target, source) in target.chunks_exact_mut(lanes).zip(source.chunks_exact(lanes)) {
        let roots = if is_paired {
            Lanes::from_fn(
                field.simd,
                #[inline(always)]
                |lane| source[PAIRED_ORDER[lane]],
            )
        } else {
            field.load(source)
        };
        field.reduce(field.mul(roots, factor)).store(target);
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
        crate::machine::simd::on_widest_simd!(|simd| round_trip(simd));
    }
}
