//! Sets of transform primes, with what it takes to get into their residues and out again.
//!
//! Let P be the product of the primes p_i, and y_i ≡ x·(P/p_i)⁻¹ modulo p_i. Then
//! x = Σ y_i·P/p_i − t·P for some integer t, and if |x| < 0.49·P then t is the integer nearest to
//! Σ y_i/p_i. So x modulo any other number is a short sum of products, and x itself is never formed
//! (Bernstein and Sorenson, "Modular exponentiation via the explicit Chinese remainder theorem").

use super::roots::{PRIMES, TWO_ADICITY, TransformPrime, balanced, power, product, two_adicity};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Numbers that are too wide for one double come in limbs of this many bits.
pub(crate) const LIMB_BITS: u64 = 32;

/// Conversions take time quadratic in the number of primes, which stops paying about here.
const MAX_PRIMES: usize = 336;

/// Each of those primes is over 2 to this power.
const PRIME_BITS: f64 = 49.95;

/// A sign takes one bit, and keeping under 0.49·P takes a little more.
const SPARE_BITS: f64 = 1.04;

/// The moduli of a convolution.
pub(crate) struct TransformBasis {
    pub(super) members: Vec<Member>,
}

pub(super) struct Member {
    tables: Tables,
    /// (P/p)⁻¹, reduced.
    pub(super) inverse: f64,
    /// The value of each limb's place, reduced.
    pub(super) places: Vec<f64>,
}

enum Tables {
    Shared(&'static TransformPrime),
    Own(Box<TransformPrime>),
}

impl Member {
    pub(super) fn prime(&self) -> &TransformPrime {
        match &self.tables {
            Tables::Shared(prime) => prime,
            Tables::Own(prime) => prime,
        }
    }
}

impl TransformBasis {
    /// How many primes hold a sum of `load` products of numbers up to 2^`bits`, if there are so many.
    pub(crate) fn size_for(bits: f64, load: f64) -> Option<usize> {
        let size = ((2.0 * bits + load.log2() + SPARE_BITS) / PRIME_BITS).ceil() as usize;
        (size <= MAX_PRIMES).then_some(size)
    }

    /// The first `size` primes.
    pub(crate) fn of_size(size: usize) -> &'static Self {
        static BASES: [OnceLock<Box<TransformBasis>>; MAX_PRIMES] =
            [const { OnceLock::new() }; MAX_PRIMES];
        BASES[size - 1].get_or_init(|| {
            let primes: Vec<&TransformPrime> = (0..size).map(prime).collect();
            let limbs = (size as f64 * PRIME_BITS / 2.0 / LIMB_BITS as f64) as usize + 2;
            let member = |&own: &&'static TransformPrime| {
                let p = own.value;
                let others = primes.iter().filter(|other| other.value != p);
                let cofactor = others.fold(1, |cofactor, other| product(cofactor, other.value, p));
                let places =
                    std::iter::successors(Some(1), |&x| Some(product(x, 1 << LIMB_BITS, p)));
                Member {
                    tables: Tables::Shared(own),
                    inverse: balanced(power(cofactor, p - 2, p), p),
                    places: places.take(limbs).map(|place| balanced(place, p)).collect(),
                }
            };
            Box::new(Self { members: primes.iter().map(member).collect() })
        })
    }

    /// The modulus alone, if it has roots of unity for so many points, as 998244353 mostly has.
    ///
    /// No bound applies then, since nothing but residues modulo P is asked for.
    pub(crate) fn of_modulus(modulus: u64, points: usize) -> Option<Arc<Self>> {
        static LAST: Mutex<(u64, Option<Arc<TransformBasis>>)> = Mutex::new((0, None));
        if !Self::might_serve_alone(modulus, points) {
            return None;
        }
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        if last.0 != modulus {
            let basis = TransformPrime::with_roots(modulus).map(|prime| {
                let tables = Tables::Own(Box::new(prime));
                Arc::new(Self { members: vec![Member { tables, inverse: 1.0, places: vec![] }] })
            });
            *last = (modulus, basis);
        }
        last.1.clone()
    }

    /// Whether [`Self::of_modulus`] succeeds, if the modulus is prime.
    pub(crate) fn might_serve_alone(modulus: u64, points: usize) -> bool {
        (2..=PRIMES[0].value).contains(&modulus) && points as u64 <= 1 << two_adicity(modulus)
    }

    pub(crate) fn primes(&self) -> impl ExactSizeIterator<Item = u64> + Clone {
        self.members.iter().map(|member| member.prime().value)
    }
}

/// The primes that are 1 modulo 2^32, from just under 2^50 down. Each is found when it is first used.
fn prime(index: usize) -> &'static TransformPrime {
    static FOUND: [OnceLock<Box<TransformPrime>>; MAX_PRIMES] =
        [const { OnceLock::new() }; MAX_PRIMES];
    PRIMES.get(index).unwrap_or_else(|| {
        FOUND[index].get_or_init(|| {
            let below = (0..prime(index - 1).value >> TWO_ADICITY).rev();
            let mut primes = below.filter_map(|k| TransformPrime::with_roots(k << TWO_ADICITY | 1));
            Box::new(primes.next().expect("about one in seventeen is prime"))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_primes_fall_and_keep_their_promised_size() {
        let primes: Vec<u64> = (0..MAX_PRIMES).map(|index| prime(index).value).collect();
        assert!(primes.is_sorted_by(|a, b| a > b));
        assert!(primes.iter().all(|&prime| crate::ring::word::is_prime(prime)));
        assert!((primes[MAX_PRIMES - 1] as f64).log2() > PRIME_BITS);
        assert!((-SPARE_BITS).exp2() < 0.49);
    }
}
