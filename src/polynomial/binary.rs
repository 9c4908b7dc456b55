//! Products modulo 2 and modulo a monic polynomial, with a bit for each coefficient.

use crate::ring::Ring;

const WORD_BITS: usize = u64::BITS as usize;

/// Above this degree, transforms are faster.
pub(super) const MAX_DEGREE: usize = 2048;

pub(super) struct BinaryModulus {
    degree: usize,
    /// All of its coefficients, the leading one too.
    words: Vec<u64>,
}

fn packed<R: Ring>(a: &[R::Element], words: usize) -> Vec<u64> {
    let mut packed = vec![0; words];
    for (word, bits) in packed.iter_mut().zip(a.chunks(WORD_BITS)) {
        for bit in bits.iter().rev() {
            *word = *word << 1 | u64::from(!R::is_zero(bit));
        }
    }
    packed
}

impl BinaryModulus {
    pub(super) fn new<R: Ring>(m: &[R::Element]) -> Self {
        Self { degree: m.len() - 1, words: packed::<R>(m, m.len().div_ceil(WORD_BITS)) }
    }

    /// a·b·x^`raise`, by Horner's rule in b. `a` must be reduced.
    pub(super) fn product<R: Ring>(
        &self,
        a: &[R::Element],
        b: &[R::Element],
        raise: usize,
        one: &R::Element,
    ) -> Vec<R::Element> {
        let (count, top) = (self.words.len(), (self.degree - 1) / WORD_BITS);
        let (a, mut sum) = (packed::<R>(a, count), vec![0u64; count]);
        for step in (0..b.len() + raise).rev() {
            let is_added = step >= raise && !R::is_zero(&b[step - raise]);
            let added = u64::from(is_added).wrapping_neg();
            let overflow = (sum[top] >> ((self.degree - 1) % WORD_BITS) & 1).wrapping_neg();
            let mut carry = 0;
            for at in 0..count {
                let word = sum[at];
                sum[at] = (word << 1 | carry) ^ (self.words[at] & overflow) ^ (a[at] & added);
                carry = word >> (WORD_BITS - 1);
            }
        }
        let (mut product, bits) =
            (Vec::with_capacity(self.degree), [R::Element::default(), one.clone()]);
        for at in 0..self.degree {
            product.push(bits[(sum[at / WORD_BITS] >> (at % WORD_BITS) & 1) as usize].clone());
        }
        product
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::polynomial::{prime_polynomial::divide, product};
    use crate::ring::word::Modulus;

    #[test]
    fn agrees_with_a_product_and_a_division() {
        let (two, mut rng) = (Modulus::new(2), fastrand::Rng::with_seed(1));
        for (degree, raise) in [(1, 1), (63, 0), (64, 1), (65, 0), (128, 0), (200, 1)] {
            let [mut m, a, b] = [(); 3].map(|()| Vec::from_iter((0..degree).map(|_| rng.u64(..2))));
            m.push(1);
            let mut expected = [vec![0; raise], product(&two, &a, &b)].concat();
            divide(&mut expected, &m, &two);
            assert_eq!(
                BinaryModulus::new::<Modulus>(&m).product::<Modulus>(&a, &b, raise, &1),
                expected
            );
        }
    }
}
