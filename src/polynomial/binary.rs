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

    /// For each of `bits`, multiplies `sum` by x and then adds that bit times `a`.
    #[inline(always)]
    fn horner<S: AsMut<[u64]>>(
        &self,
        mut sum: S,
        a: &[u64],
        bits: impl Iterator<Item = bool>,
    ) -> S {
        let words = sum.as_mut();
        let (top, modulus, a) = (words.len() - 1, &self.words[..words.len()], &a[..words.len()]);
        for is_added in bits {
            let mut carry = 0;
            for word in &mut *words {
                (*word, carry) = (*word << 1 | carry, *word >> (WORD_BITS - 1));
            }
            let overflow = (words[top] >> (self.degree % WORD_BITS) & 1).wrapping_neg();
            let added = u64::from(is_added).wrapping_neg();
            for ((word, modulus), a) in words.iter_mut().zip(modulus).zip(a) {
                *word ^= (modulus & overflow) ^ (a & added);
            }
        }
        sum
    }

    /// a·b·x^`raise`, by Horner's rule in b. `a` must be reduced.
    pub(super) fn product<R: Ring>(
        &self,
        a: &[R::Element],
        b: &[R::Element],
        raise: usize,
        one: &R::Element,
    ) -> Vec<R::Element> {
        let count = self.words.len();
        let (a, mut sum) = (packed::<R>(a, count), vec![0u64; count]);
        let bits =
            b.iter().rev().map(|bit| !R::is_zero(bit)).chain(std::iter::repeat_n(false, raise));
        // With a constant number of words, the sum stays in registers.
        match count {
            1 => sum.copy_from_slice(&self.horner([0; 1], &a, bits)),
            2 => sum.copy_from_slice(&self.horner([0; 2], &a, bits)),
            3 => sum.copy_from_slice(&self.horner([0; 3], &a, bits)),
            _ => sum = self.horner(sum, &a, bits),
        }
        let elements = [R::Element::default(), one.clone()];
        let bit = |at: usize| (sum[at / WORD_BITS] >> (at % WORD_BITS) & 1) as usize;
        (0..self.degree).map(|at| elements[bit(at)].clone()).collect()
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
