//! Transforms modulo a prime under 2^31 that has its own roots of unity, such as 998244353.
//!
//! A transform splits x^2h - r² into x^h - r and x^h + r. Node i of that tree has the root
//! `roots[i]` and the children 2i and 2i + 1, so values 2i and 2i + 1 are those at ±`roots[i]`.
//! Every number is a residue times 2^32. N points cost N log₂(N) / 2 products.

use crate::machine::simd::{MAX_LANES, on_simd};
use crate::ring::word::{self, Modulus};
use pulp::{Scalar, Simd};

pub(super) const FORWARD: bool = true;
pub(super) const INVERSE: bool = false;

/// The most half-words in a register. A transform has at least its square of points.
const GROUP: usize = 8;
const _: () = assert!(2 * MAX_LANES <= GROUP);
/// A node of this many points takes all its passes while it is in the first cache.
const LEAF: usize = 1 << 11;

/// Montgomery's arithmetic modulo an odd prime under 2^31, on registers of half-words.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd> {
    simd: S,
    prime: S::u32s,
    /// 1 / prime, modulo 2^32.
    inverse: S::u32s,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub(super) fn add(self, a: S::u32s, b: S::u32s) -> S::u32s {
        self.sub(self.simd.add_u32s(a, b), self.prime)
    }

    /// The residue of a difference that is under the prime in size.
    #[inline(always)]
    pub(super) fn sub(self, a: S::u32s, b: S::u32s) -> S::u32s {
        let difference = self.simd.sub_u32s(a, b);
        self.simd.min_u32s(difference, self.simd.add_u32s(difference, self.prime))
    }

    /// ab / 2^32. The multiple of the prime has the same low half as ab.
    #[inline(always)]
    pub(super) fn mul(self, a: S::u32s, b: S::u32s) -> S::u32s {
        let simd = self.simd;
        let multiple = simd.mul_u32s(a, simd.mul_u32s(b, self.inverse));
        self.sub(simd.widening_mul_u32s(a, b).1, simd.widening_mul_u32s(multiple, self.prime).1)
    }

    /// [`Self::butterflies`] for nodes that lie side by side, each in its own column of the rows.
    #[inline(always)]
    fn across<const WAY: bool>(self, rows: &mut [u32], roots: &[u32]) {
        self.butterflies::<WAY>(rows, S::as_simd_u32s(roots).0.iter().copied().cycle());
    }

    /// Splits a node into its children, or joins them, with a root for each register.
    #[inline(always)]
    fn butterflies<const WAY: bool>(self, node: &mut [u32], roots: impl Iterator<Item = S::u32s>) {
        let registers = S::as_mut_simd_u32s(node).0;
        let (low, high) = registers.split_at_mut(registers.len() / 2);
        for ((a, b), root) in low.iter_mut().zip(high).zip(roots) {
            (*a, *b) = if WAY == FORWARD {
                let product = self.mul(*b, root);
                (self.add(*a, product), self.sub(*a, product))
            } else {
                (self.add(*a, *b), self.mul(self.sub(*a, *b), root))
            };
        }
    }
}

pub(super) struct Transform {
    modulus: Modulus,
    /// The arithmetic one lane wide.
    pub(super) field: Lanes<Scalar>,
    roots: Vec<u32>,
    pub(super) inverse_roots: Vec<u32>,
}

impl Transform {
    /// For up to this many points, a power of two, if the modulus allows it.
    pub(super) fn new(modulus: Modulus, points: usize) -> Option<Self> {
        let (prime, order) = (modulus.get(), points as u64);
        if prime >= 1 << 31 || prime % order != 1 || !word::is_prime(prime) {
            return None;
        }
        let inverse = Modulus::new(1 << 32).inverse(prime)? as u32;
        let field = Lanes { simd: Scalar, prime: prime as u32, inverse };
        let mut candidates = (2..prime).map(|base| modulus.pow(base, prime / order));
        let root = candidates.find(|&root| modulus.pow(root, order / 2) == prime - 1)?;
        // The powers of a root, with the bits of their exponents reversed.
        let [roots, inverse_roots] = [root, modulus.inverse(root)?].map(|root| {
            let mut roots = vec![enter(1, modulus)];
            while roots.len() < points / 2 {
                let factor = enter(modulus.pow(root, order / roots.len() as u64 / 4), modulus);
                (0..roots.len()).for_each(|at| roots.push(field.mul(roots[at], factor)));
            }
            roots
        });
        Some(Self { modulus, field, roots, inverse_roots })
    }

