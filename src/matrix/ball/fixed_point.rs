//! A matrix of midpoints with one exponent, and one radius that bounds the norm of their error.
//!
//! The norm is Frobenius's. It bounds every entry, and ‖XY‖ ≤ ‖X‖·‖Y‖. So if the true factors lie
//! within r and s of A and B, their product lies within (‖A‖ + r)·s + ‖B‖·r of AB. The leading
//! diagonals of AB are computed exactly, and bounds on the diagonals and the planes that are left
//! out are added to the radius. Both are chosen to be small beside the error that is there
//! already, so the numbers grow shorter as their accuracy falls.

use super::limbs::{CARRY_PLANES, Limbs};
use super::support::Support;
use super::{BallMatrix, Precision};
use crate::matrix::sparse::{SparseMatrix, Triplets};
use crate::progress::{Interrupted, Progress};
use crate::ring::ball::Ball;
use crate::ring::magnitude::Magnitude;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// What a product leaves out is this many bits below the error that it inherits.
const SLACK_BITS: i64 = 4;

/// This covers the rounding in a sum of up to 2^40 squares, and in its square root.
const NORM_MARGIN: f64 = 1.0002;

#[derive(Clone, Debug)]
pub(crate) struct FixedPoint {
    limbs: Limbs,
    /// The unit of the first plane is 2^`exponent`.
    exponent: BigInt,
    /// In that unit.
    radius: Magnitude,
    support: Support,
    precision: u64,
}

impl FixedPoint {
    /// Whether products at this precision can be summed exactly.
    pub(crate) fn can_hold(precision: Precision) -> bool {
        Limbs::widest(precision.bits, precision.dimension).is_some()
    }

    /// A bound on the norm of the midpoints. The later planes add under one to each entry.
    fn norm(&self) -> Magnitude {
        Magnitude::new(self.limbs.leading_squares().sqrt() * NORM_MARGIN)
            + unit_norm(&self.limbs, 0)
    }

    /// A bound on the norm of the diagonals of the product from `first` on.
    ///
    /// Each has entries of at most `products`·β²/4, and their units fall by β from one to the next.
    fn diagonals_from(&self, other: &Self, first: usize) -> Magnitude {
        let (a, b) = (&self.limbs, &other.limbs);
        if first + 1 >= a.planes + b.planes {
            return Magnitude::ZERO;
        }
        let products = Magnitude::of_word((a.planes.min(b.planes) * a.width) as u64);
        let unit = i64::from(a.bits) * (2 - first as i64);
        (products * norm_of_ones(a.height, b.width)).shifted(unit - 1)
    }

    /// Fills the first plane, and drops the planes whose loss is under 2^`allowed` of today's unit.
    fn tidy(&mut self, allowed: Option<i64>) {
        let shift = self.limbs.normalise();
        self.exponent -= shift;
        self.radius = self.radius.shifted(shift);
        let (limbs, allowed) = (&mut self.limbs, allowed.map(|bits| bits + shift));
        let used = (1..limbs.planes).rfind(|&plane| !limbs.is_blank(plane)).unwrap_or(0);
        let last = (0..used).find(|&plane| unit_norm(limbs, plane).bits() <= allowed);
        if let Some(last) = last {
            self.radius = self.radius + unit_norm(limbs, last);
        }
        limbs.keep(0..last.unwrap_or(used) + 1);
    }

    /// Once the radius is past the midpoints, it sets the scale, so that it stays in range.
    fn forget_if_lost(&mut self) {
        let size = self.norm();
        if self.radius.bits() > size.bits() {
            let radius = self.radius + size;
            let bits = radius.bits().expect("the radius is not zero");
            self.limbs = Limbs::zeros(self.limbs.bits, (self.limbs.height, self.limbs.width), 1);
            self.radius = radius.shifted(-bits);
            self.exponent += bits;
        }
    }
}

fn norm_of_ones(height: usize, width: usize) -> Magnitude {
    Magnitude::new(((height * width) as f64).sqrt() * NORM_MARGIN)
}

