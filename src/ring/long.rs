//! Long integers as balanced limbs in doubles.
//!
//! A limb is at most half the base and 2^20 more in size. That slack lets every limb carry at once,
//! in SIMD lanes. The top limb is never zero, and it outweighs the rest, so it gives the sign.

use super::radix::Radix;
use crate::machine::buffer::Buffer;
use crate::machine::simd::to_integer;
use std::hash::{Hash, Hasher};

/// The zeros kept on each side of stored limbs, so that a sliding window needs no edge cases.
pub(super) const PADDING: usize = 16;

/// The most limbs held with no allocation.
pub(super) const INLINE_LIMBS: usize = 4;

/// An integer in some [`Radix`], which its ring remembers.
#[derive(Clone, Debug)]
pub(crate) struct Long(LimbStorage);

#[derive(Clone, Debug)]
enum LimbStorage {
    Inline([f64; INLINE_LIMBS], u8),
    Padded(Box<Buffer<f64>>, usize),
}

/// The limbs of a number, while they are being written.
pub(super) struct Draft(Buffer<f64>);

impl Draft {
    pub(super) fn zeroed(len: usize) -> Self {
        Self(Buffer::zeroed(len + 2 * PADDING))
    }

    pub(super) fn limbs(&mut self) -> &mut [f64] {
        let end = self.0.len() - PADDING;
        &mut self.0[PADDING..end]
    }

    pub(super) fn finish(mut self) -> Long {
        match significant(self.limbs()) {
            limbs if limbs.len() <= INLINE_LIMBS => Long::from_limbs(limbs),
            limbs => {
                let len = limbs.len();
                Long(LimbStorage::Padded(Box::new(self.0), len))
            }
        }
    }
}

impl Long {
    /// The number whose `len` limbs `fill` writes.
    #[inline]
    pub(super) fn build(len: usize, fill: impl FnOnce(&mut [f64])) -> Self {
        const ON_STACK: usize = 2 * INLINE_LIMBS;
        if len <= ON_STACK {
            let limbs = &mut [0.0; ON_STACK][..len];
            fill(limbs);
            return Self::from_limbs(limbs);
        }
        let mut draft = Draft::zeroed(len);
        fill(draft.limbs());
        draft.finish()
    }

    #[inline]
    pub(super) fn from_limbs(limbs: &[f64]) -> Self {
        let limbs = significant(limbs);
        if limbs.len() <= INLINE_LIMBS {
            let inline = std::array::from_fn(|at| limbs.get(at).copied().unwrap_or(0.0));
            return Self(LimbStorage::Inline(inline, limbs.len() as u8));
        }
        let mut padded = Buffer::zeroed(limbs.len() + 2 * PADDING);
        padded[PADDING..][..limbs.len()].copy_from_slice(limbs);
        Self(LimbStorage::Padded(Box::new(padded), limbs.len()))
    }

    /// Σ `coefficients[i]`·base^i, carried one limb at a time. Coefficients are under 2^126.
    pub(super) fn from_coefficients(radix: Radix, coefficients: &[i128]) -> Self {
        let base = radix.base();
        Self::build(coefficients.len() + 3, |limbs| {
            let mut carry = 0;
            for (at, limb) in limbs.iter_mut().enumerate() {
                let value = carry + coefficients.get(at).unwrap_or(&0);
                // Most values fit a word, and dividing one is several times faster.
                carry = match i64::try_from(value + i128::from(base / 2)) {
                    Ok(word) if (0..base).contains(&word) => 0,
                    Ok(word) => word.div_euclid(base).into(),
                    Err(_) => (value + i128::from(base / 2)).div_euclid(base.into()),
                };
                *limb = (value - carry * i128::from(base)) as i64 as f64;
            }
        })
    }

    /// The limbs, least significant first.
    #[inline]
    pub(crate) fn limbs(&self) -> &[f64] {
        match &self.0 {
            LimbStorage::Inline(limbs, len) => &limbs[..usize::from(*len)],
            LimbStorage::Padded(padded, len) => &padded[PADDING..][..*len],
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        match &self.0 {
            LimbStorage::Inline(_, len) => usize::from(*len),
            LimbStorage::Padded(_, len) => *len,
        }
    }

    /// The limbs with their padding, which all but inline numbers have.
    #[inline]
    pub(super) fn padded(&self) -> Option<&[f64]> {
        match &self.0 {
            LimbStorage::Inline(..) => None,
            LimbStorage::Padded(padded, len) => Some(&padded[..len + 2 * PADDING]),
        }
    }

    pub(super) fn is_negative(&self) -> bool {
        self.limbs().last().is_some_and(|top| *top < 0.0)
    }

    /// The limbs of the absolute value at `range`, each in `0..base`. The top one may be zero.
    #[inline(always)]
    pub(super) fn unsigned_limbs(
        &self,
        radix: Radix,
        range: std::ops::Range<usize>,
    ) -> impl Iterator<Item = u64> + '_ {
        let (base, sign) = (radix.base(), if self.is_negative() { -1.0 } else { 1.0 });
        // The limbs below borrow exactly when the number that they make is negative.
        let below = significant(&self.limbs()[..range.start]);
        let mut borrow = -i64::from(below.last().is_some_and(|top| top * sign < 0.0));
        self.limbs()[range].iter().map(move |limb| {
            let value = to_integer(limb * sign) + borrow;
            borrow = value >> 63;
            (value + (borrow & base)) as u64
        })
    }
}

#[inline(always)]
fn significant(limbs: &[f64]) -> &[f64] {
    &limbs[..limbs.iter().rposition(|limb| *limb != 0.0).map_or(0, |top| top + 1)]
}

impl Default for Long {
    fn default() -> Self {
        Self(LimbStorage::Inline([0.0; INLINE_LIMBS], 0))
    }
}

/// Equal limbs. Zero has one spelling, but the slack gives some other numbers two.
impl PartialEq for Long {
    fn eq(&self, other: &Self) -> bool {
        self.limbs() == other.limbs()
    }
}

impl Eq for Long {}

impl Hash for Long {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.limbs().iter().for_each(|limb| state.write_i64(to_integer(*limb)));
    }
}
