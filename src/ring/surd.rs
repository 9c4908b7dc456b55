//! Exact arithmetic on numbers (a + b√D) / c.

use super::bigint::gcd;
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

/// (rational + irrational · √D) / denominator, in lowest terms. A [`QuadraticField`] knows D.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Surd {
    pub(crate) rational: BigInt,
    pub(crate) irrational: BigInt,
    pub(crate) denominator: BigInt,
}

impl Surd {
    pub(crate) fn new(rational: BigInt, irrational: BigInt, denominator: BigInt) -> Self {
        if denominator.is_one() {
            return Self { rational, irrational, denominator };
        }
        let common = gcd(&gcd(&denominator, &rational), &irrational) * denominator.signum();
        let [rational, irrational, denominator] =
            [rational, irrational, denominator].map(|part| part / &common);
        Self { rational, irrational, denominator }
    }

    pub(crate) fn integer(value: impl Into<BigInt>) -> Self {
        Self::new(value.into(), BigInt::ZERO, BigInt::one())
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.rational.is_zero() && self.irrational.is_zero()
    }

    pub(crate) fn conjugate(&self) -> Self {
        Self { irrational: -&self.irrational, ..self.clone() }
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        let sum = |a, b| a * &other.denominator + b * &self.denominator;
        Self::new(
            sum(&self.rational, &other.rational),
            sum(&self.irrational, &other.irrational),
            &self.denominator * &other.denominator,
        )
    }

    pub(crate) fn minus(&self, other: &Self) -> Self {
        self.plus(&Self { rational: -&other.rational, ..other.conjugate() })
    }

    pub(crate) fn times(&self, factor: &BigInt) -> Self {
        Self::new(&self.rational * factor, &self.irrational * factor, self.denominator.clone())
    }

    pub(crate) fn over(self, divisor: &BigInt) -> Self {
        Self::new(self.rational, self.irrational, self.denominator * divisor)
    }
}

/// The rationals with √D. For the rationals alone, D is 0.
#[derive(Clone, Debug)]
pub(crate) struct QuadraticField {
    pub(crate) radicand: BigInt,
}

impl QuadraticField {
    /// A root of a monic polynomial that is linear or an irreducible quadratic, and its field.
    pub(crate) fn with_root(factor: &[BigInt]) -> (Self, Surd) {
        /// Square factors are sought up to this root. One that is missed only looks less tidy.
        const TRIAL_DIVISORS: u32 = 10_000;
        let [constant, linear, _] = factor else {
            return (Self { radicand: BigInt::ZERO }, Surd::integer(-&factor[0]));
        };
        let mut rest: BigInt = linear * linear - constant * 4;
        let (mut outside, mut radicand) = (BigInt::one(), BigInt::one());
        for divisor in 2..TRIAL_DIVISORS {
            if rest.magnitude() < &(divisor * divisor).into() {
                break;
            }
            while (&rest % (divisor * divisor)).is_zero() {
                rest /= divisor * divisor;
                outside *= divisor;
            }
            if (&rest % divisor).is_zero() {
                rest /= divisor;
                radicand *= divisor;
            }
        }
        let root = rest.abs().sqrt();
        if &root * &root == rest.abs() {
            (outside, rest) = (outside * root, rest.signum());
        }
        (Self { radicand: radicand * rest }, Surd::new(-linear, outside, 2.into()))
    }

    pub(crate) fn mul(&self, a: &Surd, b: &Surd) -> Surd {
        Surd::new(
            &a.rational * &b.rational + &a.irrational * &b.irrational * &self.radicand,
            &a.rational * &b.irrational + &a.irrational * &b.rational,
            &a.denominator * &b.denominator,
        )
    }

    /// The numerator times its conjugate.
    pub(crate) fn norm(&self, a: &Surd) -> BigInt {
        a.rational.pow(2) - a.irrational.pow(2) * &self.radicand
    }

    pub(crate) fn inverse(&self, a: &Surd) -> Surd {
        Surd::new(&a.rational * &a.denominator, -&a.irrational * &a.denominator, self.norm(a))
    }

    pub(crate) fn pow(&self, a: &Surd, exponent: i64) -> Surd {
        let power = (0..exponent.abs()).fold(Surd::integer(1), |power, _| self.mul(&power, a));
        if exponent < 0 { self.inverse(&power) } else { power }
    }

    /// `first`, `first · ratio`, and so on.
    pub(crate) fn powers(&self, first: Surd, ratio: &Surd) -> impl Iterator<Item = Surd> {
        std::iter::successors(Some(first), move |power| Some(self.mul(power, ratio)))
    }

    /// Divides a polynomial by x - root, and gives the remainder: its value at the root.
    pub(crate) fn divide_out(&self, polynomial: &mut Vec<Surd>, root: &Surd) -> Surd {
        for power in (1..polynomial.len()).rev() {
            polynomial[power - 1] = self.mul(&polynomial[power], root).plus(&polynomial[power - 1]);
        }
        if polynomial.is_empty() { Surd::integer(0) } else { polynomial.remove(0) }
    }
}
