//! Integers from their residues modulo one word after another, by Garner's rule.
//!
//! k moduli cost k² products of words for each integer.

use super::word::Modulus;
use num_bigint::BigInt;
use num_traits::One;

/// Integers that agree with the residues so far. They are the smallest, if the moduli are odd.
pub(crate) struct IncrementalCrt {
    pub(crate) coefficients: Vec<BigInt>,
    /// The product of the moduli so far.
    pub(crate) product: BigInt,
}

impl IncrementalCrt {
    /// So many integers, of which nothing is known yet.
    pub(crate) fn new(count: usize) -> Self {
        Self { coefficients: vec![BigInt::ZERO; count], product: BigInt::one() }
    }

    /// Takes in a residue of each integer. The modulus must be coprime to the earlier ones.
    pub(crate) fn join(&mut self, residues: &[u64], modulus: Modulus) {
        let inverse =
            modulus.inverse(modulus.of_big(&self.product)).expect("the moduli are coprime");
        for (coefficient, &residue) in self.coefficients.iter_mut().zip(residues) {
            let digit = modulus.mul(modulus.sub(residue, modulus.of_big(coefficient)), inverse);
            if digit != 0 {
                *coefficient += &self.product * modulus.balanced(digit);
            }
        }
        self.product *= modulus.get();
    }
}
