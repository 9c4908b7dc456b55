//! The integers modulo a machine word.

use super::{Count, Packing, Ring};
use crate::ring::word::{Modulus, WideSum};
use num_bigint::BigInt;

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

    fn packing(&self) -> Option<Packing> {
        Some(Packing { base: self.get() as f64, carries: false })
    }

    fn unpack(&self, element: &u64, mut take: impl FnMut(usize, f64)) {
        take(0, self.balanced(*element) as f64);
    }

    fn pack(&self, coefficients: &[i128]) -> u64 {
        let size = self.reduce(coefficients[0].unsigned_abs());
        if coefficients[0] < 0 { self.neg(size) } else { size }
    }
}
