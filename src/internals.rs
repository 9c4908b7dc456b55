//! The kernel, for benchmarks. Nothing here is promised.

use crate::ring::{Integers, Long, Notation, Radix, Ring};
use num_bigint::BigInt;

/// Two integers in binary limbs, and their product once it is computed.
#[derive(Debug)]
pub struct Multiplication {
    ring: Integers,
    factors: [Long; 2],
    product: Long,
}

impl Multiplication {
    /// Converts the factors.
    pub fn new(a: &BigInt, b: &BigInt) -> Self {
        let ring = Integers::new(Radix::widest(Notation::Binary));
        Self { factors: [ring.element(a), ring.element(b)], product: Long::default(), ring }
    }

    /// Multiplies them.
    pub fn run(&mut self) {
        self.product = self.ring.dot([(&self.factors[0], &self.factors[1])].into_iter());
    }

    /// The last product.
    pub fn product(&self) -> BigInt {
        self.ring.integer(&self.product)
    }
}
