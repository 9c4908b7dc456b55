//! A set of small numbers as a string of bits. Sets that meet have the same capacity.

use smallvec::{SmallVec, smallvec};

const WORD: usize = u64::BITS as usize;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::graph) struct Bits(SmallVec<[u64; 2]>);

impl Clone for Bits {
    /// A derived clone would copy word by word.
    #[inline]
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl Bits {
    /// The empty set, with room for the numbers under `capacity`.
    pub(in crate::graph) fn new(capacity: usize) -> Self {
        Self(smallvec![0; capacity.div_ceil(WORD)])
    }

    pub(in crate::graph) fn contains(&self, bit: usize) -> bool {
        self.0[bit / WORD] >> (bit % WORD) & 1 == 1
    }

    pub(in crate::graph) fn insert(&mut self, bit: usize) {
        self.0[bit / WORD] |= 1 << (bit % WORD);
    }

    pub(in crate::graph) fn remove(&mut self, bit: usize) {
        self.0[bit / WORD] &= !(1 << (bit % WORD));
    }

    pub(in crate::graph) fn is_empty(&self) -> bool {
        self.0.iter().all(|word| *word == 0)
    }

    pub(in crate::graph) fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    pub(in crate::graph) fn union(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a | b)
    }

    pub(in crate::graph) fn intersection(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a & b)
    }

    fn combined(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let mut result = self.clone();
        result.0.iter_mut().zip(&other.0).for_each(|(a, b)| *a = combine(*a, *b));
        result
    }

    /// Adds one to each number.
    pub(in crate::graph) fn shifted_up(mut self) -> Self {
        let mut carry = 0;
        for word in &mut self.0 {
            (*word, carry) = (*word << 1 | carry, *word >> (WORD - 1));
        }
        self
    }

    /// Takes one from each number, and drops 0.
    pub(in crate::graph) fn shifted_down(mut self) -> Self {
        let mut carry = 0;
        for word in self.0.iter_mut().rev() {
            (*word, carry) = (*word >> 1 | carry, *word << (WORD - 1));
        }
        self
    }

    /// The set of `image(bit)` for each bit of this one.
    pub(in crate::graph) fn mapped(&self, image: impl Fn(usize) -> usize) -> Self {
        let mut result = Self::new(self.0.len() * WORD);
        for (index, mut word) in self.0.iter().copied().enumerate() {
            while word != 0 {
                result.insert(image(index * WORD + word.trailing_zeros() as usize));
                word &= word - 1;
            }
        }
        result
    }
}