/// The norm of a matrix that has one unit of this plane in every entry.
fn unit_norm(limbs: &Limbs, plane: usize) -> Magnitude {
    norm_of_ones(limbs.height, limbs.width).shifted(-i64::from(limbs.bits) * plane as i64)
}

/// The places of the entries that are not zero.
fn support_of(limbs: &Limbs) -> Support {
    let places = (0..limbs.height).flat_map(|row| (0..limbs.width).map(move |at| (row, at)));
    let is_used = |&(row, column): &(usize, usize)| limbs.limbs_of(row, column).any(|x| x != 0);
    Support::new((limbs.height, limbs.width), places.filter(is_used))
}

impl BallMatrix for FixedPoint {
    /// The precision must be one that it [can hold](Self::can_hold).
    fn new(matrix: &SparseMatrix, precision: Precision) -> Self {
        let bits = Limbs::widest(precision.bits, precision.dimension).expect("it can hold this");
        let (shape, limb) = ((matrix.height(), matrix.width()), u64::from(bits));
        // Two spare bits keep the first limb balanced.
        let length = matrix.bits() + 2;
        let planes = length.div_ceil(limb).min(precision.bits / limb + 2);
        let shift = (planes * limb) as i64 - length as i64;
        let mut limbs = Limbs::zeros(bits, shape, planes as usize);
        for (row, column, entry) in matrix.entries() {
            let value = matrix.value(entry);
            limbs.set(row, column, if shift < 0 { value >> -shift } else { value << shift });
        }
        Self {
            exponent: BigInt::from(length) - limb,
            radius: if shift < 0 { unit_norm(&limbs, limbs.planes - 1) } else { Magnitude::ZERO },
            support: Support::new(shape, matrix.entries().map(|(row, column, _)| (row, column))),
            precision: precision.bits,
            limbs,
        }
    }

    /// Each quotient is rounded down to a whole number of one small unit.
    fn of_fractions(above: &SparseMatrix, below: &SparseMatrix, precision: Precision) -> Self {
        let (shift, mut quotients) = (precision.bits + below.bits(), Triplets::default());
        for (row, column, entry) in above.entries() {
            quotients.push_wide(row, column, (above.value(entry) << shift) / below.value(entry));
        }
        let mut matrix = Self::new(&quotients.build(above.height(), above.width()), precision);
        let unit = -matrix.exponent.to_i64().expect("it is the length of an entry");
        matrix.radius = matrix.radius + norm_of_ones(above.height(), above.width()).shifted(unit);
        matrix.exponent -= shift;
        matrix
    }

    fn times(&self, other: &Self, progress: Progress<'_>) -> Result<Self, Interrupted> {
        let (norm, other_norm) = (self.norm(), other.norm());
        let inherited = (norm + self.radius) * other.radius + other_norm * self.radius;
        let finest = (norm * other_norm).shifted(-(self.precision as i64));
        let allowed = inherited.shifted(-SLACK_BITS).bits().max(finest.bits());
        let diagonals = (1..).find(|&first| self.diagonals_from(other, first).bits() <= allowed);
        let diagonals = diagonals.expect("past the last diagonal, nothing is left out");

        let headroom = CARRY_PLANES as i64 * i64::from(self.limbs.bits);
        let mut product = Self {
            limbs: self.limbs.product(&other.limbs, diagonals, progress)?,
            exponent: &self.exponent + &other.exponent + headroom,
            radius: (inherited + self.diagonals_from(other, diagonals)).shifted(-headroom),
            support: self.support.times(&other.support),
            precision: self.precision,
        };
        product.tidy(allowed.map(|bits| bits - headroom));
        if product.radius.is_zero() {
            product.support = support_of(&product.limbs);
        } else {
            product.forget_if_lost();
        }
        Ok(product)
    }

    fn entry(&self, row: usize, column: usize) -> Ball {
        if !self.support.contains(row, column) {
            return Ball::default();
        }
        let below = i64::from(self.limbs.bits) * (self.limbs.planes as i64 - 1);
        Ball::new(self.limbs.get(row, column), self.radius.shifted(below), &self.exponent - below)
    }
}
