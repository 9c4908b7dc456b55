//! The form in which every ring hands over the numbers of an answer.

use super::{Digits, bigint};
use crate::machine::fault::{self, FaultLayer};
use num_bigint::BigInt;

/// One number of an answer.
#[derive(Clone, Debug)]
pub(crate) enum Count {
    Small(i128),
    Integer(BigInt),
    Digits(Digits),
}

impl Count {
    /// Gives `take` the count in ASCII.
    #[inline]
    pub(crate) fn with_decimal<T>(&self, take: impl FnOnce(&[u8]) -> T) -> T {
        let take =
            |text: &[u8]| match text.split_last().filter(|_| fault::is_in(FaultLayer::Printing)) {
                Some((last, others)) => take(&[others, &[last ^ 1]].concat()),
                None => take(text),
            };
        match self {
            Self::Small(digit @ 0..10) => take(&[b'0' + *digit as u8]),
            Self::Small(value) => match i64::try_from(*value) {
                Ok(word) => take(itoa::Buffer::new().format(word).as_bytes()),
                Err(_) => take(itoa::Buffer::new().format(*value).as_bytes()),
            },
            Self::Integer(value) => take(bigint::to_decimal(value).as_bytes()),
            Self::Digits(digits) => take(digits.as_bytes()),
        }
    }

    pub(crate) fn is_zero(&self) -> bool {
        match self {
            Self::Small(value) => *value == 0,
            Self::Integer(value) => value.bits() == 0,
            Self::Digits(digits) => digits.as_bytes() == b"0",
        }
    }

    pub(crate) fn to_bigint(&self) -> BigInt {
        match self {
            Self::Small(value) => (*value).into(),
            Self::Integer(value) => value.clone(),
            Self::Digits(digits) => digits.to_bigint(),
        }
    }
}