    pub(super) fn enter(&self, residue: u64) -> u32 {
        enter(residue, self.modulus)
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S) -> Lanes<S> {
        let Lanes { prime, inverse, .. } = self.field;
        Lanes { simd, prime: simd.splat_u32s(prime), inverse: simd.splat_u32s(inverse) }
    }

    /// From a polynomial modulo `node` to its values, or back to the polynomial times their count.
    pub(super) fn run<const WAY: bool>(&self, values: &mut [u32], node: usize) {
        let half = values.len() / 2;
        if values.len() <= LEAF {
            return self.leaf::<WAY>(values, node);
        }
        if WAY == FORWARD {
            self.level::<WAY>(values, node, 0);
        }
        self.run::<WAY>(&mut values[..half], 2 * node);
        self.run::<WAY>(&mut values[half..], 2 * node + 1);
        if WAY == INVERSE {
            self.level::<WAY>(values, node, 0);
        }
    }

    fn leaf<const WAY: bool>(&self, values: &mut [u32], node: usize) {
        let depth = (values.len() / GROUP).ilog2();
        if WAY == FORWARD {
            (0..depth).for_each(|depth| self.level::<WAY>(values, node, depth));
        }
        self.last_levels::<WAY>(values, node << depth);
        if WAY == INVERSE {
            (0..depth).rev().for_each(|depth| self.level::<WAY>(values, node, depth));
        }
    }

    fn roots_for<const WAY: bool>(&self) -> &[u32] {
        if WAY == FORWARD { &self.roots } else { &self.inverse_roots }
    }

    /// Every node that lies `depth` levels below `node`.
    fn level<const WAY: bool>(&self, values: &mut [u32], node: usize, depth: u32) {
        let (size, roots) = (values.len() >> depth, &self.roots_for::<WAY>()[node << depth..]);
        on_simd!(|simd| {
            let lanes = self.lanes(simd);
            for (node, &root) in values.chunks_exact_mut(size).zip(roots) {
                lanes.butterflies::<WAY>(node, std::iter::repeat(simd.splat_u32s(root)));
            }
        });
    }

    /// The levels inside each group, from the group `first` on. Groups are stood on end for them,
    /// so that each lane has a group of its own.
    fn last_levels<const WAY: bool>(&self, values: &mut [u32], first: usize) {
        let groups = values.as_chunks_mut::<GROUP>().0;
        let (count, all_roots) = (groups.len(), self.roots_for::<WAY>());
        let (mut rows, mut roots) = ([0; LEAF], [0; LEAF / GROUP]);
        let (rows, roots) = (&mut rows[..GROUP * count], &mut roots[..count]);
        for (place, row) in rows.chunks_exact_mut(count).enumerate() {
            row.iter_mut().zip(&*groups).for_each(|(value, group)| *value = group[place % GROUP]);
        }
        for depth in if WAY == FORWARD { [0, 1, 2] } else { [2, 1, 0] } {
            for (child, node) in rows.chunks_exact_mut((GROUP * count) >> depth).enumerate() {
                let own = all_roots[first << depth..].chunks_exact(1 << depth);
                roots.iter_mut().zip(own).for_each(|(root, own)| *root = own[child]);
                on_simd!(|simd| self.lanes(simd).across::<WAY>(node, roots));
            }
        }
        for (place, row) in rows.chunks_exact(count).enumerate() {
            row.iter().zip(&mut *groups).for_each(|(&value, group)| group[place % GROUP] = value);
        }
    }
}

fn enter(residue: u64, modulus: Modulus) -> u32 {
    modulus.mul(residue, 1 << 32) as u32
}
