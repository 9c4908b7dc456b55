//! The base that long integers are held in: the one that the answer is wanted in.

use crate::ntt::CAPACITY;

/// How a count is handed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// As digits.
    Decimal,
    /// As a `BigInt`.
    Binary,
}

/// A power of ten or of two, from 2^33 to 2^40. The bounds in `carry` and `schoolbook` rest on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Radix {
    pub(super) notation: Notation,
    /// The digits or bits in a limb.
    pub(super) places: usize,
}

impl Radix {
    pub(crate) fn notation(self) -> Notation {
        self.notation
    }

    /// Every radix of a notation, widest first.
    pub(crate) fn all(notation: Notation) -> impl Iterator<Item = Self> {
        let places = match notation {
            Notation::Decimal => [12, 11, 10],
            Notation::Binary => [40, 37, 34],
        };
        places.into_iter().map(move |places| Self { notation, places })
    }

    /// The widest radix.
    pub(crate) fn widest(notation: Notation) -> Self {
        Self::all(notation).next().expect("there are three")
    }

    /// The radix that stands at the same rank in `notation`.
    pub(crate) fn in_notation(self, notation: Notation) -> Self {
        let rank = Self::all(self.notation).take_while(|wider| *wider != self).count();
        Self::all(notation).nth(rank).expect("both notations have three")
    }

    pub(crate) fn narrower(self) -> Option<Self> {
        Self::all(self.notation).find(|other| other.places < self.places)
    }

    #[inline(always)]
    pub(crate) fn base(self) -> i64 {
        match self.notation {
            Notation::Decimal => 10i64.pow(self.places as u32),
            Notation::Binary => 1 << self.places,
        }
    }

    pub(crate) fn bits(self) -> f64 {
        (self.base() as f64).log2()
    }

    /// Whether the transform should hold `products` products of `bits`-bit numbers in one sum.
    ///
    /// This is a forecast, for limbs spread evenly. The transform checks the real ones.
    pub(crate) fn should_hold(self, products: f64, bits: f64) -> bool {
        /// Real limbs may be this much heavier than the forecast.
        const MARGIN: f64 = 1.05;
        // A value that is spread evenly over a width B has a variance of B²/12.
        let mean_square = (self.base() as f64).powi(2) / 12.0;
        MARGIN * products * (bits / self.bits()) * mean_square < CAPACITY
    }
}
