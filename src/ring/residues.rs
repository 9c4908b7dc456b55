//! The integers modulo a machine word.

use super::{Count, Packing, Ring};
use crate::word::Modulus;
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
        let (mut sum, mut overflows) = (0u128, 0u64);
        for (a, b) in pairs {
            let (next, overflowed) = sum.overflowing_add(u128::from(*a) * u128::from(*b));
            (sum, overflows) = (next, overflows + u64::from(overflowed));
        }
        if overflows > 0 {
            let high = self.reduce(u128::from(overflows) << 64 | sum >> 64);
            sum = u128::from(high) << 64 | u128::from(sum as u64);
        }
        self.reduce(sum)
    }

    fn packing(&self) -> Option<Packing> {
        Some(Packing { base: self.get() as f64, carries: false })
    }

    fn unpack(&self, element: &u64, mut take: impl FnMut(usize, f64)) {
        take(0, *element as f64 - if *element > self.get() / 2 { self.get() as f64 } else { 0.0 });
    }

    fn pack(&self, coefficients: &[i128]) -> u64 {
        let size = self.reduce(coefficients[0].unsigned_abs());
        if coefficients[0] < 0 { self.neg(size) } else { size }
    }
}
