//! What benchmarks and tests need of the inside. Nothing here is promised.

use crate::engine::{ALGORITHMS, ENGINE};
use crate::ring::{Integers, Long, Notation, Radix, Ring};
use crate::{Format, Result, Shape, Walks};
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

/// The name of every algorithm in the registry.
pub fn algorithms() -> impl Iterator<Item = &'static str> {
    ALGORITHMS.iter().map(|algorithm| algorithm.name())
}

/// The numbers of an answer as they are written, when no other `algorithm` may be chosen.
///
/// Unless it `may_rewrite`, the planner also leaves the matrix as it is given.
pub fn forced(
    walks: &Walks<'_>,
    shape: Shape,
    algorithm: &str,
    may_rewrite: bool,
) -> Result<Vec<String>> {
    let context = &crate::Context::new(&walks.options);
    let mut question = walks.written_question(shape, context)?;
    question.history.given_up.extend(algorithms().filter(|name| *name != algorithm));
    question.history.is_a_check = !may_rewrite;
    ENGINE.collect(&question, context, |number| {
        Ok(number.with_text(Format::Plain, |text| String::from_utf8_lossy(text).into_owned()))
    })
}
