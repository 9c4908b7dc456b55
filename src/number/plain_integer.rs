//! Integers that are only digits and perhaps a minus sign, read eight digits at a time.
//!
//! Large inputs are made of these. Whatever is refused here goes to the general parser, which is
//! also the plain twin of this one.

use crate::ring::bigint;
use num_bigint::{BigInt, BigUint, Sign};

/// The most digits that always fit a word.
const WORD_DIGITS: usize = 19;

/// Horner's rule is quadratic, so longer numbers are divided and conquered.
const MOST_DIGITS: usize = 4000;

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

pub(crate) enum Integer {
    Narrow(i64),
    /// One that does not fit an `i64`.
    Wide(BigInt),
}

impl From<Integer> for BigInt {
    fn from(integer: Integer) -> Self {
        match integer {
            Integer::Narrow(value) => value.into(),
            Integer::Wide(value) => value,
        }
    }
}

/// The integer that `text` starts with, and the text after it.
#[inline(always)]
pub(crate) fn leading(text: &[u8]) -> Option<(Integer, &[u8])> {
    let negative = *text.first()? == b'-';
    let unsigned = &text[usize::from(negative)..];
    let (digits, rest) = unsigned.split_at(count_digits(unsigned));
    let value = match digits.len() {
        1..=WORD_DIGITS => {
            let size = i128::from(word(digits));
            let value = if negative { -size } else { size };
            value.try_into().map_or_else(|_| Integer::Wide(value.into()), Integer::Narrow)
        }
        _ => long(digits, if negative { Sign::Minus } else { Sign::Plus })?,
    };
    Some((value, rest))
}

/// The value and the length of the one to seven digits that `bytes` starts with.
#[inline(always)]
pub(crate) fn short(bytes: [u8; 8]) -> Option<(u64, usize)> {
    let length @ 1..8 = leading_digits(bytes) else { return None };
    let zeros = (u64::from(b'0') * EACH_BYTE) >> (8 * length);
    let padded = u64::from_le_bytes(bytes) << (8 * (8 - length)) | zeros;
    Some((eight_digits(padded.to_le_bytes()), length))
}

#[inline(always)]
fn leading_digits(bytes: [u8; 8]) -> usize {
    // A digit is now 0 to 9. Any other byte has its top bit set, or gets it by the addition, whose
    // carries spoil only the bytes after the first such one.
    let values = u64::from_le_bytes(bytes) ^ (u64::from(b'0') * EACH_BYTE);
    let others = (values | values.wrapping_add((0x80 - 10) * EACH_BYTE)) & (0x80 * EACH_BYTE);
    others.trailing_zeros() as usize / 8
}

/// How many digits `text` starts with.
#[inline(always)]
fn count_digits(text: &[u8]) -> usize {
    let (chunks, tail) = text.as_chunks::<8>();
    for (whole, chunk) in chunks.iter().enumerate() {
        if let length @ ..8 = leading_digits(*chunk) {
            return 8 * whole + length;
        }
    }
    8 * chunks.len() + tail.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The value of up to [`WORD_DIGITS`] digits.
#[inline(always)]
fn word(digits: &[u8]) -> u64 {
    let (head, chunks) = digits.as_rchunks::<8>();
    let head = head.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
    chunks.iter().fold(head, |value, chunk| value * 100_000_000 + eight_digits(*chunk))
}

/// Joins neighbouring digits into pairs, the pairs into fours, and the fours into one number.
#[inline(always)]
fn eight_digits(digits: [u8; 8]) -> u64 {
    let ones = u64::from_le_bytes(digits) - u64::from(b'0') * EACH_BYTE;
    let pairs = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    (fours * 10_000 + (fours >> 32)) & 0xffff_ffff
}

/// Horner's rule, a word of digits at a time.
fn long(digits: &[u8], sign: Sign) -> Option<Integer> {
    const RADIX: u128 = 10u128.pow(WORD_DIGITS as u32);
    if !(1..=super::MAX_DIGITS as usize).contains(&digits.len()) {
        return None;
    }
    if digits.len() > MOST_DIGITS {
        let value = BigInt::from_biguint(sign, bigint::from_decimal(digits).into_parts().1);
        return Some(i64::try_from(&value).map_or(Integer::Wide(value), Integer::Narrow));
    }
    let mut limbs = Vec::<u64>::with_capacity(digits.len().div_ceil(WORD_DIGITS));
    for chunk in digits.rchunks(WORD_DIGITS).rev() {
        let mut carry = word(chunk);
        for limb in &mut limbs {
            let sum = u128::from(*limb) * RADIX + u128::from(carry);
            (*limb, carry) = (sum as u64, (sum >> u64::BITS) as u64);
        }
        limbs.extend((carry != 0).then_some(carry));
    }
    let halves = limbs.iter().flat_map(|&limb| [limb as u32, (limb >> u32::BITS) as u32]);
    let value = BigInt::from_biguint(sign, BigUint::new(halves.collect()));
    Some(i64::try_from(&value).map_or(Integer::Wide(value), Integer::Narrow))
}

/// The integer that is all of `text`. Every conversion of a long decimal comes here.
pub(crate) fn from_decimal(text: &[u8]) -> Option<BigInt> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    let is_integer = !digits.is_empty() && count_digits(digits) == digits.len();
    is_integer.then(|| bigint::from_decimal(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_numbers_agree_with_num_bigint() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in [1, MOST_DIGITS, MOST_DIGITS + 1, 2 * MOST_DIGITS, 5 * MOST_DIGITS + 3] {
            let random: String = (0..length).map(|_| rng.digit(10)).collect();
            for digits in [random, format!("1{}", "0".repeat(length))] {
                for text in [format!("-{digits}"), digits] {
                    assert_eq!(from_decimal(text.as_bytes()), Some(text.parse().unwrap()));
                }
            }
        }
        assert!(
            ["", "-", "--1", "1.0", "12345678x"]
                .iter()
                .all(|text| from_decimal(text.as_bytes()).is_none())
        );
    }

    #[test]
    fn agrees_with_num_bigint_at_every_length() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in (1..80).chain([900, MOST_DIGITS]) {
            let random: String = (0..length).map(|_| rng.digit(10)).collect();
            for digits in [random, "9".repeat(length), "0".repeat(length - 1) + "7"] {
                for (sign, after) in [("", ""), ("-", "/12345678"), ("", ":9"), ("-", "é1234567")]
                {
                    let text = format!("{sign}{digits}{after}");
                    let (value, rest) = leading(text.as_bytes()).unwrap();
                    let expected: BigInt = format!("{sign}{digits}").parse().unwrap();
                    let fits = i64::try_from(&expected).is_ok();
                    assert_eq!(matches!(value, Integer::Narrow(_)), fits, "{text}");
                    assert_eq!((value.into(), rest), (expected, after.as_bytes()));
                }
            }
        }
        assert!(["", "-", "+1", " 1", "--1"].iter().all(|text| leading(text.as_bytes()).is_none()));
    }
}
