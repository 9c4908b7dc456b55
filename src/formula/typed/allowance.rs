//! Bounds the work that a short text can ask for, as `9^9^9` or `(n+1)^1e9` would.

use crate::formula::fractions::bits;
use crate::rational::{plus, times};
use crate::{Error, Rational, Result};
use num_traits::{One, Signed, ToPrimitive, Zero};

/// About a second of work, in operations on short numbers.
const OPERATIONS: f64 = 4e6;
/// A long text earns this many more for each of its bytes.
const OPERATIONS_PER_BYTE: f64 = 8.0;
/// Numbers up to this length count as short.
const SHORT_BITS: f64 = 1024.0;

/// The time of a long product grows with about this power of its length, as in Karatsuba's method.
const PRODUCT_EXPONENT: f64 = 1.6;

/// The operations that it takes to cancel two short numbers, one bit at a time.
const CANCELLING: f64 = 100.0;

/// The work that is left for reading one text.
pub(super) struct Allowance(f64);

impl Allowance {
    pub(super) fn for_text(text: &str) -> Self {
        Self(OPERATIONS + OPERATIONS_PER_BYTE * text.len() as f64)
    }

    /// The same for a first try, which ends before anybody would notice it.
    pub(super) fn brief(text: &str) -> Self {
        const SHARE: f64 = 0.01;
        Self(SHARE * OPERATIONS + OPERATIONS_PER_BYTE * text.len() as f64)
    }

    /// Pays for a product by transforms, whose time and memory go with its length in bits.
    pub(super) fn spend_on_transforms(&mut self, bits: f64) -> Result<()> {
        const BITS_PER_OPERATION: f64 = 150.0;
        self.spend_operations(bits / BITS_PER_OPERATION)
    }

    /// Pays for a product of integers that has so many bits.
    pub(super) fn spend(&mut self, bits: f64) -> Result<()> {
        self.spend_operations(1.0 + (bits / SHORT_BITS).powf(PRODUCT_EXPONENT))
    }

    /// Pays for a sum of so many products, which came to so many bits.
    pub(super) fn spend_on_sum(&mut self, products: usize, bits: u64, whole: bool) -> Result<()> {
        const SHARE_OF_AN_OPERATION: f64 = 0.1;
        let length = bits as f64 / SHORT_BITS;
        let each = SHARE_OF_AN_OPERATION * (1.0 + length);
        let cancelling = if whole { 0.0 } else { CANCELLING * length * length };
        self.spend_operations(products as f64 * each + cancelling)
    }

    pub(super) fn spend_operations(&mut self, operations: f64) -> Result<()> {
        self.0 -= operations;
        if self.0 >= 0.0 { Ok(()) } else { Err(too_large()) }
    }

    fn spend_on(&mut self, a: &Rational, b: &Rational) -> Result<()> {
        let length = (bits(a) + bits(b)) as f64;
        if a.is_integer() && b.is_integer() {
            return if length < SHORT_BITS {
                self.spend_operations(1.0)
            } else {
                self.spend(length)
            };
        }
        let below = (a.denom().bits() + b.denom().bits()) as f64;
        self.spend_operations(CANCELLING * (1.0 + length / SHORT_BITS) * below / SHORT_BITS + 2.0)
    }

    pub(super) fn plus(&mut self, a: &Rational, b: &Rational) -> Result<Rational> {
        self.spend_on(a, b).map(|()| plus(a, b))
    }

    pub(super) fn times(&mut self, a: &Rational, b: &Rational) -> Result<Rational> {
        self.spend_on(a, b).map(|()| times(a, b))
    }

    pub(super) fn power(&mut self, base: &Rational, exponent: &Rational) -> Result<Rational> {
        let exponent = whole_exponent(exponent)?;
        let base = if exponent < 0 { reciprocal(base)? } else { base.clone() };
        let mut size = exponent.unsigned_abs();
        if base.is_zero() || base.abs().is_one() {
            // Only whether it is zero, odd or even matters.
            size = size.min(2 + size % 2);
        }
        self.spend(bits(&base) as f64 * size as f64)?;
        let size = u32::try_from(size).map_err(|_| too_large())?;
        Ok(Rational::new_raw(base.numer().pow(size), base.denom().pow(size)))
    }
}

pub(super) fn whole_exponent(exponent: &Rational) -> Result<i64> {
    if !exponent.is_integer() {
        return Err(Error::input("an exponent must be a whole number, so roots cannot be taken"));
    }
    exponent.numer().to_i64().ok_or_else(too_large)
}

pub(super) fn reciprocal(value: &Rational) -> Result<Rational> {
    if value.is_zero() { Err(Error::input("this divides by zero")) } else { Ok(value.recip()) }
}

pub(super) fn too_large() -> Error {
    Error::limit("this is too large to multiply out")
}
