//! The integers modulo a number wider than a word, on num-bigint.

use super::{Count, Ring};
use num_bigint::BigInt;
use num_integer::Integer;

#[derive(Debug)]
pub(crate) struct WideResidues(pub(crate) BigInt);

impl Ring for WideResidues {
    type Element = BigInt;

    fn element(&self, value: &BigInt) -> BigInt {
        value.mod_floor(&self.0)
    }

    fn integer(&self, element: &BigInt) -> BigInt {
        element.clone()
    }

    fn count(&self, element: &BigInt) -> Count {
        Count::Integer(element.clone())
    }

    fn size(element: &BigInt) -> usize {
        element.iter_u64_digits().len()
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a BigInt, &'a BigInt)> + Clone) -> BigInt {
        self.element(&pairs.map(|(a, b)| a * b).sum())
    }
}
