//! The laws that counts obey: recurrences, generating functions, growth and closed forms.
//!
//! | To get | Call |
//! |---|---|
//! | the proved [`Formula`] of a graph's walks | [`Walks::formula`](crate::Walks::formula) |
//! | a [`Formula`] that fits a list of terms | [`guess()`] |
//! | a matrix's [`Polynomial`] | [`characteristic_polynomial`], [`minimal_polynomial`] |
//! | one far term of a recurrence | [`Recurrence`] |

mod closed_form;
mod growth;
mod guess;
mod notation;
mod period;
mod polynomial;
mod prime;
mod proved;
mod recurrence;
mod write;

pub use growth::{Growth, GrowthKind};
pub use guess::guess;
pub use polynomial::{Polynomial, characteristic_polynomial, minimal_polynomial};
pub use recurrence::Recurrence;

use crate::polynomial::integer_polynomial::product_start;
use crate::polynomial::residue_polynomial::{product_part, reversed};
use crate::ring::word::Modulus;
use crate::{Error, Options, Result};
use closed_form::ClosedForm;
use notation::Notation;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// The shortest linear recurrence of a sequence a(n), and what follows from it.
///
/// ```
/// use matwalk::{Options, formula::guess};
///
/// let formula = guess(&[0, 1, 1, 2, 3, 5, 8].map(Into::into), &Options::new())?;
/// assert_eq!(formula.signature(), [1.into(), 1.into()]);
/// assert_eq!(formula.growth()?.unwrap().rate(), "1.6180339887498948482");
/// assert!(formula.closed_form()?.unwrap().contains("sqrt(5)"));
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Formula {
    /// The monic minimal polynomial.
    polynomial: Vec<BigInt>,
    /// As many terms as its degree.
    initial: Vec<BigInt>,
    /// For a guess, how many terms confirm it.
    spare: Option<usize>,
    offset: i64,
    digits: usize,
    options: Options,
}

impl Formula {
    /// Under a modulus, `polynomial` holds residues.
    fn new(polynomial: Vec<BigInt>, terms: &[BigInt], options: &Options) -> Self {
        let initial = terms[..polynomial.len() - 1].iter();
        let initial = initial.map(|term| reduced(term.clone(), options)).collect();
        Self { polynomial, initial, spare: None, offset: 0, digits: 20, options: options.clone() }
    }

    /// Gives the first term this index, from -1,000,000 to 1,000,000, in place of 0.
    pub fn offset(self, offset: impl Into<BigInt>) -> Result<Self> {
        // The numerator lists a zero for each index before the first.
        const MAX: i64 = 1_000_000;
        match i64::try_from(offset.into()) {
            Ok(offset) if (-MAX..=MAX).contains(&offset) => Ok(Self { offset, ..self }),
            _ => Err(Error::limit(format!("a formula takes an offset from -{MAX} to {MAX}"))),
        }
    }

    /// Asks for this many significant digits of the growth rate, from 1 to 10,000, in place of 20.
    pub fn digits(self, digits: usize) -> Result<Self> {
        const MAX: usize = 10_000;
        let message = || format!("the growth rate takes 1 to {MAX} digits, not {digits}");
        match digits {
            0 => Err(Error::input(message())),
            1..=MAX => Ok(Self { digits, ..self }),
            _ => Err(Error::limit(message())),
        }
    }

    /// The c₁, c₂, .. of a(n) = c₁ a(n-1) + c₂ a(n-2) + .., without trailing zeros.
    ///
    /// It is empty for a sequence that ends in zeros.
    pub fn signature(&self) -> Vec<BigInt> {
        self.lasting_part().iter().rev().skip(1).map(|c| reduced(-c, &self.options)).collect()
    }

    /// The least index from which the recurrence always holds, with every term it names in range.
    pub fn holds_from(&self) -> i64 {
        self.offset + self.initial.len() as i64
    }

    /// The terms before [`Self::holds_from`].
    pub fn initial(&self) -> &[BigInt] {
        &self.initial
    }

    /// The numerator of Σ a(n) xⁿ in lowest terms.
    ///
    /// It starts with the constant term or, under a negative offset, with that power of x.
    pub fn numerator(&self) -> Vec<BigInt> {
        let (denominator, length) = (self.denominator(), self.initial.len());
        let product = match self.options.modulus.as_ref().and_then(BigInt::to_u64).map(Modulus::new)
        {
            Some(word) => {
                let [a, b] = [&self.initial, &denominator].map(|factor| word.of_each(factor));
                crate::ring::word::integers(product_part(&a, &b, 0..length, word))
            }
            None => product_start(&self.initial, &denominator, length),
        };
        let mut numerator = vec![BigInt::ZERO; self.offset.max(0) as usize];
        numerator.extend(product.into_iter().map(|c| reduced(c, &self.options)));
        let length = numerator.iter().rposition(|c| !c.is_zero()).map_or(1, |top| top + 1);
        numerator.resize(length, BigInt::ZERO);
        numerator
    }

    /// The denominator of Σ a(n) xⁿ in lowest terms. It starts with its constant term, 1.
    pub fn denominator(&self) -> Vec<BigInt> {
        reversed(self.lasting_part())
    }

    /// Whether this was proved from a matrix. A guess from terms never is.
    pub fn is_proved(&self) -> bool {
        self.spare.is_none()
    }

    /// For a guess, how many terms agree beyond those that fix it. There is at least one.
    pub fn spare(&self) -> Option<usize> {
        self.spare
    }

    /// Works out how the terms grow. Under a modulus it is `None`.
    pub fn growth(&self) -> Result<Option<Growth>> {
        let exact = self.options.modulus.is_none();
        exact.then(|| Growth::of(self.lasting_part(), self.digits, &self.options)).transpose()
    }

    /// Works out a closed form in exact square roots, and checks it against the terms.
    ///
    /// It is `None` if there is none of this kind, and under a modulus. Its spelling may change.
    pub fn closed_form(&self) -> Result<Option<String>> {
        Ok(ClosedForm::of(self)?.map(|form| write::closed_form_line(&form, Notation::Text)))
    }

    /// How many first terms have no bearing on the later ones.
    fn delay(&self) -> usize {
        self.polynomial.iter().take_while(|c| c.is_zero()).count()
    }

    /// The polynomial without its factors of x.
    fn lasting_part(&self) -> &[BigInt] {
        &self.polynomial[self.delay()..]
    }
}

/// A value under the modulus, if there is one.
fn reduced(value: BigInt, options: &Options) -> BigInt {
    match &options.modulus {
        Some(modulus) => value.mod_floor(modulus),
        None => value,
    }
}
