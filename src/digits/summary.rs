//! The first and last digits of an integer, and how many digits it has.
//!
//! The first digits and the count are read off balls, and only where the whole ball agrees on them.
//! The last digits come from a run modulo 10^20.

use crate::question::{Approximation, Layout, Question, SUMMARY_DIGITS, Scale, Want};
use crate::ring::Notation;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Pow, Zero};

pub(super) fn last_digits_modulus() -> BigInt {
    Pow::pow(BigInt::from(10), SUMMARY_DIGITS)
}

/// The question for the last digits of the numerators.
pub(crate) fn last_digits_question(question: &Question) -> Question {
    numerators_modulo(question, last_digits_modulus())
}

pub(super) fn numerators_modulo(question: &Question, modulus: BigInt) -> Question {
    Question {
        scale: Scale::one(),
        notation: Notation::Binary,
        layout: Layout::Held,
        ..question.wanting(Want::Residues(modulus))
    }
}

/// An integer, from its leading digits and any number that is congruent to it modulo 10^20.
pub(crate) fn summary_text(leading: &Approximation, residue: &BigInt) -> String {
    let (sign, residue) = if leading.is_negative { ("-", -residue) } else { ("", residue.clone()) };
    if leading.exponent().is_zero() {
        return [sign, &leading.digits].concat();
    }
    let (last, count) = (residue.mod_floor(&last_digits_modulus()), &leading.place + 1u8);
    format!("{sign}{}...{last:0SUMMARY_DIGITS$} ({count} digits)", leading.digits)
}
