//! Recurrences, generating functions, growth and closed forms.
//!
//! | To get | Call |
//! |---|---|
//! | the proved [`Formula`] of a graph's walks | [`Walks::formula`](crate::Walks::formula) |
//! | a [`Formula`] that fits a list of terms | [`guess()`], [`guess_fractions()`] |
//! | a [`Recurrence`] from text such as `a(n) = 2a(n-1) + n; a(0) = 1` | [`str::parse`], [`Equations`] |
//! | terms, sums and the [`Formula`] of a recurrence | [`Recurrence`] |
//! | the [`Verdict`] on a claimed recurrence | [`Formula::check`] |
//! | a closed form for each entry of Aⁿ | [`Walks::table_formula`](crate::Walks::table_formula) |
//! | the [`Period`] under a modulus, or a term at a [`Tower`] | [`Recurrence::period`], [`Walks::period`](crate::Walks::period) |
//! | a matrix's [`Polynomial`] | [`characteristic_polynomial`], [`minimal_polynomial`] |

mod analysis;
mod asymptotic;
mod bivariate;
mod closed_form;
mod closed_power;

mod dialect;
mod dominant_root;
mod factors;
mod fractions;
mod growth;
mod guess;
mod guess_fractions;
mod long_run;

mod period;
mod polynomial;
mod prime;
mod proved;
mod recurrence;
mod scaled;
mod terms;
mod typed;

mod write;

pub use crate::polynomial::unit_circle::GrowthKind;
pub use bivariate::BivariateFormula;
pub use closed_power::TableFormula;
pub use growth::Growth;
pub use guess::guess;
pub use guess_fractions::guess_fractions;
pub use long_run::Tail;
pub use period::{Period, Tower};
pub use polynomial::{Polynomial, characteristic_polynomial, minimal_polynomial};
pub use recurrence::Recurrence;
pub use typed::{Equations, Failure, Verdict};

use crate::annihilator::Sequence;
use crate::polynomial::cost;
use crate::polynomial::integer_polynomial::{delay, powers, product_start};
use crate::polynomial::{product_part, reversed};
use crate::question::Scale;
use crate::ring::{Arithmetic, Notation, Ring, on_ring};
use crate::{Context, Error, ErrorKind, Number, Options, Rational, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};
use scaled::{ScaledSequence, divided_by_powers};

/// The significant digits of a growth rate and an asymptotic form, unless more or fewer are asked for.
const DEFAULT_DIGITS: usize = 20;

/// What a refusal of the growth rate or the closed form offers.
const WAY_OUT: &str =
    "ask for the formula modulo a prime (`Options::modulo`), which has no closed form";

/// The shortest linear recurrence of a sequence a(n), and what follows from it.
///
/// If the terms are not all integers, use the methods whose names start with `rational`. Those that
/// return integers then describe another sequence, as [`Self::scale`] explains.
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
    /// The monic minimal polynomial, and as many terms as its degree.
    scaled: ScaledSequence,
    evidence: Evidence,
    meaning: Option<String>,
    offset: i64,
    digits: usize,
    options: Options,
}

/// What a [`Formula`] rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Evidence {
    /// It is proved from a matrix.
    Matrix,
    /// It is proved from a recurrence or a generating function.
    Recurrence,
    /// It fits a list of terms, and is not proved.
    Guess {
        /// How many terms agree beyond those that fix it.
        spare: usize,
    },
}

impl Formula {
    /// The formula of a sequence whose recurrence is the shortest, and whose scale is the least.
    fn of(mut scaled: ScaledSequence, evidence: Evidence, options: &Options) -> Self {
        let Sequence { polynomial, terms } = &mut scaled.sequence;
        terms.truncate(polynomial.len() - 1);
        if let Some(modulus) = &options.modulus {
            for value in terms.iter_mut().chain(polynomial) {
                if value.is_negative() || *value >= *modulus {
                    *value = value.mod_floor(modulus);
                }
            }
        }
        Self {
            scaled,
            evidence,
            meaning: None,
            offset: 0,
            digits: DEFAULT_DIGITS,
            options: options.clone(),
        }
    }

    /// A guess from integers. Under a modulus, `polynomial` holds residues.
    fn guessed(polynomial: Vec<BigInt>, terms: &[BigInt], spare: usize, options: &Options) -> Self {
        let sequence = Sequence { terms: terms[..polynomial.len() - 1].to_vec(), polynomial };
        Self::of(
            ScaledSequence { sequence, scale: Scale::one() },
            Evidence::Guess { spare },
            options,
        )
    }

    /// Rebuilds a formula from what its methods gave, for programs that store formulas.
    ///
    /// Nothing checks `evidence` or `meaning`. Follow it with [`Self::offset`].
    ///
    /// ```
    /// use matwalk::{Graph, Options, Piece, formula::Formula};
    ///
    /// let old = Graph::keypad(Piece::KNIGHT).walks().offset(1).formula()?;
    /// let (signature, initial) = (old.rational_signature(), old.rational_initial());
    /// let new = Formula::from_parts(signature, initial, old.evidence(), old.meaning(), &Options::new())?;
    /// assert_eq!(new.offset(old.first_index())?.closed_form()?, old.closed_form()?);
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn from_parts(
        signature: impl IntoIterator<Item = impl Number>,
        initial: impl IntoIterator<Item = impl Number>,
        evidence: Evidence,
        meaning: Option<&str>,
        options: &Options,
    ) -> Result<Self> {
        let formula =
            Recurrence::from_fractions(signature, initial)?.options(options.clone()).formula()?;
        Ok(Self { evidence, meaning: meaning.map(Into::into), ..formula })
    }

