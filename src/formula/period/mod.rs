//! The period of a recurrence or of a matrix's powers under a modulus, and exponents that need one.

mod multiple;
mod order;
mod powers;
mod reduction;
mod tower;

pub use tower::Tower;

use super::Recurrence;
use super::scaled::ScaledSequence;
use crate::annihilator::Sequence;
use crate::engine::ENGINE;
use crate::machine::cost::{WORD_BITS, WORD_BYTES};
use crate::machine::rates::rates;
use crate::progress::Progress;
use crate::question::{Exponents, Question};
use crate::ring::factoring::Factoring;
use crate::ring::{Arithmetic, Notation};
use crate::{Context, Error, Format, Plan, Result};
use multiple::Multiple;
use num_bigint::{BigInt, BigUint};
use order::Cycle;
use std::io::Write;

/// The least period of a sequence under a modulus, and the least index from which it holds.
///
/// Both are proved. Get one from [`Recurrence::period`] or [`Walks::period`](crate::Walks::period).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    length: BigInt,
    start: BigInt,
}

impl Period {
    /// After how many terms they repeat.
    pub fn length(&self) -> &BigInt {
        &self.length
    }

    /// The least index or exponent from which they do.
    pub fn holds_from(&self) -> &BigInt {
        &self.start
    }

    /// Refuses a format that [`Self::write`] would, before any work is done.
    pub fn check_output(format: Format) -> Result<()> {
        format.among(&[Format::Text, Format::Plain, Format::Json], "a period").map(drop)
    }

    /// Writes the two numbers: as text on a line each with their names, plain on one line, or as JSON.
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        Self::check_output(format)?;
        let Self { length, start } = self;
        Ok(match format {
            Format::Json => writeln!(out, r#"{{"period": "{length}", "from": "{start}"}}"#),
            Format::Plain => writeln!(out, "{length} {start}"),
            _ => writeln!(out, "period: {length}\nfrom: {start}"),
        }?)
    }
}

impl Recurrence {
    /// The period of the terms under the modulus, which may be any positive integer.
    ///
    /// If a number that it needs cannot be factored in time, the error is of
    /// [`ErrorKind::Limit`](crate::ErrorKind::Limit).
    ///
    /// ```
    /// use matwalk::{Options, formula::Recurrence};
    ///
    /// let fibonacci = Recurrence::new([1, 1], [0, 1])?.options(Options::new().modulo(1000));
    /// assert_eq!(*fibonacci.period()?.length(), 1500.into());
    /// # Ok::<(), matwalk::Error>(())
    /// ```
    pub fn period(&self) -> Result<Period> {
        let context = &Context::new(&self.options);
        context.options.require_one_method("a period")?;
        let mut search = Search::new("a period", context)?;
        let (sequence, offset) = self.residues(context)?;
        context.admit(&search.plan(sequence.degree()), WAY_OUT)?;
        let cycle = context.timed("period", || search.cycle(&sequence))?;
        search.verify(&cycle, &[sequence])?;
        Ok(Period { length: cycle.length(), start: offset + cycle.start })
    }

    /// The sequence under the modulus, and the index of its first term.
    fn residues(&self, context: &Context) -> Result<(Sequence, BigInt)> {
        let whole = self.expanded(None, context)?;
        let scaled = ScaledSequence::of(&whole.signature, &whole.initial, context)?;
        Ok((scaled.sequence, whole.offset.clone()))
    }
}

const WAY_OUT: &str = "use a smaller matrix, or a recurrence of lower order";

/// The work under one modulus.
struct Search<'a> {
    context: &'a Context,
    modulus: &'a BigInt,
    factoring: Factoring<'a>,
}

impl<'a> Search<'a> {
    fn new(what: &str, context: &'a Context) -> Result<Self> {
        let missing = || Error::input(format!("{what} needs a modulus (`Options::modulo`)"));
        let modulus = context.options.checked_modulus()?.ok_or_else(missing)?;
        Ok(Self { context, modulus, factoring: Factoring::new(context) })
    }

    /// What a recurrence of this order takes, if the numbers are quick to factor.
    fn plan(&self, order: usize) -> Plan {
        /// Each bit of p^order takes about so many products of polynomials.
        const PRODUCTS_PER_BIT: f64 = 6.0;
        const POLYNOMIALS_HELD: f64 = 100.0;
        let (length, bits) = (order as f64, self.modulus.bits() as f64);
        let arithmetic = Arithmetic::new(Some(self.modulus), Notation::Binary);
        let product =
            arithmetic.convolutions_seconds(length, arithmetic.words(bits), (2.0, 1.0), 1.0);
        let note = format!(
            "period: the order of x modulo a polynomial of degree {order}; factoring is not estimated"
        );
        Plan {
            dimension: order,
            notes: vec![note],
            seconds: length * (PRODUCTS_PER_BIT * bits * product + length * rates().word_product),
            bytes: POLYNOMIALS_HELD * length * (1.0 + bits / WORD_BITS) * WORD_BYTES,
            ..Plan::default()
        }
    }

    /// Each power of a prime in the modulus, with a multiple of the period of the monic m under it.
    fn multiples(&mut self, m: &[BigInt]) -> Result<Vec<(BigInt, Multiple)>> {
        let progress = Progress::of(self.context, "factoring the polynomial");
        let primes = self.factoring.primes(self.modulus)?.into_iter();
        primes
            .map(|(prime, exponent)| {
                Ok((prime.pow(exponent), Multiple::of(m, &prime, exponent, progress)?))
            })
            .collect()
    }

    fn cycle(&mut self, sequence: &Sequence) -> Result<Cycle> {
        let (mut cycle, progress) =
            (Cycle::default(), Progress::unmeasured(self.context, "period"));
        for (power, multiple) in self.multiples(&sequence.polynomial)? {
            cycle.join(Cycle::of(sequence, &power, &multiple, &mut self.factoring, progress)?);
        }
        Ok(cycle)
    }

    /// Has the engine work out far terms, to see that these sequences repeat so, and in no better way.
    fn verify(&self, cycle: &Cycle, sequences: &[Sequence]) -> Result<()> {
        if !self.context.options.verify {
            return Ok(());
        }
        let (part, length) = (&self.context.for_a_verified_part(), cycle.length());
        let windows = |first: BigUint| -> Result<Vec<_>> {
            let window = |sequence: &Sequence| {
                let count = sequence.degree().max(1) as u64;
                let places = Exponents::Series { first: first.clone(), step: 1u8.into(), count };
                ENGINE.integers(
                    &Question::of_sequence(sequence.clone(), places).under(&part.options)?,
                    part,
                )
            };
            sequences.iter().map(window).collect()
        };
        let repeats = |start: u64, shift: &BigInt| -> Result<bool> {
            Ok(windows(start.into())? == windows(start + shift.magnitude())?)
        };
        let mut holds = repeats(cycle.start, &length)?
            && (cycle.start == 0 || !repeats(cycle.start - 1, &length)?);
        for prime in cycle.primes.keys() {
            holds &= !repeats(cycle.start, &(&length / prime))?;
        }
        self.context.confirm(
            holds,
            "far terms repeat after the period, and after no divisor of it, and no sooner",
        )
    }
}
