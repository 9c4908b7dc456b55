//! Which ring a question is answered in, and what its sums of products cost.

use super::word::Modulus;
use super::{Notation, Radix, WideResidues, wide_cost, word_convolution};
use crate::machine::cost::{WORD_BITS, WORD_BYTES};
use crate::machine::rates::rates;
use crate::ntt::{self, TransformBasis};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// The bits in one limb of a long integer.
pub(crate) const LIMB_BITS: f64 = 39.8;

/// Integers of up to this many limbs need no allocation.
const INLINE_WORDS: f64 = super::long::INLINE_LIMBS as f64;

/// A ring, as plain data. [`on_ring`] builds it.
#[derive(Clone, Debug)]
pub(crate) enum Arithmetic {
    Exact(Radix),
    Word(Modulus),
    Wide(BigInt),
}

/// `on_ring!(arithmetic, |ring| body)` compiles `body` for each ring, and runs it on the named one.
macro_rules! on_ring {
    ($arithmetic:expr, |$ring:ident| $body:expr) => {
        match $arithmetic {
            $crate::ring::Arithmetic::Exact(radix) => {
                let $ring = &$crate::ring::Integers::new(*radix);
                $body
            }
            $crate::ring::Arithmetic::Word($ring) => $body,
            $crate::ring::Arithmetic::Wide(modulus) => {
                let $ring = &$crate::ring::WideResidues::new(modulus);
                $body
            }
        }
    };
}
pub(crate) use on_ring;

impl Arithmetic {
    /// For a positive modulus, or for exact answers in `notation`.
    pub(crate) fn new(modulus: Option<&BigInt>, notation: Notation) -> Self {
        match modulus.map(|modulus| (modulus.to_u64(), modulus)) {
            None => Self::Exact(Radix::widest(notation)),
            Some((Some(word), _)) => Self::Word(Modulus::new(word)),
            Some((None, wide)) => Self::Wide(wide.clone()),
        }
    }

