//! Lenstra's method of factoring, on Montgomery's curves with Suyama's parameters.
//!
//! A point is multiplied by every small prime. If the curve's order modulo a factor of n has no
//! others, but for one of middling size, the point goes to infinity modulo that factor.

use super::bigint::gcd;
use super::word::is_prime;
use super::{Residues, Ring, WideResidues};
use crate::machine::heartbeat::beat;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;

type Element = <WideResidues as Ring>::Element;

/// The X and Z of a point whose x is X/Z.
type Point = [Element; 2];

/// The middling prime may be this many times the bound on the small ones.
const SECOND_STAGE: u64 = 100;

/// The length of a giant step. Few numbers are coprime to it.
const WHEEL: u64 = 2 * 3 * 5 * 7;

struct Curve<'a> {
    ring: &'a WideResidues,
    /// (A + 2)/4, for By² = x³ + Ax² + x.
    constant: Element,
}

impl Curve<'_> {
    fn mul(&self, a: &Element, b: &Element) -> Element {
        self.ring.dot([(a, b)].into_iter())
    }

    fn doubled(&self, [x, z]: &Point) -> Point {
        let ring = self.ring;
        let [sum, difference] = [ring.add(x, z), ring.sub(x, z)].map(|a| self.mul(&a, &a));
        let four_xz = ring.sub(&sum, &difference);
        let scaled = self.mul(&self.constant, &four_xz);
        [
            self.mul(&sum, &difference),
            ring.dot([(&four_xz, &difference), (&four_xz, &scaled)].into_iter()),
        ]
    }

    fn sum(&self, [x, z]: &Point, [u, w]: &Point, difference: &Point) -> Point {
        let (ring, minus_z) = (self.ring, self.ring.neg(z));
        let [above, below] = [[(x, u), (&minus_z, w)], [(x, w), (&minus_z, u)]].map(|pairs| {
            let cross = ring.dot(pairs.into_iter());
            self.mul(&cross, &cross)
        });
        [self.mul(&difference[1], &above), self.mul(&difference[0], &below)]
    }

    /// Montgomery's ladder.
    fn multiple(&self, point: &Point, times: u64) -> Point {
        let (mut low, mut high) = (point.clone(), self.doubled(point));
        for bit in (0..times.ilog2()).rev() {
            let middle = self.sum(&low, &high, point);
            (low, high) = match times >> bit & 1 {
                0 => (self.doubled(&low), middle),
                _ => (middle, self.doubled(&high)),
            };
        }
        low
    }

    /// A product that is zero modulo a prime if the point's order there is a prime up to `bound`.
    fn collisions(&self, point: &Point, bound: u64) -> Element {
        let is_coprime = |step: &u64| step.gcd(&WHEEL) == 1;
        let babies = Vec::from_iter(
            (1..WHEEL / 2).filter(is_coprime).map(|step| self.multiple(point, step)),
        );
        let stride = self.multiple(point, WHEEL);
        let (mut giant, mut next, mut product) =
            (stride.clone(), self.doubled(&stride), self.ring.small(1));
        for _ in 0..bound / WHEEL {
            beat();
            let minus_z = self.ring.neg(&giant[1]);
            for [x, z] in &babies {
                product =
                    self.mul(&product, &self.ring.dot([(&giant[0], z), (&minus_z, x)].into_iter()));
            }
            let after = self.sum(&next, &stride, &giant);
            giant = std::mem::replace(&mut next, after);
        }
        product
    }
}

/// A proper factor of n, if the curve with this `seed` finds one with the primes up to `bound`.
pub(super) fn try_curve(n: &BigInt, seed: u64, bound: u64) -> Option<BigInt> {
    let ring = &WideResidues::new(n);
    let factor_of =
        |element: &Element| Some(gcd(&ring.integer(element), n)).filter(|factor| !factor.is_one());
    let sigma = BigInt::from(seed + 6);
    let (u, v): (BigInt, BigInt) = (&sigma * &sigma - 5, 4 * sigma);
    let [above, below] =
        [(&v - &u).pow(3) * (3 * &u + &v), 16 * u.pow(3) * &v].map(|part| ring.element(&part));
    let found = match ring.inverse(&below) {
        None => factor_of(&below),
        Some(inverse) => {
            let curve = Curve { ring, constant: ring.dot([(&above, &inverse)].into_iter()) };
            let mut point = [u, v].map(|part| ring.element(&part.pow(3)));
            for prime in (2..=bound).filter(|&number| is_prime(number)) {
                beat();
                point = curve.multiple(&point, prime.pow(bound.ilog(prime)));
            }
            factor_of(&point[1])
                .or_else(|| factor_of(&curve.collisions(&point, SECOND_STAGE * bound)))
        }
    };
    found.filter(|factor| factor != n)
}
