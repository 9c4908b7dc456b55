//! The verifier's own arithmetic: the processor's remainder for a word, and num-bigint's beyond.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// The integers modulo a number. Zero is `Element::default()`.
pub(super) trait PlainResidues: Sync {
    type Element: Clone + Default + PartialEq + Send + Sync + 'static;
    /// A sum of products that is not reduced yet.
    type Sum: Clone + Default + Send;

    fn modulus(&self) -> BigUint;
    fn of_size(&self, value: &BigUint) -> Self::Element;
    fn of_word(&self, value: u64) -> Self::Element;
    fn lift(&self, element: &Self::Element) -> BigUint;
    fn negated(&self, element: &Self::Element) -> Self::Element;
    fn add_product(&self, sum: &mut Self::Sum, a: &Self::Element, b: &Self::Element);
    fn reduce(&self, sum: Self::Sum) -> Self::Element;

    fn of(&self, value: &BigInt) -> Self::Element {
        let size = self.of_size(value.magnitude());
        if value.sign() == Sign::Minus { self.negated(&size) } else { size }
    }

    fn of_digits(&self, digits: &[u8]) -> Self::Element {
        const GROUP: usize = 19;
        let one = self.of_word(1);
        let shift = self.of_word(10u64.pow(GROUP as u32));
        digits.rchunks(GROUP).rev().fold(Self::Element::default(), |high, group| {
            let low = group.iter().fold(0, |value, digit| 10 * value + u64::from(digit - b'0'));
            self.dot([(&high, &shift), (&self.of_word(low), &one)])
        })
    }

    fn dot<'a>(
        &self,
        pairs: impl IntoIterator<Item = (&'a Self::Element, &'a Self::Element)>,
    ) -> Self::Element
    where
        Self::Element: 'a,
    {
        let mut sum = Self::Sum::default();
        pairs.into_iter().for_each(|(a, b)| self.add_product(&mut sum, a, b));
        self.reduce(sum)
    }

    /// `start + a·b`.
    fn plus_product(
        &self,
        start: &Self::Element,
        a: &Self::Element,
        b: &Self::Element,
    ) -> Self::Element {
        self.dot([(start, &self.of_word(1)), (a, b)])
    }

    /// Two lists, added entry by entry.
    fn sums(&self, a: &[Self::Element], b: &[Self::Element]) -> Vec<Self::Element> {
        let one = self.of_word(1);
        a.iter().zip(b).map(|(a, b)| self.plus_product(a, &one, b)).collect()
    }

    fn random(&self) -> Self::Element {
        // The spare words make every residue about as likely.
        let words = (0..self.modulus().bits() / 32 + 3).map(|_| fastrand::u32(..));
        self.of_size(&BigUint::new(words.collect()))
    }
}

pub(super) struct WordModulus(pub(super) u64);

impl PlainResidues for WordModulus {
    type Element = u64;
    type Sum = u128;

    fn modulus(&self) -> BigUint {
        self.0.into()
    }

    fn of_size(&self, value: &BigUint) -> u64 {
        let append = |high: u64, low: u64| self.reduce(u128::from(high) << 64 | u128::from(low));
        value.iter_u64_digits().rev().fold(0, append)
    }

    fn of_word(&self, value: u64) -> u64 {
        if value < self.0 { value } else { value % self.0 }
    }

    fn lift(&self, element: &u64) -> BigUint {
        (*element).into()
    }

    fn negated(&self, element: &u64) -> u64 {
        self.of_word(self.0 - element)
    }

    #[inline]
    fn add_product(&self, sum: &mut u128, a: &u64, b: &u64) {
        // A product leaves room for one residue.
        let product = u128::from(*a) * u128::from(*b);
        *sum = sum.checked_add(product).unwrap_or_else(|| u128::from(self.reduce(*sum)) + product);
    }

    #[inline]
    fn reduce(&self, sum: u128) -> u64 {
        (sum % u128::from(self.0)).to_u64().expect("a remainder is under its divisor")
    }
}

pub(super) struct WideModulus(pub(super) BigUint);

impl PlainResidues for WideModulus {
    type Element = BigUint;
    type Sum = BigUint;

    fn modulus(&self) -> BigUint {
        self.0.clone()
    }

    fn of_size(&self, value: &BigUint) -> BigUint {
        value.mod_floor(&self.0)
    }

    fn of_word(&self, value: u64) -> BigUint {
        value.into()
    }

    fn lift(&self, element: &BigUint) -> BigUint {
        element.clone()
    }

    fn negated(&self, element: &BigUint) -> BigUint {
        if element.is_zero() { BigUint::ZERO } else { &self.0 - element }
    }

    fn add_product(&self, sum: &mut BigUint, a: &BigUint, b: &BigUint) {
        *sum += a * b;
    }

    fn reduce(&self, sum: BigUint) -> BigUint {
        sum % &self.0
    }
}
