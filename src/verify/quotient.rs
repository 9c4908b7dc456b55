//! The verifier's own polynomials modulo a monic m.
//!
//! A product is one product of num-bigint's, with the coefficients side by side (Kronecker). A quotient
//! is a product with the inverse series of m reversed, which Newton's iteration finds.

use super::residues::PlainResidues;
use crate::Result;
use crate::progress::Progress;
use num_bigint::{BigInt, BigUint};

/// Exactly as many coefficients as the degree of m, with the constant first.
type Remainder<R> = Vec<<R as PlainResidues>::Element>;

pub(super) struct PlainQuotientRing<'a, R: PlainResidues> {
    ring: &'a R,
    /// xᵈ modulo m.
    tail: Remainder<R>,
    /// The inverse series of m reversed.
    inverse: Remainder<R>,
}

impl<'a, R: PlainResidues> PlainQuotientRing<'a, R> {
    /// The ring modulo `m`, whose degree must be 1 or more.
    pub(super) fn new(ring: &'a R, m: &[BigInt]) -> Self {
        let degree = m.len() - 1;
        let tail: Vec<_> = m[..degree].iter().map(|c| ring.of(&-c)).collect();
        let reversed: Vec<_> = m.iter().rev().map(|c| ring.of(c)).collect();
        let mut inverse = vec![ring.of_word(1)];
        while inverse.len() < degree {
            let (known, wanted) = (inverse.len(), degree.min(2 * inverse.len()));
            let excess = product(ring, &reversed, &inverse, wanted).split_off(known);
            inverse.extend(
                product(ring, &excess, &inverse, wanted - known).iter().map(|c| ring.negated(c)),
            );
        }
        Self { ring, tail, inverse }
    }

    fn one(&self) -> Remainder<R> {
        (0..self.tail.len()).map(|power| self.ring.of_word((power == 0).into())).collect()
    }

    pub(super) fn times_x(&self, a: &[R::Element]) -> Remainder<R> {
        let (zero, top) = (R::Element::default(), &a[a.len() - 1]);
        let raised = std::iter::once(&zero).chain(a);
        raised
            .zip(&self.tail)
            .map(|(raised, tail)| self.ring.plus_product(raised, top, tail))
            .collect()
    }

    pub(super) fn times(&self, a: &[R::Element], b: &[R::Element]) -> Remainder<R> {
        let (ring, degree) = (self.ring, self.tail.len());
        let mut low = product(ring, a, b, 2 * degree);
        let mut high = low.split_off(degree);
        high.reverse();
        let mut quotient = product(ring, &high, &self.inverse, degree);
        quotient.reverse();
        self.ring.sums(&low, &product(ring, &quotient, &self.tail, degree))
    }

    pub(super) fn power_of_x(&self, n: &BigUint, progress: Progress<'_>) -> Result<Remainder<R>> {
        (0..n.bits()).rev().try_fold(self.one(), |power, bit| {
            progress.squaring(bit + 1, n.bits(), false)?;
            let square = self.times(&power, &power);
            Ok(if n.bit(bit) { self.times_x(&square) } else { square })
        })
    }

    /// 1 + x + … + xⁿ⁻¹.
    pub(super) fn geometric_sum(
        &self,
        n: &BigUint,
        progress: Progress<'_>,
    ) -> Result<Remainder<R>> {
        let (mut sum, mut power) = (vec![R::Element::default(); self.tail.len()], self.one());
        for bit in (0..n.bits()).rev() {
            progress.squaring(bit + 1, n.bits(), false)?;
            (sum, power) =
                (self.ring.sums(&sum, &self.times(&sum, &power)), self.times(&power, &power));
            if n.bit(bit) {
                (sum, power) = (self.ring.sums(&sum, &power), self.times_x(&power));
            }
        }
        Ok(sum)
    }
}

/// The first `length` coefficients of a product.
fn product<R: PlainResidues>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    length: usize,
) -> Vec<R::Element> {
    let bits = 2 * ring.modulus().bits() + u64::from(length.ilog2()) + 1;
    let slot = bits.div_ceil(u32::BITS.into()) as usize;
    let packed = |factor: &[R::Element]| {
        let mut words = Vec::new();
        for (power, coefficient) in factor.iter().take(length).enumerate() {
            words.resize(power * slot, 0);
            words.extend(ring.lift(coefficient).iter_u32_digits());
        }
        BigUint::new(words)
    };
    let mut words = (packed(a) * packed(b)).to_u32_digits();
    words.resize(length * slot, 0);
    words.chunks(slot).map(|words| ring.of_size(&BigUint::from_slice(words))).collect()
}
