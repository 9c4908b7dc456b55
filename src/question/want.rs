//! How much of each number is wanted.

use crate::{Error, Format, Result};
use num_bigint::BigInt;

/// How many digits a summary keeps at each end.
pub(crate) const SUMMARY_DIGITS: usize = 20;

/// The most significant digits that may be asked for.
const MAX_DIGITS: usize = 1_000_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Want {
    /// Every digit, and fractions in lowest terms.
    Exact,
    /// The residues under a positive modulus.
    Residues(BigInt),
    /// Some proved digits.
    Digits(WantedDigits),
    /// The first and last digits of a long number. It may still come whole, for the writer to shorten.
    Summary,
}

/// Which digits are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WantedDigits {
    /// So many significant digits, rounded.
    Rounded(usize),
    /// The exact digits of an integer: all of them if there are up to 40, and else the first 20.
    Leading,
}

impl Want {
    pub(crate) fn modulo(modulus: Option<&BigInt>) -> Self {
        modulus.map_or(Self::Exact, |modulus| Self::Residues(modulus.clone()))
    }

    pub(crate) fn is_exact_or_modular(&self) -> bool {
        matches!(self, Self::Exact | Self::Residues(_))
    }

    /// So many significant digits in place of this.
    pub(crate) fn rounded(self, digits: usize) -> Result<Self> {
        if matches!(self, Self::Residues(_)) {
            return Err(Error::input(
                "a residue is always exact, and has no leading digits to round: leave out either \
                 `Options::modulo` or `Walks::significant_digits`",
            ));
        }
        match digits {
            0 => Err(Error::input("the number of significant digits is 0, and must be 1 or more")),
            1..=MAX_DIGITS => Ok(Self::Digits(WantedDigits::Rounded(digits))),
            _ => Err(Error::limit(format!("there may be at most {MAX_DIGITS} significant digits"))),
        }
    }

    /// What a writer needs in place of this. It is an error if its two settings clash, or do not suit
    /// its format.
    pub(crate) fn for_writing(
        self,
        summary: bool,
        significant_digits: Option<usize>,
        format: Format,
    ) -> Result<Self> {
        match (summary, significant_digits, format) {
            (true, Some(_), _) => Err(Error::input(
                "ask for `Walks::significant_digits` or for `Walks::summary`, but not for both",
            )),
            (_, Some(_), Format::Svg) => Err(Error::input(
                "a heat map shows no digits: leave out `Walks::significant_digits`",
            )),
            (_, Some(digits), _) => self.rounded(digits),
            (true, None, format) if self == Self::Exact && format != Format::Svg => {
                Ok(Self::Summary)
            }
            _ => Ok(self),
        }
    }
}

impl WantedDigits {
    pub(crate) fn digits(self) -> usize {
        match self {
            Self::Rounded(digits) => digits,
            Self::Leading => SUMMARY_DIGITS,
        }
    }
}
