//! One term of a long recurrence, modulo a prime that has its own roots of unity.
//!
//! Bostan and Mori's step pairs P and Q at x and -x, so it can be done on their values at the 2N-th
//! roots of unity, where N is over the order. That leaves values at the N-th roots, and two
//! transforms of N points give the other N. Primes such as 998244353 thus need 4 transforms of
//! half-words for each bit of the index, where other moduli need 14 of doubles.

use crate::machine::{simd, threads};
use crate::polynomial::small_transform::{FORWARD, INVERSE, Transform};
use crate::ring::word::Modulus;
use num_bigint::BigUint;

/// Below this order, the tables cost more than they save.
const FROM_ORDER: usize = 64;
/// From this many points, P and Q get a thread each.
const THREADS_FROM: usize = 1 << 13;

/// \[xⁿ\] P/Q, where Q starts with 1 and is the longer, unless the modulus does not suit.
pub(super) fn term(n: &BigUint, p: &[u64], q: &[u64], modulus: Modulus) -> Option<u64> {
    let points = (p.len() >= FROM_ORDER).then(|| q.len().next_power_of_two())?;
    let transform = Transform::new(modulus, 2 * points)?;
    let (field, scale) = (transform.field, transform.enter(modulus.inverse(points as u64)?));
    let [mut p, mut q] = [p, q].map(|coefficients| {
        let mut values: Vec<u32> = coefficients.iter().map(|&c| transform.enter(c)).collect();
        values.resize(2 * points, 0);
        transform.run::<FORWARD>(&mut values, 0);
        values
    });
    let (mut next_p, mut next_q) = (p.clone(), q.clone());
    for bit in 0..n.bits() {
        let pairs = || p.as_chunks::<2>().0.iter().zip(q.as_chunks::<2>().0);
        let cross = |(p, q): (&[u32; 2], &[u32; 2])| (field.mul(p[0], q[1]), field.mul(p[1], q[0]));
        // Twice the even part of P(x)Q(-x), or twice its odd part over x.
        let step_p = || {
            if n.bit(bit) {
                let values = pairs().map(cross).zip(&transform.inverse_roots);
                let odd = values.map(|((a, b), &over_x)| field.mul(field.sub(a, b), over_x));
                fill(&mut next_p, odd, scale, &transform);
            } else {
                let even = pairs().map(cross).map(|(a, b)| field.add(a, b));
                fill(&mut next_p, even, scale, &transform);
            }
        };
        let step_q =
            || fill(&mut next_q, pairs().map(|(_, q)| field.mul(q[0], q[1])), scale, &transform);
        threads::join(points >= THREADS_FROM, step_p, step_q);
        (p, next_p, q, next_q) = (next_p, p, next_q, q);
    }
    // Each step doubled P, and its values add up to their count times its constant term.
    let sum = p.iter().fold(0, |sum, &value| field.add(sum, value));
    let excess = modulus.mul(modulus.pow(2, n.bits()), 2 * points as u64);
    Some(modulus.mul(modulus.inverse(excess)?, field.mul(sum, 1).into()))
}

/// Puts `first` in the first half of `values`, and works out the second. `scale` is 1/N.
fn fill(values: &mut [u32], first: impl Iterator<Item = u32>, scale: u32, transform: &Transform) {
    let ((known, others), field) = (values.split_at_mut(values.len() / 2), transform.field);
    simd::vectorize(
        #[inline(always)]
        || {
            for ((known, other), value) in known.iter_mut().zip(&mut *others).zip(first) {
                (*known, *other) = (value, field.mul(value, scale));
            }
        },
    );
    transform.run::<INVERSE>(others, 0);
    transform.run::<FORWARD>(others, 1);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::polynomial::residue_polynomial::series;
    use crate::ring::word::tests::residues;

    #[test]
    fn agrees_with_dividing_series_up_to_the_last_root_of_unity() {
        let mut rng = fastrand::Rng::with_seed(11);
        for (prime, order) in [(257, 127), (998_244_353, 64), (2_013_265_921, 5000)] {
            let modulus = Modulus::new(prime);
            let p = residues(&mut rng, order, modulus);
            let q = [vec![1], residues(&mut rng, order, modulus)].concat();
            let terms = series(&p, &q, 12_000, modulus);
            for n in [0, 1, 2, order, 8191, 8192, 11_999] {
                assert_eq!(term(&n.into(), &p, &q, modulus), Some(terms[n]), "{prime}, {n}");
            }
        }
        // Too few roots of unity, and a composite that looks as if it had them.
        for modulus in [257, 513].map(Modulus::new) {
            assert_eq!(term(&9u8.into(), &[1; 128], &[1; 129], modulus), None);
        }
    }
}