    /// Gives the first term this index, from -1,000,000 to 1,000,000, in place of 0.
    pub fn offset(self, offset: impl Into<BigInt>) -> Result<Self> {
        Ok(Self { offset: checked_offset(offset.into())?, ..self })
    }

    /// Asks for this many significant digits in the growth rate and the asymptotic form, from 1 to
    /// 10,000, in place of 20.
    pub fn digits(self, digits: usize) -> Result<Self> {
        const MAX: usize = 10_000;
        let message = || format!("the growth rate takes 1 to {MAX} digits, not {digits}");
        match digits {
            0 => Err(Error::input(message())),
            1..=MAX => Ok(Self { digits, ..self }),
            _ => Err(Error::limit(message())),
        }
    }

    /// Sets the limits and the observer for the work that is still to come. The modulus stays.
    pub fn options(self, mut options: Options) -> Self {
        options.modulus.clone_from(&self.options.modulus);
        Self { options, ..self }
    }

    /// The c₁, c₂, .. of a(n) = c₁ a(n-1) + c₂ a(n-2) + .., without trailing zeros.
    ///
    /// It is empty for a sequence that ends in zeros.
    pub fn signature(&self) -> Vec<BigInt> {
        self.lasting_part().iter().rev().skip(1).map(|c| reduced(-c, &self.options)).collect()
    }

    /// The same as [`Self::signature`], for integers and fractions alike.
    pub fn rational_signature(&self) -> Vec<Rational> {
        match self.options.modulus {
            Some(_) => self.signature().into_iter().map(Rational::from_integer).collect(),
            None => self.scaled.signature(),
        }
    }

    /// The index of the first term.
    pub fn first_index(&self) -> i64 {
        self.offset
    }

    /// The least index from which the recurrence always holds, with every term it names in range.
    pub fn holds_from(&self) -> i64 {
        self.offset + self.initial().len() as i64
    }

    /// The terms before [`Self::holds_from`].
    pub fn initial(&self) -> &[BigInt] {
        &self.scaled.sequence.terms
    }

    /// The same as [`Self::initial`], for integers and fractions alike.
    pub fn rational_initial(&self) -> Vec<Rational> {
        self.scaled.divided(self.initial().to_vec())
    }

    /// The e and d that make each e·dᵏ·a(first + k) an integer, where first is [`Self::first_index`].
    ///
    /// The methods that return integers describe that sequence. Both are 1 exactly when every term
    /// is an integer, and under a modulus.
    pub fn scale(&self) -> (&BigInt, &BigInt) {
        (&self.scaled.scale.factor, &self.scaled.scale.base)
    }

    /// The numerator of Σ a(n) xⁿ in lowest terms.
    ///
    /// It starts with the constant term or, under a negative offset, with that power of x.
    pub fn numerator(&self) -> Vec<BigInt> {
        self.placed(self.unplaced_numerator(), BigInt::ZERO)
    }

    /// The same as [`Self::numerator`], for integers and fractions alike.
    pub fn rational_numerator(&self) -> Vec<Rational> {
        self.placed(self.scaled.divided(self.unplaced_numerator()), Rational::zero())
    }

    /// The numerator for the offset 0.
    fn unplaced_numerator(&self) -> Vec<BigInt> {
        let (initial, denominator) = (self.initial(), self.denominator());
        without_trailing_zeros(match self.modulus() {
            None => product_start(initial, &denominator, initial.len()),
            modulus => product_start_modulo(initial, &denominator, initial.len(), modulus),
        })
    }

    /// Shifts a numerator up to the first index, by putting zeros before it.
    fn placed<T: Clone>(&self, numerator: Vec<T>, zero: T) -> Vec<T> {
        let zeros = if numerator.is_empty() { 1 } else { self.offset.max(0) as usize };
        std::iter::repeat_n(zero, zeros).chain(numerator).collect()
    }

    /// The denominator of Σ a(n) xⁿ in lowest terms. It starts with its constant term, 1.
    pub fn denominator(&self) -> Vec<BigInt> {
        reversed(self.lasting_part())
    }

    /// The same as [`Self::denominator`], for integers and fractions alike.
    pub fn rational_denominator(&self) -> Vec<Rational> {
        divided_by_powers(self.denominator(), 1.into(), &self.scaled.scale.base)
    }

    /// The modulus, if there is one.
    pub fn modulus(&self) -> Option<&BigInt> {
        self.options.modulus.as_ref()
    }

    /// What this rests on.
    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    /// Whether this was proved from a matrix or a recurrence. A guess from terms never is.
    pub fn is_proved(&self) -> bool {
        self.spare().is_none()
    }

