//! What residues have beyond a ring's arithmetic, and the ring of those modulo a machine word.

use super::word::{Modulus, WideSum, narrow_product};
use super::{Convolutions, Count, Packing, Ring, word_convolution};
use crate::machine::simd;
use num_bigint::BigInt;

/// The integers modulo some number.
pub(crate) trait Residues: Ring {
    /// The inverse of an element that is coprime to the modulus.
    fn inverse(&self, element: &Self::Element) -> Option<Self::Element>;

    /// The sum of products, as far as the shorter slice goes.
    fn inner_product(&self, a: &[Self::Element], b: &[Self::Element]) -> Self::Element {
        self.dot(a.iter().zip(b))
    }

    /// Adds `factor` times `source` to `target`, as far as that goes.
    fn add_multiple(
        &self,
        target: &mut [Self::Element],
        factor: &Self::Element,
        source: &[Self::Element],
    ) {
        let one = self.small(1);
        for (target, source) in target.iter_mut().zip(source) {
            *target = self.dot([(&*target, &one), (factor, source)].into_iter());
        }
    }

    /// Sets `target` to a·x + b·y, times a unit that depends on the ring alone.
    fn combine_up_to_a_unit(
        &self,
        target: &mut [Self::Element],
        (a, x): (&Self::Element, &[Self::Element]),
        (b, y): (&Self::Element, &[Self::Element]),
    ) {
        for (target, (x, y)) in target.iter_mut().zip(x.iter().zip(y)) {
            *target = self.dot([(a, x), (b, y)].into_iter());
        }
    }
}

impl Residues for Modulus {
    fn inverse(&self, element: &u64) -> Option<u64> {
        Self::inverse(*self, *element)
    }

    #[inline]
    fn inner_product(&self, a: &[u64], b: &[u64]) -> u64 {
        Self::dot(*self, a, b)
    }

    #[inline]
    fn add_multiple(&self, target: &mut [u64], factor: &u64, source: &[u64]) {
        Self::add_multiple(*self, target, *factor, source);
    }

    /// Montgomery's reduction, where the modulus allows it, leaves a power of 1/2 as the unit.
    #[inline]
    fn combine_up_to_a_unit(
        &self,
        target: &mut [u64],
        (&a, x): (&u64, &[u64]),
        (&b, y): (&u64, &[u64]),
    ) {
        let (modulus, triples) = (self.get(), target.iter_mut().zip(x.iter().zip(y)));
        if modulus.is_multiple_of(2) || modulus >= 1 << 63 {
            return triples.for_each(|(target, (&x, &y))| {
                *target = Self::add(*self, self.mul(a, x), self.mul(b, y));
            });
        }
        let cancel = inverse_of_odd(modulus).wrapping_neg();
        if modulus < 1 << 31 {
            return simd::vectorize(
                #[inline(always)]
                || {
                    for (target, (&x, &y)) in triples {
                        let sum = narrow_product(a, x) + narrow_product(b, y);
                        let multiple = narrow_product(narrow_product(sum, cancel), modulus);
                        let rest = ((sum + multiple) >> 32) as u32;
                        *target = rest.min(rest.wrapping_sub(modulus as u32)).into();
                    }
                },
            );
        }
        for (target, (&x, &y)) in triples {
            let sum = u128::from(a) * u128::from(x) + u128::from(b) * u128::from(y);
            let multiple = u128::from((sum as u64).wrapping_mul(cancel)) * u128::from(modulus);
            let rest = ((sum + multiple) >> 64) as u64;
            *target = rest.min(rest.wrapping_sub(modulus));
        }
    }
}

/// The inverse modulo 2^64. 3a XOR 2 is right in five bits, and each Newton step doubles that.
#[inline]
fn inverse_of_odd(a: u64) -> u64 {
    (0..4).fold(a.wrapping_mul(3) ^ 2, |x, _| x.wrapping_mul(2u64.wrapping_sub(a.wrapping_mul(x))))
}

impl Ring for Modulus {
    type Element = u64;

    fn element(&self, value: &BigInt) -> u64 {
        self.of_big(value)
    }

    fn integer(&self, element: &u64) -> BigInt {
        (*element).into()
    }

    fn count(&self, element: &u64) -> Count {
        Count::Small((*element).into())
    }

    fn size(element: &u64) -> usize {
        usize::from(*element != 0)
    }

    #[inline]
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a u64, &'a u64)> + Clone) -> u64 {
        let mut sum = WideSum::default();
        pairs.for_each(|(a, b)| sum.add_product(*a, *b));
        sum.residue(*self)
    }

    fn small(&self, value: i64) -> u64 {
        self.of_i64(value)
    }

    #[inline]
    fn add(&self, a: &u64, b: &u64) -> u64 {
        Self::add(*self, *a, *b)
    }

    #[inline]
    fn sub(&self, a: &u64, b: &u64) -> u64 {
        Self::sub(*self, *a, *b)
    }

    fn convolutions(&self, job: &Convolutions<'_, u64>) -> Vec<Vec<u64>> {
        word_convolution::convolutions(*self, job)
    }

    fn packing(&self) -> Option<Packing> {
        Some(Packing { base: self.get() as f64, carries: false })
    }

    fn unpack(&self, element: &u64, mut take: impl FnMut(usize, f64)) {
        take(0, self.balanced(*element) as f64);
    }

    fn pack(&self, coefficients: &[i128]) -> u64 {
        let size = self.reduce(coefficients[0].unsigned_abs());
        if coefficients[0] < 0 { Self::neg(*self, size) } else { size }
    }
}
