//! Primes and their roots of unity. Those of the first two are worked out at compile time.
//!
//! A transform walks a tree of moduli. Node i of size 2m is x^2m − w(i)², and splits into node 2i,
//! x^m − w(i), and node 2i + 1, x^m + w(i). Bit b of i gives w(i) a factor that is a primitive
//! 2^(b+2)-th root of unity. So w(i + j) = w(i)·w(j) when i and j share no bit, and small tables
//! give every root.

use super::field::scalar_product;

/// 2^32 divides p − 1 for both primes.
pub(super) const TWO_ADICITY: u32 = 32;
pub(super) const TABLE_LEN: usize = 256;

pub(super) static PRIMES: [TransformPrime; 2] =
    [TransformPrime::new(1_125_844_072_267_777, 5), TransformPrime::new(1_125_818_302_464_001, 7)];

pub(super) struct TransformPrime {
    pub(super) value: u64,
    pub(super) forward: RootsOfUnity,
    pub(super) inverse: RootsOfUnity,
}

/// The values w(i), or their inverses, reduced.
pub(super) struct RootsOfUnity {
    pub(super) prime: u64,
    /// w(t · 256^k) at `[k][t]`.
    pub(super) by_byte: [[f64; TABLE_LEN]; 4],
    /// w(2t) and w(2t + 1).
    pub(super) children: [[f64; TABLE_LEN]; 2],
}

impl TransformPrime {
    const fn new(value: u64, generator: u64) -> Self {
        let twos = two_adicity(value);
        let root = power(generator, (value - 1) >> twos, value);
        let inverse = RootsOfUnity::new(value, power(root, (1 << twos) - 1, value));
        Self { value, forward: RootsOfUnity::new(value, root), inverse }
    }

    /// An odd `value` under 2^50 with its roots, if some small g has g^((value − 1)/2) = −1.
    ///
    /// That is all that a transform needs. By Proth's theorem it also proves the value prime, if
    /// 2^32 divides `value` − 1.
    pub(super) fn with_roots(value: u64) -> Option<Self> {
        const CANDIDATES: [u64; 10] = [3, 5, 7, 11, 13, 17, 19, 23, 29, 31];
        let symbols = CANDIDATES.into_iter().map(|g| (g, power(g, value / 2, value)));
        let (generator, symbol) = symbols.into_iter().find(|&(_, symbol)| symbol != 1)?;
        (symbol == value - 1).then(|| Self::new(value, generator))
    }

    /// 1/`size` for a power of two, reduced.
    pub(super) fn reciprocal_of(&self, size: usize) -> f64 {
        -(((self.value - 1) / size as u64) as f64)
    }
}

/// Transforms modulo an odd `value` have at most 2 to this power of points.
pub(super) const fn two_adicity(value: u64) -> u32 {
    ((value - 1) | 1 << TWO_ADICITY).trailing_zeros()
}

impl RootsOfUnity {
    const fn new(prime: u64, deepest: u64) -> Self {
        let mut factors = [0; 32];
        let (mut bit, mut root) = (two_adicity(prime) as usize - 1, deepest);
        while bit > 0 {
            bit -= 1;
            factors[bit] = root;
            root = product(root, root, prime);
        }
        let f = &factors;
        let by_byte = [
            table(1, f, 0, prime),
            table(1, f, 8, prime),
            table(1, f, 16, prime),
            table(1, f, 24, prime),
        ];
        Self { prime, by_byte, children: [table(1, f, 1, prime), table(f[0], f, 1, prime)] }
    }

    /// w(`node`).
    #[inline(always)]
    pub(super) fn of(&self, node: usize) -> f64 {
        let mut root = self.by_byte[0][node % TABLE_LEN];
        for byte in 1..self.by_byte.len() {
            if node >> (8 * byte) != 0 {
                root = self.product(root, self.by_byte[byte][(node >> (8 * byte)) % TABLE_LEN]);
            }
        }
        root
    }

    /// The c of `node`'s modulus x^m − c.
    pub(super) fn constant_of(&self, node: usize) -> f64 {
        if node.is_multiple_of(2) { self.of(node / 2) } else { -self.of(node / 2) }
    }

    #[inline(always)]
    pub(super) fn product(&self, a: f64, b: f64) -> f64 {
        scalar_product(self.prime, a, b)
    }
}

/// `first` times the product of `factors[shift + b]` over the bits b of each index.
const fn table(first: u64, factors: &[u64; 32], shift: usize, prime: u64) -> [f64; TABLE_LEN] {
    let (mut residues, mut table) = ([first; TABLE_LEN], [balanced(first, prime); TABLE_LEN]);
    let mut index = 1;
    while index < TABLE_LEN {
        let factor = factors[shift + index.trailing_zeros() as usize];
        residues[index] = product(residues[index & (index - 1)], factor, prime);
        table[index] = balanced(residues[index], prime);
        index += 1;
    }
    table
}

pub(super) const fn balanced(residue: u64, prime: u64) -> f64 {
    if residue > prime / 2 { -((prime - residue) as f64) } else { residue as f64 }
}

pub(super) const fn product(a: u64, b: u64, prime: u64) -> u64 {
    (a as u128 * b as u128 % prime as u128) as u64
}

pub(super) const fn power(mut base: u64, mut exponent: u64, prime: u64) -> u64 {
    let mut result = 1;
    while exponent > 0 {
        if exponent % 2 == 1 {
            result = product(result, base, prime);
        }
        (base, exponent) = (product(base, base, prime), exponent / 2);
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The longest transforms are too large for a quick test, so this checks the tree that they walk.
    #[test]
    fn each_root_squares_to_its_parent_down_to_the_last_node() {
        let mut rng = fastrand::Rng::with_seed(1);
        let last = super::super::MAX_POINTS / 2 - 1;
        for prime in &PRIMES {
            let residue = |root: f64| (root as i64).rem_euclid(prime.value as i64) as u64;
            for node in (0..600).chain([last]).chain((0..9999).map(|_| rng.usize(..last))) {
                let root = prime.forward.of(node);
                assert!(root.abs() <= prime.value as f64 / 2.0 + 1.0);
                let square = power(residue(root), 2, prime.value);
                assert_eq!(square, residue(prime.forward.constant_of(node)));
                assert_eq!(product(residue(root), residue(prime.inverse.of(node)), prime.value), 1);
            }
        }
    }
}