    /// For a guess, how many terms agree beyond those that fix it. There is at least one.
    pub fn spare(&self) -> Option<usize> {
        match self.evidence {
            Evidence::Guess { spare } => Some(spare),
            Evidence::Matrix | Evidence::Recurrence => None,
        }
    }

    /// A sentence that says what a(n) counts and what n stands for, where that is known.
    pub fn meaning(&self) -> Option<&str> {
        self.meaning.as_deref()
    }

    /// The same sequence as a [`Recurrence`], which gives its terms at any index.
    pub fn recurrence(&self) -> Recurrence {
        let recurrence =
            Recurrence::of_lowest_terms(self.rational_signature(), self.rational_initial());
        recurrence
            .expect("there are enough terms")
            .offset(self.offset)
            .options(self.options.clone())
    }

    /// Works out how the terms grow. Under a modulus it is `None`.
    pub fn growth(&self) -> Result<Option<Growth>> {
        let context = &Context::new(&self.options);
        let growth = || Growth::of(self.lasting_part(), self.scale().1, self.digits, context);
        self.modulus().is_none().then(|| context.stoppable("growth rate", growth)).transpose()
    }

    /// Works out a closed form, and checks it exactly against the terms.
    ///
    /// It is `None` only under a modulus. Its spelling may change.
    pub fn closed_form(&self) -> Result<Option<String>> {
        let context = &Context::new(&self.options);
        context.stoppable("closed form", || {
            let Some(analysis) = self.analysis(context)? else { return Ok(None) };
            cost::check(analysis.closed_form_cost(), WAY_OUT, context)?;
            Ok(Some(analysis.closed_form()?.line(write::term)))
        })
    }

    /// Works out a(n) ~ c·nᵏ·rⁿ, for each class of indices of some period that is not zero.
    ///
    /// It is `None` unless one root outgrows the others on each class, and under a modulus. The
    /// numbers are within one unit of their last digit. Its spelling may change.
    ///
    /// ```
    /// let fibonacci = matwalk::formula::Recurrence::new([1, 1], [0, 1])?.formula()?.digits(5)?;
    /// assert_eq!(fibonacci.asymptotic()?.unwrap(), "a(n) ~ 0.44721*1.6180^n");
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn asymptotic(&self) -> Result<Option<String>> {
        let context = &Context::new(&self.options);
        context.stoppable("asymptotic form", || {
            let Some(analysis) = self.analysis(context)? else { return Ok(None) };
            Ok(analysis.asymptotic()?.map(|form| form.line()))
        })
    }

    /// Checks by plain arithmetic that the initial terms and the signature give `terms`.
    fn require_terms(&self, terms: &[Rational], what: &str, context: &Context) -> Result<()> {
        let (factor, base) = self.scale();
        let scaled = terms.iter().zip(powers(factor.clone(), base)).map(|(term, power)| {
            let (integer, rest) = (term.numer() * power).div_rem(term.denom());
            let error = || Error::new(ErrorKind::Mismatch, "the formula misses a denominator");
            rest.is_zero().then_some(integer).ok_or_else(error)
        });
        self.require_fit(&scaled.collect::<Result<Vec<_>>>()?, what, context)
    }

    /// How many first terms have no bearing on the later ones.
    fn delay(&self) -> usize {
        delay(&self.scaled.sequence.polynomial)
    }

    /// The polynomial without its factors of x.
    fn lasting_part(&self) -> &[BigInt] {
        &self.scaled.sequence.polynomial[self.delay()..]
    }
}

/// The index of a formula's first term.
fn checked_offset(offset: BigInt) -> Result<i64> {
    // The numerator lists a zero for each index before the first.
    const MAX: i64 = 1_000_000;
    let near = offset.to_i64().filter(|offset| (-MAX..=MAX).contains(offset));
    near.ok_or_else(|| Error::limit(format!("a formula takes an offset from -{MAX} to {MAX}")))
}

/// The same call without its modulus, for work that needs the true terms.
fn exactly(context: &Context) -> Context {
    context.with(|options| Options { modulus: None, ..options })
}

/// The first coefficients of a product of polynomials, under the modulus if there is one.
fn product_start_modulo(
    a: &[BigInt],
    b: &[BigInt],
    length: usize,
    modulus: Option<&BigInt>,
) -> Vec<BigInt> {
    on_ring!(&Arithmetic::new(modulus, Notation::Binary), |ring| {
        let product = product_part(ring, &ring.elements(a), &ring.elements(b), 0..length);
        product.iter().map(|coefficient| ring.integer(coefficient)).collect()
    })
}

fn without_trailing_zeros<T: Zero>(mut values: Vec<T>) -> Vec<T> {
    values.truncate(values.iter().rposition(|value| !value.is_zero()).map_or(0, |last| last + 1));
    values
}

/// A value under the modulus, if there is one.
fn reduced(value: BigInt, options: &Options) -> BigInt {
    match &options.modulus {
        Some(modulus) if value.magnitude() >= modulus.magnitude() => value.mod_floor(modulus),
        Some(modulus) if value < BigInt::ZERO => value + modulus,
        _ => value,
    }
}
