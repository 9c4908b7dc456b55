//! One term of a recurrence, by the engine that counts walks.

use crate::annihilator::Sequence;
use crate::method::Sink;
use crate::ring::Notation;
use crate::write::list::write_count;
use crate::{Error, Format, Options, Result, engine};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::io::Write;

/// The sequence a(n) = c₁ a(n-1) + c₂ a(n-2) + .., counted from 0.
///
/// ```
/// use matwalk::{Options, formula::Recurrence};
///
/// let fibonacci = Recurrence::new([1, 1], [0, 1])?;
/// assert_eq!(fibonacci.digits(100)?, "354224848179261915075");
/// let modular = fibonacci.options(Options::new().modulo(1_000_000_007));
/// assert_eq!(modular.term(1u128 << 64)?, 973_194_846.into());
/// # Ok::<(), matwalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Recurrence {
    signature: Vec<BigInt>,
    initial: Vec<BigInt>,
    summary: bool,
    options: Options,
}

impl Recurrence {
    /// From c₁, c₂, .. and at least as many initial terms. The recurrence starts after all of them.
    pub fn new(
        signature: impl IntoIterator<Item = impl Into<BigInt>>,
        initial: impl IntoIterator<Item = impl Into<BigInt>>,
    ) -> Result<Self> {
        let signature: Vec<BigInt> = signature.into_iter().map(Into::into).collect();
        let initial: Vec<BigInt> = initial.into_iter().map(Into::into).collect();
        let (order, given) = (signature.len(), initial.len());
        if given < order {
            return Err(Error::input(format!(
                "a recurrence of order {order} needs {order} initial terms, and has {given}"
            )));
        }
        Ok(Self { signature, initial, summary: false, options: Options::new() })
    }

    /// Sets the modulus, the method and the limits.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Writes a term of over 40 digits as its first and last 20 and their count.
    pub fn summary(self, summary: bool) -> Self {
        Self { summary, ..self }
    }

    /// Term `n`. The work is done in binary, so nothing is converted.
    pub fn term(&self, n: impl Into<BigInt>) -> Result<BigInt> {
        Ok(engine::collect(|sink| self.answer(n.into(), Notation::Binary, sink))?.remove(0))
    }

    /// Term `n` in decimal. The work is done in decimal, so nothing is converted.
    pub fn digits(&self, n: impl Into<BigInt>) -> Result<String> {
        let mut digits = Vec::new();
        self.spell(n.into(), |text| Ok(digits.write_all(text)?))?;
        Ok(String::from_utf8(digits).expect("digits are ASCII"))
    }

    /// Writes term `n` and a newline, or as JSON `{"count": ".."}`.
    pub fn write_term(
        &self,
        n: impl Into<BigInt>,
        format: Format,
        mut out: impl Write,
    ) -> Result<()> {
        let write = write_count(format, self.summary)?;
        self.spell(n.into(), |text| write(text, &mut out))
    }

    fn spell(&self, n: BigInt, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.answer(n, Notation::Decimal, &mut |count| count.spell(&mut take))
    }

    fn answer(&self, n: BigInt, notation: Notation, sink: &mut Sink<'_>) -> Result<()> {
        let n = n.to_biguint().ok_or_else(|| {
            Error::input(format!("the index {n} is negative: terms are counted from 0"))
        })?;
        // Only the last initial terms bear on later ones, and an initial term needs no others.
        let (law, n) = match n.to_usize().and_then(|n| self.initial.get(n)) {
            Some(term) => (law(&[BigInt::ZERO], std::slice::from_ref(term)), BigUint::ZERO),
            None => {
                let skipped = self.initial.len() - self.signature.len();
                (law(&self.signature, &self.initial[skipped..]), n - skipped)
            }
        };
        engine::term(law, n, notation, &self.options, sink)
    }
}

fn law(signature: &[BigInt], initial: &[BigInt]) -> Sequence {
    let polynomial = signature.iter().rev().map(|c| -c).chain([1.into()]).collect();
    Sequence { polynomial, terms: initial.to_vec() }
}