    pub(crate) fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(_))
    }

    pub(crate) fn modulus(&self) -> Option<BigInt> {
        match self {
            Self::Exact(_) => None,
            Self::Word(modulus) => Some(modulus.get().into()),
            Self::Wide(modulus) => Some(modulus.clone()),
        }
    }

    /// The modulus, if it fits a word.
    pub(crate) fn word(&self) -> Option<Modulus> {
        if let Self::Word(modulus) = self { Some(*modulus) } else { None }
    }

    /// The bits of an element that stands for an integer of `exact` bits.
    pub(crate) fn bits(&self, exact: f64) -> f64 {
        match self {
            Self::Exact(_) => exact,
            Self::Word(modulus) => (modulus.get() as f64).log2().max(1.0),
            Self::Wide(modulus) => modulus.bits() as f64,
        }
    }

    /// The words of that element.
    pub(crate) fn words(&self, exact: f64) -> f64 {
        match self {
            Self::Word(_) => 1.0,
            _ => (self.bits(exact) / LIMB_BITS + 0.5).max(1.0),
        }
    }

    /// The memory of one element of so many words.
    pub(crate) fn bytes(&self, words: f64) -> f64 {
        const HEADER: f64 = 48.0;
        const PADDING: f64 = 450.0;
        match self {
            Self::Word(_) => WORD_BYTES,
            _ if words <= INLINE_WORDS => HEADER,
            _ => HEADER + PADDING + WORD_BYTES * words,
        }
    }

    /// The seconds for `sums` sums with `products` products in all, among `operands` numbers.
    /// The two factors of a product have `short` and `long` words.
    pub(crate) fn sums_seconds(
        &self,
        sums: f64,
        products: f64,
        operands: f64,
        (short, long): (f64, f64),
    ) -> f64 {
        /// Beside the products of its limbs, a product of short integers takes so many of words.
        const SHORT_PRODUCT_SETUP: f64 = 30.0;
        /// What finishing a sum takes, in allocations and in products for each of its limbs.
        const ALLOCATIONS_PER_SHORT_SUM: f64 = 3.5;
        const ALLOCATIONS_PER_LONG_SUM: f64 = 13.0;
        const PRODUCTS_PER_CARRY: f64 = 8.0;
        let rates = rates();
        match self {
            Self::Word(_) => {
                sums * 4.0 * rates.word_reduction + products * 3.0 * rates.word_product
            }
            Self::Wide(_) => {
                let [short, long] =
                    [short, long].map(|limbs| (limbs * LIMB_BITS / WORD_BITS).max(1.0));
                sums * WideResidues::reduction_seconds(long)
                    + products * WideResidues::product_seconds(short, long)
            }
            Self::Exact(_) if long <= INLINE_WORDS => {
                let product = (SHORT_PRODUCT_SETUP + 4.0 * short * long) * rates.word_product;
                sums * ALLOCATIONS_PER_SHORT_SUM * rates.allocation + products * product
            }
            Self::Exact(_) => {
                let carrying = ALLOCATIONS_PER_LONG_SUM * rates.allocation
                    + PRODUCTS_PER_CARRY * (short + long) * rates.limb_product;
                let transforms = transform_seconds(short + long, operands + sums, products);
                let schoolbook = products * schoolbook_seconds(short.min(long), short.max(long));
                sums * carrying + products * rates.allocation + schoolbook.min(transforms)
            }
        }
    }

    /// The seconds for `products` products of polynomials with `length` coefficients of so many
    /// `words`, among so many operands and sums.
    pub(crate) fn convolutions_seconds(
        &self,
        length: f64,
        words: f64,
        (operands, sums): (f64, f64),
        products: f64,
    ) -> f64 {
        const SETUP_ALLOCATIONS: f64 = 8.0;
        let (pairs, points, transforms) =
            (products * length * length, 2.0 * length, operands + sums);
        let schoolbook = match self {
            Self::Word(modulus) => {
                word_convolution::schoolbook_seconds(*modulus, pairs, products * points)
            }
            _ => self.sums_seconds(sums * points, pairs, operands * length, (words, words)),
        };
        let schoolbook = match self {
            Self::Wide(modulus) => {
                let width = modulus.bits().div_ceil(u64::BITS.into()) as f64;
                let in_lanes = wide_cost::lanes_seconds(width, pairs, sums * points, products);
                schoolbook.min(in_lanes)
            }
            _ => schoolbook,
        };
        let bits = self.bits(0.0);
        let transformed = match (self, TransformBasis::size_for(bits, length)) {
            (Self::Word(modulus), _)
                if TransformBasis::might_serve_alone(modulus.get(), points as usize) =>
            {
                TransformBasis::seconds(1, 1, points, transforms)
            }
            (Self::Word(_), Some(primes)) => TransformBasis::seconds(primes, 1, points, transforms),
            (Self::Wide(_), Some(primes)) => TransformBasis::seconds(
                primes,
                (bits / ntt::LIMB_BITS as f64).ceil() as usize,
                points,
                transforms,
            ),
            (Self::Exact(_), _) => {
                transform_seconds(points * (2.0 * words + 2.0), transforms + 1.0, products)
                    + 3.0 * sums * points * rates().allocation
            }
            _ => {
                transform_seconds(2.0 * points * words, transforms + 1.0, products)
                    + self.sums_seconds(sums * points, 0.0, 0.0, (words, words))
            }
        };
        schoolbook.min(transformed) + SETUP_ALLOCATIONS * rates().allocation
    }

    /// The seconds for `count` dot products of `length` terms, with no factor in common.
    pub(crate) fn dots_seconds(&self, count: f64, length: f64, words: (f64, f64)) -> f64 {
        self.sums_seconds(count, count * length, 2.0 * count * length, words)
    }
}

/// A schoolbook product of so many limbs. Its window slides past both ends of the long factor.
#[inline]
pub(crate) fn schoolbook_seconds(short: f64, long: f64) -> f64 {
    const WINDOW: f64 = 20.0;
    const OVERHANG: f64 = 0.3;
    short * (long + OVERHANG * short + WINDOW) * rates().limb_product
}

/// So many transforms and pointwise products, of so many points each.
pub(crate) fn transform_seconds(points: f64, transforms: f64, products: f64) -> f64 {
    /// Setting up, copying in and reading back, in butterflies and in levels.
    const SETUP: f64 = 5500.0;
    const EXTRA_LEVELS: f64 = 4.4;
    const LEAST_POINTS: f64 = 64.0;
    /// A transform is on average this much longer than its operands need.
    const PADDING: f64 = 1.1;
    let points = points.max(LEAST_POINTS) * PADDING;
    let levels = transforms * (points.log2() + EXTRA_LEVELS) + products;
    (SETUP + points * levels) * rates().butterfly
}
